//! Offline work: from a mocap file and a tempo file to a motion that plays. Each of the authoring commands
//! is a few calls to this crate, which prints nothing.

mod bone_names;
pub mod bvh;
pub mod channel_table;
pub mod character;
mod compile;
pub mod demo;
pub mod export;
mod glb_writer;
pub mod inputs;
pub mod inspection;
pub mod looping;
mod loose_json;
mod mannequin;
mod motion_cache;
mod movement_file;
pub mod outputs;
pub mod packaging;
pub mod retargeting;
mod retiming;
pub mod sources;
pub mod take_beats;
mod take_limits;
pub mod takes;
pub mod tempo_inputs;
mod writer;

#[cfg(test)]
mod fixtures;

pub use compile::compile;
pub use motion_cache::CachedMotion;
pub use movement_file::MovementFile;
pub use retiming::{Length, Retiming};
pub use writer::Saved;
