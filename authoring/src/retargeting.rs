//! Putting a take, a capture or a motion on a character.

use std::path::Path;
use std::sync::Arc;

use player_documents::Result;
use player_documents::json::{MAX_CELLS, Table, Value};
use player_motion::package::OutputPath;
use player_motion::{Capture, Clock, Motion, OnProgress, Pip, Recording};
use player_profiles::rotation::{beside, gather, scatter};
use player_profiles::{Name, Profile};
use player_skeleton::{BoneMap, RetargetOptions, RetargetReport, Skeleton, Take, retarget};

use crate::inputs::{self};
use crate::takes::TakeNotes;
use crate::takes::to_capture::to_capture;
use crate::writer::{MotionWriter, Saved, SourceDocument};

/// Reads a bone map's file. An error names it.
pub fn bone_map(path: &Path) -> anyhow::Result<BoneMap> {
    inputs::document(path, |document| BoneMap::from_json(&document))
}

/// A take or a capture that has been put on a character.
pub struct RetargetedCapture {
    /// At the source's own times, under the character's profile.
    pub capture: Capture,
    /// How well the character follows.
    pub report: RetargetReport,
    /// Those of the report, and any of writing the capture.
    pub warnings: Vec<String>,
}

impl RetargetedCapture {
    /// Retargets a take that was read from a file.
    pub fn from_take(
        take: &Take,
        notes: &TakeNotes,
        character: &Skeleton,
        options: &RetargetOptions,
    ) -> Result<Self> {
        Self::new(take, notes.provenance(), character, options)
    }

    /// Retargets a capture, and keeps its provenance.
    pub fn from_capture(capture: &Capture, character: &Skeleton, options: &RetargetOptions) -> Result<Self> {
        let source = vec![
            ("source_profile_sha256", capture.profile().fingerprint().to_string().into()),
            ("source_provenance", capture.provenance().clone()),
        ];
        Self::new(&Take::from_capture(capture)?, source, character, options)
    }

    fn new(
        take: &Take,
        mut provenance: Vec<(&'static str, Value)>,
        character: &Skeleton,
        options: &RetargetOptions,
    ) -> Result<Self> {
        let (take, report) = retarget(take, character, options)?;
        let mut warnings = report.warnings();
        provenance.extend(own_provenance(options));
        Ok(Self { capture: to_capture(take, provenance, &mut warnings)?, report, warnings })
    }
}

fn own_provenance(options: &RetargetOptions) -> [(&'static str, Value); 2] {
    [("producer", "player.retarget".into()), ("in_place", options.in_place.into())]
}

/// A motion that has been put on a character, pip for pip, with its name and its clock.
pub struct RetargetedMotion {
    /// How well the character follows.
    pub report: RetargetReport,
    profile: Arc<Profile>,
    name: Name,
    clock: Clock,
    provenance: Vec<(&'static str, Value)>,
    /// Physical values, one row after another.
    cells: Vec<f64>,
}

impl RetargetedMotion {
    /// `chunks` are the contiguous parts of one motion. There is at least one.
    pub fn new(chunks: &[Motion], character: &Skeleton, options: &RetargetOptions) -> Result<Self> {
        let (take, report) = retarget(&whole_take(chunks)?, character, options)?;
        let (profile, first) = (Arc::new(take.to_profile()?), chunks[0].recording());
        let provenance = own_provenance(options).into_iter().chain([
            ("source_profile_sha256", chunks[0].profile().fingerprint().to_string().into()),
            ("source_provenance", first.provenance().clone()),
        ]);
        let (name, clock, cells) =
            (first.name().clone(), first.clock().clone(), physical_rows(take, &profile)?);
        Ok(Self { report, profile, name, clock, provenance: provenance.collect(), cells })
    }

    /// The motion in memory, in as few contiguous chunks as the format's limit allows.
    pub fn chunks(&self) -> Result<Vec<Motion>> {
        let channels = self.profile.channels();
        let each = MAX_CELLS / channels.len();
        let chunk = |(cells, index): (&[f64], usize)| {
            let mut samples = Table::new(channels.len(), cells.to_vec());
            samples.rows_mut().try_for_each(|row| self.profile.encode(row))?;
            let start_pip = Pip((i64::from(self.clock.start_pip.0) + (index * each) as i64) as i32);
            let dimensions = channels.iter().map(|channel| channel.name.clone()).collect();
            let (clock, provenance) =
                (Clock { start_pip, ..self.clock.clone() }, Value::object(self.provenance.clone()));
            Motion::new(
                Arc::clone(&self.profile),
                Recording::new(self.name.clone(), dimensions, clock, provenance, samples)?,
            )
        };
        self.cells.chunks(each * channels.len()).zip(0..).map(chunk).collect()
    }

    /// Writes one document, or a package if it is too long for that. `source` is what it was made from.
    pub fn save(&self, source: &[Motion], destination: OutputPath, progress: OnProgress) -> Result<Saved> {
        let width = self.profile.channels().len();
        let writer = MotionWriter {
            profile: Arc::clone(&self.profile),
            name: self.name.clone(),
            clock: self.clock.clone(),
            provenance: self.provenance.clone(),
            source: SourceDocument::new("source_motion_sha256", source[0].to_json()),
            rows: self.cells.len() / width,
        };
        writer.save(
            destination,
            &mut |row, values| values.copy_from_slice(&self.cells[row * width..][..width]),
            progress,
        )
    }
}

/// The contiguous parts of one motion, of which there is at least one, as a take.
pub fn whole_take(chunks: &[Motion]) -> Result<Take> {
    let mut whole = Take::from_motion(&chunks[0])?;
    for chunk in &chunks[1..] {
        let part = Take::from_motion(chunk)?;
        whole.times.extend(part.times);
        whole.poses.extend(part.poses);
    }
    Ok(whole)
}

/// The rows of a take of any length, with no quaternion changing its sign from one to the next.
pub fn physical_rows(take: Take, profile: &Profile) -> Result<Vec<f64>> {
    let (width, mut poses) = (profile.channels().len(), take.poses.into_iter().peekable());
    let mut part = Take { skeleton: take.skeleton, ..Take::default() };
    let mut cells = Vec::with_capacity(poses.len() * width);
    while poses.peek().is_some() {
        part.poses = poses.by_ref().take(MAX_CELLS / width).collect();
        cells.extend(part.to_rows(profile)?.rows().flatten());
    }
    for start in (width..cells.len()).step_by(width) {
        let (before, row) = cells[start - width..].split_at_mut(width);
        for &columns in profile.quaternions() {
            scatter(beside(gather(row, columns), gather(before, columns)), row, columns);
        }
    }
    Ok(cells)
}
