//! How sharply the sound rises, a thousand times a second. Frames are too coarse to place a grid exactly.

use super::spectrum::RATE;

/// Samples from one value to the next.
pub(super) const STEP: usize = 21;
pub(super) const ONSET_RATE: f64 = (RATE / STEP) as f64;
/// A low note's own waves rise within fewer steps than this.
const MEMORY: usize = 14;

/// One value for the start of each whole step.
pub(super) fn strengths(samples: &[f32]) -> Vec<u8> {
    let mut total = vec![0.0; samples.len() / STEP];
    let mut band = samples.to_vec();
    // Each difference tilts the sound further towards the treble.
    for _ in 0..3 {
        let power = |step: &[f32]| step.iter().map(|sample| sample * sample).sum::<f32>();
        let powers = Vec::from_iter(band.chunks_exact(STEP).map(power));
        let floor = 0.3 * powers.iter().sum::<f32>() / powers.len() as f32 + 1e-9;
        for (step, pair) in powers.windows(2).enumerate() {
            let before = powers[step.saturating_sub(MEMORY)..step].iter().fold(0.0, |most, it| it.max(most));
            let rise = ((pair[0] + pair[1]) / 2.0 + floor) / (before + floor);
            total[step] += if rise > 1.0 { rise.ln() } else { 0.0 };
        }
        band.iter_mut().fold(0.0, |earlier, sample| std::mem::replace(sample, *sample - earlier));
    }
    total.into_iter().map(|rise: f32| (rise * 12.0).round() as u8).collect()
}

/// Between the steps it is interpolated, and outside the song it is 0.
pub(super) fn strength_at(strengths: &[u8], seconds: f64) -> f64 {
    let place = seconds * ONSET_RATE;
    match strengths.get(place as usize..) {
        Some(&[this, next, ..]) if place >= 0.0 => {
            f64::from(this) * (1.0 - place.fract()) + f64::from(next) * place.fract()
        }
        _ => 0.0,
    }
}
