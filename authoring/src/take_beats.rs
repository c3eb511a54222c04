//! Where a take's beats are: in a tempo file beside it, in its name, or in its movement.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use player_beats::movement::{Movement, tempo_in_name};
use player_beats::{FoundTempo, TempoOptions};
use player_motion::{OnProgress, Seconds};

use crate::inputs::named;
use crate::takes::TakeOptions;
use crate::takes::format::TakeFormat;
use crate::{MovementFile, tempo_inputs};

/// A take that loops is repeated to this length, which shows its pulse and lets phrases be cut from it.
pub const LOOPED_LENGTH: Seconds = Seconds(12.0);
/// What a tempo file has after its take's name, the likeliest first.
const TEMPO_ENDINGS: [&str; 11] =
    ["beats", "beats.json", "beats.txt", "beats.csv", "mid", "midi", "rpp", "als", "jams", "tsv", "csv"];
/// Notes are as often saved with this ending, so such a file counts only if it reads as beats.
const DOUBTFUL_ENDINGS: [&str; 2] = ["txt", "json"];

/// A file's name without its ending, which may be `.capture.json` or `.motion.json`.
pub fn take_name(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    [".capture", ".motion"].iter().find_map(|it| stem.strip_suffix(it)).unwrap_or(&stem).into()
}

/// The tempo file that has the take's name, in any letter case.
pub fn tempo_file_beside(take: &Path) -> Option<PathBuf> {
    let (folder, name) = (take.parent()?, take_name(take).to_lowercase() + ".");
    let own = take.file_name()?.to_string_lossy().to_lowercase() + ".";
    let files = fs::read_dir(Path::new(".").join(folder)).ok()?.flatten().map(|it| it.file_name());
    let rank = |file: std::ffi::OsString| {
        let (path, file) = (folder.join(&file), file.to_string_lossy().to_lowercase());
        let ending = file.strip_prefix(&own).or(file.strip_prefix(&name))?;
        let rank = TEMPO_ENDINGS.iter().chain(&DOUBTFUL_ENDINGS).position(|it| *it == ending)?;
        let reads = || path != take && tempo_inputs::read(&path, &TempoOptions::default()).is_ok();
        (rank < TEMPO_ENDINGS.len() || reads()).then_some((rank, path))
    };
    files.filter_map(rank).min().map(|(_, path)| path)
}

/// The beats of the take with this `name`, which was read from `path`. Every error names its file.
pub fn find(path: &Path, name: &str, movement: &Movement, options: &TempoOptions) -> Result<FoundTempo> {
    let Some(beside) = tempo_file_beside(path) else {
        return named(
            path,
            movement.find_beats(tempo_in_name(name).or(tempo_in_name(&take_name(path))), options),
        );
    };
    let mut tempo = tempo_inputs::read(&beside, options)?;
    tempo.warnings.push(format!("its beats are those of {}, which lies beside it", beside.display()));
    Ok(tempo)
}

/// Whether a file is a take or a capture, by its first bytes. A pipe is neither, since looking would take those.
pub fn is_take(path: &Path) -> bool {
    let mut head = Vec::new();
    let was_read =
        path.is_file() && File::open(path).and_then(|it| it.take(1 << 16).read_to_end(&mut head)).is_ok();
    let says = |words: &str| player_documents::text(&head).is_ok_and(|text| text.contains(words));
    was_read
        && TakeFormat::of(&head).is_ok_and(|format| {
            format != TakeFormat::Gltf
                || head.starts_with(b"glTF")
                || says("\"asset\"")
                || says(".rig-capture\"")
        })
}

/// As [`find`], for a file that has not been read yet.
pub fn watch(
    path: &Path,
    take: &TakeOptions,
    options: &TempoOptions,
    progress: OnProgress,
) -> Result<FoundTempo> {
    let (movement, clip) = match MovementFile::open(path, take, progress)? {
        MovementFile::Take(mut take, notes) => {
            take.repeat_to(LOOPED_LENGTH);
            (Movement::of_take(&take), notes.clip)
        }
        MovementFile::Capture(capture) => (Movement::of_capture(&capture), None),
        MovementFile::Motion(_) => bail!("{}: a motion is on beats already", path.display()),
    };
    find(path, &clip.unwrap_or_default(), &named(path, movement)?, options)
}
