//! A song that is being read straight on, with the gain of its crossfade.

use std::sync::Arc;

use crate::timeline::Place;
use crate::{Bus, Fader, Frame, Song, metronome};

/// A stretch of the device's buffer in which no voice starts.
pub(crate) struct MixRun<'a> {
    pub out: &'a mut [f32],
    pub channels: usize,
    /// For a stem's samples.
    pub scratch: &'a mut [f32],
    /// The change of a crossfade's gain in one frame.
    pub fade_slope: f32,
}

impl MixRun<'_> {
    pub(crate) fn frames(&self) -> usize {
        self.out.len() / self.channels
    }
}

/// A gain that moves by `slope` in each frame until it reaches 0 or 1.
#[derive(Clone, Copy)]
pub(crate) struct GainRamp {
    pub gain: f32,
    pub slope: f32,
}

impl GainRamp {
    pub(crate) fn at(self, index: usize) -> f32 {
        (self.gain + self.slope * index as f32).clamp(0.0, 1.0)
    }

    pub(crate) fn advance(&mut self, frames: usize) {
        self.gain = self.at(frames);
    }
}

/// Real-time safe.
pub(crate) struct Voice {
    pub song: Arc<Song>,
    position: Frame,
    pub crossfade: GainRamp,
    /// Takes all the stems out together while any of them is not in memory. The click goes on.
    presence: GainRamp,
}

impl Voice {
    pub(crate) fn new(song: Arc<Song>, position: Frame, crossfade: GainRamp) -> Self {
        Self { song, position, crossfade, presence: GainRamp { gain: 1.0, slope: 0.0 } }
    }

    pub(crate) fn is_at(&self, place: &Place) -> bool {
        self.position == place.position && self.song.stems == place.segment.song.stems
    }

    /// A song that is cut short fades out past its end.
    pub(crate) fn is_audible(&self) -> bool {
        let has_more = || self.song.stems.iter().any(|stem| self.position < stem.sound.length);
        self.crossfade.gain > 0.0 && (!self.is_over() || has_more())
    }

    pub(crate) fn is_over(&self) -> bool {
        self.position >= self.song.end
    }

    /// Call this before each run. It says whether the sound is in memory, and that of a fade after the run.
    pub(crate) fn look_ahead(&mut self, run: &MixRun) -> bool {
        let end = self.position.0 + run.frames() as i64 + run.fade_slope.recip() as i64;
        let is_ready = self.song.has_sound_of(self.position..Frame(end));
        self.presence.slope = if is_ready { run.fade_slope } else { -run.fade_slope };
        is_ready
    }

    /// Adds what is on the buses of one fader, at that fader's `level`.
    pub(crate) fn add_to(&self, run: &mut MixRun, fader: Fader, level: GainRamp) {
        let (song, frames, channels) = (&*self.song, run.frames(), run.channels);
        let routes = |bus: &'_ Bus, of: usize, add: &mut dyn FnMut(usize, usize)| {
            // A mono device lacks the second output of the front bus.
            bus.routes(of).filter(|it| it.1 < channels).for_each(|(channel, output)| add(channel, output));
        };
        // A sound that starts in its middle fades in just before that.
        let entry = |index: usize| match song.sound_from.0 {
            ..=0 => 1.0,
            from => (1.0 + run.fade_slope * (self.position.0 + index as i64 - from) as f32).clamp(0.0, 1.0),
        };
        let (gains, scratch) = run.scratch.split_at_mut(frames);
        let mut stems = song.stems.iter().filter(|stem| stem.bus.fader == fader).peekable();
        for (index, gain) in gains.iter_mut().enumerate().take(stems.peek().map_or(0, |_| frames)) {
            *gain = self.crossfade.at(index) * self.presence.at(index) * level.at(index) * entry(index);
        }
        for stem in stems {
            let (width, step) = (stem.sound.channels, (scratch.len() / stem.sound.channels).max(1));
            for (part, (out, gains)) in
                run.out.chunks_mut(step * channels).zip(gains.chunks(step)).enumerate()
            {
                let Some(samples) = scratch.get_mut(..gains.len() * width) else { break };
                stem.sound.copy_ready(Frame(self.position.0 + (part * step) as i64), samples);
                routes(&stem.bus, width, &mut |channel, output| {
                    let inputs = samples[channel..].iter().step_by(width).zip(gains);
                    for (out, (input, gain)) in out[output..].iter_mut().step_by(channels).zip(inputs) {
                        *out += gain * stem.gain * input;
                    }
                });
            }
        }
        if let Some(click) = song.click.as_ref().filter(|click| click.bus.fader == fader) {
            metronome::clicks(song, click, self.position, frames, |index, value| {
                let value = self.crossfade.at(index) * level.at(index) * click.gain * value;
                routes(&click.bus, 1, &mut |_, output| run.out[index * channels + output] += value);
            });
        }
    }

    pub(crate) fn advance(&mut self, frames: usize) {
        self.crossfade.advance(frames);
        self.presence.advance(frames);
        self.position.0 += frames as i64;
    }
}
