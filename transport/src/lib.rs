//! Which sample and which beat are due when. Nothing here reads a clock, starts a thread or does I/O.
//!
//! Two calls take the time as an argument. A [`ClockSource`] calls [`Playhead::render`], which fills an audio
//! buffer and publishes a [`Snapshot`]. [`Follower::poll`] turns the newest snapshot into the pip that is
//! heard one lead from now.
//!
//! ```
//! use player_motion::{BeatMap, Pip, Seconds, TempoCurve};
//! use player_transport::*;
//!
//! let rate = SampleRate(48_000);
//! let map = BeatMap::constant(&120.into(), &0.into(), "example").unwrap();
//! let grid = BeatGrid::new(TempoCurve::new(&map, Seconds(0.0)).unwrap(), rate);
//! let song = Song { end: Frame::NEVER, ..Song::of_stems("example", Vec::new(), grid) };
//!
//! let (mut playhead, mut handle, mut reader) = PlayheadHandle::new(rate, 1);
//! let position = song.grid.frame_of(Pip(64).beat());
//! handle.send(Command::Load { song: song.into(), position, state: PlayState::Paused });
//! for block in 0..20 {
//!     let now = HostTime(f64::from(block) / 100.0);
//!     playhead.render(&mut [0.0; 480], now, now + Seconds(0.01));
//! }
//! let moment = Follower::new(Seconds(0.0)).poll(reader.latest(), HostTime(0.2)).unwrap();
//! assert_eq!(moment.pip, Pip(64));
//! ```

mod clock_filter;
mod clock_source;
mod device_clock;
mod follower;
mod form;
mod grid;
mod handle;
mod launch;
mod ltc_track;
mod metronome;
mod mixer;
mod moment;
mod pages;
mod parameters;
mod planning;
mod playhead;
mod read_ahead;
mod replica;
mod schedule;
mod segment;
mod snapshot;
mod song;
mod sound;
mod stem;
mod timeline;
mod units;
mod varispeed;
mod voice;
mod walk;

pub use clock_source::ClockSource;
pub use device_clock::DeviceClock;
pub use follower::Follower;
pub use grid::{BeatGrid, Section, section_at};
pub use handle::PlayheadHandle;
pub use launch::{Launched, MAX_RIGS};
pub use moment::Moment;
pub use playhead::Playhead;
pub use read_ahead::SoundNeed;
pub use replica::{LaunchReplica, PlaceReplica};
pub use schedule::Command;
pub use segment::{Epoch, Laps, PlayState, QueuedJump};
pub use snapshot::{Snapshot, SnapshotReader};
pub use song::{SHORTEST_LOOP, Song, SongTimecode, Vamp};
pub use sound::{Sound, SoundStore};
pub use stem::{Bus, Click, Fader, Stem};
pub use units::{Frame, HostTime, SampleRate};

pub use walk::{Stretch, TimelineWalk};
