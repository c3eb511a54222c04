//! Musical time, and the documents that hold motion: beat maps, recordings and rig motions.

mod beat_map;
mod clock;
mod exact;
mod motion;
mod recording;
mod units;

pub use beat_map::{Anchor, BeatMap};
pub use clock::{BpmStatus, Clock, PhaseStatus};
pub use exact::Exact;
pub use motion::Motion;
pub use recording::Recording;
pub use units::{Beat, PIPS_PER_BEAT, Pip, Seconds};
