//! `/player/status`: what is playing, and where.

use player_motion::{Pip, Seconds};
use rosc::{OscMessage, OscPacket, OscType};

use crate::{MAX_DATAGRAM, Run};

pub(crate) const ADDRESS: &str = "/player/status";
const LONGEST_SONG_BYTES: usize = 256;

/// What the status says that the player is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatusState {
    /// The position moves.
    Playing,
    /// It stands still, to go on from there.
    Paused,
    /// It waits for a GO, or the song or the stream has ended.
    Stopped,
    /// The audio output is lost, whatever the position does.
    NoAudio,
}

impl StatusState {
    pub(crate) const ALL: [Self; 4] = [Self::Playing, Self::Paused, Self::Stopped, Self::NoAudio];

    /// As it goes on the wire.
    pub fn word(self) -> &'static str {
        match self {
            Self::Playing => "playing",
            Self::Paused => "paused",
            Self::Stopped => "stopped",
            Self::NoAudio => "no-audio",
        }
    }
}

/// A status message, but for its run and its song.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Status {
    /// What the player is doing.
    pub state: StatusState,
    /// The position in the music.
    pub pip: Pip,
    /// Beats a minute.
    pub bpm: f64,
    /// The position in the sound.
    pub seconds: Seconds,
}

/// Reuses one message, so that encoding allocates nothing.
pub struct StatusEncoder {
    packet: OscPacket,
    datagram: Vec<u8>,
}

impl StatusEncoder {
    /// Every status carries this run.
    pub fn new(run: Run) -> Self {
        let text = || OscType::String(String::with_capacity(LONGEST_SONG_BYTES));
        let args = vec![
            OscType::Int(run.0),
            text(),
            text(),
            OscType::Int(0),
            OscType::Float(0.0),
            OscType::Float(0.0),
        ];
        let packet = OscPacket::Message(OscMessage { addr: ADDRESS.into(), args });
        Self { packet, datagram: Vec::with_capacity(MAX_DATAGRAM) }
    }

    /// Takes the run of another machine. Real-time safe.
    pub fn carry_on(&mut self, run: Run) {
        if let OscPacket::Message(message) = &mut self.packet {
            message.args[0] = OscType::Int(run.0);
        }
    }

    /// A long song name is cut short. Real-time safe.
    pub fn encode(&mut self, song: &str, status: &Status) -> &[u8] {
        if let OscPacket::Message(message) = &mut self.packet
            && let [_, OscType::String(state), OscType::String(name), numbers @ ..] = &mut message.args[..]
        {
            state.clear();
            state.push_str(status.state.word());
            name.clear();
            // A NUL would end the OSC string early and shift every argument after it.
            for character in song.chars().filter(|&character| character != '\0') {
                if name.len() + character.len_utf8() > LONGEST_SONG_BYTES {
                    break;
                }
                name.push(character);
            }
            numbers[0] = OscType::Int(status.pip.0);
            numbers[1] = OscType::Float(status.bpm as f32);
            numbers[2] = OscType::Float(status.seconds.0 as f32);
        }
        self.datagram.clear();
        let Ok(_) = rosc::encoder::encode_into(&self.packet, &mut self.datagram);
        &self.datagram
    }
}
