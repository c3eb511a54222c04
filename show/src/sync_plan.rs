//! How a show keeps time with other machines, and what it takes from MIDI.

use player_motion::Seconds;
use player_sync::MidiKind;

use crate::{At, ClockChoice};

/// It is set when the player starts, and a reload does not change it.
#[derive(Clone, Debug, PartialEq)]
pub struct SyncPlan {
    /// The clock that the songs have been fitted to.
    pub follow: Option<ClockChoice>,
    /// How far behind that clock the show runs.
    pub offset: Seconds,
    /// How long the show runs on when that clock has ceased.
    pub freewheel: Seconds,
    /// How long before its place in the song LTC is heard.
    pub ltc_lead: Seconds,
    /// Whether it gives its tempo and bars to a Link session.
    pub leads_link: bool,
    /// The `[[outputs]]` that have `midi`.
    pub midi_outputs: Vec<At<MidiOutputPlan>>,
    /// The `[[midi_inputs]]`.
    pub midi_inputs: Vec<At<MidiInputPlan>>,
}

impl Default for SyncPlan {
    fn default() -> Self {
        Self {
            follow: None,
            offset: Seconds(0.0),
            freewheel: Seconds(2.0),
            ltc_lead: Seconds(0.0),
            leads_link: false,
            midi_outputs: Vec::new(),
            midi_inputs: Vec::new(),
        }
    }
}

/// A MIDI port that is sent the time.
#[derive(Clone, Debug, PartialEq)]
pub struct MidiOutputPlan {
    /// Its name, or a part of that.
    pub port: String,
    /// Whether it gets MIDI clock.
    pub sends_clock: bool,
    /// Whether it gets MTC.
    pub sends_mtc: bool,
    /// How long before it is heard each message is sent.
    pub lead: Seconds,
}

/// A MIDI port that operates the show.
#[derive(Clone, Debug, PartialEq)]
pub struct MidiInputPlan {
    /// Its name, or a part of that.
    pub port: String,
    /// The device id to which MIDI Show Control is obeyed.
    pub msc: Option<u8>,
    /// Its map.
    pub rules: Vec<At<MidiRule>>,
}

/// One entry of a MIDI input's map.
#[derive(Clone, Debug, PartialEq)]
pub struct MidiRule {
    /// What it answers to.
    pub kind: MidiKind,
    /// As it is sent. `None` is any.
    pub number: Option<u8>,
    /// From 1. `None` is any.
    pub channel: Option<u8>,
    /// As it would be typed. `{}` stands for the message's value.
    pub command: String,
    /// What the values 0 and 127 become.
    pub to: [f64; 2],
}
