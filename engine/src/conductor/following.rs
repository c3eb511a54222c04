//! Keeps the playhead on another machine's clock, by its speed where it can and by a jump where it must.

use std::sync::Arc;

use player_motion::{Beat, Seconds};
use player_show::ClockChoice;
use player_sync::{FrameRate, Lock, SourceLine};
use player_transport::PlayState::{Paused, Playing, Stopped};
use player_transport::{Command, HostTime, Snapshot};

use super::Conductor;
use crate::follow::{Alignment, FollowedClock};
use crate::{Control, Event, Refusal};

/// Timecode that is further away than this has jumped.
const JUMP: f64 = 0.04;
/// An error is made up at a speed that would take this long, in seconds.
const TIMECODE_EASE: f64 = 0.25;
const TEMPO_EASE: f64 = 0.15;
/// But the speed changes by no more than this share, since a larger change of pitch or of pace would be noticed.
const TIMECODE_SLEW: f64 = 0.02;
const TEMPO_SLEW: f64 = 0.4;
/// A song is started this long before its timecode, so that its first sample is heard.
const PRE_ROLL: f64 = 0.25;
/// In beats. A smaller error is not worth a jump.
const SLACK: f64 = 0.03;

impl Conductor {
    pub(super) fn follow(&mut self, now: HostTime) {
        let Some(clock) = &mut self.followed else { return };
        let (before, line) = (clock.lock, clock.read(now));
        clock.error = None;
        self.events.extend((clock.lock != before).then(|| Event::Source(clock.choice.clone(), clock.lock)));
        let (lock, rate, is_timecode) = (clock.lock, clock.rate(), clock.choice.is_timecode());
        match line {
            _ if !clock.is_on || clock.is_suspended || self.settings.is_silent => {}
            Some(line) if is_timecode => _ = self.chase(line, rate, now),
            Some(line) => _ = self.keep_tempo(line, now),
            None if lock == Lock::Stopped && !is_timecode && !clock.runs_on => self.wait_for_beats(true),
            None => {}
        }
    }

    fn chase(&mut self, line: SourceLine, rate: FrameRate, now: HostTime) -> Option<()> {
        let edge = self.playhead.confirmed().map(Snapshot::leading_edge)?;
        let starts = Vec::from_iter(self.entries.iter().map(|it| it.timecode.map(|it| it.start(rate).0)));
        let (song, clock) = (Arc::clone(&self.song), self.followed.as_mut()?);
        for it in &self.cache.songs {
            clock.ends.insert((it.song.revision, it.song.number), it.song.grid.seconds_at(it.song.end));
        }
        if let Some(((time, frame), start)) = edge.zip(starts[song.number]).filter(|_| line.speed > 0.0) {
            let error = line.position_at(Seconds(time.0)) - start - song.grid.seconds_at(frame).0;
            if error.abs() < JUMP {
                clock.error = Some(Seconds(error));
                self.playhead
                    .set_speed(line.speed + (error / TIMECODE_EASE).clamp(-TIMECODE_SLEW, TIMECODE_SLEW));
                // A song that starts where this one ends follows it without a gap.
                let end = start + song.grid.seconds_at(song.end).0;
                let next = self.cache.get(song.number + 1).map(|it| it.song.grid.seconds_at(it.song.start).0);
                let next = next.and_then(|first| Some(starts[song.number + 1]? + first));
                self.entries[song.number].continues = next.is_some_and(|it| (it - end).abs() < JUMP / 2.0);
                return Some(());
            }
        }
        let soon = line.position_at(Seconds(now.0 + PRE_ROLL + self.settings.greatest_lead().0));
        let known = || starts.iter().zip(0..).filter_map(|(start, number)| Some(((*start)?, number)));
        let is_over = |&(start, number): &(f64, usize)| {
            clock.ends.get(&(song.revision, number)).is_some_and(|end| soon >= start + end.0)
        };
        let by_start = |a: &(f64, usize), b: &(f64, usize)| a.0.total_cmp(&b.0);
        let begun = known().filter(|it| it.0 <= soon).max_by(by_start).filter(|it| !is_over(it));
        let Some((start, number)) = begun.or(known().filter(|it| it.0 > soon).min_by(by_start)) else {
            (self.state == Playing).then(|| self.pause());
            return None;
        };
        let Some(song) = self.cache.song(number) else {
            if self.awaited.as_ref().is_none_or(|it| it.number != number) && !self.cache.has_failed(number) {
                self.change_song(number, Stopped);
            }
            if self.state == Playing {
                self.pause();
            }
            return None;
        };
        let position = song.grid.rate.frame_at(Seconds(line.position_at(Seconds(now.0)) - start));
        let is_current = number == self.song.number && self.awaited.is_none() && !self.has_ended;
        let was_parked =
            std::mem::replace(&mut clock.parked_at, (line.speed == 0.0).then_some(line.position));
        if soon < start + song.grid.seconds_at(song.start).0 {
            (!is_current || self.state != Stopped).then(|| self.change_song(number, Stopped))
        } else if line.speed == 0.0 {
            (!is_current || self.state != Paused || was_parked != Some(line.position)).then(|| {
                self.switch_to(&song, Paused);
                self.playhead.send(Command::Load { song, position, state: Paused });
            })
        } else {
            self.switch_to(&song, Playing);
            self.playhead.set_speed(line.speed);
            self.playhead.send(Command::Locate(song, position, now));
            Some(())
        }
    }

