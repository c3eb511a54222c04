//! Fits a song to a device while it is being decoded, without moving any of it in time.

use player_transport::{Frame, SampleRate, Sound};

use super::error::MAX_SAMPLES;
use super::mix_down::MixDown;
use super::part::{SoundFormat, extend, reserve};
use super::resample::Resampling;
use super::sound_file::{SampleWriter, SoundEntry, SoundFacts};
use super::{DecodeError, Notice};

/// A song's last block may be padded.
const SPARE_FRAMES: usize = 1 << 13;
/// 4 MB. A sound of no more samples stays in memory, and a longer one goes to the cache in parts of this size.
const SHORT_SOUND: usize = 1 << 20;

pub(super) struct Conformer<'a> {
    source: SoundFormat,
    mix_down: Option<MixDown>,
    resampling: Option<Resampling>,
    rate: SampleRate,
    channels: usize,
    /// Those that have not been written.
    samples: Vec<f32>,
    /// Without one, the whole sound stays in memory.
    entry: Option<&'a SoundEntry>,
    writer: Option<SampleWriter>,
    /// A mix-down is turned down by this, which is only as far as it takes not to clip.
    headroom: f32,
}

impl<'a> Conformer<'a> {
    /// Refuses at once a song that says that it is too long, and spares any other the copies of a growing list.
    pub(super) fn new(
        source: SoundFormat,
        (rate, most_channels): (SampleRate, usize),
        entry: Option<&'a SoundEntry>,
    ) -> Result<Self, DecodeError> {
        let fits = source.layout.count() <= most_channels;
        let channels = if fits { source.layout.count() } else { most_channels.min(2) };
        let mut conformer = Self {
            mix_down: (!fits).then(|| MixDown::new(&source.layout, channels == 1)),
            resampling: (source.rate != rate)
                .then(|| Resampling::new(source.rate, rate, channels))
                .transpose()?,
            rate,
            channels,
            samples: Vec::new(),
            entry,
            writer: None,
            headroom: 1.0,
            source,
        };
        let declared = conformer.samples_for(conformer.source.declared_frames.saturating_add(SPARE_FRAMES));
        let all = declared.saturating_add(conformer.resampling.as_ref().map_or(0, Resampling::overshoot));
        let is_written = entry.is_some() && all <= MAX_SAMPLES;
        reserve(&mut conformer.samples, if is_written { all.min(SHORT_SOUND) } else { all })?;
        Ok(conformer)
    }

    /// Takes whole frames of the source.
    pub(super) fn push(&mut self, samples: &[f32]) -> Result<(), DecodeError> {
        let mixed = self.mix_down.as_ref().map(|mix_down| mix_down.apply(samples));
        let samples = mixed.as_deref().unwrap_or(samples);
        match &mut self.resampling {
            Some(resampling) => resampling.push(samples, &mut self.samples)?,
            None => extend(&mut self.samples, samples)?,
        }
        let Some(entry) = self.entry.filter(|_| self.samples.len() > SHORT_SOUND) else { return Ok(()) };
        self.note_peak();
        let expected = self.samples_for(self.source.declared_frames);
        let writer =
            self.writer.take().map_or_else(|| entry.create(expected), Ok).map_err(DecodeError::Cache)?;
        let writer = self.writer.insert(writer);
        if writer.samples + self.samples.len() > MAX_SAMPLES {
            return Err(DecodeError::TooLarge);
        }
        writer.write(&self.samples).map_err(DecodeError::Cache)?;
        self.samples.clear();
        Ok(())
    }

