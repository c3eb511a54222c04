//! What each of the operator's controls does.

use std::ops::RangeInclusive;
use std::sync::Arc;

use player_motion::typed::TIMES;
use player_motion::{Beat, Seconds};
use player_show::PreparedSong;
use player_transport::PlayState::{Paused, Playing, Stopped};
use player_transport::{Command, Frame, HostTime, Moment, SHORTEST_LOOP, Song};

use super::{Conductor, VOLUME_GLIDE, checked_lead};
use crate::control::names::find;
use crate::{Control, Event, GoAction, NameKind, Refusal, SongChoice, VOLUMES};

/// A second GO within this is a bouncing button or a doubled cue.
const GO_GUARD: Seconds = Seconds(0.1);
const PANIC_FADE: Seconds = Seconds(0.25);
const MAX_DEFERRED: usize = 64;

impl Conductor {
    /// A control that cannot be carried out changes nothing, and becomes a refusal. Quitting, reloading and
    /// changing over to a standby are the caller's to do.
    pub(crate) fn obey(&mut self, control: Control, now: HostTime) {
        self.observe();
        let control = self.obey_as_follower(control, now);
        if let Err(refusal) = control.and_then(|it| it.map_or(Ok(()), |it| self.try_to_obey(it, now))) {
            self.events.push(Event::Refused(refusal));
        }
        self.read_ahead();
    }

    fn try_to_obey(&mut self, control: Control, now: HostTime) -> Result<(), Refusal> {
        use Control::{Launch, Loop, Queue, ReleaseLoop, Section, Seek, SeekBeat, Unlaunch};
        if matches!(
            control,
            Seek(_) | SeekBeat(_) | Section(_) | Loop(..) | Queue(_) | ReleaseLoop | Launch(..) | Unlaunch(_)
        ) {
            if let Some(awaited) = &mut self.awaited {
                let has_room = awaited.controls.len() < MAX_DEFERRED;
                return has_room.then(|| awaited.controls.push(control)).ok_or(Refusal::StillLoading);
            } else if self.playhead.is_flooded() && control != ReleaseLoop {
                return Err(Refusal::Flooded);
            }
        }
        let PreparedSong { song, arrangement } = self.addressed_song(now);
        match control {
            Control::Go => self.go(now)?,
            Control::Play => self.play(),
            Control::Pause => self.pause(),
            Control::Stop => self.stop(song),
            Control::Panic => self.panic(now),
            Control::Quit
            | Control::Reload
            | Control::Subscribe(_)
            | Control::Unsubscribe(_)
            | Control::TakeOver
            | Control::HandOver => {}
            Control::Follow(_) | Control::Nudge(_) | Control::Tap | Control::Downbeat | Control::Scale(_) => {
            }
            Control::Cue(_, false) if self.state == Playing => return Err(Refusal::IsPlaying),
            Control::Cue(choice, plays) => {
                self.choose_song(&choice, now).map(|()| _ = plays.then(|| self.play()))?
            }
            Control::Song(choice) => self.choose_song(&choice, now)?,
            Seek(time) => self.seek(song, time, now)?,
            SeekBeat(beat) => self.seek(Arc::clone(&song), song.grid.tempo.seconds_at(beat), now)?,
            Section(name) => self.try_to_obey(SeekBeat(find_section(&song, &name)?), now)?,
            Queue(name) => {
                let to = |name: String| {
                    frame_within(&song, song.grid.tempo.seconds_at(find_section(&song, &name)?))
                };
                let to = name.map(to).transpose()?;
                (song.number == self.song.number && !self.has_ended)
                    .then_some(())
                    .ok_or(Refusal::NoNextBar)?;
                self.playhead.send(Command::Queue(song, to));
            }
            Unlaunch(rig) => self.playhead.send(Command::Unlaunch(self.find_rig(&rig)?)),
            Control::Blackout(is_on) => self.tell_sender(|settings| settings.is_blackout = is_on),
            Loop(from, to) => self.repeat(song, from, to, now)?,
            ReleaseLoop => self.playhead.send(Command::ReleaseLoop),
            Launch(rig, clip) => {
                let track = self.find_rig(&rig)?;
                let clips = arrangement.tracks[track].launchable().iter().map(|clip| &*clip.name);
                let clip = find(NameKind::Clip(rig), &clip, clips)?;
                (song.number == self.song.number).then_some(()).ok_or(Refusal::SongIsEnding)?;
                self.playhead.send(Command::Launch { song: song.number, track, clip });
            }
            Control::Hold(rig, pose) => {
                let index = self.find_rig(&rig)?;
                let poses = self.rigs[index].registry.poses.iter().map(|pose| &*pose.name);
                let pose = pose.map(|pose| find(NameKind::Pose(rig), &pose, poses)).transpose()?;
                self.tell_sender(|settings| settings.holds[index] = pose);
            }
            Control::Volume(gain) => {
                self.volume = within("the volume", gain.into(), VOLUMES, "").map(|()| gain)?;
                if !self.settings.is_panicked {
                    self.playhead.set_volume(gain, VOLUME_GLIDE);
                }
            }
            Control::Lead(lead) => {
                self.lead = checked_lead(lead)?;
                self.apply_leads();
            }
            Control::OutputLead(name, lead) => {
                let names = self.destinations.iter().map(|it| it.name.as_deref().unwrap_or(""));
                let output = self.destinations[find(NameKind::Output, &name, names)?].output;
                let lead = checked_lead(lead)?;
                self.destinations.iter_mut().filter(|it| it.output == output).for_each(|it| it.lead = lead);
                self.apply_leads();
            }
        }
        Ok(())
    }

