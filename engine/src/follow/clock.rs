//! Turns what arrives from any source into one line. It reads no clock and does no I/O.

use std::collections::HashMap;

use player_motion::Seconds;
use player_show::{ClockChoice, SyncPlan};
use player_sync::{
    Chaser, ClockMessage, FrameRate, Lock, MidiClockReader, MtcReader, MtcReading, SourceLine, Taps,
    Timecode, TimecodeReading,
};
use player_transport::{Epoch, HostTime};

/// Of the tempo that is danced, against the one that arrives.
const FACTORS: std::ops::RangeInclusive<f64> = 0.25..=4.0;
/// For a source that cannot hear the music.
const USUAL_ENERGY: f64 = 0.6;

pub(crate) enum Arrival {
    Ltc(TimecodeReading),
    Midi(HostTime, Vec<u8>),
    /// From a source that makes its own line, with the music's energy if it can hear that.
    Beats(Lock, Option<SourceLine>, Option<f64>),
    /// Why the audio input is not heard, or `None` once it is again.
    InputFault(Option<String>),
}

/// The clock that is followed, for the operator.
#[derive(Clone, Debug, PartialEq)]
pub struct SourceState {
    /// Which it is.
    pub choice: ClockChoice,
    /// How well it is known.
    pub lock: Lock,
    /// False while the operator has taken the show off it.
    pub is_followed: bool,
    /// What it reads, if it is timecode.
    pub timecode: Option<Timecode>,
    /// How far behind it the show is set to run.
    pub offset: Seconds,
    /// How far the show is behind that place, while both are running.
    pub error: Option<Seconds>,
}

impl SourceState {
    /// Whether it is the operator's taps.
    pub fn is_tapped(&self) -> bool {
        self.choice == ClockChoice::Tap
    }
}

/// Whether the playhead has been put on the source's bars since it last jumped.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Alignment {
    Lost,
    Sent,
    Since(Epoch),
}

pub(crate) struct FollowedClock {
    pub choice: ClockChoice,
    /// The operator's switch.
    pub is_on: bool,
    /// From a pause, a stop or a panic until the next play, timecode moves nothing.
    pub is_suspended: bool,
    /// Whether the song waits for a beat.
    pub is_waited_for: bool,
    /// Whether the song runs on when there is no beat, because its dancer then idles.
    pub runs_on: bool,
    pub offset: Seconds,
    pub alignment: Alignment,
    /// The timecode at which the show has been put to rest.
    pub parked_at: Option<f64>,
    /// Where each song that has been loaded ends, by its revision and its number.
    pub ends: HashMap<(u32, usize), Seconds>,
    pub lock: Lock,
    pub error: Option<Seconds>,
    pub input_fault: Option<String>,
    taps: Taps,
    chaser: Chaser,
    mtc: MtcReader,
    midi_clock: MidiClockReader,
    given: (Lock, Option<SourceLine>, Option<f64>),
    /// The source's own line, as it last was.
    line: Option<SourceLine>,
    factor: f64,
    /// In the source's beats.
    shift: f64,
    /// Once the operator has said where the bar starts, the beats are counted on from there.
    has_own_bars: bool,
}

impl FollowedClock {
    pub(crate) fn new(plan: &SyncPlan, runs_on: bool) -> Option<Self> {
        let choice = plan.follow.clone()?;
        Some(Self {
            is_on: true,
            is_suspended: false,
            is_waited_for: !choice.is_timecode() && !runs_on,
            runs_on,
            choice,
            offset: plan.offset,
            alignment: Alignment::Lost,
            parked_at: None,
            ends: HashMap::new(),
            lock: Lock::Waiting,
            error: None,
            input_fault: None,
            taps: Taps::default(),
            chaser: Chaser::new(plan.freewheel),
            mtc: MtcReader::default(),
            midi_clock: MidiClockReader::new(plan.freewheel),
            given: (Lock::Waiting, None, None),
            line: None,
            factor: 1.0,
            shift: 0.0,
            has_own_bars: false,
        })
    }

