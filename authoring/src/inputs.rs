//! The one place where motions and other documents are opened. Every error names the file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use player_documents::json::{self, Value};
use player_documents::{ContentHash, Error, Kind, file};
use player_motion::package::Package;
use player_motion::{Motion, OnProgress, Pack};

use crate::motion_cache;

/// A motion as one or more contiguous chunks under one profile. `clip` picks from a package or a pack of patterns.
pub fn motion_chunks(path: &Path, clip: Option<&str>, progress: OnProgress) -> Result<Vec<Motion>> {
    Ok(open_motion(path, clip, progress)?.chunks)
}

/// A motion from a document, a package or a pack of patterns.
pub struct Opened {
    /// Contiguous parts under one profile. There is at least one.
    pub chunks: Vec<Motion>,
    /// Whether it is a pattern, whose one chunk repeats for ever in both directions.
    pub is_pattern: bool,
}

/// Opens any file that holds motion. `clip` picks from a package or a pack of patterns.
pub fn open_motion(path: &Path, clip: Option<&str>, progress: OnProgress) -> Result<Opened> {
    open_beside(&mut Packs::new(), path, clip, progress)
}

/// Packs that have been read, since a song may take many patterns from one large file.
pub type Packs = HashMap<PathBuf, Pack>;

/// As [`open_motion`], but a pack of patterns is taken from `packs`, or kept there.
pub fn open_beside(
    packs: &mut Packs,
    path: &Path,
    clip: Option<&str>,
    progress: OnProgress,
) -> Result<Opened> {
    if Package::is_at(path) {
        let chunks = named(path, Package::open(path).and_then(|mut package| package.load(clip, progress)))?;
        return Ok(Opened { chunks, is_pattern: false });
    }
    if let Some(motion) = motion_cache::recall(path, clip) {
        return Ok(Opened { chunks: vec![motion], is_pattern: false });
    }
    let pattern = |pack: &Pack| Ok((pack.motion(clip)?, true));
    let (motion, is_pattern) = match packs.get(path) {
        Some(pack) => named(path, pattern(pack))?,
        None => hashed_document(path, |document, content| match Kind::of(&document) {
            Some(Kind::Patterns) => pattern(packs.entry(path.into()).or_insert(Pack::from_json(document)?)),
            Some(Kind::Motion) => Ok((read_and_keep(path, document, content)?, false)),
            _ => Ok((Motion::from_json(document)?, false)),
        })?,
    };
    let name = motion.recording().name().as_str();
    ensure!(
        is_pattern || clip.is_none_or(|clip| clip == name),
        "{}: this is the one motion {name}, not a package; leave out the clip",
        path.display()
    );
    Ok(Opened { chunks: vec![motion], is_pattern })
}

/// Refuses a bare recording, for the commands that answer as the reference does.
pub fn rig_motion(path: &Path) -> Result<Motion> {
    motion_cache::recall(path, None)
        .map_or_else(|| hashed_document(path, |document, content| read_and_keep(path, document, content)), Ok)
}

/// Reads the rig motion that was parsed from `path`, and keeps it in the cache.
pub(crate) fn read_and_keep(path: &Path, document: Value, content: ContentHash) -> Result<Motion, Error> {
    match Kind::of(&document) {
        Some(found @ Kind::Recording) => Err(Error::WrongKind { found, wanted: Kind::Motion }),
        _ => Motion::from_json(document).inspect(|motion| motion_cache::keep(path, content, motion)),
    }
}

/// Parses a JSON file and hands it to `read`. A file of another kind is told which command takes it.
pub fn document<T>(path: &Path, read: impl FnOnce(Value) -> Result<T, Error>) -> Result<T> {
    hashed_document(path, |document, _| read(document))
}

/// As [`document`], with the hash of the bytes that were parsed.
pub(crate) fn hashed_document<T>(
    path: &Path,
    read: impl FnOnce(Value, ContentHash) -> Result<T, Error>,
) -> Result<T> {
    if Package::is_at(path) && Package::open(path).is_ok() {
        let way_out = "`player --motion`, `player sample`, `player loop` and `player package` take it";
        bail!("{}: this is a motion package, not a single document; {way_out}", path.display());
    }
    // The bytes are let go before the document is checked.
    let parse = || {
        let bytes = file::read(path)?;
        Ok((json::parse(&bytes).map_err(|error| not_json(&bytes, error))?, ContentHash::of_bytes(&bytes, 0)))
    };
    let parsed = file::read_streaming(path).map_or_else(parse, Ok);
    named(path, parsed.and_then(|(document, content)| read(document, content)))
}

/// Puts the file's name before an error.
pub fn named<T>(path: &Path, result: Result<T, Error>) -> Result<T> {
    result.map_err(explain).with_context(|| path.display().to_string())
}

fn not_json(bytes: &[u8], error: Error) -> Error {
    Error::malformed(match bytes.trim_ascii_start() {
        text if text.starts_with(b"HIERARCHY") => "this is BVH; `player import` turns it into a capture",
        text if text.starts_with(b"MThd") => "this is MIDI; `player beats` and --beat-map take it",
        _ => return error,
    })
}

fn explain(error: Error) -> anyhow::Error {
    let Error::WrongKind { found, .. } = error else { return error.into() };
    let way_out = match found {
        Kind::Motion | Kind::Recording => "`player --motion FILE` plays it",
        Kind::BeatMap => "`player beats` and --beat-map take it",
        Kind::Profile => "it holds no motion; `player channels FILE` lists its channels",
        Kind::Capture => "`player compile` turns it into a motion",
        Kind::Package => {
            "`player --motion` and `player package` take the folder that has it as manifest.json"
        }
        Kind::Patterns => "`player inspect` lists them, and `player --motion FILE --clip NAME` plays one",
    };
    anyhow!("{error}; {way_out}")
}
