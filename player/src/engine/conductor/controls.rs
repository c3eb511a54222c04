//! What each of the operator's controls does.

use std::ops::RangeInclusive;
use std::sync::atomic::Ordering::Relaxed;

use player_motion::{Beat, Seconds};
use player_osc::{Control, SongChoice};
use player_transport::{Command, Frame, HostTime, State};

use super::{Conductor, VOLUME_GLIDE, names};
use crate::report::number;
use crate::values::{LEAD_MS, TIMES, in_range};

/// A second GO within this is a bouncing button or a doubled cue.
const GO_GUARD: Seconds = Seconds(0.1);
const PANIC_FADE: Seconds = Seconds(0.25);
pub(crate) const VOLUMES: RangeInclusive<f64> = 0.0..=2.0;
/// Any shorter, and a loop would be all crossfade.
const SHORTEST_LOOP: Seconds = Seconds(0.01);
const MAX_DEFERRED: usize = 64;

impl Conductor {
    /// A control that cannot be carried out changes nothing, and becomes a refusal. Quitting is the caller's to do.
    pub(in crate::engine) fn obey(&mut self, control: Control, now: HostTime) {
        self.observe();
        if let Err(cause) = self.try_to_obey(control, now) {
            self.refusals.push(cause);
        }
    }

    fn try_to_obey(&mut self, control: Control, now: HostTime) -> Result<(), String> {
        use Control::{Launch, Loop, ReleaseLoop, Section, Seek, SeekBeat};
        if let Some(awaited) = &mut self.awaited
            && matches!(control, Seek(_) | SeekBeat(_) | Section(_) | Loop(..) | ReleaseLoop | Launch { .. })
        {
            let has_room = awaited.controls.len() < MAX_DEFERRED;
            return has_room
                .then(|| awaited.controls.push(control))
                .ok_or("the song is still loading".into());
        }
        match control {
            Control::Go => return self.go(now),
            Control::Play => self.play(),
            Control::Pause => self.pause(),
            Control::Stop => self.stop(),
            Control::Panic => self.panic(now),
            Control::Quit => {}
            Control::Song(choice) => self.choose_song(&choice, now)?,
            Seek(time) => self.seek(self.frame_within_song(time)?),
            SeekBeat(beat) => self.seek(self.frame_within_song(self.song.tempo.seconds_at(beat))?),
            Section(name) => {
                let sections = &self.song.sections;
                let section = &sections
                    [names::find("section of this song", &name, sections.iter().map(|it| &*it.name))?];
                return self.try_to_obey(SeekBeat(section.beat), now);
            }
            Loop(from, to) => self.repeat(from, to)?,
            ReleaseLoop => self.send(Command::ReleaseLoop),
            Launch { rig, clip } => {
                let track = self.find_rig(&rig)?;
                let clips = self.song.tracks[track].launchable().iter().map(|clip| &*clip.name);
                let clip = names::find(&format!("clip of {rig} in this song"), &clip, clips)?;
                self.send(Command::Launch { track, clip });
            }
            Control::Hold { rig, pose } => {
                let index = self.find_rig(&rig)?;
                let poses = self.rigs[index].registry.poses.iter().map(|pose| &*pose.name);
                let pose =
                    pose.map(|pose| names::find(&format!("pose of {rig}"), &pose, poses)).transpose()?;
                self.switches.hold(index, pose);
            }
            Control::Volume(gain) => {
                self.volume =
                    in_range(gain.into(), &VOLUMES).map_err(|range| format!("the volume {range}"))? as f32;
                if !self.switches.resting.load(Relaxed) {
                    self.remote.set_volume(self.volume, VOLUME_GLIDE);
                }
            }
            Control::Lead(lead) => {
                self.lead = checked_lead(lead)?;
                self.apply_leads();
            }
            Control::OutputLead { output, lead } => {
                let named = self.destinations.iter().map(|it| it.name.as_deref().unwrap_or(""));
                let (output, lead) =
                    (self.destinations[names::find("output", &output, named)?].output, checked_lead(lead)?);
                self.destinations.iter_mut().filter(|it| it.output == output).for_each(|it| it.lead = lead);
                self.apply_leads();
            }
        }
        Ok(())
    }

