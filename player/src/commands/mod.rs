//! One file for each command.

pub(crate) mod demo;
pub(crate) mod devices;
pub(crate) mod inspect;
pub(crate) mod monitor;
pub(crate) mod play;
mod playback;
pub(crate) mod sample;
