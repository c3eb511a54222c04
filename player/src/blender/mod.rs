//! Running the bridge, which is part of the Blender extension, in whichever Blender there is.

mod find;
mod run;

pub(crate) use self::run::run;

/// The extension, ready to install. It is GPL-3.0-or-later, and carries its own licence.
pub(crate) const EXTENSION: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/player_receiver.zip"));
