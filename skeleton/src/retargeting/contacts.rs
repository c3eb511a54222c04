//! Finding when a point of a foot is planted.

use std::ops::Range;

use glam::DVec3;
use player_motion::statistics::runs;

use crate::role::Role;

/// A stretch of a take in which an ankle or the ball of a foot stays where it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contact {
    /// A foot for an ankle, or toes for the ball.
    pub role: Role,
    /// The poses that it lasts for.
    pub frames: Range<usize>,
}

/// A point slower than this is still, in leg lengths a second.
pub(super) const STILL: f64 = 0.22;

/// The same for a point that is on the floor, where a slow drift looks like skating.
pub(super) const STILL_ON_FLOOR: f64 = 0.3;

/// The same for a foot that bears all the weight. The body can follow it, so holding it costs nothing.
pub(super) const STILL_ALONE: f64 = 0.5;

const SHORTEST_SECONDS: f64 = 0.079;

/// From one frame to the next, a high frame rate shows mostly noise. So speed is measured over this long.
const SPEED_SECONDS: f64 = 0.033;

/// A point that trembles is still too, if it gets nowhere in this long. Like the others it is no whole number of
/// frames, where rounding would decide how many it covers.
const TREMBLE_SECONDS: f64 = 0.199;

/// The stretches in which a point is slower than `limit` gives for the frame. Each has at least two frames.
pub(super) fn still_stretches(
    times: &[f64],
    points: &[DVec3],
    limit: impl Fn(usize) -> f64,
) -> Vec<Range<usize>> {
    // Whether the point stays from each frame to the next.
    let mut stays = vec![false; times.len().saturating_sub(1)];
    for seconds in [SPEED_SECONDS, TREMBLE_SECONDS] {
        let (mut end, mut marked) = (0, 0);
        for start in 0..stays.len() {
            while end < times.len() && times[end] - times[start] < seconds {
                end += 1;
            }
            let Some(window) = points.get(start..=end) else { break };
            let reach = limit(start).min(limit(end)) * (times[end] - times[start]);
            let reach = if seconds == TREMBLE_SECONDS { 0.6 * reach } else { reach };
            let mut checked = window.iter().rev().step_by(window.len().div_ceil(12));
            if checked.all(|point| point.distance_squared(window[0]) < reach * reach) {
                stays[marked.max(start)..end].fill(true);
                marked = end;
            }
        }
    }
    let stretches = runs(stays.len(), |frame| stays[frame]).into_iter();
    stretches
        .filter(|run| times[run.end] - times[run.start] >= SHORTEST_SECONDS)
        .map(|it| it.start..it.end + 1)
        .collect()
}

/// For each frame, which of the stretches it is in.
pub(super) fn by_frame(stretches: &[Range<usize>], count: usize) -> Vec<Option<usize>> {
    let mut found = vec![None; count];
    for (index, stretch) in stretches.iter().enumerate() {
        found[stretch.clone()].fill(Some(index));
    }
    found
}
