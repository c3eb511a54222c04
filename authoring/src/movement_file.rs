//! Opening a file that may hold a take, a capture or a motion.

use std::path::Path;

use player_documents::file::{MAX_DOCUMENT_BYTES, read_at_most};
use player_documents::json::{self, Value};
use player_documents::{Kind, Result, require};
use player_motion::package::Package;
use player_motion::{Capture, Motion, OnProgress};
use player_skeleton::Take;

use crate::inputs::{self, named};
use crate::take_limits::MAX_BYTES;
use crate::takes::format::TakeFormat;
use crate::takes::{self, TakeNotes, TakeOptions};

/// What such a file holds.
pub enum MovementFile {
    /// A take in another program's format, and how it was read.
    Take(Take, Box<TakeNotes>),
    /// A capture with a skeleton.
    Capture(Capture),
    /// The chunks of a motion with a skeleton.
    Motion(Vec<Motion>),
}

impl MovementFile {
    /// Tells the kinds apart by content. An error names the file.
    pub fn open(path: &Path, options: &TakeOptions, progress: OnProgress) -> anyhow::Result<Self> {
        let clip = options.clip.as_deref();
        if !Package::is_at(path) {
            let bytes = named(path, read_at_most(path, MAX_BYTES))?;
            let Some(document) = named(path, own_document(&bytes))? else {
                let (take, notes) = named(path, takes::read(&bytes, Some(path), options, progress))?;
                return Ok(Self::Take(take, notes.into()));
            };
            drop(bytes);
            if Kind::of(&document) == Some(Kind::Capture) {
                anyhow::ensure!(
                    clip.is_none(),
                    "{}: a capture has no clips; leave out --clip",
                    path.display()
                );
                return named(path, Capture::from_json(document)).map(Self::Capture);
            } else if clip.is_none() {
                return named(path, Motion::from_json(document)).map(|motion| Self::Motion(vec![motion]));
            }
        }
        inputs::motion_chunks(path, clip, progress).map(Self::Motion)
    }
}

/// Parses one of the player's own documents. `None` for any other file, a glTF's JSON included.
fn own_document(bytes: &[u8]) -> Result<Option<Value>> {
    let is_json = TakeFormat::of(bytes)? == TakeFormat::Gltf && !bytes.starts_with(b"glTF");
    if !is_json || !player_documents::text(bytes)?.contains("\"dancerudiments.") {
        return Ok(None);
    }
    let most = MAX_DOCUMENT_BYTES >> 20;
    require!(bytes.len() as u64 <= MAX_DOCUMENT_BYTES => TooLarge, "larger than the {most} MiB that such a file may be");
    Ok(Some(json::parse(bytes)?).filter(|document| document.get("asset").is_none()))
}
