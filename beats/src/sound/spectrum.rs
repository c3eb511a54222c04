//! From samples to quarter-tone bands, 50 times a second. The sizes are those that BeatNet was trained on.

use std::f32::consts::TAU;
use std::sync::Arc;

use ndarray::Array2;
use rustfft::num_complex::Complex32;
use rustfft::{Fft, FftPlanner};

/// Samples a second.
pub(super) const RATE: usize = 22_050;
/// Samples from one frame to the next.
pub(super) const HOP: usize = 441;
pub(super) const FRAME_RATE: f64 = (RATE / HOP) as f64;
pub(super) const BANDS: usize = 136;
const WINDOW: usize = 1411;
const BINS: usize = WINDOW / 2;
const BIN_HERTZ: f32 = RATE as f32 / (WINDOW - 1) as f32;

pub(super) struct Spectrum {
    transform: Arc<dyn Fft<f32>>,
    window: Vec<f32>,
    /// Each band's first bin, and the weights of its bins.
    triangles: Vec<(usize, Vec<f32>)>,
}

impl Spectrum {
    pub(super) fn new() -> Self {
        let hann = |index| 0.5 - 0.5 * (TAU * index as f32 / (WINDOW - 1) as f32).cos();
        let triangle = |corners: &[usize]| {
            let [low, middle, high] = [0, 1, 2].map(|corner| corners[corner] as f32);
            let height = |bin: f32| ((bin - low) / (middle - low)).min((high - bin) / (high - middle));
            let weights = (corners[0]..corners[2]).map(|bin| height(bin as f32) * 2.0 / (high - low));
            (corners[0], weights.collect())
        };
        Self {
            transform: FftPlanner::new().plan_fft_forward(WINDOW),
            window: (0..WINDOW).map(hann).collect(),
            triangles: corners().windows(3).map(triangle).collect(),
        }
    }

    /// A row of magnitudes for each frame. Frame n is centred on sample `n * HOP`.
    pub(super) fn bands(&self, samples: &[f32]) -> Array2<f32> {
        let frames = samples.len().div_ceil(HOP);
        let padded = [&[0.0; BINS][..], samples, &[0.0; WINDOW + HOP]].concat();
        let mut bands = Array2::zeros((frames, BANDS));
        let mut both = vec![Complex32::ZERO; WINDOW];
        let mut scratch = vec![Complex32::ZERO; self.transform.get_inplace_scratch_len()];
        // Two frames share a transform, as its real and its imaginary part.
        for frame in (0..frames).step_by(2) {
            let pairs = padded[frame * HOP..].iter().zip(&padded[(frame + 1) * HOP..]);
            for ((value, weight), (&first, &second)) in both.iter_mut().zip(&self.window).zip(pairs) {
                *value = Complex32::new(first, second) * weight;
            }
            self.transform.process_with_scratch(&mut both, &mut scratch);
            for (frame, sign) in (frame..frames).zip([1.0, -1.0]) {
                let mut magnitudes = [0.0; BINS];
                let mirrored = both[1..].iter().zip(both.iter().rev());
                for (magnitude, (above, below)) in magnitudes[1..].iter_mut().zip(mirrored) {
                    *magnitude = (above + below.conj() * sign).norm_sqr().sqrt() / 2.0;
                }
                for (band, (first, weights)) in bands.row_mut(frame).iter_mut().zip(&self.triangles) {
                    *band = weights.iter().zip(&magnitudes[*first..]).map(|(weight, it)| weight * it).sum();
                }
            }
        }
        bands
    }
}

/// The bins at which the bands start, peak and end. Below 500 Hz there are fewer bins than quarter-tones.
fn corners() -> Vec<usize> {
    let bin = |step: i16| (440.0 * (f32::from(step) / 24.0).exp2() / BIN_HERTZ).round() as usize;
    let mut corners = Vec::from_iter((-92..127).map(|step| bin(step).min(BINS - 1)));
    corners.dedup();
    corners
}

/// The pitch of each band, in semitones from the A above middle C.
pub(super) fn semitones() -> Vec<f32> {
    corners()[1..=BANDS].iter().map(|&bin| 12.0 * (bin as f32 * BIN_HERTZ / 440.0).log2()).collect()
}

/// Logarithms of the bands, once they are scaled to a `mean`, so that loudness makes no difference.
pub(super) fn levels(bands: &Array2<f32>, mean: f32) -> Array2<f32> {
    // A quieter mean, about that of noise at -80 dB, is not raised further.
    const QUIETEST: f32 = 0.002;
    let gain = mean / bands.mean().unwrap_or(0.0).max(QUIETEST);
    bands.mapv(|magnitude| (1.0 + magnitude * gain).log10())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tone_is_loudest_in_its_own_band_and_in_its_own_frames() {
        let tone = |index: usize| (TAU * 880.0 * index as f32 / RATE as f32).sin();
        let samples = Vec::from_iter((0..RATE).map(|index| if index < RATE / 2 { 0.0 } else { tone(index) }));
        let bands = Spectrum::new().bands(&samples);
        assert_eq!(bands.dim(), (50, BANDS));
        let loudest = (0..BANDS).max_by(|&a, &b| bands[[40, a]].total_cmp(&bands[[40, b]])).unwrap();
        assert_eq!(semitones()[loudest].round(), 12.0);
        let share = |frame: usize| (bands[[frame, loudest]] / bands[[40, loudest]] * 10.0).round();
        assert_eq!([23, 25, 27].map(share), [0.0, 5.0, 10.0]);
    }
}
