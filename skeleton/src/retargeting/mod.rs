//! Putting a take on another body.
//!
//! Both bodies are measured at rest, so that each part has a facing that does not depend on its skeleton. The
//! take is then worked through one part at a time, for all its frames at once.

mod arms;
mod contacts;
mod fingers;
mod floor;
mod foot;
mod girth;
mod job;
mod lean;
mod legs;
mod limb;
mod measure;
mod options;
mod report;
mod sole;
mod source;
mod spine;
mod target;
mod timeline;
mod trunk_volume;
mod twist;

pub use contacts::Contact;
pub(crate) use foot::FootShape;
pub use girth::TrunkGirth;
pub use job::retarget;
pub use options::RetargetOptions;
pub use report::RetargetReport;
