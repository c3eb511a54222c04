//! Fills audio buffers from the timeline, with a short crossfade wherever the position jumps.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;
use player_motion::Seconds;
use player_sync::LtcEncoder;

use crate::ltc_track::add_ltc;
use crate::parameters::Parameters;
use crate::timeline::{Place, Timeline};
use crate::units::StreamFrame;
use crate::voice::{GainRamp, MixRun, Voice};
use crate::{Fader, Frame, PlayState, SampleRate};

/// Long enough to hide a jump, and too short to be heard as a fade.
const CROSSFADE: Seconds = Seconds(0.005);
const LONGEST_RUN: usize = 4096;
const FULL: GainRamp = GainRamp { gain: 1.0, slope: 0.0 };

/// Real-time safe once built.
pub(crate) struct Mixer {
    channels: usize,
    fade_slope: f32,
    /// The volume, and the level of what only a panic fades. `None` until the first block, which has nothing to
    /// glide from.
    levels: Option<(f32, GainRamp)>,
    /// Of everything. It is 0 while another machine plays the show.
    audibility: Option<GainRamp>,
    ltc: LtcEncoder,
    playing: Option<Voice>,
    fading: ArrayVec<Voice, 16>,
    scratch: Vec<f32>,
}

impl Mixer {
    pub(crate) fn new(rate: SampleRate, channels: usize) -> Self {
        let (fade_slope, scratch) =
            (1.0 / rate.frame_at(CROSSFADE).0.max(1) as f32, vec![0.0; 3 * LONGEST_RUN]);
        Self {
            channels,
            fade_slope,
            levels: None,
            audibility: None,
            ltc: LtcEncoder::default(),
            playing: None,
            fading: ArrayVec::new(),
            scratch,
        }
    }

    pub(crate) fn fill(
        &mut self,
        out: &mut [f32],
        frame: StreamFrame,
        timeline: &Timeline,
        parameters: &Parameters,
    ) {
        self.fill_with_voices(out, frame, timeline, parameters);
        let ltc_frame = StreamFrame(frame.0 + parameters.ltc_lead.load(Relaxed));
        add_ltc(&mut self.ltc, out, self.channels, ltc_frame, timeline);
        let is_muted = parameters.is_muted.load(Relaxed);
        let audibility = self.audibility.get_or_insert(GainRamp { gain: (!is_muted).into(), slope: 0.0 });
        audibility.slope = if is_muted { -self.fade_slope } else { self.fade_slope };
        if is_muted || audibility.gain < 1.0 {
            for (index, frame) in out.chunks_exact_mut(self.channels).enumerate() {
                frame.iter_mut().for_each(|sample| *sample *= audibility.at(index));
            }
            audibility.advance(out.len() / self.channels);
        }
    }

    fn fill_with_voices(
        &mut self,
        mut out: &mut [f32],
        mut frame: StreamFrame,
        timeline: &Timeline,
        parameters: &Parameters,
    ) {
        out.fill(0.0);
        while out.len() >= self.channels {
            let (place, straight_for) = timeline.run_at(frame);
            self.follow(place.filter(|place| place.segment.state == PlayState::Playing));
            let count = straight_for.min((out.len() / self.channels).min(LONGEST_RUN) as i64);
            let (run, rest) = out.split_at_mut(count as usize * self.channels);
            self.mix(run, parameters);
            (out, frame) = (rest, StreamFrame(frame.0 + count));
        }
    }

    fn mix(&mut self, out: &mut [f32], parameters: &Parameters) {
        let Self { channels, fade_slope, .. } = *self;
        let mut run = MixRun { out, channels, scratch: &mut self.scratch, fade_slope };
        if self.playing.as_mut().is_some_and(|voice| !voice.look_ahead(&run)) {
            parameters.missed_frames.fetch_add(run.frames() as u64, Relaxed);
        }
        let voices = || self.playing.iter().chain(&self.fading);
        let is_faded = parameters.is_faded.load(Relaxed);
        let wanted = if is_faded { 0.0 } else { parameters.volume.get() };
        let step = fade_slope * (CROSSFADE.0 / f64::from(parameters.volume_glide.get())).min(1.0) as f32;
        let (volume, panic) =
            self.levels.get_or_insert((wanted, GainRamp { gain: (!is_faded).into(), slope: 0.0 }));
        panic.slope = if is_faded { -step } else { step };

        voices().for_each(|voice| voice.add_to(&mut run, Fader::Master, FULL));
        if (*volume, wanted) != (1.0, 1.0) {
            for frame in run.out.chunks_exact_mut(channels) {
                *volume = wanted.clamp(*volume - step, *volume + step);
                frame.iter_mut().for_each(|sample| *sample *= *volume);
            }
        }
        voices().for_each(|voice| voice.add_to(&mut run, Fader::Panic, *panic));
        voices().for_each(|voice| voice.add_to(&mut run, Fader::Fixed, FULL));

        panic.advance(run.frames());
        self.playing.iter_mut().chain(&mut self.fading).for_each(|voice| voice.advance(run.frames()));
        self.fading.retain(|voice| voice.is_audible());
    }

    fn follow(&mut self, place: Option<Place>) {
        if let (Some(voice), Some(place)) = (&mut self.playing, &place)
            && voice.is_at(place)
        {
            // A song's successor has the same sound, which must play straight on.
            voice.song.clone_from(&place.segment.song);
            return;
        }
        if let Some(mut voice) = self.playing.take().filter(Voice::is_audible) {
            voice.crossfade.slope = -self.fade_slope;
            // Only a loop of a few frames can fill the list, and that is a buzz whatever we do.
            let _ = self.fading.try_push(voice);
        }
        self.playing = place.map(|Place { segment, position, .. }| {
            // Out of silence, a song's first attack is played as it was recorded.
            let is_silent = position <= Frame(0) || position < segment.song.sound_from;
            let gain = (is_silent && self.fading.iter().all(Voice::is_over)).into();
            Voice::new(Arc::clone(&segment.song), position, GainRamp { gain, slope: self.fade_slope })
        });
    }
}
