//! What the two players of a pair tell each other, a hundred times a second.

use player_transport::{LaunchReplica, PlaceReplica, PlayState};
use rosc::OscType;
use serde::{Deserialize, Serialize};

const ADDRESS: &str = "/player/standby";
/// The OSC address and the type tags. The blob's length follows.
const START: &[u8] = b"/player/standby\0,b\0\0";
/// Comes first in the blob. Two builds that differ here do not hear each other.
const LAYOUT: u8 = 1;

/// Times are seconds on its sender's clock. It may have come from anyone, so nothing in it is trusted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Heartbeat {
    /// Random, for each process.
    pub id: u64,
    pub sent_at: f64,
    /// The `id` and the `sent_at` of the last one that it has heard, and when it heard that.
    pub echo: Option<(u64, f64, f64)>,
    /// The fingerprint of its show. `None` until that has been read.
    pub show: Option<String>,
    /// Of two that are active, the one with the greater stays so.
    pub term: u64,
    /// Whether it was started with `--standby-for`.
    pub is_standby: bool,
    pub is_active: bool,
    /// Whether it has the other's place, and could carry on from there.
    pub is_ready: bool,
    /// Whether it wants the other to take over.
    pub offers: bool,
    /// Whether it is quitting on purpose.
    pub is_leaving: bool,
    /// Counts the panics that it was given while it stood by.
    pub panics: u32,
    /// The run and the highest sequence of its pose streams.
    pub stream: (i32, i32),
    pub replica: Option<ShowReplica>,
}

/// All that the operator has done to a show.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ShowReplica {
    pub song: usize,
    /// The start of its name, by which it is found while only one of the two has been reloaded.
    pub name: String,
    pub place: PlaceReplica,
    /// When that place is heard.
    pub at: f64,
    pub speed: f64,
    pub launches: Vec<LaunchReplica>,
    /// It differs after any command to the playhead.
    pub commands: u64,
    pub wanted: PlayState,
    pub volume: f32,
    /// The one that all outputs share, and then each one's own.
    pub leads: Vec<f64>,
    pub holds: Vec<Option<usize>>,
    pub is_panicked: bool,
    pub is_blackout: bool,
    /// Whether a followed clock is switched on, suspended and waited for, and its offset.
    pub following: Option<([bool; 3], f64)>,
}

impl Heartbeat {
    pub(crate) fn encode(&self) -> Vec<u8> {
        let blob = postcard::to_stdvec(&(LAYOUT, self)).unwrap_or_default();
        player_osc::encode(ADDRESS.into(), vec![OscType::Blob(blob)])
    }

    /// `None` for any other datagram.
    pub(crate) fn decode(datagram: &[u8]) -> Option<Self> {
        let (layout, heartbeat): (u8, Self) =
            postcard::from_bytes(datagram.strip_prefix(START)?.get(4..)?).ok()?;
        (layout == LAYOUT && heartbeat.sent_at.is_finite()).then_some(heartbeat)
    }
}
