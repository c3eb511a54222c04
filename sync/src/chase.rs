//! Follows timecode: it locks, freewheels through a dropout, follows a jump and ignores a lone bad frame.

use player_motion::Seconds;

use crate::clock_fit::ClockFit;
use crate::{FrameRate, Lock, SourceLine, TimecodeReading};

/// So many readings in a row that agree with each other are a lock, or a jump.
const READINGS_TO_LOCK: usize = 3;
/// Less than half of any frame.
const TOLERANCE: f64 = 0.015;
/// Timecode may run this much off speed.
const SPEED_ERROR: f64 = 0.1;
/// With no good reading for this long, it is freewheeling.
const DROPOUT: f64 = 0.25;

/// Turns readings into a line.
pub struct Chaser {
    freewheel: Seconds,
    fit: ClockFit,
    line: Option<SourceLine>,
    /// That of the timecode which it has locked to.
    pub rate: FrameRate,
    /// The last readings, if they are off the line.
    strays: Vec<TimecodeReading>,
}

impl Chaser {
    /// It runs on for `freewheel` after the timecode has ceased.
    pub fn new(freewheel: Seconds) -> Self {
        Self {
            freewheel,
            fit: ClockFit::new(12, 96),
            line: None,
            rate: FrameRate::default(),
            strays: Vec::new(),
        }
    }

    /// Takes a reading of running timecode.
    pub fn observe(&mut self, reading: TimecodeReading) {
        let TimecodeReading { at, position, rate } = reading;
        let is_running = matches!(self.state(at).0, Lock::Locked | Lock::Freewheeling);
        let is_on = |line: SourceLine| {
            (line.position_at(at) - position.0).abs() < TOLERANCE && position.0 > line.position
        };
        if is_running && rate == self.rate && self.line.is_some_and(is_on) {
            self.strays.clear();
            return self.add(&[reading]);
        }
        let runs_on = |last: &TimecodeReading| {
            let (gap, advance) = (at.0 - last.at.0, position.0 - last.position.0);
            last.rate == rate
                && gap < DROPOUT
                && advance > 0.0
                && (advance - gap).abs() < (SPEED_ERROR * gap).min(TOLERANCE)
        };
        if !self.strays.last().is_some_and(runs_on) {
            self.strays.clear();
        }
        self.strays.push(reading);
        // A sender that has said where it is going is believed at once.
        let is_announced = self
            .line
            .is_some_and(|it| it.speed == 0.0 && (0.0..DROPOUT).contains(&(position.0 - it.position)));
        if is_announced || self.strays.len() >= READINGS_TO_LOCK {
            self.fit.clear();
            self.rate = rate;
            let strays = std::mem::take(&mut self.strays);
            self.add(&strays);
        }
    }

    /// The timecode has gone to a place, and stands there until it is heard to run.
    pub fn locate(&mut self, TimecodeReading { at, position, rate }: TimecodeReading) {
        self.fit.clear();
        (self.line, self.rate) = (Some(SourceLine { at, position: position.0, speed: 0.0 }), rate);
    }

    /// A line that has stopped has no speed.
    pub fn state(&self, now: Seconds) -> (Lock, Option<SourceLine>) {
        let Some(line) = self.line else { return (Lock::Waiting, None) };
        let (silence, timeout) = (now.0 - line.at.0, self.freewheel.0.max(DROPOUT));
        if line.speed == 0.0 || silence > timeout {
            let position = line.position_at(Seconds(line.at.0 + timeout));
            return (Lock::Stopped, Some(SourceLine { position, speed: 0.0, ..line }));
        }
        (if silence > DROPOUT { Lock::Freewheeling } else { Lock::Locked }, Some(line))
    }

    fn add(&mut self, readings: &[TimecodeReading]) {
        readings.iter().for_each(|it| self.fit.add(it.at, it.position.0));
        let newest = self.fit.last().map(|(at, position)| SourceLine { at, position, speed: 1.0 });
        self.line = self.fit.line().filter(|it| (it.speed - 1.0).abs() < SPEED_ERROR).or(newest);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_locks_ignores_a_bad_frame_freewheels_follows_a_jump_and_stops() {
        let (mut chaser, mut states) = (Chaser::new(Seconds(1.0)), Vec::new());
        for frame in 0..250 {
            let (at, truth) = (
                Seconds(f64::from(frame) / 25.025),
                f64::from(frame) / 25.0 + if frame < 150 { 60.0 } else { 7.0 },
            );
            let position = Seconds(if frame % 40 == 30 { truth + 0.04 } else { truth });
            if !(80..100).contains(&frame) && frame < 200 {
                chaser.observe(TimecodeReading { at, position, rate: FrameRate::Ebu });
            }
            let (lock, line) = chaser.state(at);
            states.push((frame, lock, line.is_some_and(|it| (it.position_at(at) - truth).abs() < 1e-6)));
        }
        states.dedup_by_key(|it| (it.1, it.2));
        let expected = [
            (0, Lock::Waiting, false),
            (2, Lock::Locked, true),
            (86, Lock::Freewheeling, true),
            (100, Lock::Locked, true),
            (150, Lock::Locked, false),
            (153, Lock::Locked, true),
            (206, Lock::Freewheeling, true),
            (225, Lock::Stopped, false),
        ];
        assert_eq!(states, expected);
    }
}
