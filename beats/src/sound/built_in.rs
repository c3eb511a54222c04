//! The project's own beat network. `tools/beat_training` makes its weights, and defines the same layers.

use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, Array2, Array3, s};

use super::evidence::Activation;
use super::features;

const WEIGHTS: &[u8] = include_bytes!("built_in.weights");
const FINE: usize = 32;
const COARSE: usize = 64;
const DILATIONS: [usize; 10] = [1, 2, 4, 8, 16, 32, 1, 3, 9, 27];

/// Along time. Arrays have a row for each frame and a column for each channel.
struct Convolution {
    /// By tap, input and output.
    weights: Array3<f32>,
    biases: Array1<f32>,
    dilation: usize,
}

impl Convolution {
    fn new(values: &mut impl Iterator<Item = f32>, shape: (usize, usize, usize), dilation: usize) -> Self {
        let mut next = || values.next().expect("the weights are those of these layers");
        let weights = Array3::from_shape_simple_fn(shape, &mut next);
        Self { weights, biases: Array1::from_shape_simple_fn(shape.2, next), dilation }
    }

    fn apply(&self, input: &Array2<f32>) -> Array2<f32> {
        let (frames, taps) = (input.nrows(), self.weights.dim().0);
        let mut output = Array2::zeros((frames, self.biases.len())) + &self.biases;
        for (tap, weights) in self.weights.outer_iter().enumerate() {
            let shift = (tap.abs_diff(taps / 2) * self.dilation).min(frames);
            let (early, late) = (s![..frames - shift, ..], s![shift.., ..]);
            let (from, to) = if tap < taps / 2 { (early, late) } else { (late, early) };
            general_mat_mul(1.0, &input.slice(from), &weights, 1.0, &mut output.slice_mut(to));
        }
        output
    }
}

/// Adds what it finds to its input.
struct Residual([Convolution; 2]);

impl Residual {
    fn new(values: &mut impl Iterator<Item = f32>, channels: usize, dilation: usize) -> Self {
        Self([5, 1].map(|taps| Convolution::new(values, (taps, channels, channels), dilation)))
    }

    fn apply(input: Array2<f32>, Self([look, add]): &Self) -> Array2<f32> {
        add.apply(&rectified(look.apply(&input))) + input
    }
}

/// Onsets are found at the full frame rate, and their pattern at half of it, over 8 s each way.
pub(super) struct BuiltInNetwork {
    read: Convolution,
    narrow: Convolution,
    onsets: Residual,
    pattern: [Residual; DILATIONS.len()],
    spread: Convolution,
    place: [Residual; 2],
    answer: Convolution,
}

impl BuiltInNetwork {
    pub(super) fn new() -> Self {
        let bfloat16 = |&[low, high]: &[u8; 2]| f32::from_le_bytes([0, 0, low, high]);
        let values = &mut WEIGHTS.as_chunks().0.iter().map(bfloat16);
        Self {
            read: Convolution::new(values, (3, features::COUNT, COARSE), 1),
            narrow: Convolution::new(values, (1, COARSE, FINE), 1),
            onsets: Residual::new(values, FINE, 1),
            pattern: DILATIONS.map(|dilation| Residual::new(values, COARSE, dilation)),
            spread: Convolution::new(values, (1, COARSE, COARSE), 1),
            place: [1, 3].map(|dilation| Residual::new(values, FINE, dilation)),
            answer: Convolution::new(values, (1, FINE, 2), 1),
        }
    }

    /// `features` has an even number of frames.
    pub(super) fn run(&self, features: &Array2<f32>) -> Vec<Activation> {
        let fine = Residual::apply(self.narrow.apply(&rectified(self.read.apply(features))), &self.onsets);
        let coarse = self.spread.apply(&self.pattern.iter().fold(regrouped(&fine, COARSE), Residual::apply));
        let odds =
            self.answer.apply(&self.place.iter().fold(fine + regrouped(&coarse, FINE), Residual::apply));
        let chances = odds.mapv_into(|odds| 1.0 / (1.0 + (-odds).exp()));
        chances.outer_iter().map(|frame| Activation { beat: frame[0], downbeat: frame[1] }).collect()
    }
}

fn rectified(values: Array2<f32>) -> Array2<f32> {
    values.mapv_into(|value| value.max(0.0))
}

/// Two frames become one with twice the channels, or the other way.
fn regrouped(values: &Array2<f32>, channels: usize) -> Array2<f32> {
    values.to_shape((values.len() / channels, channels)).expect("the frames come in pairs").into_owned()
}
