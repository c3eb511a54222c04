//! What the built-in network reads: attacks, levels and changes of harmony. They say little about which
//! instruments play, so what it learnt from rendered music holds for recordings.

use std::ops::Range;

use ndarray::{Array2, Axis, Zip, concatenate, s};

use super::spectrum::{self, BANDS};

pub(super) const COUNT: usize = 64;
const MEAN_MAGNITUDE: f32 = 8.0;
// The bands at which groups of bands start and end.
const RISES: &[usize] = &[0, 2, 4, 6, 9, 12, 16, 21, 27, 34, 42, 50, 58, 66, 76, 86, 96, 106, 116, 126, 136];
const ATTACKS: &[usize] = &[0, 6, 16, 34, 54, 76, 96, 116, 136];
const LEVELS: &[usize] = &[0, 2, 4, 7, 11, 16, 23, 32, 42, 54, 66, 78, 90, 102, 114, 126, 136];
const REGISTERS: &[usize] = &[0, 6, 16, 54, 102];
const CHANGES: &[usize] = &[0, 16, 54, 102];
const PITCHED: Range<usize> = 5..90;

/// A row for each frame.
pub(super) struct Features {
    pub values: Array2<f32>,
    /// How strongly each of the 12 notes of the octave sounds.
    pub chroma: Array2<f32>,
}

/// `bands` has at least one frame.
pub(super) fn features(bands: &Array2<f32>) -> Features {
    let level = spectrum::levels(bands, MEAN_MAGNITUDE);
    let at = |frame: usize, band: usize, shift: isize| {
        level[[frame, band.saturating_add_signed(shift).min(BANDS - 1)]]
    };
    let above = |floor: &dyn Fn(usize, usize) -> f32| {
        Array2::from_shape_fn(level.dim(), |(frame, band)| {
            (level[[frame, band]] - floor(frame, band)).max(0.0)
        })
    };
    let rises = above(&|frame, band| level[[frame.saturating_sub(1), band]]);
    // A pitch that only slides into the next band is no attack.
    let attacks =
        above(&|frame, band| (-1..=1).map(|it| at(frame.saturating_sub(2), band, it)).fold(0.0, f32::max));
    let pitches = above(&|frame, band| (-2..=2).map(|it| at(frame, band, it)).sum::<f32>() / 5.0);
    let mut columns = vec![
        rises.dot(&means(RISES)) * 8.0,
        attacks.dot(&means(ATTACKS)) * 8.0,
        level.dot(&means(LEVELS)) * 2.0 - 1.5,
    ];
    let classes = pitch_classes();
    for (span, with_new_notes) in [(5, true), (12, false), (30, true)] {
        let [before, after] = around(&pitches, span);
        columns.push(change(&before, &after, &means(CHANGES)));
        let all_twelve = Array2::from_elem((12, 1), 1.0 / 12.0);
        columns.push(change(&before.dot(&classes), &after.dot(&classes), &all_twelve) * 2.0);
        if with_new_notes {
            columns.push((after - before).mapv_into(|it| it.max(0.0)).dot(&means(REGISTERS)) * 20.0);
        }
    }
    let views = Vec::from_iter(columns.iter().map(|it| it.view()));
    Features {
        values: concatenate(Axis(1), &views).expect("all have each frame"),
        chroma: pitches.dot(&classes),
    }
}

/// A matrix that takes the mean of each group of bands.
pub(super) fn means(edges: &[usize]) -> Array2<f32> {
    let mut matrix = Array2::zeros((BANDS, edges.len() - 1));
    for (group, pair) in edges.windows(2).enumerate() {
        matrix.slice_mut(s![pair[0]..pair[1], group]).fill(1.0 / (pair[1] - pair[0]) as f32);
    }
    matrix
}

fn pitch_classes() -> Array2<f32> {
    let semitones = spectrum::semitones();
    Array2::from_shape_fn((BANDS, 12), |(band, class)| {
        let distance = ((semitones[band] - class as f32 + 6.0).rem_euclid(12.0) - 6.0).abs();
        if PITCHED.contains(&band) { (1.0 - distance).max(0.0) } else { 0.0 }
    })
}

/// The means of the `span` frames before each frame, and of as many from it on.
fn around(values: &Array2<f32>, span: usize) -> [Array2<f32>; 2] {
    let frames = values.nrows();
    let mut sums = Array2::zeros((frames + 2 * span + 1, BANDS));
    sums.slice_mut(s![span + 1..span + 1 + frames, ..]).assign(values);
    sums.accumulate_axis_inplace(Axis(0), |earlier, sum| *sum += earlier);
    let from = |first: usize| sums.slice(s![first..first + frames, ..]);
    [0, span].map(|first| (&from(first + span) - &from(first)) / span as f32)
}

/// A cosine distance within each group, which fades to nothing where there are no pitches.
fn change(before: &Array2<f32>, after: &Array2<f32>, groups: &Array2<f32>) -> Array2<f32> {
    let [both, old, new] =
        [(before, after), (before, before), (after, after)].map(|(a, b)| (a * b).dot(groups));
    Zip::from(&both).and(&old).and(&new).map_collect(|both, old, new| {
        let lengths = (old * new).sqrt();
        4.0 * (lengths - both) / (lengths + 3e-4)
    })
}
