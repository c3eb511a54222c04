//! Hears the beat of music while it plays, and says where the next beats will fall.
//!
//! The built-in network listens to the last few seconds again and again. What it says of any moment gets better as
//! more follows, so older evidence is overwritten by newer.

use std::collections::VecDeque;

use ndarray::{Array2, Axis, concatenate, s};
use player_motion::Seconds;

use super::built_in::BuiltInNetwork;
use super::evidence::Activation;
use super::live_path::{self, PathEnd};
use super::spectrum::{BANDS, FRAME_RATE, HOP, RATE, Spectrum};
use super::{features, onsets};

/// Samples a second that it takes.
pub const LIVE_RATE: u32 = RATE as u32;
/// A float input can carry any number, and a huge one would overflow the sums of squares.
const LOUDEST: f32 = 4.0;
/// In frames, as all of these are. It looks again after so many.
const STEP: usize = 26;
/// What the network is given.
const HEARD: usize = 400;
/// What the beats are traced through.
const REMEMBERED: usize = 1000;
const LEAST_HEARD: usize = 100;
/// A frame's window reaches this many frames each way.
const REACH: usize = 2;
/// A longer silence is no longer a break in the music.
const LONGEST_BREAK: usize = 200;
/// The mean square of a silence: -60 dBFS.
const QUIET: f32 = 1e-6;
/// A beat whose last few were less likely than this is not believed, and the earlier beat runs on.
const LEAST_LIKELY: f32 = 0.15;
/// Loudness is judged against about the last five minutes.
const LOUDNESSES: usize = 600;
const BEATS_PER_BAR: usize = 4;

/// What is known of the music now. Times are from the first sample.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LiveBeat {
    /// When a beat fell.
    pub at: Seconds,
    /// That beat's number. A multiple of four starts a bar.
    pub number: i64,
    /// The length of a beat.
    pub period: Seconds,
    /// False while it is only carried on through a break.
    pub is_heard: bool,
    /// From 0 to 1, against the music of the last few minutes.
    pub energy: f64,
}

/// Takes mono samples at [`LIVE_RATE`].
pub struct LiveTracker {
    spectrum: Spectrum,
    network: BuiltInNetwork,
    /// From [`REACH`] frames before the next frame.
    waiting: Vec<f32>,
    bands: Array2<f32>,
    /// These two end with the frame before `frames`.
    activations: VecDeque<Activation>,
    onsets: VecDeque<u8>,
    frames: usize,
    quiet_for: usize,
    loudnesses: VecDeque<f32>,
    beat: Option<LiveBeat>,
}

impl Default for LiveTracker {
    fn default() -> Self {
        Self {
            spectrum: Spectrum::new(),
            network: BuiltInNetwork::new(),
            waiting: vec![0.0; REACH * HOP],
            bands: Array2::zeros((0, BANDS)),
            activations: VecDeque::new(),
            onsets: VecDeque::new(),
            frames: 0,
            quiet_for: LONGEST_BREAK,
            loudnesses: VecDeque::new(),
            beat: None,
        }
    }
}

impl LiveTracker {
    /// Gives the beat, which is `None` in a silence and until one has been heard.
    pub fn push(&mut self, samples: &[f32]) -> Option<LiveBeat> {
        self.waiting
            .extend(samples.iter().map(|it| if it.is_nan() { 0.0 } else { it.clamp(-LOUDEST, LOUDEST) }));
        while self.waiting.len() >= (STEP + 2 * REACH) * HOP {
            self.take_a_step();
            self.waiting.drain(..STEP * HOP);
        }
        self.beat
    }

    fn take_a_step(&mut self) {
        let samples = &self.waiting[..(STEP + 2 * REACH) * HOP];
        let power = samples.iter().map(|it| it * it).sum::<f32>() / samples.len() as f32;
        self.quiet_for = if power < QUIET { self.quiet_for + STEP } else { 0 };
        self.frames += STEP;
        if self.quiet_for >= LONGEST_BREAK {
            (self.beat, self.bands) = (None, Array2::zeros((0, BANDS)));
            self.activations.clear();
            return self.onsets.clear();
        }
        let new = self.spectrum.bands(samples);
        let kept = self.bands.slice(s![self.bands.nrows().saturating_sub(HEARD - STEP).., ..]);
        self.bands = concatenate![Axis(0), kept, new.slice(s![REACH..REACH + STEP, ..])];
        let steps = HOP / onsets::STEP;
        self.onsets.extend(&onsets::strengths(samples)[REACH * steps..][..STEP * steps]);
        self.onsets.drain(..self.onsets.len().saturating_sub(REMEMBERED * steps));
        self.listen();
        if self.quiet_for == 0 {
            self.loudnesses.push_back(power);
            self.loudnesses.drain(..self.loudnesses.len().saturating_sub(LOUDNESSES));
        }
        if self.activations.len() >= LEAST_HEARD {
            self.trace();
        }
    }

