//! The built-in moves.
//!
//! A move is a few keys on beats: where each foot lands, and how the arms and the trunk are held. All that makes it
//! look alive is worked out from those. The weight goes over the foot that bears it, the knees give on the beat, and
//! each part of an arm follows the one above it on a spring.

mod arm_poses;
mod calm;
mod curves;
mod feet;
mod figure;
mod lively;
mod maker;
mod notation;
mod wild;

pub(crate) use calm::{FINISHES, IDLES};
pub(crate) use maker::MoveMaker;
use notation::Move;

/// Those that are danced to a beat.
pub(crate) fn dances() -> impl Iterator<Item = &'static Move> {
    calm::MOVES.iter().chain(lively::MOVES).chain(wild::MOVES)
}
