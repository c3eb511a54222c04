//! Another machine's clock, as `--follow` names it.

use std::fmt;
use std::str::FromStr;

/// What the player follows in place of its own sound card.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ClockChoice {
    /// Timecode as sound.
    Ltc(AudioInput),
    /// Timecode from the MIDI port of this name.
    Mtc(String),
    /// Beats from the MIDI port of this name.
    MidiClock(String),
    /// The beats of an Ableton Link session.
    Link,
    /// The beats of the music on an input.
    Audio(AudioInput),
    /// The operator's taps.
    Tap,
}

/// One input of a sound card.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AudioInput {
    /// Its id, or a part of its name.
    pub device: String,
    /// From 0.
    pub channel: Option<usize>,
}

impl ClockChoice {
    /// If not, it gives only a tempo and bars.
    pub fn is_timecode(&self) -> bool {
        matches!(self, Self::Ltc(_) | Self::Mtc(_))
    }

    /// The sound card that it comes in by.
    pub fn audio_input(&self) -> Option<&AudioInput> {
        if let Self::Ltc(input) | Self::Audio(input) = self { Some(input) } else { None }
    }

    /// The MIDI port that it comes in by.
    pub fn midi_port(&self) -> Option<&str> {
        if let Self::Mtc(port) | Self::MidiClock(port) = self { Some(port) } else { None }
    }
}

impl FromStr for ClockChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (kind, name) = text.split_once(':').unwrap_or((text, ""));
        match (&*kind.trim().to_lowercase().replace(['_', ' '], "-"), name.trim()) {
            ("link", "") => Ok(Self::Link),
            ("tap", "") => Ok(Self::Tap),
            (kind @ ("ltc" | "audio" | "mtc" | "midi-clock"), "") => {
                Err(format!("write {kind}: and then a name that `player devices` lists"))
            }
            ("ltc", name) => name.parse().map(Self::Ltc),
            ("audio", name) => name.parse().map(Self::Audio),
            ("mtc", name) => Ok(Self::Mtc(name.into())),
            ("midi-clock", name) => Ok(Self::MidiClock(name.into())),
            _ => Err("write ltc:INPUT, mtc:PORT, midi-clock:PORT, link, audio:INPUT or tap".into()),
        }
    }
}

impl FromStr for AudioInput {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text
            .rsplit_once(':')
            .and_then(|(device, last)| Some((device, last.trim().parse::<i64>().ok()?)))
        {
            None => Ok(Self { device: text.into(), channel: None }),
            Some((device, number @ 1..=256)) => {
                Ok(Self { device: device.into(), channel: Some(number as usize - 1) })
            }
            Some(_) => Err("an input's channels count from 1 to 256".into()),
        }
    }
}

impl fmt::Display for ClockChoice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Ltc(input) => write!(f, "LTC from {}", input.device),
            Self::Mtc(port) => write!(f, "MTC from {port}"),
            Self::MidiClock(port) => write!(f, "MIDI clock from {port}"),
            Self::Link => f.write_str("Link"),
            Self::Audio(input) => write!(f, "the music on {}", input.device),
            Self::Tap => f.write_str("taps"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_may_have_colons_and_a_last_number_is_an_inputs_channel() {
        let input = |channel| AudioInput { device: "jack:input".into(), channel };
        assert_eq!("LTC:jack:input:2".parse(), Ok(ClockChoice::Ltc(input(Some(1)))));
        assert_eq!("audio: jack:input".parse(), Ok(ClockChoice::Audio(input(None))));
        assert_eq!("midi_clock:Desk 20:0".parse(), Ok(ClockChoice::MidiClock("Desk 20:0".into())));
        for wrong in ["ltc", "ltc:in:0", "tap:x", "smpte:x", ""] {
            assert!(wrong.parse::<ClockChoice>().is_err(), "{wrong}");
        }
    }
}
