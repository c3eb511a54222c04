//! The folder of a dance: its show file, and all that the show needs.

mod clips;
mod files;
mod written;

pub(crate) use clips::{clip_tables, decimal};
pub(crate) use files::DanceFolder;
pub(crate) use written::is_dance_folder;
