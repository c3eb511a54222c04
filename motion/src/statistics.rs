//! Averages, smoothing and runs, for beats and frames.

use std::iter::Sum;
use std::ops::{Mul, Range};

/// The middle value, or 0 if there are none.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    let middle = values.len() / 2;
    if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(middle, f64::total_cmp).1 }
}

/// The median step from each time to the next.
pub fn typical_gap(times: &[f64]) -> f64 {
    median(times.windows(2).map(|pair| pair[1] - pair[0]))
}

/// The weights of a Gaussian whose deviation is `width` steps. They add up to 1, and their number is odd.
pub fn bell(width: f64) -> Vec<f64> {
    let reach = (3.5 * width).round() as i64;
    let weights =
        Vec::from_iter((-reach..=reach).map(|it| (-0.5 * (it as f64 / width.max(1e-9)).powi(2)).exp()));
    let sum: f64 = weights.iter().sum();
    weights.into_iter().map(|it| it / sum).collect()
}

/// Evenly spaced values, smoothed by [`bell`]. The first and the last are taken to go on.
pub fn blurred<T: Copy + Sum + Mul<f64, Output = T>>(values: &[T], width: f64) -> Vec<T> {
    let weights = bell(width);
    let near = |index: usize| values[index.saturating_sub(weights.len() / 2).min(values.len() - 1)];
    (0..values.len())
        .map(|at| weights.iter().zip(at..).map(|(&weight, it)| near(it) * weight).sum())
        .collect()
}

/// The stretches of frames for which `holds` is true.
pub fn runs(count: usize, holds: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let mut found = Vec::<Range<usize>>::new();
    for frame in (0..count).filter(|&frame| holds(frame)) {
        match found.last_mut().filter(|run| run.end == frame) {
            Some(run) => run.end += 1,
            None => found.push(frame..frame + 1),
        }
    }
    found
}

/// The value that a share of the others lie below, or `None` if there are none.
pub fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values: Vec<_> = values.into_iter().collect();
    let index = (values.len().checked_sub(1)? as f64 * share).round() as usize;
    Some(*values.select_nth_unstable_by(index, f64::total_cmp).1)
}

/// The value at a fractional index. The first and the last go on.
pub fn between(values: &[f64], index: f64) -> f64 {
    let index = index.clamp(0.0, (values.len() - 1) as f64);
    let (before, after) = (values[index as usize], values[index.ceil() as usize]);
    before + (after - before) * index.fract()
}
