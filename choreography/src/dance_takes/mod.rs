//! The takes that a dance is cut from.

mod files;
mod loading;
mod take;

pub(crate) use loading::{TakeFile, load, load_clip};
pub(crate) use take::{DanceTake, TakeBeats};
