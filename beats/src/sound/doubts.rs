//! How far the beats that were found can be trusted, and where to listen.

use std::ops::Range;

use player_motion::Seconds;
use player_motion::statistics::median;

use super::evidence::Evidence;
use super::grid::FittedGrid;
use super::metre::{bars, downbeat_odds};
use crate::{Doubt, DoubtCause};

/// Seconds from a beat within which evidence counts for it.
const REACH: f64 = 0.045;

/// In order.
pub(super) fn passages(evidence: &Evidence, grid: &FittedGrid, places: &[u16]) -> Vec<Doubt> {
    let (times, bars) = (&grid.times, bars(places));
    let heights = heights(evidence, times);
    let odds = downbeat_odds(evidence, times);
    let is_faint = |index: usize| bars.get(index).is_some_and(|bar| mean(&heights[bar.clone()]) < 0.3);
    let cause = |index: usize| {
        let (bar, around) = (bars[index].clone(), &bars[index.saturating_sub(2)..bars.len().min(index + 3)]);
        let is_inner = index > 1 && index + 1 < bars.len();
        if bar.end <= grid.tracked.start || bar.start >= grid.tracked.end {
            Some(DoubtCause::Carried)
        } else if is_faint(index) && (is_faint(index.saturating_sub(1)) || is_faint(index + 1)) {
            Some(DoubtCause::Faint)
        } else if bar.clone().any(|beat| jumps(times, beat)) {
            Some(DoubtCause::Jump)
        } else if is_inner && bar.len() != bars[index - 1].len() {
            Some(DoubtCause::OddBar)
        } else {
            (median(around.iter().map(|bar| odds[bar.start])) < 0.0).then_some(DoubtCause::Downbeats)
        }
    };
    let causes = Vec::from_iter((0..bars.len()).map(|index| (bars[index].clone(), cause(index))));
    let doubt = |run: &[(Range<usize>, Option<DoubtCause>)]| {
        let during = Seconds(grid.time(run[0].0.start))..Seconds(grid.time(run[run.len() - 1].0.end));
        // The last chord of most songs rings for a moment.
        let matters = run[0].1 != Some(DoubtCause::Carried) || during.end.0 - during.start.0 > 4.0;
        Some(Doubt { during, cause: run[0].1.filter(|_| matters)? })
    };
    causes.chunk_by(|a, b| a.1 == b.1).filter_map(doubt).collect()
}

/// From 0 to 1. It rises with what is heard on the beats and with the pulse's `strength`, and falls with what is
/// heard between them and with jumps.
pub(super) fn confidence(evidence: &Evidence, grid: &FittedGrid, strength: f64) -> f64 {
    let times = &grid.times[grid.tracked.clone()];
    let jumping = (0..times.len()).filter(|&beat| jumps(times, beat)).count() as f64 / times.len() as f64;
    let clarity = mean(&heights(evidence, times)) - 0.6 * mean(&between(evidence, times)) - 4.0 * jumping;
    let odds = 6.0 * (clarity - 0.5) + 0.5 * (strength.min(6.0) - 3.5);
    1.0 / (1.0 + (-odds).exp())
}

/// 2 if much is heard between the beats, and 0.5 if little is heard on every second one.
pub(super) fn rival_rate(evidence: &Evidence, grid: &FittedGrid) -> Option<f64> {
    let times = &grid.times[grid.tracked.clone()];
    let heights = heights(evidence, times);
    let bpm = 60.0 * (times.len() - 1) as f64 / (times[times.len() - 1] - times[0]);
    let weaker = Vec::from_iter(heights.windows(2).map(|pair| pair[0].min(pair[1])));
    if bpm < 112.0 && mean(&between(evidence, times)) > 0.12 * mean(&heights) {
        Some(2.0)
    } else {
        (bpm > 130.0 && mean(&weaker) < 0.85 * mean(&heights)).then_some(0.5)
    }
}

fn jumps(times: &[f64], beat: usize) -> bool {
    match times[beat.saturating_sub(1)..times.len().min(beat + 2)] {
        [before, time, after] => ((after - time) / (time - before)).ln().abs() > 0.18,
        _ => false,
    }
}

fn heights(evidence: &Evidence, times: &[f64]) -> Vec<f64> {
    times.iter().map(|&time| evidence.near(time, REACH).beat.into()).collect()
}

/// The most that is heard from each beat to the next, away from both.
fn between(evidence: &Evidence, times: &[f64]) -> Vec<f64> {
    let most =
        |pair: &[f64]| evidence.near(pair[0].midpoint(pair[1]), 0.25 * (pair[1] - pair[0])).beat.into();
    times.windows(2).map(most).collect()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
