//! The pose of a rig at a place in a song: its clips, their fades, launched clips, held poses and panic.
//!
//! A pose is a slice of physical values, one for each channel of the rig's profile. Once built, everything
//! here is real-time safe. [`Poser`] is the way in for a running show; a [`Clip`] can be read by itself:
//!
//! ```
//! use player_animation::{Clip, PoseTable};
//! use player_documents::json::{Table, Value};
//! use player_motion::{Clock, Motion, Pip, Recording};
//! use player_profiles::Name;
//!
//! let (name, rows) = (Name::new("level").unwrap(), Table::new(1, vec![0.0, 0.5]));
//! let clock = Clock::exact(120.0, "example");
//! let recording = Recording::new(name.clone(), vec![name], clock, Value::object([]), rows).unwrap();
//! let motion = Motion::from_bare(recording).unwrap();
//! let clip = Clip::once(PoseTable::new(motion.profile(), [motion.recording()]).into(), Pip(64));
//! assert_eq!(clip.pose(Pip(65)), [0.5]);
//! ```

mod blend;
mod clip;
mod ease;
mod hold;
mod join;
mod layers;
mod place;
mod poser;
mod poses;
mod sampler;
mod track;

pub use blend::PoseMixer;
pub use clip::Clip;
pub use hold::{PoseRegistry, StoredPose};
pub use poser::{PoseKey, Poser};
pub use poses::PoseTable;
pub use track::{Arrangement, Track, TrackActivity};
