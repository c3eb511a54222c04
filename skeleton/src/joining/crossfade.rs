//! The frames about one cut, blended and then smoothed until no joint jolts.

use std::ops::Range;

use glam::{DQuat, DVec3};
use player_motion::statistics::bell;
use player_profiles::rotation::beside;

use super::footwork::floor_share;
use super::jolts::JoltLimits;
use super::piece::Piece;
use crate::body_solver::{BodySolver, Stance};
use crate::geometry::ramp;
use crate::transform::Transform;

/// The widths of smoothing that are tried, in seconds.
const BLURS: [f64; 6] = [0.0, 0.018, 0.028, 0.04, 0.055, 0.075];
/// A crossfade may use this share of a part's limit. The feet need the rest.
const HARDEST_SHARE: f64 = 0.75;

/// Where one piece gives way to the next.
pub(super) struct Cut<'a> {
    pub(super) pieces: [&'a Piece<'a>; 2],
    pub(super) placements: [Transform; 2],
    /// The first frame of the second piece.
    pub(super) frame: i64,
    /// How many frames are changed on each side. The outer third of them is only smoothed.
    pub(super) reach: i64,
}

/// A pose of a join, and where its hips and feet are meant to be.
#[derive(Clone)]
pub(super) struct JoinFrame {
    pub(super) row: Vec<f32>,
    pub(super) stance: Stance,
}

