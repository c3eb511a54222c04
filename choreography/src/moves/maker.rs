//! A move as a take, at a song's own tempo.

use glam::DVec3;
use player_authoring::retargeting::physical_rows;
use player_beats::movement::PATH_RATE;
use player_motion::Seconds;
use player_motion::statistics::blurred;
use player_skeleton::{Pose, PoseSolver, Role, Take, Transform};

use super::curves::MoveClock;
use super::feet::footwork;
use super::figure::{JointTurns, figure};
use super::notation::Move;
use crate::dance_takes::DanceTake;
use crate::dancer::Dancer;
use crate::phrases::{Count, SongPace};

/// A move is made from this many beats before its first, so that its springs are swinging by then.
const RUN_UP: usize = 4;
/// Above the first of these tempi the moves are danced in half time, and below the second in double time.
const HALF_TIME: f64 = 156.0;
const DOUBLE_TIME: f64 = 66.0;

/// Makes moves on the mannequin, from which they are put on any character.
pub(crate) struct MoveMaker {
    mannequin: Dancer,
}

impl MoveMaker {
    pub(crate) fn new() -> anyhow::Result<Self> {
        Dancer::open(None, None).map(|mannequin| Self { mannequin })
    }

    /// It is long enough for a phrase of `beats`.
    pub(crate) fn make(
        &self,
        steps: &Move,
        pace: &SongPace,
        beats: usize,
        dancer: &Dancer,
    ) -> anyhow::Result<(DanceTake, Count)> {
        let period = 60.0 * PATH_RATE / pace.usual_bpm;
        let frames = Vec::from_iter((0..=RUN_UP + beats + 2).map(|it| it as f64 * period));
        let beats = Vec::from_iter(
            (0..=frames[frames.len() - 1] as usize)
                .map(|it| own_beat(it as f64 / period - RUN_UP as f64, pace)),
        );
        let beats = if pace.is_triple { blurred(&beats, 0.2 * period) } else { beats };
        let take = DanceTake::new(steps.name.into(), self.take(&MoveClock { steps, beats })?, dancer)?;
        Ok((take, Count { frames, starts: vec![RUN_UP] }))
    }

    fn take(&self, clock: &MoveClock) -> anyhow::Result<Take> {
        let (Dancer { profile, body, .. }, footwork) = (&self.mannequin, footwork(clock));
        let mut solver = PoseSolver::new(profile)?;
        let (skeleton, times) =
            (solver.skeleton().clone(), Vec::from_iter((0..footwork.len()).map(|it| it as f64 / PATH_RATE)));
        let rest = skeleton.rest_world();
        let pose = |JointTurns { hips, turns }: JointTurns| {
            let mut pose = skeleton.rest_pose();
            for ((posed, joint), rest) in pose.joints.iter_mut().zip(&skeleton.joints).zip(&rest) {
                let Some(role) = joint.role else { continue };
                let shift = if role == Role::Hips { hips - rest.translation } else { DVec3::ZERO };
                let own = rest.rotation.conjugate();
                *posed = *posed
                    * Transform {
                        translation: own * shift,
                        rotation: own * turns[role as usize] * rest.rotation,
                    };
            }
            pose
        };
        let poses: Vec<Pose> = figure(clock, &footwork).into_iter().map(pose).collect();
        let cells = physical_rows(Take { skeleton: skeleton.clone(), times: Vec::new(), poses }, profile)?;
        let mut cells = Vec::from_iter(cells.into_iter().map(|it| it as f32));
        let mut rows = Vec::from_iter(cells.chunks_exact_mut(body.width()));
        let feet = Vec::from_iter(
            footwork.iter().map(|(feet, rise)| feet.map(|it| Transform::at(DVec3::Z * rise) * it.ankle())),
        );
        body.stand(&mut rows, &times, &vec![DVec3::ZERO; times.len()], &feet);
        let solved = |row: &&mut [f32]| {
            solver.solve(row);
            solver.pose().clone()
        };
        Ok(Take {
            poses: rows.iter().map(solved).collect(),
            skeleton,
            times: times.into_iter().map(Seconds).collect(),
        })
    }
}

/// The move's beat at a beat of the song. In three time a long step and a short one fill a bar.
fn own_beat(beat: f64, pace: &SongPace) -> f64 {
    let (bar, within) = ((beat / 3.0).floor(), beat.rem_euclid(3.0));
    match pace.usual_bpm {
        HALF_TIME.. if pace.is_triple => beat / 3.0,
        _ if pace.is_triple => 2.0 * bar + (within / 2.0).max(within - 1.0),
        HALF_TIME.. => beat / 2.0,
        ..DOUBLE_TIME => 2.0 * beat,
        _ => beat,
    }
}
