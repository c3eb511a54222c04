//! How strongly a dance keeps each tempo.

use std::f64::consts::PI;

use glam::DVec3;
use player_motion::statistics::{between, blurred};
use rustfft::FftPlanner;
use rustfft::num_complex::Complex;

use super::paths::{Movement, PATH_RATE};

const WINDOW: usize = 900;
const TRANSFORM: usize = 8192;
/// Nothing faster than this is read from a spectrum, in bins.
const BINS: usize = 2400;
/// The multiples of a tempo at which a dancer moves, each with its weight.
const HARMONICS: [(f64, f64); 4] = [(0.5, 0.5), (1.0, 1.0), (2.0, 1.0), (4.0, 0.5)];
/// Speeds are compared as ratios above this, in leg lengths a second.
const SLOW: f64 = 0.25;

/// Three views of a dance, each with some values for every frame: the speed of each point, the bounce of the trunk,
/// and the speed of the whole.
#[derive(Clone)]
pub(super) struct Rhythm([Vec<Vec<f64>>; 3]);

impl Rhythm {
    pub(super) fn of(movement: &Movement) -> Self {
        let velocities = movement.velocities();
        let each = |points: usize, read: fn(&DVec3) -> f64| {
            Vec::from_iter(velocities.iter().take(points).map(|it| Vec::from_iter(it.iter().map(read))))
        };
        let speeds = each(usize::MAX, |it| (it.length() + SLOW).ln());
        let mean = |frame: usize| speeds.iter().map(|it| it[frame]).sum::<f64>() / speeds.len() as f64;
        let whole = vec![Vec::from_iter((0..movement.frames()).map(mean))];
        Self(
            [speeds, each(4, |it| it.z.tanh()), whole].map(|view| view.iter().map(|it| evened(it)).collect()),
        )
    }

    /// With nothing in the frames that are not `kept`.
    pub(super) fn only(mut self, kept: impl Fn(usize) -> bool) -> Self {
        for values in self.0.iter_mut().flatten() {
            values.iter_mut().enumerate().filter(|(frame, _)| !kept(*frame)).for_each(|(_, it)| *it = 0.0);
        }
        self
    }

    /// With these frames, which may have fractions, in place of its own.
    pub(super) fn at_frames(&self, frames: &[f64]) -> Self {
        let read = |values: &Vec<f64>| frames.iter().map(|&it| between(values, it)).collect();
        Self(self.0.each_ref().map(|view| view.iter().map(read).collect()))
    }

    /// How much each frame is a moment of rest. Its deviation is about 1.
    pub(super) fn rests(&self) -> Vec<f64> {
        self.0[2][0].iter().map(|it| -it).collect()
    }

    /// Gives the strength of any tempo, in beats a minute. Chance alone seldom reaches 2.
    pub(super) fn strengths(&self) -> impl Fn(f64) -> f64 + use<> {
        let spectra = self.0.each_ref().map(|view| peaks(view));
        move |bpm| {
            let bin = bpm / 60.0 / PATH_RATE * TRANSFORM as f64;
            let strength = |spectrum: &Vec<f64>| {
                HARMONICS
                    .iter()
                    .map(|(multiple, weight)| weight * between(spectrum, bin * multiple))
                    .sum::<f64>()
            };
            spectra.iter().map(strength).sum::<f64>() / spectra.len() as f64
        }
    }
}

/// Without its slow changes, and as large in a calm passage as in a wild one.
pub(super) fn evened(values: &[f64]) -> Vec<f64> {
    let quick = Vec::from_iter(values.iter().zip(blurred(values, 25.0)).map(|(value, slow)| value - slow));
    let powers = Vec::from_iter(quick.iter().map(|it| it * it));
    let floor = 0.2 * powers.iter().sum::<f64>() / powers.len() as f64 + 1e-6;
    quick.iter().zip(blurred(&powers, 90.0)).map(|(value, power)| value / (power + floor).sqrt()).collect()
}

/// How far each frequency stands above those around it, in the mean spectrum of overlapping windows.
fn peaks(view: &[Vec<f64>]) -> Vec<f64> {
    let (count, fft) = (view[0].len(), FftPlanner::new().plan_fft_forward(TRANSFORM));
    let length = count.min(WINDOW);
    let window = Vec::from_iter((0..length).map(|it| (PI * (it as f64 + 0.5) / length as f64).sin()));
    let hops = (3 * (count - length)).div_ceil(length);
    let mut powers = vec![0.0; BINS];
    for start in (0..=hops).map(|hop| hop * (count - length) / hops.max(1)) {
        for values in view {
            let mut bins =
                Vec::from_iter(values[start..].iter().zip(&window).map(|(a, b)| Complex::from(a * b)));
            bins.resize(TRANSFORM, Complex::ZERO);
            fft.process(&mut bins);
            powers.iter_mut().zip(bins).for_each(|(sum, it)| *sum += it.norm_sqr());
        }
    }
    let scale = (length * (hops + 1) * view.len()) as f64 / 2.0;
    let sizes = Vec::from_iter(powers.iter().map(|it| (it / scale).sqrt()));
    sizes
        .iter()
        .zip(blurred(&sizes, 70.0))
        .map(|(size, usual)| (size - usual) / (usual + 0.3).sqrt())
        .collect()
}
