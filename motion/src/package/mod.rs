//! Motion packages: one profile and many recordings, in a folder or a ZIP of it.

mod archive;
mod builder;
mod chunks;
mod destination;
mod guards;
mod library;
mod manifest;
mod open;
mod stage;
mod store;

pub use builder::Builder;
pub use chunks::{chunk_name, motion_name};
pub use destination::Destination;
pub use library::{install, installed};
pub use manifest::{About, Clip, MAX_CLIPS, Manifest, TimingKind};
pub use open::Package;

/// Told how many steps of some long work are done, and how many there are.
pub type Progress<'a> = &'a mut dyn FnMut(usize, usize);

const MANIFEST: &str = "manifest.json";
/// The files that a package may hold without declaring them.
const NOTICES: [&str; 4] = ["LICENSE.txt", "README.md", "SOURCES.json", "THIRD_PARTY_NOTICES.md"];
/// For the manifest, and for each notice.
const MAX_TEXT_BYTES: u64 = 8 << 20;
