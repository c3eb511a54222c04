//! Takes the set from song to song. It reads no clock and does no I/O, so a rehearsal drives it too.

mod controls;
mod following;
mod mirror;
mod reload;
mod report;
mod songs;

use std::sync::Arc;

use player_mapping::SacnSource;
use player_motion::Seconds;
use player_motion::typed::LEAD_MS;
use player_osc::Run;
use player_show::{AudioLoss, Destination, Programme, Rig, SetEntry, ShowIdentity};
use player_transport::PlayState::{Paused, Playing};
use player_transport::{
    ClockSource, Command, Follower, HostTime, Moment, PlayState, PlayheadHandle, SampleRate, Song,
};

use crate::follow::FollowedClock;
use crate::handoff::HandoffSender;
use crate::link::Wire;
use crate::midi_sender::MidiSender;
use crate::numbering::SetNumbering;
use crate::routing::Routing;
use crate::sender::{PoseSender, PoseSenderHandle, SenderSettings};
use crate::song_cache::SongCache;
use crate::sound_reader::SoundReader;
use crate::{Alarm, Control, Event, Refusal, SongTitle};

/// Also smooths the steps of a fader.
const VOLUME_GLIDE: Seconds = Seconds(0.02);

/// A song that was asked for before it had loaded.
struct AwaitedSong {
    number: usize,
    state: PlayState,
    /// What was asked of it meanwhile.
    controls: Vec<Control>,
    /// When to say that it is being waited for. `None` once that has been said.
    report_at: Option<HostTime>,
}

pub(crate) struct Conductor {
    /// Each with its own lead, to which `lead` is added.
    pub destinations: Vec<Destination>,
    pub cache: SongCache,
    pub playhead: PlayheadHandle,
    pub sender: PoseSenderHandle,
    /// What has happened, until it is taken.
    pub events: Vec<Event>,
    pub has_ended: bool,
    pub on_audio_loss: AudioLoss,
    /// The clock that it keeps to, if not its own.
    pub followed: Option<FollowedClock>,
    ltc_lead: Seconds,
    sends_mtc: bool,
    go_releases: bool,
    reader: SoundReader,
    pub run: Run,
    pub identity: ShowIdentity,
    pub entries: Vec<SetEntry>,
    numbering: SetNumbering,
    /// The rate and the channels that its songs are fitted to.
    pub format: (SampleRate, usize),
    /// Each destination's lead as the show file has it.
    written_leads: Vec<Seconds>,
    rigs: Vec<Rig>,
    lead: Seconds,
    volume: f32,
    settings: SenderSettings,
    /// The song that the playhead has planned up to. The one before it may still be heard.
    song: Arc<Song>,
    /// Whether the playhead went on to `song` by itself, and no control has moved it since.
    has_run_on: bool,
    /// What the operator wants. While the audio is lost, the playhead may be paused instead.
    state: PlayState,
    awaited: Option<AwaitedSong>,
    /// The song that the playhead was last told to run on into.
    runs_on_to: Option<usize>,
    last_go: HostTime,
    /// When a panic's fade will be over.
    stop_at: Option<HostTime>,
}

/// What a conductor is started with, besides its programme.
pub(crate) struct ConductorOptions {
    pub midi: Vec<MidiSender>,
    /// Whether another player has the show.
    pub is_silent: bool,
    /// Whether its dance is made as it plays.
    pub is_improvised: bool,
    pub run: Run,
    pub source: SacnSource,
    pub state: PlayState,
    pub loads_in_background: bool,
}

