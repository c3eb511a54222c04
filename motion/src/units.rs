//! A type for each unit of a song's time, so that one cannot be passed as another.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How many poses a motion has to a beat.
pub const PIPS_PER_BEAT: i32 = 64;

/// A 64th of a beat, counted from beat 0. A motion has one pose for each.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, derive_more::Display, Serialize, Deserialize,
)]
pub struct Pip(pub i32);

impl Pip {
    /// The beat at which this pip starts.
    pub fn beat(self) -> Beat {
        Beat(f64::from(self.0) / f64::from(PIPS_PER_BEAT))
    }
}

/// Quarter notes from beat 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Beat(pub f64);

impl Beat {
    /// The pip that it falls in.
    pub fn pip(self) -> Pip {
        Pip((self.0 * f64::from(PIPS_PER_BEAT)).floor() as i32)
    }
}

/// A length of time, or a time in a song counted from its first sample.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Seconds(pub f64);

/// As an audio editor shows it: `1:02.5`. The precision is the number of decimals, 1 unless given.
impl fmt::Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = f.precision().unwrap_or(1);
        let scale = 10f64.powi(decimals as i32);
        let size = (self.0.abs() * scale).round() / scale;
        let sign = if self.0 < 0.0 && size > 0.0 { "-" } else { "" };
        let width = if decimals == 0 { 2 } else { decimals + 3 };
        write!(f, "{sign}{}:{:0width$.decimals$}", (size / 60.0).floor(), size % 60.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seconds_round_before_they_are_split_into_minutes() {
        assert_eq!(Seconds(59.96).to_string(), "1:00.0");
        assert_eq!(Seconds(-0.01).to_string(), "0:00.0");
        assert_eq!(format!("{:.2}", Seconds(-61.25)), "-1:01.25");
    }
}
