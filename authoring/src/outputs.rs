//! What the commands that write files share.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use player_documents::file;
use player_documents::json::Value;
use player_profiles::Profile;
use serde::Serialize;

use crate::inputs;

/// Refuses an output that is an input, or that would replace a part of one.
pub fn keep_apart<'a>(output: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let Ok(replaced) = output.canonicalize() else { return Ok(()) };
    for input in inputs {
        let Ok(mut whole) = input.canonicalize() else { continue };
        if whole.ends_with("manifest.json") {
            whole.pop();
        }
        ensure!(
            !whole.starts_with(&replaced) && !replaced.starts_with(&whole),
            "{}: writing there would replace the input {}; name another output",
            output.display(),
            input.display()
        );
    }
    Ok(())
}

/// Refuses an output that is taken or is the input, before long work is done for it.
pub fn check(output: &Path, overwrite: bool, input: &Path) -> Result<()> {
    keep_apart(output, [input])?;
    inputs::named(output, file::check_free(output, overwrite))
}

/// Writes a document whole or not at all. An error names the file.
pub fn document(path: &Path, overwrite: bool, document: &Value) -> Result<()> {
    inputs::named(path, file::write_document(path, overwrite, document))
}

/// As [`document`], for any other file.
pub fn bytes(path: &Path, overwrite: bool, bytes: &[u8]) -> Result<()> {
    inputs::named(path, file::write(path, overwrite, |out| Ok(out.write_all(bytes)?)))
}

/// What every command reports of a capture or a motion that it has written.
#[derive(Serialize)]
pub struct RigFile {
    path: String,
    type_uri: String,
    profile_sha256: String,
    channels: usize,
}

impl RigFile {
    /// Describes the file at `path` by its profile.
    pub fn new(path: &Path, profile: &Profile) -> Self {
        Self {
            path: path.display().to_string(),
            type_uri: profile.type_uri().as_str().into(),
            profile_sha256: profile.fingerprint().to_string(),
            channels: profile.channels().len(),
        }
    }
}
