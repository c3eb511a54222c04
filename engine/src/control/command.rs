//! What the operator can ask for.

use std::ops::RangeInclusive;

use player_motion::{Beat, Seconds};
use player_osc::PacketError;

/// The gains that [`Control::Volume`] may set.
pub const VOLUMES: RangeInclusive<f64> = 0.0..=2.0;

/// One song of the set.
#[derive(Clone, Debug, PartialEq)]
pub enum SongChoice {
    /// From 1.
    Number(usize),
    /// In any letter case.
    Name(String),
}

/// Its numbers are finite, but may be out of range.
#[derive(Clone, Debug, PartialEq)]
pub enum Control {
    /// After a song's end, this starts the next, or the last one again.
    Play,
    /// Stays where it is.
    Pause,
    /// Goes back to the song's start.
    Stop,
    /// Plays a song that is ready or paused, leaves a vamp, and otherwise starts the next song.
    Go,
    /// Fades the sound, stops, and eases every rig to neutral.
    Panic,
    /// Fades out, and ends the show.
    Quit,
    /// Reads the show file again. The song that is playing changes on its next bar line.
    Reload,
    /// To a time in the song.
    Seek(Seconds),
    /// To a beat of the song.
    SeekBeat(Beat),
    /// Goes to a song. It plays only if a song was playing.
    Song(SongChoice),
    /// Seeks to the section of this name.
    Section(String),
    /// Goes to the section of this name on the next bar line. `None` takes that back.
    Queue(Option<String>),
    /// Plays on to the second beat, and then repeats from the first.
    Loop(Beat, Beat),
    /// Lets the loop or the vamp run out.
    ReleaseLoop,
    /// Sets what is added to every output's own lead.
    Lead(Seconds),
    /// Sets the gain.
    Volume(f32),
    /// Starts a clip on the next bar: the rig's name, and the clip's.
    Launch(String, String),
    /// Ends the launched clip of the rig of this name, on the next bar.
    Unlaunch(String),
    /// Takes the lights to their blackout levels, or brings them back.
    Blackout(bool),
    /// Puts a stored pose over the clips: the rig's name, and the pose's or `None` to release it.
    Hold(String, Option<String>),
    /// Sets the own lead of the output of this name.
    OutputLead(String, Seconds),
    /// Goes to a song, and with `true` plays it. With `false` it is refused while another plays.
    Cue(SongChoice, bool),
    /// Puts the show on its source's clock, or takes it off.
    Follow(bool),
    /// Moves the show this much later against that clock.
    Nudge(Seconds),
    /// One beat, for a show that follows taps.
    Tap,
    /// Makes the nearest beat the first of a bar.
    Downbeat,
    /// Makes the tempo that is followed so many times as fast.
    Scale(f64),
    /// Makes this player the active one of its pair.
    TakeOver,
    /// Makes the other player of the pair the active one.
    HandOver,
    /// Keeps the status and the position coming to this port of the sender's computer, or to the sender's own.
    /// Only a sender of OSC has an address, so only OSC has this control.
    Subscribe(Option<u16>),
    /// Ends such a subscription.
    Unsubscribe(Option<u16>),
}

/// Why a datagram holds no controls.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ControlError {
    /// It is not OSC within the limits.
    #[error(transparent)]
    Packet(#[from] PacketError),
    /// With the address.
    #[error("{0} is not an address that the player knows")]
    UnknownAddress(String),
    /// With the address, and what it takes.
    #[error("{0} takes {1}")]
    Arguments(String, &'static str),
}
