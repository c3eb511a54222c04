//! Follows MIDI clock.

use player_motion::Seconds;

use crate::clock_fit::ClockFit;
use crate::{ClockMessage, Lock, SourceLine};

/// As MIDI has it.
pub const CLOCKS_PER_BEAT: i64 = 24;
/// A song position counts sixteenth notes.
pub const CLOCKS_PER_STEP: i64 = 6;
/// Longer than from one clock to the next at 10 BPM.
const DROPOUT: f64 = 0.25;
const CLOCKS_TO_LOCK: usize = 4;

/// Turns the messages into a line of beats.
pub struct MidiClockReader {
    freewheel: Seconds,
    /// Its positions count every clock, so that the tempo is known before a start.
    fit: ClockFit,
    line: Option<SourceLine>,
    /// The place in the song of the next clock.
    next_clock: i64,
    /// `None` until the sender has said. Many send only clocks, and those are taken to run.
    is_running: Option<bool>,
    /// Whether a clock has come since the last start.
    has_begun: bool,
}

impl MidiClockReader {
    /// It runs on for `freewheel` after the clocks have ceased.
    pub fn new(freewheel: Seconds) -> Self {
        let fit = ClockFit::new(6, 192);
        Self { freewheel, fit, line: None, next_clock: 0, is_running: None, has_begun: false }
    }

    /// Takes a message that came at this time.
    pub fn read(&mut self, message: ClockMessage, at: Seconds) {
        match message {
            ClockMessage::Clock => return self.tick(at),
            ClockMessage::Stop => return self.is_running = Some(false),
            ClockMessage::Continue => self.is_running = Some(true),
            ClockMessage::Start => (self.is_running, self.next_clock) = (Some(true), 0),
            ClockMessage::SongPosition(steps) => self.next_clock = steps * CLOCKS_PER_STEP,
        }
        self.has_begun = false;
    }

    /// There is a line only while it runs.
    pub fn state(&self, now: Seconds) -> (Lock, Option<SourceLine>) {
        let Some(line) = self.line else { return (Lock::Waiting, None) };
        let line = SourceLine { position: (self.next_clock - 1) as f64 / CLOCKS_PER_BEAT as f64, ..line };
        match now.0 - line.at.0 {
            _ if self.is_running == Some(false) || !self.has_begun => (Lock::Stopped, None),
            ..=DROPOUT => (Lock::Locked, Some(line)),
            silence if silence <= self.freewheel.0 => (Lock::Freewheeling, Some(line)),
            _ => (Lock::Stopped, None),
        }
    }

    fn tick(&mut self, at: Seconds) {
        let (last_at, count) = self.fit.last().unwrap_or((at, 0.0));
        // A start may come at any time between two clocks, and some senders restart their clock with it.
        let is_late =
            |line: SourceLine| (line.position_at(at) - line.position) * CLOCKS_PER_BEAT as f64 - 1.0;
        let missed = self.line.filter(|_| self.has_begun && at.0 - last_at.0 > DROPOUT).map_or(0.0, is_late);
        let is_restarted = !self.has_begun && self.line.is_some_and(|line| is_late(line).abs() > 0.25);
        if at.0 - last_at.0 > DROPOUT || (is_restarted && self.is_running == Some(true)) {
            self.fit.clear();
        }
        self.fit.add(at, count + 1.0 / CLOCKS_PER_BEAT as f64);
        let at_the_old_tempo = self.line.map(|line| SourceLine { at, ..line });
        self.line = self.fit.line().filter(|_| self.fit.len() >= CLOCKS_TO_LOCK).or(at_the_old_tempo);
        if self.is_running != Some(false) {
            (self.next_clock, self.has_begun) = (self.next_clock + 1 + missed.round() as i64, true);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The worst error in seconds after each clock, where `time_of` gives a clock's true time.
    fn errors(seed: u64, jitter: f64, time_of: impl Fn(f64) -> f64) -> Vec<f64> {
        let (mut reader, mut random) = (MidiClockReader::new(Seconds(2.0)), fastrand::Rng::with_seed(seed));
        reader.read(ClockMessage::Start, Seconds(0.0));
        let error = |clock: i32| {
            let time = time_of(clock.into());
            reader.read(ClockMessage::Clock, Seconds(time + jitter * (2.0 * random.f64() - 1.0)));
            let line = reader.state(Seconds(time)).1;
            line.map_or(1.0, |it| {
                ((it.position_at(Seconds(time)) - f64::from(clock) / 24.0) / it.speed).abs()
            })
        };
        (0..960).map(error).collect()
    }

    #[test]
    fn two_milliseconds_of_jitter_leave_under_one_after_a_bar() {
        for seed in 0..30 {
            let worst =
                errors(seed, 0.002, |clock| clock / 50.0)[96..].iter().fold(0.0, |worst, it| it.max(worst));
            assert!(worst < 0.001, "{seed}: {worst}");
        }
    }

    #[test]
    fn a_sudden_change_of_tempo_is_followed_within_a_beat() {
        let errors = errors(1, 0.0005, |clock| clock / 50.0 - (clock - 480.0).max(0.0) * 0.003);
        assert!(errors[96..].iter().all(|&it| it < 0.005) && errors[504..].iter().all(|&it| it < 0.001));
    }

    #[test]
    fn clocks_after_a_stop_keep_the_tempo_and_a_continue_goes_on_from_the_song_position() {
        let (mut reader, mut now) = (MidiClockReader::new(Seconds(2.0)), Seconds(0.0));
        let mut send = |message, count| {
            for _ in 0..count {
                now.0 += if message == ClockMessage::Clock { 0.02 } else { 0.0 };
                reader.read(message, now);
            }
            reader.state(now).1.map(|it| ((it.position_at(now) * 24.0).round(), (it.speed * 60.0).round()))
        };
        assert_eq!([send(ClockMessage::Clock, 49), send(ClockMessage::Stop, 1)], [Some((48.0, 125.0)), None]);
        assert_eq!(
            [
                send(ClockMessage::SongPosition(32), 1),
                send(ClockMessage::Clock, 7),
                send(ClockMessage::Continue, 1)
            ],
            [None; 3]
        );
        assert_eq!(send(ClockMessage::Clock, 1), Some((192.0, 125.0)));
    }
}
