//! The one place where motions and beat maps are opened. Every error names the file.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use player_motion::{BeatMap, Motion};
use player_profiles::json::{self, Value};
use player_profiles::{Error, Kind, file};

/// A motion to play, as one or more contiguous chunks under one profile.
pub(crate) fn motion_chunks(path: &Path) -> Result<Vec<Motion>> {
    document(path, Motion::from_json).map(|motion| vec![motion])
}

pub(crate) fn beat_map(path: &Path) -> Result<BeatMap> {
    document(path, BeatMap::from_json)
}

/// A rig motion proper, for the commands that answer as the reference does.
pub(crate) fn rig_motion(path: &Path) -> Result<Motion> {
    document(path, |document| match Kind::of(&document) {
        Some(found @ Kind::Recording) => Err(Error::WrongKind { found, wanted: Kind::Motion }),
        _ => Motion::from_json(document),
    })
}

pub(crate) fn document<T>(path: &Path, read: impl FnOnce(Value) -> Result<T, Error>) -> Result<T> {
    let parsed = file::read(path).and_then(|bytes| json::parse(&bytes));
    parsed.and_then(read).map_err(explain).with_context(|| path.display().to_string())
}

fn explain(error: Error) -> anyhow::Error {
    let Error::WrongKind { found, .. } = error else { return error.into() };
    let way_out = match found {
        Kind::Motion | Kind::Recording => "`player --motion FILE` plays it",
        Kind::BeatMap => "`player --motion MOTION --beat-map FILE` takes it",
        Kind::Profile => "it holds no motion; `player channels FILE` lists its channels",
        Kind::Capture => "`player compile` turns it into a motion",
        Kind::Package => "`player package inspect` takes its folder",
        Kind::Patterns => "no command takes it",
    };
    anyhow!("{error}; {way_out}")
}