    /// Matches the source's tempo and its place within the bar, but not its bar number. The song never jumps backwards.
    fn keep_tempo(&mut self, line: SourceLine, now: HostTime) -> Option<()> {
        self.followed.as_mut()?.is_waited_for = false;
        let (snapshot, clock) = (self.playhead.confirmed()?, self.followed.as_mut()?);
        let (planned, edge) = (snapshot.planned().filter(|_| self.state == Playing), snapshot.leading_edge());
        let alignment = std::mem::replace(&mut clock.alignment, Alignment::Lost);
        let planned = planned.filter(|it| !it.has_ended())?;
        let (song, grid) = (Arc::clone(planned.song), &planned.song.grid);
        let (time, frame) = edge.unwrap_or((now, planned.position));
        let (own, bar) = (grid.tempo.beat_at(grid.seconds_at(frame)).0, grid.bar_at(frame).beats());
        let (behind, own_speed) = (
            (line.position_at(Seconds(time.0)) - own + SLACK).rem_euclid(bar) - SLACK,
            grid.bpm_at(frame) / 60.0,
        );
        let is_new = alignment != Alignment::Sent && alignment != Alignment::Since(planned.epoch());
        if edge.is_none() || (is_new && behind > SLACK && !clock.runs_on) {
            let command = Command::Locate(song, grid.frame_of(Beat(own + behind)), time);
            clock.alignment = Alignment::Sent;
            self.playhead.set_speed(line.speed / own_speed);
            self.playhead.send(command);
            return Some(());
        }
        let (error, skipped) = (behind - behind.round(), behind.round().rem_euclid(bar) as u16);
        (clock.alignment, clock.error) =
            (Alignment::Since(planned.epoch()), Some(Seconds(error / line.speed)));
        if skipped > 0 && error.abs() < 0.25 && planned.jump.is_none() {
            self.playhead.send(Command::Skip(skipped));
        }
        let most = TEMPO_SLEW * line.speed;
        self.playhead.set_speed((line.speed + (error / TEMPO_EASE).clamp(-most, most)) / own_speed);
        Some(())
    }

    fn wait_for_beats(&mut self, waits: bool) {
        let was_waiting = self.followed.as_mut().map(|it| std::mem::replace(&mut it.is_waited_for, waits));
        if was_waiting == Some(!waits) && self.state == Playing {
            self.playhead.send(if waits { Command::Pause } else { Command::Play });
        }
    }

    /// Gives back a control that the clock has not dealt with.
    pub(super) fn obey_as_follower(
        &mut self,
        control: Control,
        now: HostTime,
    ) -> Result<Option<Control>, Refusal> {
        use Control::{
            Cue, Downbeat, Follow, Go, Loop, Nudge, Panic, Pause, Play, Queue, Scale, Section, Seek,
            SeekBeat, Song, Stop, Tap,
        };
        let chases = self.followed.as_ref().is_some_and(|it| it.is_on && it.choice.is_timecode());
        let Some(clock) = &mut self.followed else {
            let needs_one = matches!(control, Follow(_) | Nudge(_) | Tap | Downbeat | Scale(_));
            return if needs_one { Err(Refusal::Needs("--follow")) } else { Ok(Some(control)) };
        };
        match control {
            Follow(is_on) => self.switch_following(is_on),
            Nudge(by) => clock.offset = super::checked_lead(Seconds(clock.offset.0 + by.0))?,
            Tap if clock.choice == ClockChoice::Tap => clock.tap(now),
            Tap => return Err(Refusal::Needs("--follow tap")),
            Downbeat | Scale(_) if clock.choice.is_timecode() => {
                return Err(Refusal::Needs("a tempo to follow"));
            }
            Downbeat => clock.start_bar(now).then_some(()).ok_or(Refusal::Needs("a beat"))?,
            Scale(by) => clock.scale(by).then_some(()).ok_or(Refusal::TempoScaledEnough)?,
            Play | Go if chases && clock.is_suspended => {
                (clock.is_suspended, clock.parked_at) = (false, None)
            }
            Play if chases => {}
            Go | Seek(_) | SeekBeat(_) | Section(_) | Queue(_) | Loop(..) | Song(_) | Cue(..) if chases => {
                return Err(Refusal::Chasing);
            }
            Pause | Stop | Panic if chases => {
                clock.is_suspended = true;
                return Ok(Some(control));
            }
            _ => return Ok(Some(control)),
        }
        Ok(None)
    }

    /// When following is switched off, a song keeps the last tempo. After timecode it goes back to its own speed.
    fn switch_following(&mut self, is_on: bool) {
        let Some(FollowedClock { is_on: switch, is_suspended, choice, .. }) = &mut self.followed else {
            return;
        };
        (*switch, *is_suspended) = (is_on, *is_suspended && is_on);
        if !is_on && choice.is_timecode() {
            self.playhead.set_speed(1.0);
        } else if !is_on {
            self.wait_for_beats(false);
        }
    }
}
