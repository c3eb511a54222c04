//! Which frames of a take are dancing, and which are calibration, standing about or a fault of the tracking.

use std::ops::Range;

use player_motion::statistics::{blurred, quantile, runs};

use super::paths::{Movement, PATH_RATE};

/// Below this speed a body stands, in leg lengths a second.
const STANDING_SPEED: f64 = 0.08;
/// It also stands below this share of the speed that the take passes in a fifth of its frames.
const STANDING_SHARE: f64 = 0.16;
/// With its arms straight out it is calibrating, at up to this many times that speed.
const CALIBRATING_FACTOR: f64 = 3.0;
/// A shorter stop inside a dance is a part of it.
const LONGEST_STOP: f64 = 1.2 * PATH_RATE;
/// No limb changes its step by more than this from one frame to the next, in leg lengths.
const HARDEST_JOLT: f64 = 0.25;
/// This many frames are left out on each side of a jolt.
const JOLT_MARGIN: usize = 6;
const SHORTEST_DANCE: f64 = 1.0 * PATH_RATE;

impl Movement {
    /// The frames in which it dances, in order.
    pub fn dancing(&self) -> Vec<Range<usize>> {
        let (is_valid, is_moving) = self.valid_and_moving();
        let dancing = runs(self.frames(), |it| is_valid[it] && is_moving[it]);
        dancing.into_iter().filter(|it| it.len() as f64 >= SHORTEST_DANCE).collect()
    }

    /// For each frame: whether it is clear of any jolt, and whether it is outside any long stop.
    pub(super) fn valid_and_moving(&self) -> (Vec<bool>, Vec<bool>) {
        let (count, speeds) = (self.frames(), self.speeds());
        let lively = quantile(speeds.iter().copied(), 0.8).unwrap_or(0.0);
        let (speeds, standing) = (blurred(&speeds, 5.0), STANDING_SPEED.max(STANDING_SHARE * lively));
        let mut is_valid = vec![true; count];
        for frame in (1..count.max(1) - 1).filter(|&it| self.is_person && self.jolts(it)) {
            is_valid[frame.saturating_sub(JOLT_MARGIN)..count.min(frame + JOLT_MARGIN + 1)].fill(false);
        }
        let stands =
            |it: usize| speeds[it] < standing * if self.is_in_a_t(it) { CALIBRATING_FACTOR } else { 1.0 };
        let mut is_moving = vec![true; count];
        // The jump out of a calibration pose must not hide the standing that follows it.
        for stop in runs(count, |it| !is_valid[it] || stands(it)) {
            let standing = stop.clone().filter(|&it| stands(it)).count();
            if stop.start == 0 || stop.end == count || standing as f64 >= LONGEST_STOP {
                is_moving[stop].fill(false);
            }
        }
        (is_valid, is_moving)
    }

    fn jolts(&self, frame: usize) -> bool {
        self.paths.iter().any(|it| (it[frame - 1] + it[frame + 1] - 2.0 * it[frame]).length() > HARDEST_JOLT)
    }

    fn is_in_a_t(&self, frame: usize) -> bool {
        let at = |point: usize| self.paths[point][frame];
        let is_out = |side: usize| {
            let bones = [at(4 + side) - at(2 + side), at(6 + side) - at(4 + side)];
            bones
                .iter()
                .all(|it| it.normalize_or_zero().dot((at(2 + side) - at(3 - side)).normalize_or_zero()) > 0.9)
        };
        self.is_person && is_out(0) && is_out(1)
    }
}
