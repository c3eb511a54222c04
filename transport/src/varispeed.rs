//! Plays the timeline faster or slower than the device, as a tape machine would, to keep up with another clock.

use std::f64::consts::PI;
use std::ops::RangeInclusive;

use crate::clock_filter::ClockLine;
use crate::units::StreamFrame;

/// Of the timeline, against the device.
pub(crate) const SPEEDS: RangeInclusive<f64> = 0.05..=4.0;
const TAPS: usize = 16;
/// The filter is worked out for this many places between two frames, and interpolated between those.
const PHASES: usize = 128;
/// The frames that are made at a time.
const PART: usize = 256;

/// Real-time safe once built.
pub(crate) struct Varispeed {
    channels: usize,
    filters: Vec<[f32; TAPS]>,
    /// The timeline's last frames, up to `mixed`.
    frames: Vec<f32>,
    mixed: StreamFrame,
    /// Where in the timeline the device's next frame is.
    position: f64,
}

impl Varispeed {
    pub(crate) fn new(channels: usize) -> Self {
        let filter = |phase: usize| {
            std::array::from_fn(|tap| {
                let distance = tap as f64 + 1.0 - (TAPS / 2) as f64 - phase as f64 / PHASES as f64;
                let sinc = if distance == 0.0 { 1.0 } else { (PI * distance).sin() / (PI * distance) };
                let turn = 2.0 * PI * distance / TAPS as f64;
                (sinc * (0.42 + 0.5 * turn.cos() + 0.08 * (2.0 * turn).cos())) as f32
            })
        };
        let mut frames = Vec::with_capacity((PART * *SPEEDS.end() as usize + 2 * TAPS) * channels);
        frames.resize(TAPS * channels, 0.0);
        Self {
            channels,
            filters: (0..=PHASES).map(filter).collect(),
            frames,
            mixed: StreamFrame(0),
            position: 0.0,
        }
    }

    /// The timeline's first frame that has not been mixed.
    pub(crate) fn mixed(&self) -> StreamFrame {
        self.mixed
    }

    /// What `mixed` will be after so many of the device's frames.
    pub(crate) fn mixed_after(&self, frames: usize, speed: f64) -> StreamFrame {
        StreamFrame((self.position + frames as f64 * speed) as i64 + TAPS as i64 / 2 + 1)
    }

    /// When the timeline's frames are heard, if the device's next frame is this one of its own line.
    pub(crate) fn line(&self, device: &ClockLine, next: StreamFrame, speed: f64) -> ClockLine {
        device.at_speed(next, self.position, speed)
    }

    /// `mix` fills a buffer with the timeline from a frame on.
    pub(crate) fn fill(&mut self, out: &mut [f32], speed: f64, mut mix: impl FnMut(&mut [f32], StreamFrame)) {
        let channels = self.channels;
        for out in out.chunks_mut(PART * channels) {
            let (count, kept) = (out.len() / channels, self.frames.len());
            let end = self.mixed_after(count, speed);
            self.frames.resize(kept + (end.0 - self.mixed.0) as usize * channels, 0.0);
            mix(&mut self.frames[kept..], std::mem::replace(&mut self.mixed, end));
            let first_kept = end.0 - (self.frames.len() / channels) as i64;
            for (index, frame) in out.chunks_exact_mut(channels).enumerate() {
                let position = self.position + index as f64 * speed;
                let phase = position.fract() * PHASES as f64;
                let ([below, above], share) =
                    ([0, 1].map(|it| &self.filters[phase as usize + it]), phase.fract() as f32);
                let first = (position as i64 + 1 - TAPS as i64 / 2 - first_kept) as usize;
                frame.fill(0.0);
                for (tap, inputs) in
                    self.frames[first * channels..].chunks_exact(channels).take(TAPS).enumerate()
                {
                    let weight = below[tap] + share * (above[tap] - below[tap]);
                    frame.iter_mut().zip(inputs).for_each(|(sum, input)| *sum += weight * input);
                }
            }
            self.position += count as f64 * speed;
            self.frames.drain(..self.frames.len() - TAPS * channels);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tone_keeps_its_shape_through_any_changes_of_speed() {
        let (mut varispeed, mut random, mut position) = (Varispeed::new(1), fastrand::Rng::with_seed(1), 0.0);
        // 10 kHz at 48 kHz.
        let tone = |frame: f64| (frame * 1.309).sin() as f32;
        for _ in 0..200 {
            let (speed, mut out) =
                (*random.choice(&[0.05, 0.999, 1.0, 1.02, 4.0]).unwrap(), vec![0.0; random.usize(..700)]);
            varispeed.fill(&mut out, speed, |mixed, first| {
                mixed.iter_mut().zip(first.0..).for_each(|(it, frame)| *it = tone(frame as f64))
            });
            for sample in out {
                assert!(position < 10.0 || (sample - tone(position)).abs() < 1e-3, "{position}");
                position += speed;
            }
        }
    }
}
