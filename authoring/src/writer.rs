//! Writing a motion of any length: as one document if it fits, else as a package of chunks.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use player_documents::json::{Choice, MAX_CELLS, Table, Value};
use player_documents::{Error, Fingerprint, Result, Within, file, parallel};
use player_motion::package::{OutputPath, PackageBuilder, PackageInfo, TimingKind, chunk_name};
use player_motion::{Clock, Motion, OnProgress, PIPS_PER_BEAT, Pip, Recording, require_playable_size};
use player_profiles::{Name, Profile};
use serde::Serialize;

use crate::outputs::RigFile;

/// A sample takes at most 16 bytes, so this many fill at most half of a document.
const CHUNK_CELLS: usize = 1 << 21;

/// A motion that has been written, as the commands report it.
#[derive(Serialize)]
pub struct Saved {
    #[serde(flatten)]
    file: RigFile,
    /// How many pips it lasts.
    pub samples: usize,
    /// How many clips its package has, or `None` for a single document.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chunks: Option<usize>,
}

/// Everything about a motion but its samples.
pub(crate) struct MotionWriter {
    pub(crate) profile: Arc<Profile>,
    pub(crate) name: Name,
    pub(crate) clock: Clock,
    pub(crate) provenance: Vec<(&'static str, Value)>,
    pub(crate) source: SourceDocument,
    pub(crate) rows: usize,
}

/// The document that a motion is made from.
pub(crate) struct SourceDocument {
    /// The key that its fingerprint gets in the motion's provenance.
    key: &'static str,
    /// The thread that hashes the document also frees it, which is slow.
    fingerprint: LazyLock<Fingerprint, Box<dyn FnOnce() -> Fingerprint + Send>>,
}

impl SourceDocument {
    pub(crate) fn new(key: &'static str, document: Value) -> Self {
        Self { key, fingerprint: LazyLock::new(Box::new(move || Fingerprint::of(&document))) }
    }

    fn fingerprint(&self) -> Value {
        self.fingerprint.to_string().into()
    }
}

/// Puts the physical values of a row in place. Rows are asked for in order, and again from the first if
/// they turn out too large for one document.
pub(crate) type Fill<'a> = &'a mut dyn FnMut(usize, &mut [f64]);

impl MotionWriter {
    pub(crate) fn save(&self, destination: OutputPath, fill: Fill, progress: OnProgress) -> Result<Saved> {
        // Hashing takes half as long as making the rows, and is needed only after them.
        let chunks =
            parallel::both(|| self.save_any(destination, fill, progress), || self.source.fingerprint()).0?;
        Ok(Saved { file: RigFile::new(destination.path, &self.profile), samples: self.rows, chunks })
    }

    /// Gives the number of chunks, if it became a package.
    fn save_any(&self, destination: OutputPath, fill: Fill, progress: OnProgress) -> Result<Option<usize>> {
        if !destination.names_a_package() && self.rows * self.profile.channels().len() <= MAX_CELLS {
            file::check_free(destination.path, destination.overwrite)?;
            let motion = self.motion(self.name.clone(), 0..self.rows, fill, progress)?;
            match file::write_document(destination.path, destination.overwrite, &motion.to_json()) {
                // How many bytes the samples take shows only when they are written.
                Err(Error::TooLarge(_)) => {}
                written => return written.map(|()| None),
            }
        }
        self.save_package(destination, fill, progress).map(Some)
    }

    fn save_package(&self, destination: OutputPath, fill: Fill, progress: OnProgress) -> Result<usize> {
        let each = chunk_rows(self.profile.channels().len());
        let count = self.rows.div_ceil(each);
        require_playable_size(self.rows, self.profile.channels().len())?;
        let mut package = PackageBuilder::new(destination, self.about(), &self.profile)?;
        for index in 0..count {
            let name = chunk_name(&self.name, index, count)?;
            let motion =
                self.motion(name, index * each..self.rows.min((index + 1) * each), fill, progress)?;
            let metadata = Value::object([
                ("timing_kind", TimingKind::Music.word().into()),
                ("original_clip_id", self.source.fingerprint()),
                ("chunk_index", index.into()),
                ("chunk_count", count.into()),
                ("total_sample_count", self.rows.into()),
            ]);
            package.add(&motion, metadata)?;
        }
        package.finish(&mut |_, _| {})?;
        Ok(count)
    }

    fn about(&self) -> PackageInfo {
        PackageInfo {
            id: self.name.clone(),
            version: "1.0.0".into(),
            title: self.name.to_string(),
            // SPDX's word for making no claim.
            license: Value::object([("id", "NOASSERTION".into())]),
            provenance: Value::object([("source_sha256", self.source.fingerprint())]),
        }
    }

    fn motion(&self, name: Name, rows: Range<usize>, fill: Fill, progress: OnProgress) -> Result<Motion> {
        let channels = self.profile.channels();
        let pip = |row: usize| Pip((i64::from(self.clock.start_pip.0) + row as i64) as i32);
        let samples = Table::filled(channels.len(), rows.len(), |index, cells| {
            let row = rows.start + index;
            fill(row, cells);
            progress(row + 1, self.rows);
            self.profile.encode(cells).within(|| format!("pip {}", pip(row)))
        })?;
        let dimensions = self.profile.dimensions().cloned().collect();
        let clock = Clock { start_pip: pip(rows.start), ..self.clock.clone() };
        let source = (self.source.key, self.source.fingerprint());
        let provenance = Value::object(self.provenance.iter().cloned().chain([source]));
        let recording = Recording::new(name, dimensions, clock, provenance, samples)?;
        Motion::new(Arc::clone(&self.profile), recording)
    }
}

/// How many rows a chunk has: whole beats, unless even one beat is too large.
fn chunk_rows(width: usize) -> usize {
    let most = (CHUNK_CELLS / width).max(1);
    let beat = PIPS_PER_BEAT as usize;
    if most < beat { most } else { most - most % beat }
}
