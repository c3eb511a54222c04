//! Takes the set from song to song. It reads no clock and does no I/O, so a rehearsal drives it too.

mod controls;
mod names;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use player_motion::Seconds;
use player_osc::{Control, Run};
use player_transport::{Command, Follower, Frame, HostTime, Moment, Playhead, Remote, Song, State};

pub(crate) use self::controls::VOLUMES;
use super::link::Wire;
use super::sender::{FeedExchange, Sender, Switches};
use super::shelf::{Loader, Shelf};
use super::{AudioLoss, Cast, Destination, Entry, Load, Programme};
use crate::values::LEAD_MS;

/// Also smooths the steps of a fader.
const VOLUME_GLIDE: Seconds = Seconds(0.02);

/// A song that was asked for before it had loaded.
struct Awaited {
    number: usize,
    state: State,
    /// What was asked of it meanwhile.
    controls: Vec<Control>,
}

pub(super) struct Conductor {
    pub entries: Vec<Entry>,
    pub rigs: Vec<Cast>,
    /// Each with its own lead, to which `lead` is added.
    pub destinations: Vec<Destination>,
    pub lead: Seconds,
    pub volume: f32,
    pub switches: Arc<Switches>,
    pub shelf: Shelf,
    pub remote: Remote,
    /// Lines for the operator, until they are taken.
    pub news: Vec<String>,
    /// Why controls were not carried out, until they are taken.
    pub refusals: Vec<String>,
    pub song: Arc<Song>,
    pub has_ended: bool,
    /// What the operator wants. While the audio is lost, the playhead may be paused instead.
    state: State,
    awaited: Option<Awaited>,
    following: Option<usize>,
    on_audio_loss: AudioLoss,
    is_held: bool,
    last_go: HostTime,
    /// When a panic's fade will be over.
    stop_at: Option<HostTime>,
    feeds: FeedExchange,
}

impl Conductor {
    /// The playhead is for a device with this many channels. There is a wire for each destination.
    pub(super) fn new<W: Wire>(
        programme: Programme,
        loader: fn(Load) -> Loader,
        (channels, wires, run): (usize, Vec<W>, Run),
        state: State,
    ) -> (Self, Playhead, Sender<W>) {
        let (playhead, remote, feed) = Remote::new(programme.first_song.sound.rate, channels);
        let (sender, switches, feeds) = Sender::new(&programme, wires, feed, run);
        let song = Arc::new(programme.first_song);
        let mut conductor = Self {
            entries: programme.entries,
            rigs: programme.rigs,
            destinations: programme.destinations,
            lead: Seconds(0.0),
            volume: 1.0,
            switches,
            shelf: Shelf::new(Arc::clone(&song), loader(programme.load)),
            remote,
            news: Vec::new(),
            refusals: Vec::new(),
            song: Arc::clone(&song),
            has_ended: false,
            state,
            awaited: None,
            following: None,
            on_audio_loss: programme.on_audio_loss,
            is_held: false,
            last_go: HostTime::LONG_AGO,
            stop_at: None,
            feeds,
        };
        conductor.apply_leads();
        conductor.send(Command::Load { song, position: programme.first_position, state });
        (conductor, playhead, sender)
    }

    /// Call this every few milliseconds.
    pub(super) fn tick(&mut self, now: HostTime) {
        self.observe();
        self.feeds.tend();
        if self.stop_at.take_if(|at| *at <= now).is_some() {
            self.send(Command::Stop);
        }
        if let Some((number, loaded)) = self.shelf.tend(self.next_song(), now) {
            let title = self.title(number);
            match loaded {
                Ok(warnings) => {
                    self.news.extend(warnings.iter().map(|warning| format!("warning: {warning}")))
                }
                Err(error) => {
                    self.news.push(format!("error: {title} did not load: {error:#}"));
                    self.awaited.take_if(|awaited| awaited.number == number);
                }
            }
        }
        if let Some(awaited) = self.awaited.take_if(|awaited| self.shelf.get(awaited.number).is_some()) {
            self.change_song(awaited.number, awaited.state);
            awaited.controls.into_iter().for_each(|control| self.obey(control, now));
        }
        let follows = self.entries[self.song.number].continues && self.awaited.is_none();
        let next = self.shelf.get(self.song.number + 1).filter(|_| follows).cloned();
        let number = next.as_ref().map(|song| song.number);
        if number != self.following && self.remote.send(Command::Follow(next)) {
            self.following = number;
        }
    }

