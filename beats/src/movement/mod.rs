//! Beats from a dancer's movement.
//!
//! The tempo is the one at which the speeds of the limbs and the bounce of the trunk repeat most strongly. The beats
//! are then put where the body comes to rest, since a dancer arrives on the beat.

mod paths;
mod phase;
mod rhythm;
mod tempo;
mod trimming;

#[cfg(test)]
mod tests;

pub use paths::{FOLLOWED_PARTS, Movement, PATH_RATE};
pub use phase::{Stiffness, on_rests};
pub use tempo::tempo_in_name;
