//! A motion in the form that the real-time threads read.

use std::ops::Range;

use player_motion::{Pip, Recording};
use player_profiles::Profile;

/// A motion's rows as the physical values that go on the wire.
#[derive(Debug)]
pub struct PoseTable {
    first_pip: Pip,
    width: usize,
    values: Vec<f32>,
}

impl PoseTable {
    /// Joins the contiguous chunks of one motion.
    ///
    /// # Panics
    /// If there is no chunk.
    pub fn new<'a>(profile: &Profile, chunks: impl IntoIterator<Item = &'a Recording>) -> Self {
        let chunks: Vec<_> = chunks.into_iter().collect();
        let rows = chunks.iter().map(|chunk| chunk.rows().len()).sum();
        let mut table = Self::with_room(chunks[0].pips().start, profile.channels().len(), rows);
        chunks.iter().for_each(|chunk| table.append(profile, chunk));
        table
    }

    /// A table that takes its memory now. It must be given a row before it is read.
    pub fn with_room(first_pip: Pip, width: usize, rows: usize) -> Self {
        Self { first_pip, width, values: Vec::with_capacity(rows * width) }
    }

    /// From physical values, one row after another. There is at least one row.
    pub fn from_values(first_pip: Pip, width: usize, values: Vec<f32>) -> Self {
        Self { first_pip, width, values }
    }

    /// The pose of each of its pips, in order.
    pub fn rows(&self) -> std::slice::ChunksExact<'_, f32> {
        self.values.chunks_exact(self.width)
    }

    /// All of those, one after another.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// Adds the chunk that follows those before.
    pub fn append(&mut self, profile: &Profile, chunk: &Recording) {
        chunk.rows().for_each(|row| self.push(profile, row));
    }

    /// Adds one row of samples.
    pub fn push(&mut self, profile: &Profile, row: &[f64]) {
        let physical = profile.channels().iter().zip(row).map(|(channel, &sample)| channel.decode(sample));
        self.values.extend(physical.map(to_finite_f32));
    }

    /// The motion's own pips, one for each row. Never empty.
    pub fn pips(&self) -> Range<Pip> {
        self.first_pip..Pip(self.first_pip.0.saturating_add(self.row_count() as i32))
    }

    pub(crate) fn row_count(&self) -> i64 {
        (self.values.len() / self.width) as i64
    }

    pub(crate) fn row(&self, index: i64) -> &[f32] {
        &self.values[index as usize * self.width..][..self.width]
    }
}

/// A profile's range may pass what an `f32` holds, and an infinity would poison a receiver's rig.
pub(crate) fn to_finite_f32(value: f64) -> f32 {
    (value as f32).clamp(f32::MIN, f32::MAX)
}