    /// The song to have ready.
    pub(super) fn next_song(&self) -> Option<usize> {
        let after = Some(self.song.number + 1).filter(|&number| number < self.entries.len());
        self.awaited.as_ref().map(|awaited| awaited.number).or(after)
    }

    /// Whether the current song has ended, on every output, and nothing will follow by itself.
    pub(super) fn is_idle(&mut self, now: HostTime) -> bool {
        let leads = (0..self.destinations.len()).map(|outlet| self.switches.lead(outlet).0);
        let mut hindmost = Follower::new(Seconds(leads.fold(0.0, f64::min)));
        let (number, is_over) = (self.song.number, self.has_ended && self.awaited.is_none());
        let has_stopped = |moment: Moment| {
            moment.state == State::Stopped
                && moment.song.number == number
                && moment.position == moment.song.last_frame()
        };
        is_over && hindmost.poll(self.remote.latest(), now).is_some_and(has_stopped)
    }

    /// What is heard now.
    pub(super) fn moment(&mut self, now: HostTime) -> Option<Moment<'_>> {
        Follower::new(Seconds(0.0)).poll(self.remote.latest(), now)
    }

    /// A playhead for another output: the silent clock when the audio is lost, and the device when it is back.
    pub(super) fn change_output(&mut self, channels: usize, has_audio: bool, now: HostTime) -> Playhead {
        self.observe();
        let holds = !has_audio && self.on_audio_loss == AudioLoss::Hold;
        let (playhead, feed) = self.remote.hand_over(self.song.sound.rate, channels, now, holds);
        self.feeds.offer(feed);
        self.switches.no_audio.store(!has_audio, Relaxed);
        // A Play that the lost device never took has been carried over too, so the state is restated.
        if std::mem::replace(&mut self.is_held, holds) != holds && self.state == State::Playing {
            self.send(if holds { Command::Pause } else { Command::Play });
        }
        playhead
    }

    pub(super) fn title(&self, number: usize) -> String {
        format!("song {} ({})", number + 1, self.entries[number].name)
    }

    /// Learns what the playhead did by itself: go on to the next song, or stop at the end of this one.
    fn observe(&mut self) {
        let Some(frontier) = self.remote.confirmed().and_then(|snapshot| snapshot.frontier()) else { return };
        self.song = Arc::clone(frontier.song);
        if frontier.state == State::Stopped && frontier.position == self.song.last_frame() {
            let (number, was_playing) = (self.song.number, self.state == State::Playing);
            (self.state, self.has_ended) = (State::Stopped, true);
            if was_playing
                && self.entries[number].continues
                && number + 1 < self.entries.len()
                && self.awaited.is_none()
            {
                self.news.push(format!(
                    "warning: {} was not ready to follow without a gap",
                    self.title(number + 1)
                ));
                self.change_song(number + 1, State::Playing);
            }
        }
    }

    /// If the song has yet to load, the current one carries on until it has.
    fn change_song(&mut self, number: usize, state: State) {
        let Some(song) = self.shelf.get(number).cloned() else {
            self.shelf.failed = None;
            self.awaited = Some(Awaited { number, state, controls: Vec::new() });
            return;
        };
        (self.song, self.awaited, self.has_ended) = (Arc::clone(&song), None, false);
        let state = self.adopt(state);
        self.send(Command::Load { position: song.start, song, state });
    }

    /// Makes a state the operator's wish, and gives the one that the playhead can have now.
    fn adopt(&mut self, state: State) -> State {
        self.state = state;
        if state != State::Playing {
            return state;
        }
        self.stop_at = None;
        self.switches.resting.store(false, Relaxed);
        self.remote.set_volume(self.volume, VOLUME_GLIDE);
        if self.is_held { State::Paused } else { State::Playing }
    }

    fn seek(&mut self, position: Frame) {
        self.has_ended = false;
        self.send(Command::Seek(position));
    }

    fn apply_leads(&mut self) {
        let total = |destination: &Destination| {
            (destination.lead.0 + self.lead.0).clamp(LEAD_MS.start() / 1e3, LEAD_MS.end() / 1e3)
        };
        let leads = self.destinations.iter().map(total);
        // The playhead must look far enough ahead before any output does.
        self.remote.set_leads(
            Seconds(leads.clone().fold(0.0, f64::min))..=Seconds(leads.clone().fold(0.0, f64::max)),
        );
        leads.enumerate().for_each(|(outlet, lead)| self.switches.set_lead(outlet, Seconds(lead)));
    }

    fn send(&mut self, command: Command) {
        if !self.remote.send(command) {
            self.refusals.push("commands are coming faster than they can be played".into());
        }
    }
}
