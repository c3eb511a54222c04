//! The folder of a dance: its show file, and all that the show needs.

mod clips;
mod files;

pub(crate) use clips::{clip_tables, decimal};
pub(crate) use files::{DanceFolder, is_dance_folder};
