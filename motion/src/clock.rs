//! The tempo that a recording was made for.

use player_documents::json::{Choice, Value};
use player_documents::{Result, choice, require};
use serde::{Deserialize, Serialize};

use crate::{Pip, Seconds};

choice! {
    /// How far a tempo can be trusted.
    pub enum BpmStatus {
        /// Detected, tapped or assumed.
        Estimated = "estimated",
        /// Known, as from the project that made the song.
        Confirmed = "confirmed",
    }
}

choice! {
    /// How far the place of beat 0 can be trusted.
    pub enum PhaseStatus {
        /// Nobody has looked.
        Unverified = "unverified",
        /// A program has guessed.
        Estimated = "estimated",
        /// A person or a file has stated it.
        Supplied = "supplied",
    }
}

/// A recording's nominal clock. Its rows are pips, so they play at any other tempo too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clock {
    /// Beats a minute, above 0.
    pub bpm: f64,
    /// Where the tempo came from, in words.
    pub bpm_source: String,
    /// Whether the tempo is known or guessed.
    pub bpm_status: BpmStatus,
    /// The time of beat 0 at that tempo.
    pub beat_zero: Seconds,
    /// Whether that time is known or guessed.
    pub phase_status: PhaseStatus,
    /// The pip of the first row.
    pub start_pip: Pip,
}

impl Clock {
    /// For rows that were made on the beat, from pip 0.
    pub fn exact(bpm: f64, bpm_source: &str) -> Self {
        Self {
            bpm,
            bpm_source: bpm_source.into(),
            bpm_status: BpmStatus::Confirmed,
            beat_zero: Seconds(0.0),
            phase_status: PhaseStatus::Supplied,
            start_pip: Pip(0),
        }
    }

    pub(crate) fn from_json(value: Value) -> Result<Self> {
        let mut fields = value.into_fields()?;
        let clock = Self {
            bpm: fields.read("bpm", Value::into_float)?,
            bpm_source: fields.read("bpm_source", Value::into_nonblank_text)?,
            bpm_status: fields.read("bpm_status", Choice::from_json)?,
            beat_zero: Seconds(fields.read("beat_zero_seconds", Value::into_float)?),
            phase_status: fields.read("phase_status", Choice::from_json)?,
            start_pip: Pip(fields.read("start_pip", |pip| pip.into_integer_in(i32::MIN..=i32::MAX))?),
        };
        fields.finish().map(|()| clock)
    }

    pub(crate) fn validate(&self) -> Result<()> {
        require!(self.bpm > 0.0 && self.bpm.is_finite(), "the bpm, {}, must be above 0", self.bpm);
        require!(self.beat_zero.0.is_finite(), "beat_zero_seconds is not a finite number");
        Ok(())
    }

    /// The `clock` field of a recording.
    pub fn to_json(&self) -> Value {
        Value::object([
            ("bpm", self.bpm.into()),
            ("bpm_source", self.bpm_source.as_str().into()),
            ("bpm_status", self.bpm_status.word().into()),
            ("beat_zero_seconds", self.beat_zero.0.into()),
            ("phase_status", self.phase_status.word().into()),
            ("start_pip", self.start_pip.0.into()),
        ])
    }
}
