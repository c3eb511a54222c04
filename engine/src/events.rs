//! What the engine tells its front end. `sentences.rs` puts each into words.

use std::net::SocketAddr;
use std::ops::RangeInclusive;

use player_audio::DeviceFault;
use player_motion::{Beat, Seconds};
use player_show::{AudioLoss, ClockChoice};
use player_sync::Lock;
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
    /// This MIDI port or audio input is there again.
    InputBack(String),
    /// The clock that is followed is now known this well.
    Source(ClockChoice, Lock),
    /// This player's part in its pair has changed.
    Pair(PairState),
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
    /// The MIDI port of this name is not there.
    NoMidiPort(String),
    /// The audio input is not heard, for this reason.
    NoInput(String),
    /// This player is active, and does not hear the other of its pair.
    Alone,
    /// The other player of the pair has another show.
    OtherShow,
    /// The engine's thread of this name has died.
    ThreadStopped(String),
}

/// One player's part in a pair, of which one is active and the other stands by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PairState {
    /// It plays the show.
    Active {
        /// Whether the other could take over.
        is_covered: bool,
    },
    /// It plays the show, and does not hear the other.
    Alone,
    /// It is silent, and follows the other.
    StandingBy {
        /// Whether it could take over.
        is_ready: bool,
    },
    /// It is silent, and has no other to follow.
    Waiting,
    /// The other has quit on purpose.
    OtherHasQuit {
        /// Whether this one plays the show.
        is_active: bool,
    },
}

impl PairState {
    /// Whether this player is heard, and sends.
    pub fn is_active(self) -> bool {
        matches!(self, Self::Active { .. } | Self::Alone | Self::OtherHasQuit { is_active: true })
    }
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
    /// A section was queued in a song that ends before its next bar line.
    NoNextBar,
    /// A reload came for a show that has no file.
    NoShowFile,
    /// The control needs something that the show lacks, which this names.
    Needs(&'static str),
    /// The control would move a song whose place is timecode's to say.
    Chasing,
    /// The tempo has been halved or doubled twice already.
    TempoScaledEnough,
    /// The other player of the pair is the active one.
    StandingBy,
    /// A song was to be made ready while another plays.
    IsPlaying,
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
