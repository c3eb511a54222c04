//! The show file: reading it, loading its songs, and finding what is wrong with them.

mod cursor;
mod file;
mod findings;
mod library;
mod outputs;
mod plan;
mod registry;
mod review;
mod routing;
mod rules;
mod source;
mod tracks;
mod value;

pub(crate) use self::file::read;
pub(crate) use self::findings::{At, Findings};
pub(crate) use self::library::Library;
pub(crate) use self::review::review;
