//! A piece of music and a dance, made from nothing so that the first run needs no files.

mod dance;
mod export;
mod music;

pub use self::dance::dance;
pub use self::export::{export, export_band};
pub use self::music::{beat_map, music};