impl Conductor {
    /// Gives the clock its playhead. There is a wire for each destination.
    pub(crate) fn new<W: Wire + ?Sized>(
        programme: Programme,
        clock: &mut dyn ClockSource,
        wires: Vec<Box<W>>,
        ConductorOptions { run, source, state, loads_in_background, midi, is_silent, is_improvised }: ConductorOptions,
    ) -> (Self, PoseSender<W>, HandoffSender<Routing<W>>) {
        let (rate, channels) = clock.format();
        let (playhead, playhead_handle, reader) = PlayheadHandle::new(rate, channels);
        let (sender, sender_handle, routings) =
            PoseSender::new(Routing::new(&programme, wires, (run, &source)), midi, reader);
        let (song, arrangements) =
            (Arc::clone(&programme.first.song), vec![Arc::clone(&programme.first.arrangement)]);
        let mut conductor = Self {
            written_leads: programme.destinations.iter().map(|it| it.lead).collect(),
            identity: programme.identity,
            format: (rate, channels),
            destinations: programme.destinations,
            cache: SongCache::new(programme.first, programme.load, loads_in_background),
            playhead: playhead_handle,
            sender: sender_handle,
            events: Vec::new(),
            has_ended: false,
            on_audio_loss: programme.on_audio_loss,
            followed: FollowedClock::new(&programme.sync, is_improvised),
            ltc_lead: programme.sync.ltc_lead,
            sends_mtc: programme.sync.midi_outputs.iter().any(|it| it.value.sends_mtc),
            go_releases: programme.go_releases,
            reader: SoundReader::new(loads_in_background),
            run,
            entries: programme.entries,
            numbering: SetNumbering::starting_with(&song),
            settings: SenderSettings {
                arrangements,
                is_silent,
                is_blackout: programme.starts_dark,
                midi_aheads: programme.sync.midi_outputs.iter().map(|it| it.value.lead).collect(),
                holds: vec![None; programme.rigs.len()],
                ..SenderSettings::default()
            },
            rigs: programme.rigs,
            lead: Seconds(0.0),
            volume: programme.first_volume,
            song: Arc::clone(&song),
            has_run_on: false,
            state,
            awaited: None,
            runs_on_to: None,
            last_go: HostTime::LONG_AGO,
            stop_at: None,
        };
        conductor.apply_leads();
        conductor.playhead.set_muted(is_silent);
        conductor.playhead.set_ltc_lead(rate.frame_at(conductor.ltc_lead));
        conductor.followed.iter().for_each(|_| conductor.playhead.allow_varispeed());
        let state = if state == Playing && conductor.is_held() { Paused } else { state };
        conductor.playhead.send(Command::Load { song, position: programme.first_position, state });
        conductor.playhead.set_volume(conductor.volume, VOLUME_GLIDE);
        conductor.read_ahead();
        clock.drive(playhead);
        (conductor, sender, routings)
    }

    /// Call this every few milliseconds.
    pub(crate) fn tick(&mut self, now: HostTime) {
        self.observe();
        self.sender.settings.tend();
        self.sender.readers.tend();
        if self.stop_at.take_if(|at| *at <= now).is_some() {
            self.playhead.send(Command::Stop);
        }
        self.tend_songs(now);
        // Before a song that was waited for is put at its start, timecode may put it elsewhere.
        self.follow(now);
        if let Some(awaited) = self.awaited.take_if(|awaited| self.cache.get(awaited.number).is_some()) {
            self.change_song(awaited.number, awaited.state);
            awaited.controls.into_iter().for_each(|control| self.obey(control, now));
        }
        self.report_long_load(now);
        self.read_ahead();
        self.watch_the_disk(now);
        let continues = self.entries[self.song.number].continues && self.awaited.is_none();
        let next = self.cache.song(self.song.number + 1).filter(|it| continues && it.is_ready_at(it.start));
        let number = next.as_ref().map(|song| song.number);
        if std::mem::replace(&mut self.runs_on_to, number) != number {
            self.playhead.send(Command::Follow(next));
        }
    }

    fn read_ahead(&mut self) {
        let next = self.next_song().and_then(|number| self.cache.get(number));
        self.reader.want(self.playhead.sound_needs(&self.song, next.map(|it| &*it.song)));
    }

    fn watch_the_disk(&mut self, now: HostTime) {
        let before = self.disk_alarm();
        self.reader.watch(self.playhead.take_dropout(), now);
        let alarm = self.disk_alarm();
        self.events.extend((alarm != before).then(|| alarm.map_or(Event::DiskBack, Event::Alarm)));
    }

