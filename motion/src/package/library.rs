//! A folder of installed packages, each at `<root>/<id>/<version>`.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use player_documents::{Error, Fingerprint, Result, Within, file, require};

use super::archive::PackageZip;
use super::files::PackageFiles;
use super::layout::MANIFEST;
use super::open::files;
use super::staged_folder::StagedFolder;
use super::{Manifest, Package};
use crate::OnProgress;

const MAX_INSTALLED_GIB: u64 = 8;

/// Installs a ZIP whose every entry has been verified, or nothing. Gives the package's new folder.
pub fn install(archive: &Path, root: &Path, sha256: Option<&str>, progress: OnProgress) -> Result<PathBuf> {
    require!(!archive.is_dir(), "is a folder; `player package export` makes the ZIP to install");
    // Opened once, so that the file that is checked is the file that is unpacked.
    let zip = file::open(archive)?;
    if let Some(expected) = sha256 {
        let actual = Fingerprint::of_stream(&zip)?.to_string();
        require!(
            actual.eq_ignore_ascii_case(expected.trim()),
            "its SHA-256 is {actual}, which is not the one given; get the file again"
        );
    }
    let mut package = Package::from_store(PackageFiles::Zip(PackageZip::open(zip.try_clone()?)?))?;
    let manifest = package.manifest().clone();
    let files = files(&manifest);
    PackageZip::open(zip)?.check_entries(&files.iter().map(|&(path, _)| path).collect())?;
    let bytes: u64 = manifest.assets().map(|asset| asset.length).sum();
    require!(bytes <= MAX_INSTALLED_GIB << 30 => TooLarge, "it would unpack to more than {MAX_INSTALLED_GIB} GiB");
    let folder = root.join(manifest.about.id.as_str()).join(&manifest.about.version);
    require!(
        folder.symlink_metadata().is_err(),
        "is installed already, at {}; an installed version is never replaced",
        folder.display()
    );
    let in_root = |error| match error {
        Error::Io(error) => {
            io::Error::new(error.kind(), format!("cannot install in {}: {error}", root.display())).into()
        }
        other => other,
    };
    let stage = fs::create_dir_all(root)
        .map_err(Error::from)
        .and_then(|()| StagedFolder::new(root))
        .map_err(in_root)?;
    for (path, most_bytes) in files {
        if let Some(bytes) = package.store.read(path, most_bytes)? {
            stage.put(path, &bytes).map_err(in_root)?;
        }
    }
    Package::open(&stage.folder())?.verify(progress)?;
    file::make_parent(&folder).and_then(|_| stage.publish(&folder)).map_err(in_root)?;
    Ok(folder)
}

/// The path and the contents of each manifest, in the order of the paths. A missing root is empty.
pub fn installed(root: &Path) -> Result<Vec<(PathBuf, Manifest)>> {
    let mut found = Vec::new();
    for versions in folders_in(root)? {
        for folder in folders_in(&versions)? {
            let path = folder.join(MANIFEST);
            if path.exists() {
                let place = || folder.strip_prefix(root).unwrap_or(&folder).display();
                found.push((path, Package::open(&folder).within(place)?.manifest().clone()));
            }
        }
    }
    Ok(found)
}

/// Hidden folders are left out, because an install that is under way has one.
fn folders_in(parent: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = match fs::read_dir(parent) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?.collect::<io::Result<Vec<_>>>()?,
    };
    let visible = entries.iter().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let mut folders: Vec<_> = visible.map(fs::DirEntry::path).filter(|path| path.is_dir()).collect();
    folders.sort_unstable();
    Ok(folders)
}
