//! Reading the files that a take or a character links to, from its own folder alone.

use std::path::{Component, Path, PathBuf};

use player_documents::file::read_at_most;
use player_documents::{Error, Result, quoted, require};

use crate::take_limits::MAX_BYTES;

/// The folder of the file that is being read.
pub(crate) struct OwnFolder {
    /// `None` for bytes that came from no file, which may link to nothing.
    path: Option<PathBuf>,
    bytes_read: u64,
    /// What has been read, as paths from the folder.
    pub(crate) linked: Vec<PathBuf>,
}

impl OwnFolder {
    pub(crate) fn of(file: Option<&Path>) -> Self {
        Self {
            path: file.and_then(Path::parent).map(|folder| Path::new(".").join(folder)),
            bytes_read: 0,
            linked: Vec::new(),
        }
    }

    /// `name` is a path below the folder, with either kind of slash.
    pub(crate) fn read(&mut self, name: &str) -> Result<Vec<u8>> {
        let shown = quoted(name);
        let outside =
            || Error::malformed(format!("{shown} is outside the file's own folder, so it is not read"));
        let unreadable = |cause: &dyn std::fmt::Display| Error::malformed(format!("{shown}: {cause}"));
        let relative = PathBuf::from(name.replace('\\', "/"));
        // Judged before the disk is asked, so that a message never tells which files exist elsewhere.
        if name.contains(':') || !stays_below(&relative) {
            return Err(outside());
        }
        let folder = self.path.as_ref().ok_or_else(outside)?.canonicalize()?;
        let path = folder.join(&relative).canonicalize().map_err(|error| unreadable(&error))?;
        if !path.starts_with(&folder) {
            return Err(outside());
        }
        // Opening a pipe would wait for ever.
        require!(path.is_file(), "{shown} is not a plain file");
        self.bytes_read += path.metadata()?.len();
        let limit = MAX_BYTES >> 20;
        require!(self.bytes_read <= MAX_BYTES => TooLarge, "the files that it links to pass {limit} MiB in all");
        self.linked.push(relative);
        read_at_most(&path, MAX_BYTES).map_err(|error| unreadable(&error))
    }
}

fn stays_below(path: &Path) -> bool {
    let step = |depth: usize, part| match part {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    };
    path.components().try_fold(0, step).is_some()
}
