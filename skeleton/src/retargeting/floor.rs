//! Where the floor is in a take, frame by frame, and when each foot stands on it.
//!
//! The take's own zero is not trusted: suits and video drift up and down by many centimetres.

use std::ops::Range;

use glam::DVec3;
use player_motion::statistics::quantile;

use super::contacts::{STILL, STILL_ALONE, STILL_ON_FLOOR, still_stretches};
use super::sole::SourceFoot;
use super::source::SourceMotion;
use crate::role::{Role, Side};
use crate::smoothing::{PathGoal, fit_path, without_peaks};

/// The parts besides the feet that can bear weight, and how far their joints then are from the floor, in leg
/// lengths.
pub(super) const SUPPORTS: [(Role, f64); 11] = [
    (Role::LeftHand, 0.03),
    (Role::RightHand, 0.03),
    (Role::LeftLowerArm, 0.04),
    (Role::RightLowerArm, 0.04),
    (Role::LeftLowerLeg, 0.05),
    (Role::RightLowerLeg, 0.05),
    (Role::LeftUpperLeg, 0.08),
    (Role::RightUpperLeg, 0.08),
    (Role::LeftUpperArm, 0.06),
    (Role::RightUpperArm, 0.06),
    (Role::Head, 0.1),
];

/// How many of [`SUPPORTS`], from the first, are on the arms.
pub(super) const ARM_SUPPORTS: usize = 4;

/// Nobody stays in the air for longer than this.
const LONGEST_FLIGHT_SECONDS: f64 = 0.85;

/// In leg lengths. A foot that is planted higher than this is on a step, or held in the air.
const NEAR_FLOOR: f64 = 0.1;

/// From the ball's joint to the floor under it, in leg lengths.
pub(super) const BALL_HEIGHT: f64 = 0.02;

/// When one foot is planted.
pub(super) struct Footfalls {
    /// The stretches of frames, for the ankle and for the ball.
    pub(super) stretches: [Vec<Range<usize>>; 2],
    /// For each frame, whether it is planted on the floor itself.
    pub(super) on_floor: Vec<bool>,
}

/// Heights are in leg lengths above the floor, for each frame.
pub(super) struct Ground {
    pub(super) footfalls: [Footfalls; 2],
    /// Of the lower foot.
    pub(super) feet: Vec<f64>,
    /// Of the lowest part of the body.
    pub(super) lowest: Vec<f64>,
    /// Of the lowest part of an arm.
    pub(super) arms: Vec<f64>,
    /// How far the floor rises above its usual height, in leg lengths.
    pub(super) drift: f64,
}

impl Ground {
    pub(super) fn under(source: &SourceMotion, feet: &[SourceFoot; 2]) -> Self {
        let (times, leg) = (source.times, source.body.leg_length);
        let point_heights =
            |side: usize, frame: usize| feet[side].heights(frame).map(|it| it / leg - BALL_HEIGHT);
        let foot_heights: [Vec<f64>; 2] = [0, 1].map(|side| {
            source
                .frames()
                .map(|frame| point_heights(side, frame))
                .map(|[heel, ball]| heel.min(ball))
                .collect()
        });
        let lowest_of = |supports: &[(Role, f64)]| {
            let mut lowest = vec![f64::INFINITY; times.len()];
            for &(role, height) in supports.iter().filter(|(role, _)| source.body.joint(*role).is_some()) {
                lowest.iter_mut().zip(source.at(role)).for_each(|(it, at)| *it = it.min(at.z / leg - height));
            }
            lowest
        };
        let lower = |one: &[f64], other: &[f64]| -> Vec<f64> {
            one.iter().zip(other).map(|(a, b)| a.min(*b)).collect()
        };
        let (lower_foot, arms) =
            (lower(&foot_heights[0], &foot_heights[1]), lowest_of(&SUPPORTS[..ARM_SUPPORTS]));
        let lowest = lower(&lower_foot, &lowest_of(&SUPPORTS));

        // The floor follows the lowest part, except through rises that are short enough to be jumps.
        let mut floor = without_peaks(times, &lowest, LONGEST_FLIGHT_SECONDS);
        let mut stands = vec![false; times.len()];
        for (foot, heights) in feet.iter().zip(&foot_heights) {
            for stretch in foot.points.iter().flat_map(|path| still_stretches(times, path, |_| STILL * leg)) {
                // A foot is also still at the top of a jump, but only briefly.
                let lasts = times[stretch.end - 1] - times[stretch.start] > 0.25;
                for frame in stretch.filter(|&frame| heights[frame] < lowest[frame] + 0.03) {
                    stands[frame] |= lasts || lowest[frame] - floor[frame] < NEAR_FLOOR;
                }
            }
        }
        let goal = |frame: usize| match stands[frame] {
            true => PathGoal::near(DVec3::splat(lowest[frame] - floor[frame]), 50.0),
            false => PathGoal::near(DVec3::ZERO, 1.0),
        };
        let rises = fit_path(times, &source.frames().map(goal).collect::<Vec<_>>(), 0.2);
        floor.iter_mut().zip(rises).zip(&lowest).for_each(|((it, rise), low)| *it = low.min(*it + rise.z));

        let footfalls = Side::BOTH.map(|side| {
            let side = side as usize;
            let mut on_floor = vec![false; times.len()];
            let stretches = [0, 1].map(|point| {
                let is_low = |frame: usize| point_heights(side, frame)[point] - floor[frame] < 0.04;
                let is_alone = |frame: usize| foot_heights[1 - side][frame] - floor[frame] > 2.0 * NEAR_FLOOR;
                let limit = |frame| match (is_low(frame), is_alone(frame)) {
                    (true, true) => STILL_ALONE * leg,
                    (true, false) => STILL_ON_FLOOR * leg,
                    (false, _) => STILL * leg,
                };
                let path = &feet[side].points[point];
                let mut stretches = still_stretches(times, path, limit);
                stretches.retain(|stretch| {
                    let heights = stretch.clone().map(|frame| foot_heights[side][frame] - floor[frame]);
                    let is_down = quantile(heights, 0.5).is_some_and(|height| height < NEAR_FLOOR);
                    on_floor[stretch.clone()].iter_mut().for_each(|it| *it |= is_down);
                    // A raised foot that slowly gets somewhere is part of a gesture.
                    is_down || path[stretch.start].distance(path[stretch.end - 1]) < 0.12 * leg
                });
                stretches
            });
            Footfalls { stretches, on_floor }
        });
        let above =
            |heights: Vec<f64>| heights.into_iter().zip(&floor).map(|(it, floor)| it - floor).collect();
        let [usual, high] = [0.1, 0.95].map(|share| quantile(floor.iter().copied(), share).unwrap_or(0.0));
        Self {
            footfalls,
            feet: above(lower_foot),
            lowest: above(lowest),
            arms: above(arms),
            drift: high - usual,
        }
    }
}
