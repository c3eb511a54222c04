//! Cuts a song into excerpts as it is decoded, and turns each into evidence on its own.

use std::array;
use std::ops::Range;

use ndarray::{Array2, Axis, s};

use super::beatnet::{self, BeatNetNetwork};
use super::built_in::BuiltInNetwork;
use super::evidence::{Activation, Evidence, TEXTURE_FRAMES, Texture};
use super::spectrum::{HOP, RATE, Spectrum};
use super::{features, onsets};

const KEPT: usize = 40 * RATE;
/// The networks also hear this much on each side.
const CONTEXT: usize = 8 * RATE;
/// Every excerpt is a whole number of textures, and of pairs of frames.
const UNIT: usize = 2 * TEXTURE_FRAMES * HOP;
/// A share of the excerpt's mean level.
const SILENCE: f32 = 0.002;
const TIMBRE_BANDS: &[usize] = &[0, 3, 6, 11, 18, 30, 44, 60, 76, 92, 108, 122, 136];

pub(super) struct Excerpt {
    samples: Vec<f32>,
    /// The samples that no other excerpt answers for.
    kept: Range<usize>,
}

#[derive(Default)]
pub(super) struct ExcerptCutter {
    waiting: Vec<f32>,
    /// How many of those are only context.
    answered: usize,
}

impl ExcerptCutter {
    /// Takes far fewer samples than an excerpt has.
    pub(super) fn push(&mut self, samples: &[f32]) -> Option<Excerpt> {
        self.waiting.extend_from_slice(samples);
        let kept = self.answered..self.answered + KEPT;
        let samples = self.waiting.get(..kept.end + CONTEXT)?.to_vec();
        self.waiting.drain(..kept.end - CONTEXT);
        self.answered = CONTEXT;
        Some(Excerpt { samples, kept })
    }

    pub(super) fn finish(self) -> Excerpt {
        let Self { waiting: mut samples, answered } = self;
        samples.resize(samples.len().max(1).next_multiple_of(UNIT), 0.0);
        Excerpt { kept: answered..samples.len(), samples }
    }
}

pub(super) struct Analyser<'a> {
    spectrum: Spectrum,
    built_in: BuiltInNetwork,
    beatnet: &'a [BeatNetNetwork],
}

impl<'a> Analyser<'a> {
    pub(super) fn new(beatnet: &'a [BeatNetNetwork]) -> Self {
        Self { spectrum: Spectrum::new(), built_in: BuiltInNetwork::new(), beatnet }
    }

    pub(super) fn evidence(&self, Excerpt { samples, kept }: &Excerpt) -> Evidence {
        let frames = kept.start / HOP..kept.end / HOP;
        let bands = self.spectrum.bands(samples);
        let features = features::features(&bands);
        let mut activations = self.built_in.run(&features.values);
        if !self.beatnet.is_empty() {
            // BeatNet hears nothing of what comes later.
            let theirs = beatnet::activations(self.beatnet, &bands.slice(s![..frames.end, ..]).to_owned());
            activations.iter_mut().zip(theirs).for_each(|(ours, theirs)| *ours = blended(*ours, theirs));
        }
        // The networks count on through a silence, which is no evidence.
        let levels = bands.sum_axis(Axis(1));
        let audible = SILENCE * levels.mean().unwrap_or(0.0);
        for (activation, _) in activations.iter_mut().zip(&levels).filter(|(_, level)| **level <= audible) {
            *activation = Activation::default();
        }
        let timbre = bands.dot(&features::means(TIMBRE_BANDS));
        let texture = |first: usize| {
            let mean = |values: &Array2<f32>| {
                let sums = values.slice(s![first..first + TEXTURE_FRAMES, ..]).sum_axis(Axis(0));
                array::from_fn(|column| sums[column] / TEXTURE_FRAMES as f32)
            };
            Texture { timbre: mean(&timbre), chroma: mean(&features.chroma) }
        };
        let peak =
            |frame: &[f32]| (frame.iter().fold(0.0, |peak, it| it.abs().max(peak)) * 255.0).ceil() as u8;
        Evidence {
            length: kept.len() as f64 / RATE as f64,
            envelope: samples[kept.clone()].chunks(HOP).map(peak).collect(),
            activations: activations[frames.clone()].to_vec(),
            textures: frames.step_by(TEXTURE_FRAMES).map(texture).collect(),
            onsets: onsets::strengths(samples)[kept.start / onsets::STEP..kept.end / onsets::STEP].to_vec(),
        }
    }
}

/// A mean of square roots, so that what only one of them hears counts for less. BeatNet's peaks are lower.
fn blended(built_in: Activation, beatnet: Activation) -> Activation {
    let mix = |ours: f32, theirs: f32, share: f32| {
        ((1.0 - share) * ours.sqrt() + share * (1.5 * theirs).min(1.0).sqrt()).powi(2)
    };
    Activation {
        beat: mix(built_in.beat, beatnet.beat, 0.3),
        downbeat: mix(built_in.downbeat, beatnet.downbeat, 0.4),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sample_is_answered_for_once_however_they_arrive() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in [0, 1, KEPT, KEPT + CONTEXT, 3 * KEPT + 17] {
            let song = Vec::from_iter((1..=length).map(|index| index as f32));
            let mut cutter = ExcerptCutter::default();
            let mut excerpts =
                Vec::from_iter(song.chunks(random.usize(1000..RATE)).flat_map(|it| cutter.push(it)));
            excerpts.push(cutter.finish());
            let kept = Vec::from_iter(excerpts.iter().flat_map(|it| &it.samples[it.kept.clone()]).copied());
            assert!(kept[..length] == song && kept.len() - length <= UNIT, "{length}");
        }
    }
}
