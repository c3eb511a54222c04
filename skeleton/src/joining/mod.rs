//! Joining one movement to the next on a body, so that it neither jumps nor skates.
//!
//! Each movement is first put where the one before it ends. The two are then crossfaded about the cut. That would
//! slide the feet, so a foot that is down is held, and makes up the difference the next time that it is in the air.

mod crossfade;
mod footwork;
mod job;
mod jolts;
mod legs;
mod piece;
mod stage;

pub use job::{join, join_on, keep_feet_planted};
pub use piece::Piece;
pub use stage::{Footprint, Placement, Stage};
