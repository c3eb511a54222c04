//! A BVH file as it stands, in its own units and axes.

use std::borrow::Cow;

use glam::{DQuat, DVec3};
use player_documents::json::Table;
use player_documents::{Result, at_line, lines, parallel, quoted, require};

use super::Offsets;
use super::hierarchy::{self, BvhJoint};
use super::words::{Words, number};
use crate::take_limits::MAX_VALUES;

pub(super) struct BvhFile {
    pub(super) joints: Vec<BvhJoint>,
    /// As the header has it, which may be zero or wrong.
    pub(super) frame_time: f64,
    /// At least one.
    pub(super) frames: Table,
}

impl BvhFile {
    pub(super) fn parse(text: &str, warnings: &mut Vec<String>) -> Result<Self> {
        require!(!text.trim().is_empty(), "the file is empty");
        let mut rows = lines(text).filter(|(_, line)| !line.trim_start().starts_with('#'));
        let mut words = Words::new(&mut rows);
        let (joints, width) = hierarchy::parse(&mut words)?;
        words.keyword("Frames")?;
        let declared: usize = words.value("the number of frames", |word| word.parse().ok())?;
        words.keyword("Frame")?;
        words.keyword("Time")?;
        let frame_time = words.value("the seconds from one frame to the next", number)?;
        let header_end = words.line;
        if let Some((line, _)) = rows.clone().nth(MAX_VALUES / width) {
            let cause = format!("more than the {MAX_VALUES} values that can be imported; split the take");
            return Err(at_line(line, cause));
        }
        // The numbers are nearly all of the work, so a second core reads the later ones.
        let (later, half) = (rows.clone(), declared / 2);
        let (early, late) =
            parallel::both(|| read_frames(rows.take(half), width), || read_frames(later.skip(half), width));
        let mut cells = early?;
        cells.append(&mut late?);
        let count = cells.len() / width;
        if count == 0 {
            return Err(at_line(
                header_end,
                "there are no frames after this; export the file with its motion",
            ));
        } else if count != declared {
            warnings.push(format!("its header says {declared} frames, but it has {count}"));
        }
        let frames = Table::new(width, cells);
        let is_scaled = |joint: &&BvhJoint| {
            joint.scales.iter().any(|&column| frames.rows().any(|frame| (frame[column] - 1.0).abs() > 1e-3))
        };
        if let Some(joint) = joints.iter().find(is_scaled) {
            warnings.push(format!(
                "its scale channels are left out, though those of {} are not 1",
                quoted(&joint.name)
            ));
        }
        Ok(Self { joints, frame_time, frames })
    }

    /// Where each joint is in a frame.
    pub(super) fn positions(&self, frame: &[f64], offsets: Offsets) -> Vec<DVec3> {
        let mut placed = Vec::<(DVec3, DQuat)>::with_capacity(self.joints.len());
        for joint in &self.joints {
            let (origin, turn) = joint.parent.map_or((DVec3::ZERO, DQuat::IDENTITY), |parent| placed[parent]);
            placed.push((origin + turn * joint.translation(frame, offsets), turn * joint.rotation(frame)));
        }
        placed.into_iter().map(|(position, _)| position).collect()
    }

    /// Enough frames, evenly spread, to judge the whole take by.
    pub(super) fn some_frames(&self) -> impl Iterator<Item = &[f64]> {
        self.frames.rows().step_by(self.frames.rows().len().div_ceil(100))
    }
}

/// The values of numbered lines, one frame after another.
fn read_frames<'a>(rows: impl Iterator<Item = (usize, &'a str)>, width: usize) -> Result<Vec<f64>> {
    let mut cells = Vec::new();
    for (line, text) in rows {
        // Splitting at any kind of space is several times slower.
        let text =
            if text.is_ascii() { Cow::from(text) } else { text.replace(char::is_whitespace, " ").into() };
        let (before, mut values) = (cells.len(), text.split_ascii_whitespace());
        for word in values.by_ref().take(width) {
            let cause = || at_line(line, format!("{} is not a position or an angle", quoted(word)));
            cells.push(number(word).ok_or_else(cause)?);
        }
        let count = cells.len() - before + values.count();
        if count != width {
            let hint = if count < width { "; if the file was cut short, remove this line" } else { "" };
            return Err(at_line(line, format!("the frame has {count} values for {width} channels{hint}")));
        }
    }
    Ok(cells)
}
