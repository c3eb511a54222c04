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

use std::fmt;
use std::sync::Arc;

use anyhow::Result;
use player_mapping::{DmxProtocol, Messages, Patch};
use player_motion::Seconds;
use player_osc::RigName;
use player_profiles::Profile;
use player_transport::{Frame, Registry, Rig, Song};

pub(crate) use self::conductor::VOLUMES;
pub(crate) use self::link::Condition;
pub(crate) use self::live::{Input, Live, Ports, perform};
pub(crate) use self::rehearsal::{Datagram, rehearse};
pub(crate) use self::view::{OutputView, RigView, View};
use crate::net::Route;

/// Loads the song with this number, from 0, and gives its warnings too. It may take seconds.
pub(crate) type Load = Box<dyn FnMut(usize) -> Result<(Song, Vec<String>)> + Send>;

/// All that is to be played, and where it goes.
pub(crate) struct Programme {
    pub entries: Vec<Entry>,
    /// Each song has a track for each of these, in this order.
    pub rigs: Vec<Cast>,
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

/// A rig of the show, with what all its outlets share.
pub(crate) struct Cast {
    pub name: RigName,
    pub profile: Arc<Profile>,
    pub registry: Arc<Registry>,
    blending: Arc<Rig>,
    profile_datagrams: Arc<[Vec<u8>]>,
}

impl Cast {
    /// Packing a large profile takes some tens of milliseconds.
    pub(crate) fn new(name: RigName, profile: Arc<Profile>, registry: Registry) -> Self {
        let profile_datagrams = player_osc::profile_datagrams(&name, &profile).into();
        Self {
            blending: Rig::new(&profile).into(),
            profile_datagrams,
            name,
            profile,
            registry: registry.into(),
        }
    }
}

/// Somewhere that a rig goes. A DMX output has one for each of its universes.
#[derive(Clone, Debug)]
pub(crate) struct Destination {
    pub name: Option<String>,
    /// The place of its output in the show file, from 0.
    pub output: usize,
    /// Its place in [`Programme::rigs`].
    pub rig: usize,
    pub route: Route,
    pub lead: Seconds,
    /// At most this many frames a second.
    pub rate: Option<f64>,
    pub payload: Payload,
}

#[derive(Clone, Debug)]
pub(crate) enum Payload {
    Poses,
    Messages(Messages),
    /// Of the destinations that share a universe, only the last `sends` it.
    Dmx {
        protocol: DmxProtocol,
        universe: u16,
        patch: Patch,
        sends: bool,
    },
    /// The universes that go to sACN's own multicast groups.
    Discovery(Vec<u16>),
}

/// Where it goes, for the operator.
impl fmt::Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.payload {
            Payload::Dmx { protocol, universe, .. } => {
                write!(f, "{} {universe} at {}", protocol.name(), self.route)
            }
            Payload::Discovery(_) => write!(f, "sACN discovery at {}", self.route),
            Payload::Poses | Payload::Messages(_) => self.route.fmt(f),
        }
    }
}

/// What the song does while its audio output is gone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum AudioLoss {
    #[default]
    Hold,
    Freewheel,
}