    /// The song that the operator means. The playhead plans ahead, so it may have run on from the one that is heard.
    fn addressed_song(&mut self, now: HostTime) -> PreparedSong {
        let (planned, has_run_on) = (self.song.number, self.has_run_on);
        let heard = self.heard_song(now).filter(|&it| has_run_on && it + 1 == planned);
        self.cache.get(heard.unwrap_or(planned)).expect("the cache has every song that is in use").clone()
    }

    fn find_rig(&self, name: &str) -> Result<usize, Refusal> {
        find(NameKind::Rig, name, self.rigs.iter().map(|rig| rig.name.as_str()))
    }

    /// What a GO would do. This goes by where the playhead has planned up to, since a command takes effect there.
    pub(crate) fn go_action(&mut self, now: HostTime) -> GoAction {
        if self.awaited.is_some() || (self.state != Playing && !self.has_ended) {
            return GoAction::Play;
        }
        let takes_loops = self.go_releases;
        let is_leaving =
            |it: Moment| it.leaves_vamp_at.or(it.leaves_loop_at.filter(|_| takes_loops)).is_some();
        let is_heard = self.heard_song(now) == Some(self.song.number);
        let is_heard_leaving = self.heard(now).is_some_and(is_leaving);
        match self.playhead.latest().planned().filter(|_| is_heard && !self.has_ended) {
            Some(planned) if is_heard_leaving || is_leaving(planned) => GoAction::Wait,
            Some(it) if it.vamp.is_some() || (takes_loops && it.repeat.is_some()) => GoAction::Release,
            _ => GoAction::NextSong,
        }
    }

    fn go(&mut self, now: HostTime) -> Result<(), Refusal> {
        if now - self.last_go < GO_GUARD {
            return Err(Refusal::SecondGo);
        }
        self.last_go = now;
        match self.go_action(now) {
            GoAction::Play => self.play(),
            GoAction::Release => self.playhead.send(Command::ReleaseLoop),
            GoAction::Wait => return Err(Refusal::AlreadyLeaving),
            GoAction::NextSong if self.heard_song(now) != Some(self.song.number) => {
                return Err(Refusal::AlreadyStarting(self.title(self.song.number)));
            }
            GoAction::NextSong => self.change_song(self.next_song().ok_or(Refusal::LastSong)?, Playing),
        }
        Ok(())
    }

    fn play(&mut self) {
        if let Some(awaited) = &mut self.awaited {
            awaited.state = Playing;
            // Nothing will be heard yet, so the operator is told again why.
            awaited.report_at.get_or_insert(HostTime::NEVER);
        } else if self.has_ended {
            self.change_song(self.next_song().unwrap_or(self.song.number), Playing);
        } else if self.request_state(Playing) == Playing {
            self.playhead.send(Command::Play);
        }
    }

