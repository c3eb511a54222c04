//! A song's beats, bars and sections: hearing them or reading them from a tempo file, correcting them, and writing
//! them out.
//!
//! ```
//! use player_beats::{TempoOptions, files};
//! use player_motion::Pip;
//!
//! let waltz = b"time,beat\n0.5,3\n1.0,1\n1.5,2\n2.0,3\n2.5,1\n";
//! let beats = files::read(waltz, &TempoOptions::default())?.beats;
//! assert_eq!(beats.map.seconds_at(&0.into()), Some(1.into()));
//! assert_eq!(beats.bars.unwrap().at(Pip(0)).beats(), 3.0);
//! # Ok::<(), player_documents::Error>(())
//! ```

mod counting;
pub mod files;
mod found;
mod hearing;
mod listing;
pub mod movement;
mod picture;
mod song_beats;
pub mod sound;
mod summary;

pub use found::{FoundTempo, Suspect, SuspectKind, TempoOptions};
pub use hearing::{Doubt, DoubtCause, Hearing, SectionSound, Watching, verdict};
pub use listing::{Listing, listing};
pub use picture::picture;
pub use song_beats::{Correction, Origin, SongBeats};
pub use summary::summary;
