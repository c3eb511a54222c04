//! Reading files within the format's size limit, and replacing them whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::Path;

use crate::{Error, Result};

pub const MAX_DOCUMENT_BYTES: u64 = 64 << 20;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let too_large = || {
        Error::TooLarge(format!("larger than the {} MiB that a document may be", MAX_DOCUMENT_BYTES >> 20))
    };
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > MAX_DOCUMENT_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize);
    // A pipe or a device has no size to check beforehand.
    if file.take(MAX_DOCUMENT_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_DOCUMENT_BYTES {
        return Err(too_large());
    }
    Ok(bytes)
}

/// Writes beside `path` and renames, so that a failure at any point leaves the old file whole.
pub fn write(path: &Path, overwrite: bool, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let exists =
        || io::Error::new(ErrorKind::AlreadyExists, "exists already; give --overwrite to replace it");
    if !overwrite && path.symlink_metadata().is_ok() {
        return Err(exists().into());
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Made by `File::create_new`, it gets the user's usual permissions rather than private ones.
    let mut scratch = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    let mut out = BufWriter::with_capacity(1 << 16, scratch.as_file_mut());
    fill(&mut out)?;
    out.into_inner().map_err(io::IntoInnerError::into_error)?.sync_all()?;
    match if overwrite { scratch.persist(path) } else { scratch.persist_noclobber(path) } {
        Ok(_) => Ok(()),
        Err(failed) if failed.error.kind() == ErrorKind::AlreadyExists => Err(exists().into()),
        Err(failed) => Err(failed.error.into()),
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
        let failing = |out: &mut dyn Write| {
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
}