    fn listen(&mut self) {
        let fresh = self.network.run(&features::features(&self.bands).values);
        self.activations.extend([Activation::default(); STEP]);
        self.activations.drain(..self.activations.len().saturating_sub(REMEMBERED));
        // The start of what it was given had nothing before it, so what was said of that earlier is kept.
        let renewed = if fresh.len() < HEARD { fresh.len() } else { HEARD / 2 };
        self.activations
            .iter_mut()
            .rev()
            .zip(fresh.into_iter().rev())
            .take(renewed)
            .for_each(|(kept, new)| *kept = new);
    }

    fn trace(&mut self) {
        let (first, energy) = ((self.frames - self.activations.len()) as f64 / FRAME_RATE, self.energy());
        let earlier = self.beat.map(|it| LiveBeat { is_heard: false, energy, ..it });
        let expected = earlier.map(|it| ((it.at.0 - first) * FRAME_RATE, it.period.0 * FRAME_RATE));
        let found =
            live_path::trace(self.activations.make_contiguous(), self.onsets.make_contiguous(), expected);
        let Some(PathEnd { beats, at, period, .. }) =
            found.filter(|it| self.quiet_for == 0 && it.likelihood >= LEAST_LIKELY)
        else {
            return self.beat = earlier;
        };
        let (at, period) = (Seconds(first + at.0), period);
        let counted = earlier.map(|it| it.number + ((at.0 - it.at.0) / it.period.0).round() as i64);
        self.beat =
            Some(LiveBeat { at, number: self.number(&beats, counted), period, is_heard: true, energy });
    }

    /// The number of the last of these beats. The count so far is given up only for clearly better bar lines.
    fn number(&self, beats: &[usize], counted: Option<i64>) -> i64 {
        const CLEARLY: f32 = 1.6;
        let downbeat = |&frame: &usize| {
            self.activations
                .range(frame.saturating_sub(1)..self.activations.len().min(frame + 2))
                .map(|it| it.downbeat)
                .fold(0.0, f32::max)
        };
        let support = |number: i64| {
            let chances = Vec::from_iter(
                beats
                    .iter()
                    .rev()
                    .skip(number.rem_euclid(BEATS_PER_BAR as i64) as usize)
                    .step_by(BEATS_PER_BAR)
                    .map(downbeat),
            );
            (chances.iter().sum::<f32>() / chances.len().max(1) as f32 + 0.02)
                * if counted == Some(number) { CLEARLY } else { 1.0 }
        };
        let least = counted.unwrap_or(0);
        (least..least + BEATS_PER_BAR as i64)
            .max_by(|&a, &b| support(a).total_cmp(&support(b)))
            .unwrap_or(least)
    }

    /// The last two seconds, against the loud parts of the last minutes. 12 dB below those is none.
    fn energy(&self) -> f64 {
        let mut all = Vec::from_iter(self.loudnesses.iter().copied());
        let recent = all.iter().rev().take(4).sum::<f32>() / all.len().clamp(1, 4) as f32;
        all.sort_by(f32::total_cmp);
        all.get(all.len() * 9 / 10)
            .map_or(0.5, |loud| f64::from(0.9 + 10.0 * (recent / loud).log10() / 12.0).clamp(0.0, 1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PERIOD: f64 = 60.0 / 128.0;

    /// A kick and a snare in turn, which give way to a quiet hiss from 10 to 13 s, and to silence from 18 s.
    fn sample(time: f64, noise: f64) -> f64 {
        let (beat, since) = ((time / PERIOD) as i64, time % PERIOD);
        match time {
            10.0..13.0 => 0.01 * noise,
            18.0.. => 0.0,
            _ if beat % 2 == 0 => {
                0.6 * (400.0 * since).sin() * (-since / 0.08).exp() + 0.2 * noise * (-since / 0.004).exp()
            }
            _ => 0.4 * noise * (-since / 0.05).exp(),
        }
    }

    #[test]
    fn it_foresees_the_beats_runs_on_through_a_break_and_stops_in_a_silence() {
        let (mut tracker, mut random) = (LiveTracker::default(), fastrand::Rng::with_seed(1));
        let mut each_second = |second: u32| {
            let times =
                (second * LIVE_RATE..(second + 1) * LIVE_RATE).map(|it| f64::from(it) / f64::from(LIVE_RATE));
            tracker.push(&Vec::from_iter(times.map(|time| sample(time, 2.0 * random.f64() - 1.0) as f32)))
        };
        let beats = Vec::from_iter((0..24).map(&mut each_second));
        for (second, beat) in beats.iter().enumerate().take(20).skip(5) {
            let LiveBeat { at, period, .. } = beat.unwrap();
            let next = at.0 + ((second as f64 + 1.0 - at.0) / period.0).ceil() * period.0;
            assert!((next - (next / PERIOD).round() * PERIOD).abs() < 0.03, "{second}: {beat:?}");
        }
        assert!(beats[9].unwrap().is_heard && !beats[19].unwrap().is_heard && beats[23].is_none());
    }
}
