//! Which sample and which pose are due when. Nothing here reads a clock, starts a thread or does I/O.
//!
//! Two calls take the time as an argument. [`Playhead::render`] fills an audio buffer and publishes a
//! [`Snapshot`]; [`Follower::poll`] turns the newest snapshot into the pip that is heard one lead from now.

mod clock_filter;
mod follower;
mod metronome;
mod mixer;
mod pacer;
mod playhead;
mod poses;
mod schedule;
mod song;
mod tempo;
mod timeline;
mod track;
mod units;

pub use follower::{Follower, Moment};
pub use pacer::Pacer;
pub use playhead::{Feed, Playhead, Remote, Snapshot};
pub use poses::Poses;
pub use schedule::Command;
pub use song::{Song, Sound};
pub use tempo::TempoCurve;
pub use timeline::State;
pub use track::{Clip, Track};
pub use units::{Frame, HostTime, SampleRate};
