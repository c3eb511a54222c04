//! What the engine tells its front end. `sentences.rs` puts each into words.

use std::net::SocketAddr;
use std::ops::RangeInclusive;

use player_audio::DeviceFault;
use player_motion::{Beat, Seconds};
use player_show::AudioLoss;
use player_transport::PlayState;

use crate::{ControlError, LinkState};

/// A song's place in the set from 0, and its name.
#[derive(Clone, Debug, PartialEq)]
pub struct SongTitle(pub usize, pub String);

/// Something that happened. A front end that falls behind loses events, so whatever lasts is also in the state.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// This song is now heard in this state, from this time.
    Transport(SongTitle, PlayState, Seconds),
    /// This song stopped at its end, at this time.
    Ended(SongTitle, Seconds),
    /// A finding about the audio output, or about a song that has just loaded, with its place in the show file.
    Warning(String),
    /// This song was asked for, and has yet to load.
    WaitingToLoad(SongTitle),
    /// This song was to follow without a gap, but had not loaded.
    NotReadyToFollow(SongTitle),
    /// It stays among the state's alarms for as long as it holds.
    Alarm(Alarm),
    /// The audio output with this id plays again.
    AudioBack(String),
    /// The disk keeps up with the sound again.
    DiskBack,
    /// This destination's link has changed.
    Link(String, LinkState),
    /// A control was not carried out, and changed nothing.
    Refused(Refusal),
    /// There were more refusals in this second than are reported.
    MoreRefused,
    /// The show file is no longer the one that is running.
    FileChanged,
    /// The show file has been read again, and is taking over.
    Reloaded,
    /// The sender was refused real-time priority.
    NoRealTime,
    /// The last event: how late 99% of the poses and all of them left, and the number of xruns.
    Finished(Seconds, Seconds, u64),
}

/// Something that is wrong with the show now.
#[derive(Clone, Debug, PartialEq)]
pub enum Alarm {
    /// The audio output with this id failed in this way, and the song does this until it is back.
    NoAudio(String, DeviceFault, AudioLoss),
    /// The sound cannot be read in time.
    Disk(DiskTrouble),
    /// This song did not load, for this reason.
    SongFailed(SongTitle, String),
    /// The show file was not taken, for this reason, and the show goes on as it was.
    ReloadFailed(String),
    /// The engine's thread of this name has died.
    ThreadStopped(String),
}

/// What is wrong with the disk from which the sound is played.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DiskTrouble {
    /// `None` if it is only slow.
    pub error: Option<String>,
    /// Whether any sound has been missed.
    pub is_heard: bool,
}

/// Why a control was not carried out.
#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    /// This sender's datagram is not a control.
    Unreadable(ControlError, SocketAddr),
    /// This sender is over the limit, in messages a second.
    TooManyMessages(SocketAddr, f64),
    /// The playhead has a full queue of commands.
    Flooded,
    /// Too many controls are waiting for a song to load.
    StillLoading,
    /// A GO came too soon after another.
    SecondGo,
    /// A GO came for a song that is about to be heard.
    AlreadyStarting(SongTitle),
    /// A GO came while a vamp or a loop was running out.
    AlreadyLeaving,
    /// A GO came during the last song.
    LastSong,
    /// A launch came for a song that ends before its next bar can be planned.
    SongIsEnding,
    /// So did a queued section.
    NoNextBar,
    /// A reload came for a show that has no file.
    NoShowFile,
    /// The number asked for, and the number of songs.
    NoSuchSong(usize, usize),
    /// The name asked for, and some of those that there are.
    NoSuchName(NameKind, String, Vec<String>),
    /// What was being set, its range, and its unit.
    OutOfRange(&'static str, RangeInclusive<f64>, &'static str),
    /// The loop's two ends.
    LoopTooShort(Beat, Beat),
    /// The time asked for, and the song's end.
    PastTheEnd(Seconds, Seconds),
}

/// What a name was meant to name.
#[derive(Clone, Debug, PartialEq)]
pub enum NameKind {
    /// One of the set.
    Song,
    /// One of the current song.
    Section,
    /// One of the show.
    Rig,
    /// One of the show.
    Output,
    /// One that this rig can launch in the current song.
    Clip(String),
    /// One that this rig can hold.
    Pose(String),
}
