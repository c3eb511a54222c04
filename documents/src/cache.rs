//! Results of slow work on disk, so that it is quick the second time.
//!
//! An entry is named by a hash of all that made it, this program included, so none is ever stale. Any fault here
//! only means that the work is done again.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, fs, io};

use etcetera::BaseStrategy;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::{Fingerprint, file, partial};

/// In each folder, the entries that were used longest ago are deleted to keep within this, unless told otherwise.
const MAX_BYTES: u64 = 512 << 20;
/// One that has not been used for so long is deleted too. Most such are of an earlier build.
const LONGEST_UNUSED: Duration = Duration::from_secs(90 * 86_400);
const EXTENSION: &str = "entry";
/// A file that a killed process left half written has this in its name, and is deleted after an hour.
const PARTIAL: &str = ".partial.entry";
const LONGEST_PARTIAL: Duration = Duration::from_secs(3600);

/// An entry that is being written. It is deleted unless it is kept.
pub type PartialEntry = tempfile::NamedTempFile;

/// The place of one result in the cache.
pub struct CacheEntry {
    path: PathBuf,
    /// For all of its folder.
    max_bytes: u64,
}

impl CacheEntry {
    /// `kind` names its folder, and `inputs` covers all that the result depends on.
    /// `None` if the user has no folder for caches.
    pub fn new(kind: &str, inputs: &[u8]) -> Option<Self> {
        let usual =
            || Some(etcetera::base_strategy::choose_native_strategy().ok()?.cache_dir().join("player"));
        let folder =
            env::var_os("PLAYER_CACHE").filter(|it| !it.is_empty()).map(PathBuf::from).or_else(usual)?;
        // On Linux this is the file that is running, even if another has replaced it since.
        let program = fs::metadata("/proc/self/exe").or_else(|_| env::current_exe()?.metadata()).ok()?;
        let build = format!("{} {} {:?}", env!("CARGO_PKG_VERSION"), program.len(), program.modified().ok()?);
        let name = Fingerprint::of_bytes(&[inputs, build.as_bytes()].concat()).to_string();
        Some(Self { path: folder.join(kind).join(name).with_extension(EXTENSION), max_bytes: MAX_BYTES })
    }

    /// With another bound on the size of its folder.
    #[must_use]
    pub fn bounded(self, max_bytes: u64) -> Self {
        Self { max_bytes, ..self }
    }

    /// What the entry holds, or else what `work` gives, which it then keeps.
    pub fn recall_or<T: Serialize + DeserializeOwned, E>(
        entry: Option<Self>,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        if let Some(known) = entry.as_ref().and_then(Self::read) {
            return Ok(known);
        }
        let result = work()?;
        // A show must play from a full or read-only disk too.
        let _ = entry.map(|entry| entry.write(&result));
        Ok(result)
    }

    /// What [`CacheEntry::write`] wrote, if it is whole. The file starts with a checksum.
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        let bytes = file::read_at_most(&self.path, self.max_bytes).ok()?;
        let (checksum, content) = bytes.split_at_checked(Sha256::output_size())?;
        (Sha256::digest(content)[..] == *checksum).then_some(())?;
        self.note_use();
        postcard::from_bytes(content).ok()
    }

    /// Takes the place of what the entry held.
    pub fn write(&self, result: &impl Serialize) -> io::Result<()> {
        let content = postcard::to_stdvec(result).map_err(io::Error::other)?;
        let bytes = (Sha256::output_size() + content.len()) as u64;
        (bytes <= self.max_bytes).then_some(()).ok_or(io::ErrorKind::FileTooLarge)?;
        // The checksum finds a file that a power cut has damaged, so there is no need to wait for the disk.
        let mut file = self.create(bytes)?;
        file.write_all(&Sha256::digest(&content)).and_then(|()| file.write_all(&content))?;
        self.keep(file).map(drop)
    }

    /// Deletes what the entry holds.
    pub fn remove(&self) -> io::Result<()> {
        fs::remove_file(&self.path)
    }

    /// For an entry that is too large to read at once.
    pub fn open(&self) -> io::Result<fs::File> {
        fs::File::open(&self.path).inspect(|_| self.note_use())
    }

    /// Makes room for about so many bytes, and starts a file for them.
    pub fn create(&self, bytes: u64) -> io::Result<PartialEntry> {
        // Writing past the user's limit on a file's size would end the process.
        #[cfg(unix)]
        (bytes <= rlimit::Resource::FSIZE.get_soft()?).then_some(()).ok_or(io::ErrorKind::FileTooLarge)?;
        fs::create_dir_all(self.folder())?;
        shrink(self.folder(), self.max_bytes.saturating_sub(bytes))?;
        partial::make(|names| names.clone().suffix(PARTIAL).tempfile_in(self.folder()))
    }

    /// Makes a file the entry. One that passes the bound by itself is deleted at once, but can be read until it is closed.
    pub fn keep(&self, file: PartialEntry) -> io::Result<fs::File> {
        let file = file.persist(&self.path)?;
        shrink(self.folder(), self.max_bytes).map(|()| file)
    }

    fn folder(&self) -> &Path {
        self.path.parent().expect("it is in the folder of its kind")
    }

    fn note_use(&self) {
        let file = fs::File::options().append(true).open(&self.path);
        let _ = file.and_then(|file| file.set_modified(SystemTime::now()));
    }
}

/// Deletes the entries that were used longest ago, until the rest take at most `bytes`.
fn shrink(folder: &Path, bytes: u64) -> io::Result<()> {
    let paths = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
    let mut entries: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|it| it == EXTENSION))
        .filter_map(|path| path.metadata().and_then(|file| Ok((file.modified()?, file.len(), path))).ok())
        .collect();
    entries.sort();
    let mut total = 0;
    for (used, size, path) in entries.into_iter().rev() {
        let (is_partial, unused) =
            (path.to_string_lossy().ends_with(PARTIAL), used.elapsed().unwrap_or_default());
        total += size;
        // Another thread may be writing a partial one, or deleting any.
        if if is_partial { unused > LONGEST_PARTIAL } else { total > bytes || unused > LONGEST_UNUSED } {
            let _ = fs::remove_file(path);
        }
    }
    Ok(())
}
