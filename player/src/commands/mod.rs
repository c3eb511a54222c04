//! One file for each command.

pub(crate) mod blender;
pub(crate) mod blender_rows;
pub(crate) mod channels;
pub(crate) mod demo;
pub(crate) mod devices;
pub(crate) mod inspect;
pub(crate) mod monitor;
pub(crate) mod play;
mod playback;
pub(crate) mod profile;
pub(crate) mod sample;
