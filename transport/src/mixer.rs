//! Fills audio buffers from the timeline, with a short crossfade wherever the position jumps.

use std::sync::Arc;

use arrayvec::ArrayVec;
use player_motion::Seconds;

use crate::timeline::{Place, Timeline};
use crate::units::StreamFrame;
use crate::{Frame, PlayState, SampleRate, Song, metronome};

/// Long enough to hide a jump, and too short to be heard as a fade.
const CROSSFADE: Seconds = Seconds(0.005);

/// A song being read straight on.
struct Voice {
    song: Arc<Song>,
    position: Frame,
    gain: f32,
}

impl Voice {
    fn is_at(&self, place: &Place) -> bool {
        Arc::ptr_eq(&self.song.sound, &place.segment.song.sound) && self.position == place.position
    }

    fn is_audible(&self) -> bool {
        self.gain > 0.0 && self.position < self.song.end
    }

    /// Adds to `out`, with the gain moving by `slope` in each frame until it reaches 0 or 1.
    fn add_to(&mut self, out: &mut [f32], channels: usize, slope: f32) {
        let (sound, count) = (&self.song.sound, out.len() / channels);
        let gain_at = |index: usize| (self.gain + slope * index as f32).clamp(0.0, 1.0);
        let front = channels.min(2);
        let lead_in = usize::try_from(-self.position.0).unwrap_or(0);
        let skipped = usize::try_from(self.position.0.max(0)).unwrap_or(usize::MAX);
        let frames = out.chunks_exact_mut(channels).enumerate().skip(lead_in);
        for ((index, outputs), inputs) in frames.zip(sound.samples.chunks_exact(sound.channels).skip(skipped))
        {
            let gain = gain_at(index);
            match inputs {
                [mono] => outputs[..front].iter_mut().for_each(|output| *output += gain * mono),
                _ => outputs.iter_mut().zip(inputs).for_each(|(output, input)| *output += gain * input),
            }
        }
        if self.song.click {
            metronome::clicks(&self.song.grid, self.position, count, |index, value| {
                out[index * channels..][..front]
                    .iter_mut()
                    .for_each(|output| *output += gain_at(index) * value);
            });
        }
        self.gain = gain_at(count);
        self.position.0 += count as i64;
    }
}

/// Real-time safe.
pub(crate) struct Mixer {
    channels: usize,
    fade_slope: f32,
    /// `None` until the first block, which has nothing to glide from.
    volume: Option<f32>,
    playing: Option<Voice>,
    fading: ArrayVec<Voice, 16>,
}

impl Mixer {
    pub(crate) fn new(rate: SampleRate, channels: usize) -> Self {
        let fade_slope = 1.0 / rate.frame_at(CROSSFADE).0.max(1) as f32;
        Self { channels, fade_slope, volume: None, playing: None, fading: ArrayVec::new() }
    }

    pub(crate) fn fill(&mut self, mut out: &mut [f32], mut frame: StreamFrame, timeline: &Timeline) {
        out.fill(0.0);
        while out.len() >= self.channels {
            let place = timeline.place_at(frame);
            let straight_for = match &place {
                Some(place) => place.straight_for,
                None => timeline.first_frame().map_or(i64::MAX, |first| first.0 - frame.0),
            };
            self.follow(place.filter(|place| place.segment.state == PlayState::Playing));
            let count = straight_for.min((out.len() / self.channels) as i64);
            let (run, rest) = out.split_at_mut(count as usize * self.channels);
            if let Some(voice) = &mut self.playing {
                voice.add_to(run, self.channels, self.fade_slope);
            }
            self.fading.iter_mut().for_each(|voice| voice.add_to(run, self.channels, -self.fade_slope));
            self.fading.retain(|voice| voice.is_audible());
            (out, frame) = (rest, StreamFrame(frame.0 + count));
        }
    }

    pub(crate) fn amplify(&mut self, out: &mut [f32], wanted: f32, glide: Seconds) {
        let volume = self.volume.get_or_insert(wanted);
        if (*volume, wanted) == (1.0, 1.0) {
            return;
        }
        let step = self.fade_slope * (CROSSFADE.0 / glide.0).min(1.0) as f32;
        for frame in out.chunks_exact_mut(self.channels) {
            *volume = wanted.clamp(*volume - step, *volume + step);
            frame.iter_mut().for_each(|sample| *sample *= *volume);
        }
    }

    fn follow(&mut self, place: Option<Place>) {
        if let (Some(voice), Some(place)) = (&mut self.playing, &place)
            && voice.is_at(place)
        {
            // A song's successor has the same sound, which must play straight on.
            voice.song.clone_from(&place.segment.song);
            return;
        }
        if let Some(voice) = self.playing.take().filter(Voice::is_audible) {
            // Only a loop of a few frames can fill the list, and that is a buzz whatever we do.
            let _ = self.fading.try_push(voice);
        }
        self.playing = place.map(|Place { segment, position, .. }| {
            // Out of silence, a song's first attack is played as it was recorded.
            let gain = if position.0 <= 0 && self.fading.is_empty() { 1.0 } else { 0.0 };
            Voice { song: Arc::clone(&segment.song), position, gain }
        });
    }
}