    fn find_rig(&self, name: &str) -> Result<usize, String> {
        names::find("rig", name, self.rigs.iter().map(|rig| rig.name.as_str()))
    }

    /// Plays the current song if that is still to be played, and otherwise the next.
    fn go(&mut self, now: HostTime) -> Result<(), String> {
        if now - self.last_go < GO_GUARD {
            return Err("a second GO within 100 ms".into());
        }
        self.last_go = now;
        if self.awaited.is_some() || (self.state != State::Playing && !self.has_ended) {
            self.play();
        } else if self.moment(now).map(|heard| heard.song.number) != Some(self.song.number) {
            return Err(format!("GO: {} is starting already", self.title(self.song.number)));
        } else {
            self.change_song(self.next_song().ok_or("GO: this is the last song")?, State::Playing);
        }
        Ok(())
    }

    fn play(&mut self) {
        if let Some(awaited) = &mut self.awaited {
            awaited.state = State::Playing;
        } else if self.has_ended {
            self.change_song(self.next_song().unwrap_or(self.song.number), State::Playing);
        } else if self.adopt(State::Playing) == State::Playing {
            self.send(Command::Play);
        }
    }

    fn pause(&mut self) {
        self.awaited.iter_mut().for_each(|awaited| awaited.state = State::Paused);
        if self.state == State::Playing {
            self.state = State::Paused;
        }
        if self.state == State::Paused {
            self.send(Command::Pause);
        }
    }

    fn stop(&mut self) {
        self.halt();
        self.send(Command::Stop);
        self.seek(self.song.start);
    }

    fn panic(&mut self, now: HostTime) {
        self.halt();
        self.switches.resting.store(true, Relaxed);
        self.remote.set_volume(0.0, Seconds(PANIC_FADE.0 / f64::from(self.volume.max(1.0))));
        self.stop_at.get_or_insert(now + PANIC_FADE);
    }

    fn halt(&mut self) {
        self.state = State::Stopped;
        self.awaited.iter_mut().for_each(|awaited| awaited.state = State::Stopped);
    }

    /// Like a seek, this neither starts nor stops the playing.
    fn choose_song(&mut self, choice: &SongChoice, now: HostTime) -> Result<(), String> {
        let count = self.entries.len();
        let number = match choice {
            SongChoice::Number(number) if (1..=count).contains(number) => number - 1,
            SongChoice::Number(number) => {
                return Err(format!("there is no song {number}; the set has {count}"));
            }
            SongChoice::Name(name) => {
                names::find("song", name, self.entries.iter().map(|entry| &*entry.name))?
            }
        };
        let state = self.awaited.as_ref().map_or(self.state, |awaited| awaited.state);
        if state == State::Playing {
            // A desk's cue is often "this song, GO". The song is playing by then, and the GO must not skip it.
            self.last_go = now;
        }
        self.change_song(number, if state == State::Playing { state } else { State::Stopped });
        Ok(())
    }

    fn repeat(&mut self, from: Beat, to: Beat) -> Result<(), String> {
        let [start, end] = [from, to].map(|beat| self.song.tempo.seconds_at(beat));
        let frames = self.frame_within_song(start)?..self.song.frame_of(to);
        if end.0.min(self.song.seconds_at(self.song.end).0) - start.0 < SHORTEST_LOOP.0 {
            return Err(format!(
                "a loop must last 10 ms or more, and beats {} to {} do not",
                number(from.0),
                number(to.0)
            ));
        }
        self.has_ended = false;
        self.send(Command::Loop(frames));
        Ok(())
    }

    fn frame_within_song(&self, time: Seconds) -> Result<Frame, String> {
        in_range(time.0, &TIMES).map_err(|range| format!("a time {range} seconds"))?;
        let (frame, end) = (self.song.sound.rate.frame_at(time), self.song.seconds_at(self.song.end));
        if frame < self.song.end { Ok(frame) } else { Err(format!("{time} is past the song's end, {end}")) }
    }
}

fn checked_lead(lead: Seconds) -> Result<Seconds, String> {
    in_range(lead.0 * 1e3, &LEAD_MS).map(|_| lead).map_err(|range| format!("a lead {range} ms"))
}