impl Cut<'_> {
    pub(super) fn frames(&self) -> Range<i64> {
        self.frame - self.reach..self.frame + self.reach
    }

    /// 1 through the crossfade, and 0 outside the join.
    pub(super) fn presence(&self, frame: i64) -> f64 {
        ramp(self.through(frame).abs(), 1.5, 1.0)
    }

    /// -1 where the crossfade starts, and 1 where it ends.
    fn through(&self, frame: i64) -> f64 {
        1.5 * ((frame - self.frame) as f64 + 0.5) / self.reach as f64
    }

    /// One for each of its frames, which have these `times`.
    pub(super) fn solve(
        &self,
        body: &BodySolver,
        floor: f64,
        times: &[f64],
        limits: &JoltLimits,
    ) -> Vec<JoinFrame> {
        let (blended, step) =
            (self.blended(body, floor), times[times.len() / 2] - times[times.len() / 2 - 1]);
        let mut frames = Vec::new();
        for blur in BLURS {
            frames = self.smoothed(body, &blended, blur / step);
            let shares = limits.shares(body, frames.iter().map(|it| &it.row[..]), times);
            if shares[self.crossfade()].iter().all(|it| *it <= HARDEST_SHARE) {
                break;
            }
        }
        frames
    }

    /// The frames of the crossfade, counted from the first of the join.
    pub(super) fn crossfade(&self) -> Range<usize> {
        let count = 2 * self.reach as usize;
        (count / 6).max(1) - 1..count - (count / 6).max(1) + 1
    }

    /// From as far again before the join to as far after it, so that smoothing has something to read.
    fn blended(&self, body: &BodySolver, floor: f64) -> Vec<JoinFrame> {
        let mut world = Vec::new();
        let mut sample = |side: usize, frame: i64| {
            let mut row = vec![0.0; body.width()];
            self.pieces[side].pose(frame, &mut row);
            body.normalise(&mut row);
            body.place(&mut row, self.placements[side]);
            JoinFrame { stance: body.solve(&row, &mut world), row }
        };
        // A foot changes over on the side of the cut where it is in the air, so neither piece loses a footfall.
        let [leaves, enters] = [0, 1].map(|side| body.clearances(&sample(side, self.frame).stance));
        let down = |clearance: f64| floor_share((clearance - floor) / body.leg_length);
        let delays = [0, 1].map(|foot| 0.35 * (down(leaves[foot]) - down(enters[foot])));
        let mut pairs = Vec::from_iter(
            (self.frame - 2 * self.reach..self.frame + 2 * self.reach)
                .map(|it| [0, 1].map(|side| sample(side, it))),
        );
        // The short way round is chosen at the cut, and kept on both sides of it.
        let middle = pairs.len() / 2;
        let [before, after] = &mut pairs[middle];
        after.turn_towards(body, before);
        let outwards =
            (middle + 1..pairs.len()).map(|it| (it, it - 1)).chain((0..middle).rev().map(|it| (it, it + 1)));
        for (index, inner) in outwards {
            let [pair, inner] = pairs.get_disjoint_mut([index, inner]).expect("they are neighbours");
            pair.iter_mut().zip(inner).for_each(|(frame, inner)| frame.turn_towards(body, inner));
        }
        let blend = |([mut from, to], frame): ([JoinFrame; 2], i64)| {
            let (through, weight) = (self.through(frame), ramp(self.through(frame), -1.0, 1.0));
            let selected = if weight < 0.5 { from.row.clone() } else { to.row.clone() };
            from.row.iter_mut().zip(&to.row).for_each(|(value, to)| *value += (to - *value) * weight as f32);
            body.selectors.iter().for_each(|&it| from.row[it] = selected[it]);
            from.stance.hips = mean([(from.stance.hips, 1.0 - weight), (to.stance.hips, weight)]);
            for (foot, delay) in delays.into_iter().enumerate() {
                let weight = ramp(through - delay, delay.abs() - 1.0, 1.0 - delay.abs());
                from.stance.feet[foot] =
                    mean([(from.stance.feet[foot], 1.0 - weight), (to.stance.feet[foot], weight)]);
            }
            from
        };
        pairs.into_iter().zip(self.frame - 2 * self.reach..).map(blend).collect()
    }

    /// `blur` is in frames.
    fn smoothed(&self, body: &BodySolver, blended: &[JoinFrame], blur: f64) -> Vec<JoinFrame> {
        let weights = bell(blur.min(self.reach as f64 / 4.0));
        let smooth = |(frame, index): (i64, usize)| {
            let (own, presence) = (&blended[index], self.presence(frame));
            let near =
                blended[index - weights.len() / 2..].iter().zip(weights.iter().map(|it| it * presence));
            let shares = || near.clone().chain([(own, 1.0 - presence)]);
            let mut row = vec![0.0; own.row.len()];
            for (frame, share) in shares() {
                row.iter_mut().zip(&frame.row).for_each(|(sum, value)| *sum += value * share as f32);
            }
            body.selectors.iter().for_each(|&it| row[it] = own.row[it]);
            body.normalise(&mut row);
            let stance = Stance {
                hips: mean(shares().map(|(it, share)| (it.stance.hips, share))),
                feet: [0, 1].map(|foot| mean(shares().map(|(it, share)| (it.stance.feet[foot], share)))),
            };
            body.set_hips(&mut row, stance.hips);
            JoinFrame { row, stance }
        };
        self.frames().zip(self.reach as usize..).map(smooth).collect()
    }
}

impl JoinFrame {
    /// Spells each rotation with the sign that is nearer to `other`'s.
    fn turn_towards(&mut self, body: &BodySolver, other: &Self) {
        body.match_signs(&mut self.row, &other.row);
        let (own, other) = (&mut self.stance, &other.stance);
        for (own, other) in own.feet.iter_mut().zip(&other.feet).chain([(&mut own.hips, &other.hips)]) {
            own.rotation = beside(own.rotation, other.rotation);
        }
    }
}

/// The shares add up to 1, and the rotations have signs that match.
fn mean(shares: impl IntoIterator<Item = (Transform, f64)>) -> Transform {
    let add = |(place, turn): (DVec3, DQuat), (it, share): (Transform, f64)| {
        (place + it.translation * share, turn + it.rotation * share)
    };
    let (translation, rotation) = shares.into_iter().fold((DVec3::ZERO, DQuat::IDENTITY * 1e-12), add);
    Transform { translation, rotation: rotation.normalize() }
}