    /// Keeps this many of the source's frames, which are no more than were pushed.
    pub(super) fn finish(
        mut self,
        length: Frame,
        mut notices: Vec<Notice>,
    ) -> Result<(Sound, Vec<Notice>), DecodeError> {
        let (kept, channels) = (self.samples_for(length.0 as usize), self.channels);
        let rest = kept.saturating_sub(self.writer.as_ref().map_or(0, |writer| writer.samples));
        if let Some(resampling) = self.resampling.take() {
            resampling.flush(&mut self.samples, rest)?;
        }
        self.samples.truncate(rest);
        self.note_peak();
        notices.extend(
            self.mix_down.map(|_| Notice::MixedDown { from: self.source.layout.count(), to: channels }),
        );
        let Some((entry, mut writer)) = self.entry.zip(self.writer) else {
            self.samples.shrink_to_fit();
            self.samples.iter_mut().for_each(|sample| *sample /= self.headroom);
            return Ok((Sound::in_memory(self.rate, channels, self.samples), notices));
        };
        let facts = SoundFacts { channels, samples: kept as u64, headroom: self.headroom, notices };
        writer.write(&self.samples).and_then(|()| entry.keep(writer, facts)).map_err(DecodeError::Cache)
    }

    fn note_peak(&mut self) {
        if self.mix_down.is_some() {
            self.headroom = self.samples.iter().fold(self.headroom, |peak, sample| sample.abs().max(peak));
        }
    }

    /// In whole numbers, since one frame too many can add a pip.
    fn samples_for(&self, source_frames: usize) -> usize {
        let frames = source_frames.saturating_mul(self.rate.0 as usize).div_ceil(self.source.rate.0 as usize);
        frames.saturating_mul(self.channels)
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_1_SQRT_2;

    use symphonia::core::audio::{Channels, Position};

    use super::*;

    /// The samples arrive in parts of this many frames.
    fn conformed(samples: &[f32], speakers: u64, [from, to]: [u32; 2], part: usize) -> Vec<f32> {
        let layout = Channels::Positioned(Position::from_bits_truncate(speakers));
        let (channels, source) =
            (layout.count(), SoundFormat { rate: SampleRate(from), layout, declared_frames: 0 });
        let mut conformer = Conformer::new(source, (SampleRate(to), 2), None).unwrap();
        samples.chunks(part * channels).for_each(|part| conformer.push(part).unwrap());
        conformer.finish(Frame((samples.len() / channels) as i64), Vec::new()).unwrap().0.read_all().unwrap()
    }

    #[test]
    fn resampling_moves_a_pulse_by_less_than_a_microsecond() {
        for [from, to] in
            [[44_100, 48_000], [48_000, 44_100], [8_000, 48_000], [192_000, 44_100], [22_051, 48_000]]
        {
            let pulse =
                |index: u32| (-((f64::from(index) / f64::from(from) - 0.25) / 0.002).powi(2)).exp() as f32;
            let samples = conformed(&Vec::from_iter((0..from).map(pulse)), 0b1, [from, to], 4096);
            assert_eq!(samples.len(), to as usize);
            let energy = samples.iter().map(|&sample| f64::from(sample).powi(2));
            let centre = energy.clone().zip(0..).map(|(it, index)| it * f64::from(index)).sum::<f64>()
                / energy.sum::<f64>();
            assert!((centre / f64::from(to) - 0.25).abs() < 1e-6, "{from} to {to}: {centre}");
        }
    }

    #[test]
    fn a_tone_is_resampled_without_a_seam_however_it_is_cut_into_parts() {
        let tone = |rate: u32| {
            let phase = move |index: u32| f64::from(index) * 3000.0 / f64::from(rate);
            Vec::from_iter((0..rate).flat_map(|index| [phase(index).sin() as f32, phase(index).cos() as f32]))
        };
        for part in [1, 1000, 100_000] {
            let (samples, expected) = (conformed(&tone(44_100), 0b11, [44_100, 48_000], part), tone(48_000));
            assert_eq!(samples.len(), expected.len());
            // The tone starts and stops abruptly, and so rings there.
            assert!((2000..94_000).all(|index| (samples[index] - expected[index]).abs() < 1e-4), "{part}");
        }
    }

    #[test]
    fn a_mix_down_keeps_sides_apart_and_never_clips() {
        let mix = |samples: [f32; 6]| conformed(&samples, 0b11_1111, [48_000; 2], 1);
        assert_eq!(mix([0.5, 0.0, 0.0, 0.0, 0.0, 1.0]), [0.5, FRAC_1_SQRT_2]);
        assert_eq!(mix([1.0; 6]), [1.0, 1.0]);
    }
}
