//! What the decoder hands on, and where it is collected.

use std::io::{self, ErrorKind};
use std::ops::RangeInclusive;

use crossbeam::channel::Sender;
use player_documents::memory::require_room;
use player_motion::Seconds;
use player_transport::{Frame, SampleRate};
use symphonia::core::audio::Channels;

use super::error::{DecodeError, MAX_SAMPLES, Notice};

const SAMPLE_RATES: RangeInclusive<u32> = 1_000..=768_000;
/// Samples are handed on in batches of about this size, so that the other thread is seldom woken.
pub(super) const BATCH_SAMPLES: usize = 1 << 15;

/// A song as its file has it.
pub(super) struct SoundFormat {
    pub rate: SampleRate,
    /// At least one channel.
    pub layout: Channels,
    /// 0 if the file does not say.
    pub declared_frames: usize,
}

/// What the decoder's thread hands on.
pub(super) enum Part {
    /// Comes again if the file has to be read a second time.
    Start(SoundFormat),
    /// Whole frames, interleaved.
    Samples(Vec<f32>),
}

impl Part {
    pub(super) fn send(self, parts: &Sender<Self>) -> Result<(), DecodeError> {
        parts.send(self).map_err(|_| io::Error::from(ErrorKind::BrokenPipe).into())
    }
}

/// What is known once the whole file has been read.
pub(super) struct Ending {
    pub rate: SampleRate,
    /// Frames handed on past this are padding.
    pub length: Frame,
    pub notices: Vec<Notice>,
}

impl Ending {
    pub(super) fn seconds(&self) -> Seconds {
        self.rate.seconds_at(self.length)
    }
}

pub(super) fn checked_rate(rate: u32) -> Result<SampleRate, DecodeError> {
    let outside = || DecodeError::Unsupported(format!("its sample rate, {rate} Hz, is outside 1 to 768 kHz"));
    SAMPLE_RATES.contains(&rate).then_some(SampleRate(rate)).ok_or_else(outside)
}

/// Makes room for more samples, or refuses instead of aborting.
pub(super) fn reserve(samples: &mut Vec<f32>, more: usize) -> Result<(), DecodeError> {
    if samples.len().saturating_add(more) > MAX_SAMPLES {
        return Err(DecodeError::TooLarge);
    }
    if more > samples.capacity() - samples.len() {
        require_room((more * size_of::<f32>()) as u64).map_err(|_| DecodeError::NoMemory)?;
    }
    samples.try_reserve(more).map_err(|_| DecodeError::NoMemory)
}

pub(super) fn extend(samples: &mut Vec<f32>, more: &[f32]) -> Result<(), DecodeError> {
    reserve(samples, more.len()).map(|()| samples.extend_from_slice(more))
}
