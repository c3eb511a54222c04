//! Results of slow work on disk, so that it is quick the second time.
//!
//! An entry is named by a hash of all that made it, this program included, so none is ever stale. Any fault here
//! only means that the work is done again.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs, io};

use etcetera::BaseStrategy;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::{Fingerprint, file};

/// In each folder, the entries that were used longest ago are deleted to keep within this.
const MAX_BYTES: u64 = 512 << 20;
const EXTENSION: &str = "entry";
/// A file that a killed process left half written has this in its name, and is cleared like an entry.
const PARTIAL: &str = ".partial.entry";

/// The place of one result in the cache.
pub struct CacheEntry(PathBuf);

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
        Some(Self(folder.join(kind).join(name).with_extension(EXTENSION)))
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

    /// The file starts with a checksum.
    fn read<T: DeserializeOwned>(&self) -> Option<T> {
        let bytes = file::read_at_most(&self.0, MAX_BYTES).ok()?;
        let (checksum, content) = bytes.split_at_checked(Sha256::output_size())?;
        (Sha256::digest(content)[..] == *checksum).then_some(())?;
        let _ = fs::File::options()
            .append(true)
            .open(&self.0)
            .and_then(|file| file.set_modified(SystemTime::now()));
        postcard::from_bytes(content).ok()
    }

    fn write(&self, result: &impl Serialize) -> io::Result<()> {
        let content = postcard::to_stdvec(result).map_err(io::Error::other)?;
        let room = MAX_BYTES
            .checked_sub((Sha256::output_size() + content.len()) as u64)
            .ok_or(io::ErrorKind::FileTooLarge)?;
        let folder = self.0.parent().ok_or(io::ErrorKind::NotFound)?;
        fs::create_dir_all(folder)?;
        shrink(folder, room)?;
        // The checksum finds a file that a power cut has damaged, so there is no need to wait for the disk.
        let mut file = tempfile::Builder::new().suffix(PARTIAL).tempfile_in(folder)?;
        file.write_all(&Sha256::digest(&content)).and_then(|()| file.write_all(&content))?;
        Ok(file.persist(&self.0).map(drop)?)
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
    for (_, size, path) in entries.into_iter().rev() {
        total += size;
        if total > bytes {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}