    pub(crate) fn disk_alarm(&self) -> Option<Alarm> {
        self.reader.trouble().cloned().map(Alarm::Disk)
    }

    /// Whether the current song has ended, on every output, and nothing will follow by itself.
    pub(crate) fn is_idle(&mut self, now: HostTime) -> bool {
        let mut latest_output =
            Follower::new(Seconds(self.settings.leads.iter().fold(0.0, |least, it| it.0.min(least))));
        let has_ended = |moment: Moment| moment.has_ended() && Arc::ptr_eq(moment.song, &self.song);
        self.has_ended
            && self.awaited.is_none()
            && latest_output.poll(self.playhead.latest(), now).is_some_and(has_ended)
    }

    /// The place in the set of the song that is heard.
    pub(crate) fn heard_song(&mut self, now: HostTime) -> Option<usize> {
        let numbering = self.numbering;
        self.heard(now).map(|it| numbering.place_of(it.song))
    }

    /// What is heard now.
    pub(crate) fn heard(&mut self, now: HostTime) -> Option<Moment<'_>> {
        Follower::new(Seconds(0.0)).poll(self.playhead.latest(), now)
    }

    /// Whether the sender should be woken, because a command or a setting is on its way to it.
    pub(crate) fn should_wake_sender(&mut self) -> bool {
        self.playhead.confirmed().is_none() || !self.sender.settings.is_delivered()
    }

    /// Carries on by another clock: the silent one when the audio is lost, and the sound card when it is back.
    pub(crate) fn change_clock(&mut self, clock: &mut dyn ClockSource, has_audio: bool, now: HostTime) {
        self.observe();
        let was_held = self.is_held();
        self.tell_sender(|settings| settings.no_audio = !has_audio);
        let is_held = self.is_held();
        let (playhead, reader) = self.playhead.hand_over(clock.format(), now, is_held);
        self.sender.readers.send(Some(reader));
        // A Play that the lost device never took has been carried over too, so the state is restated.
        if was_held != is_held && self.state == Playing {
            self.playhead.send(if is_held { Command::Pause } else { Command::Play });
        }
        self.read_ahead();
        clock.drive(playhead);
    }

    pub(crate) fn title(&self, number: usize) -> SongTitle {
        SongTitle(number, self.entries[number].name.clone())
    }

    pub(crate) fn tell_sender(&mut self, change: impl FnOnce(&mut SenderSettings)) {
        change(&mut self.settings);
        self.sender.settings.send(self.settings.clone());
    }

    pub(crate) fn is_silent(&self) -> bool {
        self.settings.is_silent
    }

    /// For each MIDI output, how long before it is heard a message is queued.
    pub(crate) fn set_midi_aheads(&mut self, aheads: Vec<Seconds>) {
        if self.settings.midi_aheads != aheads {
            self.settings.midi_aheads = aheads;
            self.apply_leads();
        }
    }

    /// Whether the song waits for the audio to come back, or for a beat to follow.
    fn is_held(&self) -> bool {
        (self.settings.no_audio && self.on_audio_loss == AudioLoss::Hold)
            || self.followed.as_ref().is_some_and(|it| it.is_waited_for)
    }

    fn apply_leads(&mut self) {
        let total =
            |it: &Destination| (it.lead.0 + self.lead.0).clamp(LEAD_MS.start() / 1e3, LEAD_MS.end() / 1e3);
        let leads = self.destinations.iter().map(total);
        // The playhead must look far enough ahead before any output does.
        let all = leads.clone().chain(self.settings.midi_aheads.iter().map(|it| it.0));
        self.playhead.set_leads(Seconds(all.clone().fold(0.0, f64::min))..=Seconds(all.fold(0.0, f64::max)));
        let leads = leads.map(Seconds).collect();
        self.tell_sender(|settings| settings.leads = leads);
    }
}

fn checked_lead(lead: Seconds) -> Result<Seconds, Refusal> {
    LEAD_MS.contains(&(lead.0 * 1e3)).then_some(lead).ok_or(Refusal::OutOfRange("a lead", LEAD_MS, " ms"))
}
