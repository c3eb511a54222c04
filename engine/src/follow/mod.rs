//! Following another machine's clock: what arrives from it, and the line that this makes.

mod ableton;
mod clock;
mod listening;

pub(crate) use self::ableton::LinkSession;
pub use self::clock::SourceState;
pub(crate) use self::clock::{Alignment, Arrival, FollowedClock};
pub(crate) use self::listening::listen;
