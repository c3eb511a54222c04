//! What every file of the player shares: strict and canonical JSON, fingerprints, writes that lose nothing,
//! and errors that say where the fault is.
//!
//! ```
//! use player_documents::{Fingerprint, json};
//!
//! let (typed, tidy) = (json::parse(br#"{ "b": 1, "a": 2.0 }"#)?, json::parse(br#"{"a":2.0,"b":1}"#)?);
//! assert_eq!(typed.to_canonical(), br#"{"a":2.0,"b":1}"#);
//! assert_eq!(Fingerprint::of(&typed), Fingerprint::of(&tidy));
//! # Ok::<(), player_documents::Error>(())
//! ```

mod cache;
mod content_hash;
mod error;
mod faults;
pub mod file;
mod file_names;
mod fingerprint;
mod header;
pub mod json;
mod kind;
pub mod memory;
pub mod parallel;
pub mod partial;
pub mod shell_words;
mod text;
mod wording;

pub use cache::{CacheEntry, PartialEntry};
pub use content_hash::ContentHash;
pub use error::{Error, Result, Within};
pub use faults::Faults;
pub use file_names::{check_name, portable_name};
pub use fingerprint::Fingerprint;
pub use kind::Kind;
pub use text::{at_line, lines, text};
pub use wording::{by_likeness, nearest, number, printable, quoted};
