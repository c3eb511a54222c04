//! The moments at which the networks hear something like a beat.

use super::evidence::Activation;
use super::spectrum::FRAME_RATE;

const LOWEST: f64 = 0.01;

#[derive(Clone, Copy, Debug)]
pub(super) struct Peak {
    pub seconds: f64,
    /// How likely it is to be a beat.
    pub height: f64,
    /// And to be a downbeat.
    pub accent: f64,
}

/// In order, and at least three frames apart.
pub(super) fn peaks(activations: &[Activation]) -> Vec<Peak> {
    let at = |frame: usize, shift: isize| {
        frame
            .checked_add_signed(shift)
            .and_then(|it| activations.get(it))
            .map_or(0.0, |it| f64::from(it.beat))
    };
    let peak = |frame: usize| {
        let [early, before, height, after, late] = [-2, -1, 0, 1, 2].map(|shift| at(frame, shift));
        // Their centre of mass, with half the weight on the outer two.
        let centre =
            frame as f64 + (after - before + late - early) / (before + height + after + 0.5 * (early + late));
        (height > LOWEST && height > early.max(before) && height >= after.max(late)).then_some(Peak {
            seconds: centre / FRAME_RATE,
            height,
            accent: activations[frame].downbeat.into(),
        })
    };
    (0..activations.len()).filter_map(peak).collect()
}
