//! Runs a song in real time: the audio thread, the sender's thread, and the one that watches both.

mod link;
mod outlet;
mod sender;
mod supervisor;

use player_motion::Seconds;

pub(crate) use self::supervisor::play;
use crate::endpoint::Endpoint;

/// Somewhere that the pose stream goes.
pub(crate) struct Destination {
    pub endpoint: Endpoint,
    pub lead: Seconds,
    /// At most this many poses a second.
    pub rate: Option<f64>,
}
