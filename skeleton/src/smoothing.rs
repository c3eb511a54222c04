//! Filters for values over time. The times increase, and need not be evenly spaced.

use std::collections::VecDeque;
use std::ops::Range;

use glam::DVec3;

/// What one frame asks of a path.
#[derive(Clone, Copy)]
pub(crate) struct PathGoal {
    /// Where the path should be.
    pub(crate) at: DVec3,
    /// How much that matters, along each axis. It must be above 0.
    pub(crate) weight: DVec3,
    /// How the path should have moved since the frame before.
    pub(crate) step: DVec3,
    /// Whether it must make exactly that step.
    pub(crate) is_rigid: bool,
}

impl PathGoal {
    /// Near `at`, and moving as little as it can.
    pub(crate) fn near(at: DVec3, weight: f64) -> Self {
        Self { at, weight: DVec3::splat(weight), step: DVec3::ZERO, is_rigid: false }
    }
}

/// The path that best meets the goals, by least squares. Where their weight is 1, a disturbance dies away to a
/// third in `seconds`.
pub(crate) fn fit_path(times: &[f64], goals: &[PathGoal], seconds: f64) -> Vec<DVec3> {
    let gap =
        |frame: usize| if times.len() < 2 { 1.0 } else { times[frame.max(1)] - times[frame.max(1) - 1] };
    let give = |frame: usize| if goals[frame].is_rigid { 0.0 } else { gap(frame) / (seconds * seconds) };
    // This is a Kalman smoother. The forward pass finds each place, and its certainty, from the past alone.
    let (mut path, mut certainties) = (Vec::with_capacity(goals.len()), Vec::with_capacity(goals.len()));
    let (mut place, mut certainty) = (DVec3::ZERO, DVec3::ZERO);
    for (frame, goal) in goals.iter().enumerate() {
        let (before, now) = (certainty / (1.0 + certainty * give(frame)), goal.weight * gap(frame));
        certainty = before + now;
        place = ((place + goal.step) * before + goal.at * now) / certainty;
        path.push(place);
        certainties.push(certainty);
    }
    for frame in (1..path.len()).rev() {
        let surprise = path[frame] - goals[frame].step - path[frame - 1];
        path[frame - 1] += surprise / (1.0 + certainties[frame - 1] * give(frame));
    }
    path
}

/// Blurs values over about twice `seconds` each way.
pub(crate) fn smooth(times: &[f64], values: impl IntoIterator<Item = DVec3>, seconds: f64) -> Vec<DVec3> {
    let goals: Vec<_> = values.into_iter().map(|value| PathGoal::near(value, 1.0)).collect();
    fit_path(times, &goals, seconds)
}

/// As [`smooth`] twice over, which leaves no corner in the result.
pub(crate) fn softened(times: &[f64], values: Vec<f64>, seconds: f64) -> Vec<f64> {
    let once = smooth(times, values.into_iter().map(DVec3::splat), seconds);
    smooth(times, once, seconds).into_iter().map(|it| it.x).collect()
}

/// For each time, the greatest value within `seconds` of it.
pub(crate) fn greatest_nearby(times: &[f64], values: &[f64], seconds: f64) -> Vec<f64> {
    let greatest = |time: &f64| {
        let [start, end] =
            [time - seconds, time + seconds].map(|edge| times.partition_point(|it| *it <= edge));
        values[start..end].iter().copied().fold(f64::MIN, f64::max)
    };
    times.iter().map(greatest).collect()
}

/// The known values, which ease away to zero in the gaps, to a third in `seconds`.
pub(crate) fn bridge(
    times: &[f64],
    values: impl IntoIterator<Item = Option<DVec3>>,
    seconds: f64,
) -> Vec<DVec3> {
    let goal = |value: Option<DVec3>| PathGoal::near(value.unwrap_or_default(), value.map_or(1.0, |_| 1e9));
    fit_path(times, &values.into_iter().map(goal).collect::<Vec<_>>(), seconds)
}

/// For each stretch of `seconds` that the times hold whole, its frames and the least of its values.
/// Times that are shorter than that in all give one stretch.
pub(crate) fn window_minima(times: &[f64], values: &[f64], seconds: f64) -> Vec<(Range<usize>, f64)> {
    let (mut minima, mut rising, mut start) = (Vec::new(), VecDeque::<usize>::new(), 0);
    for end in 0..times.len() {
        while rising.back().is_some_and(|&last| values[last] >= values[end]) {
            rising.pop_back();
        }
        rising.push_back(end);
        while start < end && times[end] - times[start + 1] >= seconds {
            start += 1;
        }
        while rising[0] < start {
            rising.pop_front();
        }
        if times[end] - times[start] >= seconds || (end + 1 == times.len() && minima.is_empty()) {
            minima.push((start..end + 1, values[rising[0]]));
        }
    }
    minima
}

/// The values without any rise that lasts less than `seconds`. This is a morphological opening.
pub(crate) fn without_peaks(times: &[f64], values: &[f64], seconds: f64) -> Vec<f64> {
    let mut minima = window_minima(times, values, seconds).into_iter().peekable();
    let mut falling = VecDeque::<(Range<usize>, f64)>::new();
    let highest_over = |frame: usize| {
        while let Some(window) = minima.next_if(|(frames, _)| frames.start <= frame) {
            while falling.back().is_some_and(|last| last.1 <= window.1) {
                falling.pop_back();
            }
            falling.push_back(window);
        }
        while falling.front().is_some_and(|(frames, _)| frames.end <= frame) {
            falling.pop_front();
        }
        falling.front().map_or(values[frame], |(_, least)| *least)
    };
    (0..times.len()).map(highest_over).collect()
}
