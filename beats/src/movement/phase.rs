//! Where the beats of a dance fall, once its tempo is known: on its moments of rest. Times are in frames.

use player_motion::statistics::{between, blurred};

/// How readily a row of beats changes its pace to meet a rest.
#[derive(Clone, Copy)]
pub struct Stiffness {
    /// What a beat that is a tenth longer than the one before it costs, where a clear rest gains about 1.5.
    pub change: f64,
    /// The same for a beat that is a tenth longer than the period.
    pub stray: f64,
}

/// The even grid that meets the most rest. Its period is within a share `leeway` of the given one.
pub(super) fn steady(rests: &[f64], period: f64, leeway: f64) -> Vec<f64> {
    let count = rests.len() as f64;
    let grid = |(first, period): (f64, f64)| {
        (0..).map(move |it| first + period * f64::from(it)).take_while(|it| *it < count)
    };
    // From one period to the next that is tried, the last beat moves by two frames.
    let steps = (leeway * count / 2.0) as i32;
    let periods = (-steps..=steps).map(|it| period * (1.0 + 2.0 * f64::from(it) / count));
    let grids = periods.flat_map(|period| (0..period.ceil() as u32).map(move |first| (first.into(), period)));
    let scored = grids.map(|it| (it, grid(it).map(|frame| between(rests, frame)).sum::<f64>()));
    scored.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(Vec::new(), |(best, _)| grid(best).collect())
}

/// The beats that meet the most rest, each within a fifth of `period` long. They reach to both ends.
pub fn on_rests(rests: &[f64], period: f64, stiffness: Stiffness) -> Vec<f64> {
    let lengths = Vec::from_iter(((0.8 * period) as usize).max(1)..=(1.25 * period).ceil() as usize);
    let (width, tenths) = (lengths.len(), |frames: f64| (10.0 * frames / period).powi(2));
    // For each frame and each length: the best score of a beat there that ends so long a gap, and the length before.
    let mut best = Vec::<(f32, u16)>::with_capacity(rests.len() * width);
    for (frame, rest) in rests.iter().enumerate() {
        for (index, &length) in lengths.iter().enumerate() {
            let before = |start: usize| {
                let scores = best[start * width..][..width].iter().zip(0..).map(|(&(score, _), other)| {
                    (f64::from(score) - stiffness.change * tenths(index as f64 - f64::from(other)), other)
                });
                scores.max_by(|a, b| a.0.total_cmp(&b.0))
            };
            let (score, other) = frame.checked_sub(length).and_then(before).unwrap_or_default();
            best.push(((score + rest - stiffness.stray * tenths(length as f64 - period)) as f32, other));
        }
    }
    let last = (rests.len().saturating_sub(period as usize + 1) * width..best.len())
        .max_by(|&a, &b| best[a].0.total_cmp(&best[b].0));
    let earlier = |&state: &usize| {
        Some((state / width).checked_sub(lengths[state % width])? * width + usize::from(best[state].1))
    };
    let mut beats = Vec::from_iter(std::iter::successors(last, earlier).map(|state| (state / width) as f64));
    beats.reverse();
    beats
}

/// Beats that follow a slow drift of the tempo, and not each early or late step.
pub(super) fn drifting(rests: &[f64], period: f64) -> Vec<f64> {
    const BEATS_BLURRED: f64 = 3.5;
    let beats = on_rests(rests, period, Stiffness { change: 1.5, stray: 0.05 });
    let gaps = Vec::from_iter(beats.windows(2).map(|pair| pair[1] - pair[0]));
    let mut even = vec![0.0];
    blurred(&gaps, BEATS_BLURRED).into_iter().for_each(|gap| even.push(even[even.len() - 1] + gap));
    let misses = Vec::from_iter(beats.iter().zip(&even).map(|(beat, even)| beat - even));
    even.iter().zip(blurred(&misses, BEATS_BLURRED)).map(|(even, miss)| even + miss).collect()
}
