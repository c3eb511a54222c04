//! Tells whether two computers have the same show.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use player_documents::Fingerprint;

use crate::ShowIdentity;

/// A larger file is known by its size and this many pieces, so that a playing show's disk is left free.
const PIECES: u64 = 64;
const PIECE_BYTES: u64 = 16 << 10;

/// Covers the show file's text and the files that it names, wherever they are. It reads the disk.
pub fn show_fingerprint(show: &ShowIdentity) -> Fingerprint {
    let mut seen = std::collections::HashSet::new();
    let files = show.files.iter().filter(|it| seen.insert(*it)).map(|path| sampled(path).ok());
    Fingerprint::of_bytes(format!("{:?} {:?}", show.content, Vec::from_iter(files)).as_bytes())
}

fn sampled(path: &Path) -> io::Result<Fingerprint> {
    let mut file = File::open(path)?;
    let size = file.metadata()?.len();
    let mut bytes = size.to_le_bytes().to_vec();
    for start in (0..size).step_by((size / PIECES).max(PIECE_BYTES) as usize) {
        file.seek(SeekFrom::Start(start))?;
        file.by_ref().take(PIECE_BYTES).read_to_end(&mut bytes)?;
    }
    Ok(Fingerprint::of_bytes(&bytes))
}
