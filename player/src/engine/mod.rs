//! Runs a set of songs. `player --motion` is a set of one.

mod conductor;
mod control_port;
mod deck;
mod lateness;
mod link;
mod live;
mod outlet;
mod rehearsal;
mod sender;
mod shelf;
#[cfg(test)]
mod tests;
mod view;

use std::sync::Arc;

use anyhow::Result;
use player_motion::Seconds;
use player_osc::RigName;
use player_profiles::Profile;
use player_transport::{Frame, Song};

pub(crate) use self::link::{Condition, connect};
pub(crate) use self::live::{Input, Live, perform};
pub(crate) use self::rehearsal::{Datagram, rehearse};
pub(crate) use self::view::{OutputView, RigView, View};
use crate::endpoint::Endpoint;

/// Loads the song with this number, from 0, and gives its warnings too. It may take seconds.
pub(crate) type Load = Box<dyn FnMut(usize) -> Result<(Song, Vec<String>)> + Send>;

/// All that is to be played, and where it goes.
pub(crate) struct Programme {
    pub entries: Vec<Entry>,
    /// Each song has a track for each of these, in this order.
    pub rigs: Vec<(RigName, Arc<Profile>)>,
    pub destinations: Vec<Destination>,
    pub first_song: Song,
    pub first_position: Frame,
    pub load: Load,
    pub on_audio_loss: AudioLoss,
}

/// A line of the set list.
pub(crate) struct Entry {
    pub name: String,
    /// Whether the next song follows without a GO.
    pub continues: bool,
}

/// Somewhere that a rig's pose stream goes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Destination {
    pub name: Option<String>,
    /// Its place in [`Programme::rigs`].
    pub rig: usize,
    pub endpoint: Endpoint,
    pub lead: Seconds,
    /// At most this many poses a second.
    pub rate: Option<f64>,
}

/// What the song does while its audio output is gone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum AudioLoss {
    #[default]
    Hold,
    Freewheel,
}
