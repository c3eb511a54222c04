//! Traces the likeliest row of beats through the evidence of the last seconds, and fits a line to its end.

use player_motion::Seconds;

use super::evidence::Activation;
use super::onsets::strength_at;
use super::spectrum::FRAME_RATE;

/// Beats last this many frames: from 214 BPM to 56.
const SHORTEST: usize = 14;
const LONGEST: usize = 54;
const PERIODS: usize = LONGEST - SHORTEST + 1;
/// In the line through the last beats, each counts this much of the one after it.
const FADE: f64 = 0.8;
/// About how far that line is moved to meet the attacks, in seconds.
const SHIFT: f64 = 0.012;
/// A beat gains the logarithm of its chance over [`EVEN_CHANCE`], and no chance counts as less than the least.
const EVEN_CHANCE: f32 = 0.15;
const LEAST_CHANCE: f32 = 0.03;
/// What it costs to change a beat's length by all of itself.
const STIFFNESS: f32 = 40.0;
const USUAL_BPM: f64 = 120.0;
/// What a beat loses for a tempo that is an octave from the usual one.
const OCTAVE_COST: f64 = 0.5;
/// What it gains by keeping to the tempo that was believed until now, and as much again for the phase.
const LOYALTY: f32 = 0.3;

/// The end of a row of beats.
pub(super) struct PathEnd {
    /// Their frames.
    pub beats: Vec<usize>,
    /// The time of the last, from the first frame.
    pub at: Seconds,
    pub period: Seconds,
    /// The mean chance of a beat that the network gave the last few.
    pub likelihood: f32,
}

/// `expected` is the frame of any beat and the frames in one, as they were believed until now.
pub(super) fn trace(
    activations: &[Activation],
    onsets: &[u8],
    expected: Option<(f64, f64)>,
) -> Option<PathEnd> {
    let beats = likeliest(activations, expected);
    let chance = |frame: usize| {
        activations[frame.saturating_sub(1)..activations.len().min(frame + 2)]
            .iter()
            .map(|it| it.beat)
            .fold(0.0, f32::max)
    };
    let weighted = |(age, &frame): (usize, &usize)| {
        let near = frame.saturating_sub(2)..activations.len().min(frame + 3);
        let (sum, moment) = near.fold((1e-3, 1e-3 * frame as f64), |sums, it| {
            let weight = f64::from(activations[it].beat).powi(2);
            (sums.0 + weight, sums.1 + weight * it as f64)
        });
        (-(age as f64), moment / sum / FRAME_RATE, FADE.powi(age as i32) * (0.05 + f64::from(chance(frame))))
    };
    let points = Vec::from_iter(beats.iter().rev().take(16).enumerate().map(weighted));
    (points.len() >= 3).then_some(())?;
    let total: f64 = points.iter().map(|it| it.2).sum();
    let mean =
        |of: &dyn Fn(f64, f64) -> f64| points.iter().map(|it| it.2 * of(it.0, it.1)).sum::<f64>() / total;
    let (number, time) = (mean(&|number, _| number), mean(&|_, time| time));
    let period = mean(&|n, t| (n - number) * (t - time)) / mean(&|n, _| (n - number).powi(2));
    let at = time - period * number;
    // Frames are coarse, so the line is moved to where the attacks are sharpest.
    let sharp = |shift: f64| {
        (-0.5 * (shift / SHIFT).powi(2)).exp()
            * mean(&|n, _| {
                (-1..=1)
                    .map(|it| strength_at(onsets, at + period * n + shift + f64::from(it) / 1e3))
                    .sum::<f64>()
                    + 1.0
            })
    };
    let shift = (-20..=20).map(|ms| f64::from(ms) / 1e3).max_by(|a, b| sharp(*a).total_cmp(&sharp(*b)))?;
    let likelihood =
        beats.iter().rev().take(6).map(|&it| chance(it)).sum::<f32>() / beats.len().min(6) as f32;
    Some(PathEnd { beats, at: Seconds(at + shift), period: Seconds(period), likelihood })
}

/// By dynamic programming over each frame and the length of the beat that starts there.
fn likeliest(activations: &[Activation], expected: Option<(f64, f64)>) -> Vec<usize> {
    let length = |index: usize| (SHORTEST + index) as f64;
    let bonus: [f32; PERIODS] = std::array::from_fn(|it| {
        let is_expected = expected.is_some_and(|(_, period)| (length(it) / period).ln().abs() < 0.06);
        ((f64::from(LOYALTY) * f64::from(is_expected)
            - OCTAVE_COST * (length(it) * USUAL_BPM / 60.0 / FRAME_RATE).log2().powi(2))
            * length(it)
            / 25.0) as f32
    });
    // A beat whose length lies between two whole frames must be free to take either.
    let change = |to: usize, from: usize| {
        STIFFNESS * ((to.abs_diff(from) as f32 - 0.8).max(0.0) / length(to.min(from)) as f32).min(0.25)
    };
    let changes: [[f32; PERIODS]; PERIODS] =
        std::array::from_fn(|to| std::array::from_fn(|from| change(to, from)));
    let (mut scores, mut sources) = (Vec::<[f32; PERIODS]>::new(), Vec::<[u8; PERIODS]>::new());
    for (frame, activation) in activations.iter().enumerate() {
        let is_expected = expected
            .is_some_and(|(beat, period)| ((frame as f64 - beat) / period + 0.1).rem_euclid(1.0) < 0.2);
        let gain = ((activation.beat + LEAST_CHANCE) / EVEN_CHANCE).ln() + LOYALTY * f32::from(is_expected);
        let arrivals: [f32; PERIODS] = std::array::from_fn(|from| {
            frame.checked_sub(SHORTEST + from).map_or(0.0, |start| scores[start][from])
        });
        let (mut best, mut source) = ([f32::MIN; PERIODS], [0; PERIODS]);
        for (from, (arrival, changes)) in arrivals.iter().zip(&changes).enumerate() {
            for to in 0..PERIODS {
                let score = arrival - changes[to];
                source[to] = if score > best[to] { from as u8 } else { source[to] };
                best[to] = best[to].max(score);
            }
        }
        scores.push(std::array::from_fn(|to| best[to] + gain + bonus[to]));
        sources.push(source);
    }
    let count = scores.len();
    let ends = (0..PERIODS).flat_map(|period| {
        (count.saturating_sub(SHORTEST + period)..count).map(move |frame| (frame, period))
    });
    let last = ends.max_by(|a, b| scores[a.0][a.1].total_cmp(&scores[b.0][b.1]));
    let before = |&(frame, period): &(usize, usize)| {
        let period = usize::from(sources[frame][period]);
        Some((frame.checked_sub(SHORTEST + period)?, period))
    };
    let mut beats = Vec::from_iter(std::iter::successors(last, before).map(|(frame, _)| frame));
    beats.reverse();
    beats
}
