//! Getting a package's files out of a folder or a ZIP, trusting neither.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use player_profiles::json::Value;
use player_profiles::{Error, Result, Within, require};

use super::archive::Archive;

pub(super) enum Store {
    Folder(PathBuf),
    Zip(Archive),
}

impl Store {
    /// The bytes of a file whose path has been checked, or `None` if there is no such file.
    pub(super) fn read(&mut self, path: &str, most_bytes: u64) -> Result<Option<Vec<u8>>> {
        let read = match self {
            Self::Folder(folder) => read_file(folder, path, most_bytes),
            Self::Zip(archive) => archive.read(path, most_bytes),
        };
        match read {
            Err(Error::Io(error)) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(Error::Io(error)) => Err(Error::malformed(error.to_string()).within(path)),
            other => other.map(Some).within(|| path),
        }
    }
}

fn read_file(folder: &Path, path: &str, most_bytes: u64) -> Result<Vec<u8>> {
    let mut place = folder.to_owned();
    for part in path.split('/') {
        place.push(part);
        let kind = place.symlink_metadata()?.file_type();
        require!(
            kind.is_dir() || kind.is_file(),
            "is a link or a device, and a package holds only plain files"
        );
    }
    let file = File::open(place)?;
    read_bounded(file.metadata()?.len(), file, most_bytes)
}

/// Reads a source that claims to have `claimed` bytes, without believing it.
pub(super) fn read_bounded(claimed: u64, source: impl Read, most_bytes: u64) -> Result<Vec<u8>> {
    require!(claimed <= most_bytes, "has {claimed} bytes, and may have {most_bytes}");
    let mut bytes = Vec::with_capacity(claimed as usize + 1);
    source.take(claimed + 1).read_to_end(&mut bytes).map_err(damaged)?;
    require!(bytes.len() as u64 == claimed, "does not have the {claimed} bytes that are declared for it");
    Ok(bytes)
}

fn damaged(error: io::Error) -> Error {
    Error::malformed(format!("cannot be read: {error}"))
}

/// Allows only paths that stay inside the package on every system.
pub(super) fn check_path(path: &str) -> Result<()> {
    let is_plain = |part: &str| {
        !part.is_empty()
            && !part.starts_with('.')
            && !part.ends_with('.')
            && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte))
    };
    require!(
        path.len() <= 1024 && path.split('/').all(is_plain),
        "{} is not a plain path inside the package",
        Value::from(path).describe()
    );
    Ok(())
}
