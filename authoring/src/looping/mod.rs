//! Cutting whole beats out of a motion, and closing the seam so that they repeat.

mod chunks;
mod correction;
mod feet;
mod groups;
mod jump;
mod search;

#[cfg(test)]
mod tests;

use std::ops::Range;

use player_documents::{Result, require};
use player_motion::package::{OutputPath, motion_name};
use player_motion::{Clock, Motion, OnProgress, Pip};
use player_profiles::Name;
use player_skeleton::BodySolver;

use self::chunks::{BEAT, JoinedChunks};
use self::correction::SeamCorrection;
use self::groups::ChannelGroups;
pub use self::jump::Jump;
use crate::writer::{MotionWriter, Saved, SourceDocument};

/// A body that goes further than this many leg lengths a beat is walking. It becomes a walk on the spot, whose feet
/// must slide.
const WALKING: f64 = 0.2;

/// Which part of a motion is to repeat.
#[derive(Clone, Copy, Debug)]
pub struct Cut {
    /// The length of the loop.
    pub beats: u32,
    /// Where the loop starts. Without one, it is the beat whose pose comes back most nearly.
    pub start_beat: Option<i32>,
    /// Over how many of the last pips the seam is closed.
    pub blend_pips: usize,
    /// Whether the speed and the feet are left as they come.
    pub is_pose_only: bool,
}

/// How well the end of a loop meets its start.
#[derive(Clone, Copy, Debug)]
pub struct Seam {
    /// From the last row to the first, as it was cut.
    pub before: Jump,
    /// From the last row to the first, once closed.
    pub after: Jump,
    /// The largest from any other row to the next. A seam no larger than this cannot be seen.
    pub inside: Jump,
    /// How far the body went across the floor.
    pub travel: f64,
    /// The length of one of the rig's units, in which the distances are.
    pub centimetres: f64,
}

/// A cut of a motion whose end has been bent to meet its start.
pub struct ClosedLoop<'a> {
    source: JoinedChunks<'a>,
    groups: ChannelGroups<'a>,
    correction: SeamCorrection,
    /// The motion's beat at which the loop starts, given or found.
    pub start_beat: i32,
    rows: Range<usize>,
    /// For a body, the rows with its feet planted. Little is then left for the correction to do.
    planted: Option<Vec<Vec<f64>>>,
    travel: f64,
}

impl<'a> ClosedLoop<'a> {
    /// Makes the cut, and works out how to close it.
    ///
    /// # Panics
    /// If there is no chunk.
    pub fn new(chunks: &'a [Motion], cut: Cut) -> Result<Self> {
        let source =
            JoinedChunks { chunks, rows: chunks.iter().flat_map(|chunk| chunk.recording().rows()).collect() };
        let (groups, length) = (ChannelGroups::of(chunks[0].profile())?, cut.beats as usize * BEAT);
        let starts = starts(chunks[0].recording().pips().start, source.rows.len(), cut)?;
        let (start_beat, start) = search::best(&source, &groups, &starts, length);
        let (first, after) = (source.physical(start), source.pose_after(start, length, &groups));
        let mut correction = SeamCorrection::new(&groups, &first, &after, length, cut.blend_pips);
        let (travel, danced) = (correction.travel.length(), |row: usize| source.physical(start + row));
        if !cut.is_pose_only {
            correction.match_speed(
                &groups,
                &[0, 1, 2].map(danced),
                &[danced(length - 2), danced(length - 1), after],
            );
        }
        let body = BodySolver::new(chunks[0].profile()).ok().filter(|_| !cut.is_pose_only);
        let planted = body.map(|body| {
            let is_walk = travel > WALKING * body.leg_length * f64::from(cut.beats);
            let own = |row: usize| if is_walk { correction.in_place(row, danced(row)) } else { danced(row) };
            let closed = |row: usize| correction.apply(&groups, row, danced(row));
            feet::planted(&body, length, chunks[0].recording().clock().bpm, own, closed)
        });
        if let Some(rows) = &planted {
            correction = SeamCorrection::new(&groups, &rows[0], &rows[length], length, cut.blend_pips);
        }
        Ok(Self { source, groups, correction, start_beat, rows: start..start + length, planted, travel })
    }

    /// Measures the seam, which takes a pass over every row.
    pub fn seam(&self) -> Seam {
        let first = self.pose(0);
        let (mut last, mut inside) = (first.clone(), Jump::default());
        for pose in (1..self.rows.len()).map(|row| self.pose(row)) {
            inside = inside.largest(self.groups.jump(&last, &pose));
            last = pose;
        }
        Seam {
            before: self.groups.jump(&self.source.physical(self.rows.end - 1), &first),
            after: self.groups.jump(&last, &first),
            inside,
            travel: self.travel,
            centimetres: self.groups.centimetres,
        }
    }

    /// Writes the loop from pip 0. Unless a name is given, it has the motion's with `_loop` added.
    pub fn save(&self, name: Option<Name>, destination: OutputPath, progress: OnProgress) -> Result<Saved> {
        let motion = &self.source.chunks[0];
        let default_name = || Name::new(format!("{:.100}_loop", motion_name(motion.recording().name())));
        let name = name.map_or_else(default_name, Ok)?;
        let source = SourceDocument::new("source_motion_sha256", motion.to_json());
        let provenance = Vec::from([
            ("producer", "player.loop".into()),
            ("loop_policy", "looping".into()),
            ("source_start_beat", self.start_beat.into()),
            ("source_provenance", motion.recording().provenance().clone()),
        ]);
        let clock = Clock { start_pip: Pip(0), ..motion.recording().clock().clone() };
        let profile = motion.shared_profile();
        let writer = MotionWriter { profile, name, clock, provenance, source, rows: self.rows.len() };
        writer.save(destination, &mut |row, values| values.copy_from_slice(&self.pose(row)), progress)
    }

    fn pose(&self, row: usize) -> Vec<f64> {
        let pose = self
            .planted
            .as_ref()
            .map_or_else(|| self.source.physical(self.rows.start + row), |it| it[row].clone());
        self.correction.apply(&self.groups, row, pose)
    }
}

/// The beats at which the cut may start, each with its row. Never empty.
fn starts(first_pip: Pip, rows: usize, cut: Cut) -> Result<Vec<(i32, usize)>> {
    let (first_pip, beat, beats) = (i64::from(first_pip.0), BEAT as i64, i64::from(cut.beats));
    let (first, end) = ((first_pip + beat - 1).div_euclid(beat), (first_pip + rows as i64).div_euclid(beat));
    require!(beats > 0, "a loop needs at least one beat");
    require!(end > first, "the motion has no whole beat to loop");
    let most = end - first;
    require!(beats <= most, "the motion has {most} whole beats, so give --beats {most} or fewer");
    let (start, last) = (cut.start_beat.map(i64::from), end - beats);
    if let Some(start) = start {
        let fix = format!("give --start-beat {first} to {last}");
        require!(
            (first..=last).contains(&start),
            "{beats} beats from beat {start} are not all in the motion; {fix}"
        );
    }
    let fitting = start.map_or(first..=last, |start| start..=start);
    Ok(fitting.map(|start| (start as i32, (start * beat - first_pip) as usize)).collect())
}
