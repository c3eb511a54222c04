//! The one place where motions and beat maps are opened. Every error names the file.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use player_authoring::tempo::{self, Origin, Tempo};
use player_motion::package::{Package, Progress};
use player_motion::{BeatMap, Motion};
use player_profiles::json::{self, Value};
use player_profiles::{Error, Kind, file};

/// A motion to play, as one or more contiguous chunks under one profile. `clip` picks from a package.
pub(crate) fn motion_chunks(path: &Path, clip: Option<&str>, progress: Progress) -> Result<Vec<Motion>> {
    if Package::is_at(path) {
        return named(path, Package::open(path).and_then(|mut package| package.load(clip, progress)));
    }
    let motion = document(path, Motion::from_json)?;
    let name = motion.recording().name().as_str();
    ensure!(
        clip.is_none_or(|clip| clip == name),
        "{}: this is the one motion {name}, not a package; leave out the clip",
        path.display()
    );
    Ok(vec![motion])
}

/// From any tempo file. The warnings name the file, and must reach the user: they say what was assumed.
pub(crate) fn beat_map(path: &Path, origin: Origin) -> Result<(BeatMap, Vec<String>)> {
    let Tempo { map, mut warnings, suspects, .. } = tempo_file(path, origin)?;
    if let Some(first) = suspects.first() {
        let more = if suspects.len() > 1 {
            format!(", and in {} more places", suspects.len() - 1)
        } else {
            String::new()
        };
        warnings.push(format!(
            "a beat may be missing or doubled near {}{more}; `player beats` shows where",
            first.seconds
        ));
    }
    Ok((map, warnings.iter().map(|warning| format!("{}: {warning}", path.display())).collect()))
}

pub(crate) fn tempo_file(path: &Path, origin: Origin) -> Result<Tempo> {
    named(path, file::read(path).and_then(|bytes| tempo::read(&bytes, origin)))
}

/// A rig motion proper, for the commands that answer as the reference does.
pub(crate) fn rig_motion(path: &Path) -> Result<Motion> {
    document(path, |document| match Kind::of(&document) {
        Some(found @ Kind::Recording) => Err(Error::WrongKind { found, wanted: Kind::Motion }),
        _ => Motion::from_json(document),
    })
}

pub(crate) fn document<T>(path: &Path, read: impl FnOnce(Value) -> Result<T, Error>) -> Result<T> {
    if Package::is_at(path) && Package::open(path).is_ok() {
        let way_out = "`player --motion`, `player sample`, `player loop` and `player package` take it";
        return Err(anyhow!(
            "{}: this is a motion package, not a single document; {way_out}",
            path.display()
        ));
    }
    // The bytes are let go before the document is checked.
    let parsed =
        file::read(path).and_then(|bytes| json::parse(&bytes).map_err(|error| not_json(&bytes, error)));
    named(path, parsed.and_then(read))
}

/// Puts the file's name before an error.
pub(crate) fn named<T>(path: &Path, result: Result<T, Error>) -> Result<T> {
    result.map_err(explain).with_context(|| path.display().to_string())
}

fn not_json(bytes: &[u8], error: Error) -> Error {
    match bytes.trim_ascii_start() {
        text if text.starts_with(b"HIERARCHY") => {
            Error::malformed("this is BVH; `player import` turns it into a capture")
        }
        text if text.starts_with(b"MThd") => {
            Error::malformed("this is MIDI; `player beats` and --beat-map take it")
        }
        _ => error,
    }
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
        Kind::Patterns => "no command takes it",
    };
    anyhow!("{error}; {way_out}")
}
