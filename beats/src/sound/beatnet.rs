//! Runs BeatNet's three networks (Heydari, Cwitkowitz and Duan, 2021).

use std::array;

use ndarray::{Array1, Array2, ArrayView1, Axis, concatenate, s};

use super::evidence::Activation;
use super::spectrum::{self, BANDS};

/// About that of the music that it was trained on.
const MEAN_MAGNITUDE: f32 = 4.0;
const CELLS: usize = 150;
const GATES: usize = 4 * CELLS;
const TAPS: usize = 10;
const FILTERED: usize = 2 * BANDS - TAPS + 1;
const POOLED: usize = FILTERED / 2;
/// The gates whose sums fit in a processor's registers.
const LANES: usize = 40;
const LAYER_WEIGHTS: usize = GATES * CELLS;
/// How many values each of a network's stored tensors has.
pub(super) const TENSOR_SIZES: [usize; 7] =
    [2 * TAPS, 2, CELLS * 2 * POOLED, CELLS, 4 * LAYER_WEIGHTS + 4 * GATES, 3 * CELLS, 3];

pub(super) struct BeatNetNetwork {
    filters: [([f32; TAPS], f32); 2],
    input: Linear,
    lstms: [Lstm; 2],
    output: Linear,
}

struct Linear {
    /// By output and input.
    weights: Array2<f32>,
    biases: Array1<f32>,
}

impl Linear {
    fn new(weights: &[f32], biases: Array1<f32>) -> Self {
        let inputs = weights.len() / biases.len();
        Self {
            weights: Array2::from_shape_fn((biases.len(), inputs), |(to, from)| weights[to * inputs + from]),
            biases,
        }
    }

    fn apply(&self, input: &Array2<f32>) -> Array2<f32> {
        input.dot(&self.weights.t()) + &self.biases
    }
}

/// A layer of long short-term memory.
struct Lstm {
    input: Linear,
    /// For each run of gates, its weights from each cell.
    recurrent: Vec<[f32; LANES]>,
}

impl Lstm {
    fn new(tensor: &[f32], layer: usize) -> Self {
        let (weights, biases) = tensor.split_at(4 * LAYER_WEIGHTS);
        let (input, recurrent) = weights[2 * layer * LAYER_WEIGHTS..].split_at(LAYER_WEIGHTS);
        let bias = |which: usize| ArrayView1::from(&biases[(2 * layer + which) * GATES..][..GATES]);
        let run = |index: usize| {
            array::from_fn(|lane| recurrent[(index / CELLS * LANES + lane) * CELLS + index % CELLS])
        };
        Self {
            input: Linear::new(input, &bias(0) + &bias(1)),
            recurrent: (0..LAYER_WEIGHTS / LANES).map(run).collect(),
        }
    }

    fn apply(input: Array2<f32>, layer: &Self) -> Array2<f32> {
        let (mut cells, mut hidden) = ([0.0; CELLS], [0.0; CELLS]);
        let mut output = Array2::zeros((input.nrows(), CELLS));
        for (from_input, mut row) in layer.input.apply(&input).outer_iter().zip(output.outer_iter_mut()) {
            let mut gates: [f32; GATES] = array::from_fn(|gate| from_input[gate]);
            for (run, weights) in
                gates.as_chunks_mut::<LANES>().0.iter_mut().zip(layer.recurrent.chunks(CELLS))
            {
                let mut sums = *run;
                for (weights, value) in weights.iter().zip(&hidden) {
                    sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight * value);
                }
                *run = sums;
            }
            for cell in 0..CELLS {
                let [input, forget, candidate, output] = [0, 1, 2, 3].map(|gate| gates[gate * CELLS + cell]);
                cells[cell] = sigmoid(forget) * cells[cell] + sigmoid(input) * tanh(candidate);
                hidden[cell] = sigmoid(output) * tanh(cells[cell]);
            }
            row.assign(&ArrayView1::from(&hidden));
        }
        output
    }
}

/// Lambert's continued fraction, within 0.0001. Unlike the library's, it is worked out several at a time.
fn tanh(x: f32) -> f32 {
    let x = x.clamp(-4.97, 4.97);
    let square = x * x;
    x * (135_135.0 + square * (17_325.0 + square * (378.0 + square)))
        / (135_135.0 + square * (62_370.0 + square * (3150.0 + square * 28.0)))
}

fn sigmoid(x: f32) -> f32 {
    0.5 + 0.5 * tanh(0.5 * x)
}

impl BeatNetNetwork {
    /// The tensors have the [`TENSOR_SIZES`].
    pub(super) fn new(tensors: &[Vec<f32>]) -> Self {
        let linear = |first: usize| Linear::new(&tensors[first], tensors[first + 1].clone().into());
        Self {
            filters: [0, 1].map(|it| (array::from_fn(|tap| tensors[0][it * TAPS + tap]), tensors[1][it])),
            input: linear(2),
            lstms: [0, 1].map(|layer| Lstm::new(&tensors[4], layer)),
            output: linear(5),
        }
    }

    /// The chances of a weak beat, of a downbeat and of neither, for each frame.
    fn run(&self, features: &Array2<f32>) -> Array2<f32> {
        let mut pooled = Array2::zeros((features.nrows(), 2 * POOLED));
        for (frame, mut pooled) in features.outer_iter().zip(pooled.outer_iter_mut()) {
            let frame = frame.to_vec();
            for (index, (weights, bias)) in self.filters.iter().enumerate() {
                let mut sums = [*bias; 2 * POOLED];
                for (tap, weight) in weights.iter().enumerate() {
                    sums.iter_mut().zip(&frame[tap..]).for_each(|(sum, value)| *sum += weight * value);
                }
                for (out, pair) in pooled.slice_mut(s![index * POOLED..]).iter_mut().zip(sums.chunks(2)) {
                    *out = pair[0].max(pair[1]).max(0.0);
                }
            }
        }
        let logits = self.output.apply(&self.lstms.iter().fold(self.input.apply(&pooled), Lstm::apply));
        let odds = logits.mapv_into(f32::exp);
        &odds / &odds.sum_axis(Axis(1)).insert_axis(Axis(1))
    }
}

/// The mean of what the networks hear. Each frame's depends on no later frame but for its loudness.
pub(super) fn activations(networks: &[BeatNetNetwork], bands: &Array2<f32>) -> Vec<Activation> {
    let level = spectrum::levels(bands, MEAN_MAGNITUDE);
    let rise = Array2::from_shape_fn(level.dim(), |(frame, band)| {
        (level[[frame, band]] - level[[frame.saturating_sub(1), band]]).max(0.0)
    });
    let features = concatenate![Axis(1), level, rise].as_standard_layout().into_owned();
    let sum = networks.iter().fold(Array2::zeros((bands.nrows(), 3)), |sum, it| sum + it.run(&features));
    let mean = sum / networks.len() as f32;
    mean.outer_iter().map(|it| Activation { beat: it[0] + it[1], downbeat: it[1] }).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_quick_tanh_is_close_everywhere() {
        for x in (-2000..2000).map(|step| step as f32 / 100.0) {
            assert!((super::tanh(x) - x.tanh()).abs() < 1.1e-4, "{x}");
        }
    }
}
