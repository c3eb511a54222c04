//! Reading files within the format's size limit, and replacing them whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use crossbeam::channel::{RecvTimeoutError, unbounded};

use crate::content_hash::HashingReader;
use crate::json::{self, Value};
use crate::{ContentHash, Error, Result, check_name, partial};

/// The formats' limit on the size of a file.
pub const MAX_DOCUMENT_BYTES: u64 = 64 << 20;

/// Opens a file to read. Of a folder, Windows would say only that access is denied.
pub fn open(path: &Path) -> io::Result<File> {
    File::open(path).map_err(|error| if path.is_dir() { ErrorKind::IsADirectory.into() } else { error })
}

/// A whole file, which may be as large as a document.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    read_at_most(path, MAX_DOCUMENT_BYTES)
}

/// Parses a large motion or capture in half the memory that [`read`] and [`json::parse`] take, and hashes what
/// it read. After `None` the caller must use those, which can explain a fault.
pub fn read_streaming(path: &Path) -> Option<(Value, ContentHash)> {
    // A pipe could not be read a second time.
    let size = path.metadata().ok().filter(|file| file.is_file() && file.len() <= MAX_DOCUMENT_BYTES)?.len();
    let mut source = HashingReader::buffered(File::open(path).ok()?.take(MAX_DOCUMENT_BYTES));
    Some((json::parse_stream(&mut source, size as usize)?, source.get_ref().hash()))
}

/// A whole file of at most `limit`, a whole number of MiB given in bytes.
pub fn read_at_most(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let file = open(path)?;
    let size = file.metadata()?.len();
    if size > limit {
        return Err(too_large(limit));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    // A pipe or a device has no size to check beforehand.
    if file.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(too_large(limit));
    }
    Ok(bytes)
}

fn too_large(limit: u64) -> Error {
    Error::TooLarge(format!("larger than the {} MiB that such a file may be", limit >> 20))
}

/// Writes beside `path` and renames, so that a failure at any point leaves the old file whole.
pub fn write(
    path: &Path,
    overwrite: bool,
    fill: impl FnOnce(&mut BufWriter<&File>) -> Result<()>,
) -> Result<()> {
    if path.is_dir() {
        return Err(io::Error::new(ErrorKind::IsADirectory, "is a folder; name a file to write").into());
    }
    check_free(path, overwrite)?;
    // Made by `File::create_new`, it gets the user's usual permissions rather than private ones.
    let path = &through_links(path);
    let folder = make_parent(path)?;
    let scratch = partial::make(|names| names.make_in(folder, |path| File::create_new(path)))?;
    keep_permissions(path, scratch.path());
    let file = scratch.as_file();
    while_syncing(file, || {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        fill(&mut out)?;
        Ok(out.flush()?)
    })?;
    file.sync_all()?;
    match partial::uninterrupted(|| {
        if overwrite { scratch.persist(path) } else { scratch.persist_noclobber(path) }
    }) {
        Ok(_) => Ok(()),
        Err(failed) if failed.error.kind() == ErrorKind::AlreadyExists => Err(exists()),
        Err(failed) => Err(failed.error.into()),
    }
}

/// Flushes the file to the disk while `write` runs, so that little is left to wait for at the end.
fn while_syncing(file: &File, write: impl FnOnce() -> Result<()>) -> Result<()> {
    let (writing, ended) = unbounded::<()>();
    thread::scope(|scope| {
        let syncer = thread::Builder::new().spawn_scoped(scope, move || {
            while ended.recv_timeout(Duration::from_millis(10)) == Err(RecvTimeoutError::Timeout) {
                file.sync_data()?;
            }
            io::Result::Ok(())
        })?;
        let written = write();
        drop(writing);
        // The system reports a failed flush only once, so the final one would not show it.
        written.and(syncer.join().expect("syncing does not panic").map_err(Error::from))
    })
}

/// Writes canonical JSON and a newline, unless that would be too large to read back.
pub fn write_document(path: &Path, overwrite: bool, document: &Value) -> Result<()> {
    write(path, overwrite, |out| stream_document(document, out, b"\n").map(drop))
}

/// Sends canonical JSON and then `ending` to `out`, within a document's size limit. Gives their length.
pub fn stream_document(document: &Value, out: &mut dyn Write, ending: &[u8]) -> Result<u64> {
    let mut out = BufWriter::with_capacity(1 << 18, LimitedWriter { out, length: 0 });
    let written =
        document.write_canonical(&mut out).and_then(|()| out.write_all(ending)).and_then(|()| out.flush());
    match (out.into_parts().0.length, written) {
        (length, _) if length > MAX_DOCUMENT_BYTES => Err(too_large(MAX_DOCUMENT_BYTES)),
        (length, written) => Ok(written.map(|()| length)?),
    }
}

/// Refuses a path that is taken, so that long work need not be done to find that out.
pub fn check_free(path: &Path, overwrite: bool) -> Result<()> {
    check_name(path)?;
    // Replacing one would remove it, and root could do that to /dev/null.
    if path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
        return Err(io::Error::other("is a device or a pipe; name a file to write").into());
    }
    if !overwrite && path.symlink_metadata().is_ok() { Err(exists()) } else { Ok(()) }
}

/// The folder that holds `path`, made if it is missing.
pub fn make_parent(path: &Path) -> Result<&Path> {
    check_name(path)?;
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    Ok(folder)
}

/// What writing to `path` should replace: a symbolic link stays, and the file that it leads to changes.
pub fn through_links(path: &Path) -> PathBuf {
    // Linux follows no more than this many either.
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.into()), follow).take(MOST_LINKS + 1).last().unwrap_or_default()
}

/// Gives a new file or folder the permissions of the one that it is to replace, if there is one.
pub fn keep_permissions(old: &Path, new: &Path) {
    if let Some(old) = old.metadata().ok().filter(|old| old.is_dir() == new.is_dir()) {
        // Some file systems have none to set.
        let _ = fs::set_permissions(new, old.permissions());
    }
}

fn exists() -> Error {
    io::Error::new(ErrorKind::AlreadyExists, "exists already; give --overwrite to replace it").into()
}

struct LimitedWriter<'a> {
    out: &'a mut dyn Write,
    length: u64,
}

impl Write for LimitedWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.length += bytes.len() as u64;
        if self.length > MAX_DOCUMENT_BYTES {
            return Err(ErrorKind::FileTooLarge.into());
        }
        self.out.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_or_forbidden_write_leaves_only_the_old_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.json");
        write(&path, false, |out| Ok(out.write_all(b"old")?)).unwrap();
        assert!(write(&path, false, |out| Ok(out.write_all(b"new")?)).is_err());
        let failing = |out: &mut BufWriter<&File>| {
            out.write_all(&[0; 1 << 20])?;
            Err(Error::malformed("half-way"))
        };
        assert!(write(&path, true, failing).is_err());
        assert_eq!(read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_file_past_the_limit_is_refused_unread() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(MAX_DOCUMENT_BYTES + 1).unwrap();
        assert!(matches!(read(file.path()), Err(Error::TooLarge(_))));
    }

    #[test]
    fn a_document_that_could_not_be_read_back_is_not_written() {
        let folder = tempfile::tempdir().unwrap();
        let document = Value::list(vec!["x".repeat(1 << 20); 64]);
        let written = write_document(&folder.path().join("a.json"), false, &document);
        assert!(matches!(written, Err(Error::TooLarge(_))));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