    pub(crate) fn take(&mut self, arrival: Arrival) {
        match arrival {
            Arrival::Ltc(reading) => self.chaser.observe(reading),
            Arrival::Beats(lock, line, energy) => self.given = (lock, line, energy),
            Arrival::InputFault(fault) => self.input_fault = fault,
            Arrival::Midi(at, bytes) if self.choice.is_timecode() => {
                match self.mtc.read(&bytes, Seconds(at.0)) {
                    Some(MtcReading::Running(reading)) => self.chaser.observe(reading),
                    Some(MtcReading::Located(reading)) => self.chaser.locate(reading),
                    None => {}
                }
            }
            Arrival::Midi(at, bytes) => {
                let Some(message) = ClockMessage::read(&bytes) else { return };
                self.midi_clock.read(message, Seconds(at.0));
                // A sender that says where it is knows its bars better than an earlier guess.
                if matches!(message, ClockMessage::Start | ClockMessage::SongPosition(_)) {
                    (self.shift, self.has_own_bars) = (0.0, false);
                }
            }
        }
    }

    /// Brings `lock` up to date. The line has the operator's corrections.
    pub(crate) fn read(&mut self, now: HostTime) -> Option<SourceLine> {
        let (now, before) = (Seconds(now.0), self.line);
        (self.lock, self.line) = match self.choice {
            ClockChoice::Ltc(_) | ClockChoice::Mtc(_) => self.chaser.state(now),
            ClockChoice::MidiClock(_) => self.midi_clock.state(now),
            ClockChoice::Tap => (self.taps.line.map_or(Lock::Waiting, |_| Lock::Locked), self.taps.line),
            ClockChoice::Link | ClockChoice::Audio(_) => (self.given.0, self.given.1),
        };
        match before.zip(self.line).filter(|_| self.has_own_bars) {
            Some((before, after)) => self.shift -= (after.position_at(now) - before.position_at(now)).round(),
            None => self.has_own_bars = false,
        }
        self.corrected()
    }

    fn corrected(&self) -> Option<SourceLine> {
        self.line.map(|SourceLine { at, position, speed }| SourceLine {
            at: Seconds(at.0 + self.offset.0),
            position: self.factor * (position + self.shift),
            speed: self.factor * speed,
        })
    }

    /// That of the timecode which arrives.
    pub(crate) fn rate(&self) -> FrameRate {
        self.chaser.rate
    }

    /// `None` while there is no beat.
    pub(crate) fn energy(&self) -> Option<f64> {
        self.line.map(|_| self.given.2.unwrap_or(USUAL_ENERGY))
    }

    /// As it is danced.
    pub(crate) fn bpm(&self) -> Option<f64> {
        self.corrected().map(|line| 60.0 * line.speed)
    }

    /// Says whether the tempo can be made so many times as fast.
    pub(crate) fn scale(&mut self, by: f64) -> bool {
        FACTORS.contains(&(self.factor * by)).then(|| self.factor *= by).is_some()
    }

    /// Makes the beat that is nearest to now the first of a bar, and says whether there is one.
    pub(crate) fn start_bar(&mut self, now: HostTime) -> bool {
        let Some(line) = self.line else { return false };
        (self.shift, self.has_own_bars) = (-line.position_at(Seconds(now.0)).round(), true);
        true
    }

    pub(crate) fn tap(&mut self, now: HostTime) {
        self.taps.tap(Seconds(now.0));
        (self.shift, self.has_own_bars) = (0.0, false);
    }

    pub(crate) fn state(&self, now: HostTime) -> SourceState {
        let line = self.line.filter(|_| self.choice.is_timecode());
        SourceState {
            choice: self.choice.clone(),
            lock: self.lock,
            is_followed: self.is_on && !self.is_suspended,
            timecode: line.map(|it| Timecode::at(Seconds(it.position_at(Seconds(now.0))), self.rate())),
            offset: self.offset,
            error: self.error,
        }
    }
}
