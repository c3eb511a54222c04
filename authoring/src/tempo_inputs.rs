//! Where a song's beats are opened: from a tempo file, or from its sound. Every error names the file.

use std::path::Path;

use anyhow::Result;
use player_beats::sound::{self, BeatModel};
use player_beats::{FoundTempo, SongBeats, TempoOptions, files};
use player_documents::file;
use player_motion::OnProgress;

use crate::inputs::named;

/// The beats, with warnings that name the file and must reach the user: they say what was assumed or is in doubt.
pub fn for_playing(path: &Path, tempo: FoundTempo) -> (SongBeats, Vec<String>) {
    let warnings = tempo.warnings.iter().cloned().chain(tempo.doubt_warning());
    let warnings = warnings.map(|warning| format!("{}: {warning}", path.display())).collect();
    (tempo.beats, warnings)
}

/// Reads any tempo file.
pub fn read(path: &Path, options: &TempoOptions) -> Result<FoundTempo> {
    let found = file::read(path).and_then(|bytes| files::read(&bytes, options));
    named(path, found.and_then(|tempo| tempo.corrected(&options.corrections)))
}

/// Listens to a song, with BeatNet's weights if they are there.
pub fn hear(song: &Path, options: &TempoOptions, progress: OnProgress) -> Result<FoundTempo> {
    let open = |wheel: &Path| named(wheel, BeatModel::open(wheel));
    let (model, warning) = match BeatModel::named(options.model.as_deref()) {
        Some(word) if word.as_os_str().eq_ignore_ascii_case("none") => (None, None),
        Some(wheel) => (Some(open(&wheel)?), None),
        // A wheel that nobody asked for must not stop a show.
        None => match BeatModel::installed().map(|wheel| open(&wheel)).transpose() {
            Ok(model) => (model, None),
            Err(error) => (None, Some(format!("it is heard without BeatNet: {error:#}"))),
        },
    };
    let found = sound::find_beats(song, model.as_ref(), options, progress);
    let mut tempo = named(song, found.and_then(|tempo| tempo.corrected(&options.corrections)))?;
    tempo.warnings.extend(warning);
    Ok(tempo)
}
