//! Large motions that have passed their checks, kept in the cache in a form that needs no parsing.
//!
//! A file is hashed whole each time, so no change to it can be missed, whatever its size and its times say.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;
use std::slice::ChunksExact;
use std::sync::Arc;

use player_documents::file::MAX_DOCUMENT_BYTES;
use player_documents::json::{self, Table, Value};
use player_documents::{CacheEntry, ContentHash, parallel};
use player_motion::{Clock, Motion, Pip, Recording};
use player_profiles::{Name, Profile};
use serde::{Deserialize, Serialize};

/// A smaller file is parsed in a few milliseconds.
const FEWEST_BYTES: u64 = 512 << 10;
const VALUE_BYTES: usize = size_of::<f64>();

/// All of a motion but its rows. The cache has it under the path of the motion's file.
#[derive(Serialize, Deserialize)]
struct MotionFacts {
    /// Of the bytes that were parsed. The cache has the rows under this.
    content: ContentHash,
    profile: Arc<Profile>,
    name: Name,
    clock: Clock,
    #[serde(with = "json::embedded")]
    provenance: Value,
    end: Pip,
    /// Most of a rig's channels stand still, so those are stored only here.
    first_row: Vec<f64>,
    /// The other columns. A stored row is their values, and a hash of those that is seeded by its index.
    moving: Vec<usize>,
}

/// A rig motion whose file holds what it did when it was last opened.
pub struct CachedMotion {
    facts: MotionFacts,
    rows: BufReader<File>,
}

impl CachedMotion {
    /// `None` unless the cache has this file, and `clip` is nothing or its name.
    pub fn open(path: &Path, clip: Option<&str>) -> Option<Self> {
        let entry = facts_entry(path).filter(|entry| entry.open().is_ok())?;
        let hash =
            || File::open(path).and_then(|file| ContentHash::of_stream(file.take(MAX_DOCUMENT_BYTES + 1)));
        let (facts, content) = parallel::both(|| entry.read::<MotionFacts>(), hash);
        let facts = facts.filter(|it| content.is_ok_and(|content| content == it.content))?;
        let rows = BufReader::with_capacity(1 << 16, rows_entry(facts.content)?.open().ok()?);
        clip.is_none_or(|clip| clip == facts.name.as_str()).then_some(Self { facts, rows })
    }

    /// What each column drives.
    pub fn profile(&self) -> &Arc<Profile> {
        &self.facts.profile
    }

    /// That of its recording.
    pub fn name(&self) -> &Name {
        &self.facts.name
    }

    /// That of its recording.
    pub fn clock(&self) -> &Clock {
        &self.facts.clock
    }

    /// The pips that have a row.
    pub fn pips(&self) -> Range<Pip> {
        self.facts.clock.start_pip..self.facts.end
    }

    /// Gives `take` the samples of each of these pips. `None` if one is outside the motion, or the cache is damaged.
    pub fn read(&mut self, pips: Range<Pip>, mut take: impl FnMut(&[f64])) -> Option<()> {
        let MotionFacts { clock, first_row, moving, .. } = &self.facts;
        let (mut row, mut values) = (first_row.clone(), vec![0; moving.len() * VALUE_BYTES]);
        let skipped = u64::try_from(i64::from(pips.start.0) - i64::from(clock.start_pip.0)).ok()?;
        self.rows.seek(SeekFrom::Start(skipped * stored_row_bytes(moving) as u64)).ok()?;
        for (index, _) in (skipped..).zip(pips.start.0..pips.end.0) {
            let mut check = ContentHash([0; _]);
            self.rows.read_exact(&mut values).and_then(|()| self.rows.read_exact(&mut check.0)).ok()?;
            (check == ContentHash::of_bytes(&values, index)).then_some(())?;
            for (&column, &bytes) in moving.iter().zip(values.as_chunks().0) {
                row[column] = f64::from_le_bytes(bytes);
            }
            take(&row);
        }
        Some(())
    }

    fn into_motion(mut self) -> Option<Motion> {
        let count = self.facts.end.0.abs_diff(self.facts.clock.start_pip.0) as usize;
        let mut samples = Table::zeros(self.facts.first_row.len(), count);
        let mut rows = samples.rows_mut();
        self.read(self.pips(), |row| rows.next().into_iter().for_each(|it| it.copy_from_slice(row)))?;
        let MotionFacts { profile, name, clock, provenance, .. } = self.facts;
        let dimensions = profile.dimensions().cloned().collect();
        Recording::new(name, dimensions, clock, provenance, samples)
            .and_then(|it| Motion::new(profile, it))
            .ok()
    }
}

/// The whole motion, on the terms of [`CachedMotion::open`].
pub(crate) fn recall(path: &Path, clip: Option<&str>) -> Option<Motion> {
    CachedMotion::open(path, clip)?.into_motion()
}

/// Puts a rig motion in the cache, if its file is large. `content` is of the bytes that it was parsed from.
pub(crate) fn keep(path: &Path, content: ContentHash, motion: &Motion) {
    let Some((entry, rows)) = facts_entry(path).zip(rows_entry(content)) else { return };
    let recording = motion.recording();
    let first_row = recording.rows().next().expect("a recording has a row").to_vec();
    let facts = MotionFacts {
        content,
        profile: motion.shared_profile(),
        name: recording.name().clone(),
        clock: recording.clock().clone(),
        provenance: recording.provenance().clone(),
        end: recording.pips().end,
        moving: moving_columns(recording, &first_row),
        first_row,
    };
    // A motion must open from a full or read-only disk too.
    let _ = parallel::both(|| write_rows(&rows, recording, &facts.moving), || entry.write(&facts));
}

fn moving_columns(recording: &Recording, first_row: &[f64]) -> Vec<usize> {
    // Bits are compared, because the two zeros are spelled differently.
    let mut changes = vec![0; first_row.len()];
    for row in recording.rows() {
        for ((change, value), first) in changes.iter_mut().zip(row).zip(first_row) {
            *change |= value.to_bits() ^ first.to_bits();
        }
    }
    (0..changes.len()).filter(|&column| changes[column] != 0).collect()
}

fn write_rows(entry: &CacheEntry, recording: &Recording, moving: &[usize]) -> io::Result<()> {
    let store = |(first, rows): (usize, ChunksExact<f64>)| {
        let mut bytes = Vec::with_capacity(rows.len() * stored_row_bytes(moving));
        for (index, row) in (first..).zip(rows) {
            let start = bytes.len();
            bytes.extend(moving.iter().flat_map(|&column| row[column].to_le_bytes()));
            bytes.extend(ContentHash::of_bytes(&bytes[start..], index as u64).0);
        }
        bytes
    };
    let mut file = entry.create((recording.rows().len() * stored_row_bytes(moving)) as u64)?;
    parallel::in_order(recording.samples().blocks(), || store, |bytes| file.write_all(&bytes))?;
    entry.keep(file).map(drop)
}

fn stored_row_bytes(moving: &[usize]) -> usize {
    moving.len() * VALUE_BYTES + size_of::<ContentHash>()
}

fn facts_entry(path: &Path) -> Option<CacheEntry> {
    path.metadata().ok().filter(|it| it.is_file() && it.len() >= FEWEST_BYTES)?;
    CacheEntry::new("motion-facts", path.canonicalize().ok()?.as_os_str().as_encoded_bytes())
}

fn rows_entry(content: ContentHash) -> Option<CacheEntry> {
    CacheEntry::new("motions", &content.0)
}
