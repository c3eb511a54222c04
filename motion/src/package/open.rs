//! Reading a package. Nothing but the manifest is read until it is asked for.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use flate2::bufread::GzDecoder;
use player_documents::memory::require_room;
use player_documents::{Error, Fingerprint, Result, Within, json, require};
use player_profiles::Profile;

use super::archive::{self, PackageZip};
use super::files::PackageFiles;
use super::guards::read_bounded;
use super::layout::{MANIFEST, MAX_TEXT_BYTES, NOTICES};
use super::manifest::Asset;
use super::{ClipEntry, Manifest};
use crate::header::{check_columns, check_identity};
use crate::recording::UncheckedRecording;
use crate::{Motion, OnProgress, Pip, require_playable_size};

/// An open package, whose files are verified as they are read.
pub struct Package {
    pub(super) store: PackageFiles,
    manifest: Arc<Manifest>,
    profile: Option<Arc<Profile>>,
}

impl Package {
    /// Whether `path` has the outward form of a package: a folder, its manifest, or a ZIP.
    pub fn is_at(path: &Path) -> bool {
        path.is_dir() || path.ends_with(MANIFEST) || is_zip(path)
    }

    /// Opens a folder, the manifest in it, or a ZIP.
    pub fn open(path: &Path) -> Result<Self> {
        // A path that leads nowhere is reported as that.
        let is_folder = path.metadata()?.is_dir();
        Self::from_store(match path.parent() {
            _ if is_folder => PackageFiles::Folder(path.to_owned()),
            Some(folder) if path.ends_with(MANIFEST) => PackageFiles::Folder(folder.to_owned()),
            _ => {
                require!(is_zip(path), "not a motion package, which is a folder or a ZIP");
                PackageFiles::Zip(PackageZip::open(File::open(path)?)?)
            }
        })
    }

    pub(super) fn from_store(mut store: PackageFiles) -> Result<Self> {
        let missing = || Error::malformed(format!("not a motion package: it has no {MANIFEST}"));
        let bytes = store.read(MANIFEST, MAX_TEXT_BYTES)?.ok_or_else(missing)?;
        let manifest = json::parse(&bytes).and_then(Manifest::from_json).within(|| MANIFEST)?;
        Ok(Self { store, manifest: Arc::new(manifest), profile: None })
    }

    /// What the package says that it holds.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The profile that all clips share. It is read once.
    pub fn profile(&mut self) -> Result<Arc<Profile>> {
        if let Some(profile) = &self.profile {
            return Ok(Arc::clone(profile));
        }
        let Manifest { profile: asset, type_uri, dimensions, .. } = &*self.manifest;
        let bytes = read_asset(&mut self.store, asset)?;
        let profile = json::parse(&bytes).and_then(Profile::from_json).within(|| &asset.path)?;
        check_identity(&profile, type_uri, &asset.sha256).within(|| MANIFEST)?;
        check_columns(&profile, dimensions).within(|| format!("{MANIFEST}, dimensions"))?;
        Ok(Arc::clone(self.profile.insert(Arc::new(profile))))
    }

    /// The contiguous chunks of the motion that [`Manifest::select`] finds.
    pub fn load(&mut self, name: Option<&str>, progress: OnProgress) -> Result<Vec<Motion>> {
        let manifest = Arc::clone(&self.manifest);
        let clips = manifest.select(name)?;
        let (rows, width) = (clips.iter().map(|clip| clip.rows).sum(), manifest.dimensions.len());
        require_playable_size(rows, width)?;
        require_room((rows * width * size_of::<f64>()) as u64)?;
        let load = |(done, clip)| self.load_clip(clip).inspect(|_| progress(done, clips.len()));
        (1..).zip(clips.iter().copied()).map(load).collect()
    }

    /// Only the chunk that has `pip`, or else the nearest, with the pips of the whole motion.
    pub fn load_at(&mut self, name: Option<&str>, pip: Pip) -> Result<(Motion, Range<Pip>)> {
        let manifest = Arc::clone(&self.manifest);
        let clips = manifest.select(name)?;
        let (first, last) = (clips[0], clips[clips.len() - 1]);
        let chunk = self.load_clip(clips.iter().rfind(|it| it.start_pip <= pip).unwrap_or(&first))?;
        Ok((chunk, first.start_pip..Pip(last.start_pip.0.saturating_add_unsigned(last.rows as u32))))
    }

    /// Loads every clip, one at a time.
    pub fn verify(&mut self, progress: OnProgress) -> Result<()> {
        let manifest = Arc::clone(&self.manifest);
        for (done, clip) in (1..).zip(&manifest.clips) {
            self.load_clip(clip)?;
            progress(done, manifest.clips.len());
        }
        Ok(())
    }

    /// Writes a ZIP of the declared files and the notices, as they are: [`Self::verify`] them first.
    pub fn export(&mut self, archive: &Path, overwrite: bool, progress: OnProgress) -> Result<()> {
        let read = |path: &str, most_bytes| self.store.read(path, most_bytes);
        archive::write(archive, overwrite, files(&self.manifest), read, progress)
    }

    /// Reads one recording. `clip` must be one of the manifest's.
    pub fn load_clip(&mut self, clip: &ClipEntry) -> Result<Motion> {
        let profile = self.profile()?;
        let stored = read_asset(&mut self.store, &clip.asset)?;
        decode(stored, clip, profile).within(|| &clip.asset.path)
    }
}

/// Every file that a package may hold, with its greatest length.
pub(super) fn files(manifest: &Manifest) -> Vec<(&str, u64)> {
    let texts = NOTICES.into_iter().chain([MANIFEST]).map(|path| (path, MAX_TEXT_BYTES));
    manifest.assets().map(|asset| (asset.path.as_str(), asset.length)).chain(texts).collect()
}

fn decode(stored: Vec<u8>, clip: &ClipEntry, profile: Arc<Profile>) -> Result<Motion> {
    let text = match clip.gzipped {
        true => read_bounded(clip.decoded_length, GzDecoder::new(&stored[..]), clip.decoded_length)?,
        false => stored,
    };
    let recording = UncheckedRecording::from_json(json::parse(&text)?)?.check(Some(&profile))?;
    let (name, start, rows) = (recording.name(), recording.pips().start, recording.rows().len());
    require!(
        (name, start, rows) == (&clip.id, clip.start_pip, clip.rows),
        "holds {name}, with {rows} rows from pip {start}, but the manifest has {}, with {} from pip {}",
        clip.id,
        clip.rows,
        clip.start_pip
    );
    Motion::new(profile, recording)
}

fn read_asset(store: &mut PackageFiles, asset: &Asset) -> Result<Vec<u8>> {
    let fault = |cause| Error::malformed(format!("{cause}; get the package again")).within(&asset.path);
    let bytes = store.read(&asset.path, asset.length)?.ok_or_else(|| fault("is missing"))?;
    if bytes.len() as u64 != asset.length || Fingerprint::of_bytes(&bytes).to_string() != asset.sha256 {
        return Err(fault("has been changed or damaged, for its length or SHA-256 is not the manifest's"));
    }
    Ok(bytes)
}

fn is_zip(path: &Path) -> bool {
    let mut start = [0; 2];
    // A pipe can be read only once.
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"PK"
}