    pub(super) fn pause(&mut self) {
        self.awaited.iter_mut().for_each(|awaited| awaited.state = Paused);
        if self.state != Stopped {
            self.state = Paused;
            self.playhead.send(Command::Pause);
        }
    }

    /// One command both stops and rewinds, so that nothing can come between the two.
    fn stop(&mut self, song: Arc<Song>) {
        self.halt();
        // A song that is still loading is rewound too.
        self.awaited.iter_mut().for_each(|awaited| awaited.controls.clear());
        self.enter(&song);
        self.playhead.send(Command::Load { position: song.start, song, state: Stopped });
    }

    fn panic(&mut self, now: HostTime) {
        self.halt();
        self.tell_sender(|settings| settings.is_panicked = true);
        self.playhead.fade_out(Seconds(PANIC_FADE.0 / f64::from(self.volume.max(1.0))));
        self.stop_at.get_or_insert(now + PANIC_FADE);
    }

    fn halt(&mut self) {
        self.state = Stopped;
        self.awaited.iter_mut().for_each(|awaited| awaited.state = Stopped);
    }

    /// Like a seek, this neither starts nor stops the playing.
    fn choose_song(&mut self, choice: &SongChoice, now: HostTime) -> Result<(), Refusal> {
        let number = match choice {
            SongChoice::Number(number) if (1..=self.entries.len()).contains(number) => number - 1,
            SongChoice::Number(number) => return Err(Refusal::NoSuchSong(*number, self.entries.len())),
            SongChoice::Name(name) => find(NameKind::Song, name, self.entries.iter().map(|it| &*it.name))?,
        };
        let is_playing = self.awaited.as_ref().map_or(self.state, |awaited| awaited.state) == Playing;
        if is_playing {
            // A desk's cue is often "this song, GO". The song is playing by then, and the GO must not skip it.
            self.last_go = now;
        }
        self.change_song(number, if is_playing { Playing } else { Stopped });
        Ok(())
    }

    fn seek(&mut self, song: Arc<Song>, time: Seconds, now: HostTime) -> Result<(), Refusal> {
        let position = frame_within(&song, time)?;
        self.move_within(&song, Command::Seek(Arc::clone(&song), position), now);
        Ok(())
    }

    fn repeat(&mut self, song: Arc<Song>, from: Beat, to: Beat, now: HostTime) -> Result<(), Refusal> {
        let [start, end] = [from, to].map(|beat| song.grid.tempo.seconds_at(beat));
        let frames = frame_within(&song, start)?..song.grid.frame_of(to);
        if end.0.min(song.grid.seconds_at(song.end).0) - start.0 < SHORTEST_LOOP.0 {
            return Err(Refusal::LoopTooShort(from, to));
        }
        self.move_within(&song, Command::Loop(Arc::clone(&song), frames), now);
        Ok(())
    }

    /// The playhead may have planned the song's end already. A song that is still heard plays on all the same.
    fn move_within(&mut self, song: &Arc<Song>, command: Command, now: HostTime) {
        let is_ending = self.has_ended && !self.settings.is_panicked;
        let plays_on =
            self.state == Playing || (is_ending && self.heard(now).is_some_and(|it| it.state == Playing));
        self.enter(song);
        self.playhead.send(command);
        if plays_on {
            self.play();
        }
    }
}

fn find_section(song: &Song, name: &str) -> Result<Beat, Refusal> {
    let sections = &song.grid.sections;
    Ok(sections[find(NameKind::Section, name, sections.iter().map(|it| &*it.name))?].beat)
}

fn frame_within(song: &Song, time: Seconds) -> Result<Frame, Refusal> {
    within("a time", time.0, TIMES, " seconds")?;
    let frame = Some(song.grid.rate.frame_at(time)).filter(|&frame| frame < song.end);
    frame.ok_or(Refusal::PastTheEnd(time, song.grid.seconds_at(song.end)))
}

fn within(
    what: &'static str,
    value: f64,
    range: RangeInclusive<f64>,
    unit: &'static str,
) -> Result<(), Refusal> {
    if range.contains(&value) { Ok(()) } else { Err(Refusal::OutOfRange(what, range, unit)) }
}
