//! How hard each part of a body accelerates, and softening the frames of a join in which one passes its limit.

use std::ops::Range;

use glam::DVec3;
use player_motion::statistics::{bell, quantile};

use crate::body_solver::BodySolver;
use crate::geometry::ramp;

/// Accelerations are taken over about this many seconds, which is one frame of a display.
const SEEN_SECONDS: f64 = 1.0 / 60.0;
/// A finished join may use this share of a part's limit.
const ALLOWED_SHARE: f64 = 0.9;
const MOST_PASSES: usize = 24;
/// The first pass smooths over this many seconds, and each after it over a little more.
const FIRST_BLUR: f64 = 0.012;

/// For each of a body's parts, the acceleration that it passes in one frame in a hundred.
pub(super) struct JoltLimits(Vec<f64>);

impl JoltLimits {
    /// From the frames that `count`.
    pub(super) fn of(
        body: &BodySolver,
        rows: &[&mut [f32]],
        times: &[f64],
        counts: impl Fn(usize) -> bool,
    ) -> Self {
        let mut found = vec![Vec::new(); body.parts.len()];
        // A longer stride than a display's makes the limit a little low, and a shorter one makes a jolt a little high.
        let stride = (SEEN_SECONDS / usual_step(times)).ceil() as usize;
        // In pieces, since the places of a whole song would fill much memory.
        for start in (0..rows.len()).step_by(1000) {
            let frames = start..rows.len().min(start + 1000);
            let each = accelerations(
                body,
                rows[frames.clone()].iter().map(|it| &**it),
                &times[frames.clone()],
                stride,
            );
            for (_, parts) in frames.zip(each).filter(|(frame, _)| counts(*frame)) {
                found.iter_mut().zip(parts).for_each(|(found, it)| found.push(it));
            }
        }
        Self(found.into_iter().map(|it| quantile(it, 0.99).unwrap_or(f64::INFINITY)).collect())
    }

    /// For each row, the greatest share of its limit that any part uses.
    pub(super) fn shares<'a>(
        &self,
        body: &BodySolver,
        rows: impl Iterator<Item = &'a [f32]>,
        times: &[f64],
    ) -> Vec<f64> {
        let share = |parts: Vec<f64>| {
            parts.iter().zip(&self.0).map(|(it, limit)| it / limit.max(1.0)).fold(0.0, f64::max)
        };
        accelerations(body, rows, times, (SEEN_SECONDS / usual_step(times)) as usize)
            .into_iter()
            .map(share)
            .collect()
    }

    /// Smooths the rows about each jolt in the `watched` frames, again and again until none is left.
    pub(super) fn soften(
        &self,
        body: &BodySolver,
        rows: &mut [&mut [f32]],
        times: &[f64],
        watched: Range<usize>,
    ) {
        for pass in 0..MOST_PASSES {
            let blur = FIRST_BLUR * (1.0 + pass as f64 / 12.0);
            let weights = bell((blur / usual_step(times)).max(0.5));
            let shares = self.shares(body, rows.iter().map(|it| &**it), times);
            let jolts = Vec::from_iter(watched.clone().filter(|&it| shares[it] > ALLOWED_SHARE));
            if jolts.is_empty() {
                return;
            }
            let before = Vec::from_iter(rows.iter().map(|it| it.to_vec()));
            for (near, frame) in before.windows(weights.len()).zip(weights.len() / 2..) {
                let nearness =
                    |&jolt: &usize| ramp((times[jolt] - times[frame]).abs(), 9.0 * blur, 2.0 * blur);
                let share = jolts.iter().map(nearness).fold(0.0, f64::max);
                for (other, weight) in near.iter().zip(&weights).filter(|_| share > 0.0) {
                    let changes = other
                        .iter()
                        .zip(&before[frame])
                        .map(|(other, own)| (other - own) * (share * weight) as f32);
                    rows[frame].iter_mut().zip(changes).for_each(|(value, change)| *value += change);
                }
                body.selectors.iter().for_each(|&it| rows[frame][it] = before[frame][it]);
                body.normalise(rows[frame]);
            }
        }
    }
}

fn usual_step(times: &[f64]) -> f64 {
    (times[times.len() - 1] - times[0]) / times.len() as f64
}

/// One for each part in each row, taken over `stride` rows each way. The rows at the ends have none.
fn accelerations<'a>(
    body: &BodySolver,
    rows: impl Iterator<Item = &'a [f32]>,
    times: &[f64],
    stride: usize,
) -> Vec<Vec<f64>> {
    let (mut world, stride) = (Vec::new(), stride.max(1));
    let places = |row| {
        body.solve(row, &mut world);
        Vec::from_iter(body.parts.iter().map(|&it| world[it].translation))
    };
    let places: Vec<Vec<DVec3>> = rows.map(places).collect();
    let of_frame = |frame: usize| {
        let (before, after) =
            (frame.checked_sub(stride)?, Some(frame + stride).filter(|&it| it < places.len())?);
        let gap = (times[after] - times[before]) / 2.0;
        let part = |it: usize| {
            (places[before][it] + places[after][it] - 2.0 * places[frame][it]).length() / (gap * gap)
        };
        Some((0..body.parts.len()).map(part).collect())
    };
    (0..places.len()).map(|it| of_frame(it).unwrap_or_default()).collect()
}
