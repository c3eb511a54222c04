//! The MIDI messages that the player sends or obeys, other than timecode.

use std::ops::Deref;

/// One message that is sent. Real-time safe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MidiBytes([u8; 10], usize);

impl MidiBytes {
    pub(crate) fn new(bytes: &[u8]) -> Self {
        Self(std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(0)), bytes.len())
    }
}

impl Deref for MidiBytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0[..self.1]
    }
}

/// A message of MIDI clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClockMessage {
    /// One of the 24 of a beat.
    Clock,
    /// The next clock is beat 0.
    Start,
    /// The next clock is the song position.
    Continue,
    /// The clocks that follow move nothing.
    Stop,
    /// In sixteenth notes, of which 14 bits are sent.
    SongPosition(i64),
}

impl ClockMessage {
    /// As it is sent.
    pub fn bytes(self) -> MidiBytes {
        match self {
            Self::Clock => MidiBytes::new(&[0xF8]),
            Self::Start => MidiBytes::new(&[0xFA]),
            Self::Continue => MidiBytes::new(&[0xFB]),
            Self::Stop => MidiBytes::new(&[0xFC]),
            Self::SongPosition(steps) => {
                MidiBytes::new(&[0xF2, steps as u8 & 0x7F, (steps >> 7) as u8 & 0x7F])
            }
        }
    }

    /// `None` for any other message.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        match *bytes {
            [0xF2, low @ ..0x80, high @ ..0x80] => {
                Some(Self::SongPosition(i64::from(high) << 7 | i64::from(low)))
            }
            _ => [Self::Clock, Self::Start, Self::Continue, Self::Stop]
                .into_iter()
                .find(|it| *it.bytes() == *bytes),
        }
    }
}

/// What a musician can press or turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MidiKind {
    /// Its value is its velocity, and 0 when it is let go.
    Note,
    /// A control change.
    Controller,
    /// Its value is its number.
    Program,
}

/// A note, a controller or a program change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChannelMessage {
    /// Which of the three.
    pub kind: MidiKind,
    /// From 1.
    pub channel: u8,
    /// From 0, as it is sent.
    pub number: u8,
    /// From 0 to 127.
    pub value: u8,
}

impl ChannelMessage {
    /// `None` for any other message.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let (status, data) = bytes.split_first().filter(|(_, data)| data.is_ascii())?;
        let (kind, number, value) = match (status >> 4, data) {
            (0x8, &[note, _]) => (MidiKind::Note, note, 0),
            (0x9, &[note, velocity]) => (MidiKind::Note, note, velocity),
            (0xB, &[controller, value]) => (MidiKind::Controller, controller, value),
            (0xC, &[program]) => (MidiKind::Program, program, program),
            _ => return None,
        };
        Some(Self { kind, channel: (status & 0xF) + 1, number, value })
    }
}

/// A command of MIDI Show Control.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ShowControl {
    /// With its cue's number, which may be empty.
    Go(String),
    /// Halts what is running, to be resumed.
    Stop,
    /// Goes on after a stop.
    Resume,
    /// Makes this cue ready.
    Load(String),
    /// Turns every output off.
    AllOff,
    /// Goes to the top of the show.
    Reset,
    /// Ends what is running.
    GoOff,
}

impl ShowControl {
    /// `None` unless it is one of these, for this device or for all.
    pub fn read(bytes: &[u8], device: u8) -> Option<Self> {
        const ALL_DEVICES: u8 = 0x7F;
        let [0xF0, 0x7F, to, 0x02, _format, command, data @ .., 0xF7] = bytes else { return None };
        // The cue's list and path may follow its number.
        let cue =
            || String::from_iter(data.iter().take_while(|&&byte| byte != 0).map(|&byte| char::from(byte)));
        (*to == device || *to == ALL_DEVICES).then_some(())?;
        Some(match command {
            0x01 => Self::Go(cue()),
            0x02 => Self::Stop,
            0x03 => Self::Resume,
            0x05 => Self::Load(cue()),
            0x08 => Self::AllOff,

            0x0A => Self::Reset,
            0x0B => Self::GoOff,
            _ => return None,
        })
    }
}
