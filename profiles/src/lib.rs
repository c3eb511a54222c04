//! Rig profiles, and what every document shares: strict JSON, canonical JSON and fingerprints.

pub mod catalogue;
mod channel;
mod document;
mod error;
pub mod file;
mod fingerprint;
pub mod json;
mod names;
mod pose;
mod profile;
mod rounding;
mod rules;
mod skeleton;

pub use channel::{Channel, Interpolation, RotationMode, ValueType};
pub use document::Kind;
pub use error::{Error, Result, Within};
pub use fingerprint::Fingerprint;
pub use names::{Name, TypeUri};
pub use profile::Profile;
pub use rounding::round_samples;
pub use skeleton::Bone;
