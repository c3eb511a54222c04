//! Decoded audio: whole in memory, or in a store from which the pages that are needed are read ahead.

use std::ops::Range;
use std::{fmt, io};

use crate::pages::{PAGE_FRAMES, PageTable};
use crate::{Frame, SampleRate};

/// Where a long sound is kept. It may be slow, so no real-time thread calls it.
pub trait SoundStore: Send + Sync {
    /// Fills `out` with the samples from this one on, counted over all channels.
    fn read(&self, first_sample: u64, out: &mut [f32]) -> io::Result<()>;
}

enum Samples {
    Whole(Vec<f32>),
    Stored(Box<dyn SoundStore>, PageTable),
}

/// Frame after frame, each with a sample for every channel. Outside its length it is silent.
pub struct Sound {
    /// It must be the rate of the device that plays it.
    pub rate: SampleRate,
    /// At least one.
    pub channels: usize,
    /// The frame after the last.
    pub length: Frame,
    samples: Samples,
}

impl Sound {
    /// One that is always ready.
    pub fn in_memory(rate: SampleRate, channels: usize, samples: Vec<f32>) -> Self {
        let length = Frame((samples.len() / channels) as i64);
        Self { rate, channels, length, samples: Samples::Whole(samples) }
    }

    /// One that is heard only where [`Sound::load`] has been called.
    pub fn stored(rate: SampleRate, channels: usize, length: Frame, store: Box<dyn SoundStore>) -> Self {
        let pages = PageTable::new((length.0 as usize).div_ceil(PAGE_FRAMES));
        Self { rate, channels, length, samples: Samples::Stored(store, pages) }
    }

    /// Fills `out` with the frames from `first` on. It may wait for a disk.
    pub fn read(&self, first: Frame, out: &mut [f32]) -> io::Result<()> {
        let Samples::Stored(store, _) = &self.samples else {
            self.copy_ready(first, out);
            return Ok(());
        };
        let (first, out) = self.silence_outside(first, out);
        store.read(first as u64, out)
    }

    /// Every sample, which may be gigabytes.
    pub fn read_all(&self) -> io::Result<Vec<f32>> {
        let mut samples = vec![0.0; self.length.0 as usize * self.channels];
        self.read(Frame(0), &mut samples).map(|()| samples)
    }

    /// Brings a page into memory, in place of one that is not needed. Only one thread may load a sound.
    pub fn load(&self, page: usize, is_needed: impl Fn(usize) -> bool) -> io::Result<()> {
        if let Samples::Stored(_, pages) = &self.samples
            && !self.has(page)
        {
            let mut samples = vec![0.0; PAGE_FRAMES * self.channels];
            self.read(Frame((page * PAGE_FRAMES) as i64), &mut samples)?;
            pages.insert(page, &samples, is_needed);
        }
        Ok(())
    }

    /// Whether a page can be played now. Real-time safe.
    pub fn has(&self, page: usize) -> bool {
        let is_silent = (page * PAGE_FRAMES) as i64 >= self.length.0;
        is_silent || !matches!(&self.samples, Samples::Stored(_, pages) if !pages.has(page))
    }

    pub(crate) fn is_stored(&self) -> bool {
        matches!(self.samples, Samples::Stored(..))
    }

    /// As `read`, but what is not in memory is silence. Real-time safe.
    pub(crate) fn copy_ready(&self, first: Frame, out: &mut [f32]) {
        let (mut first, mut out) = self.silence_outside(first, out);
        let page_size = PAGE_FRAMES * self.channels;
        match &self.samples {
            Samples::Whole(samples) => out.copy_from_slice(&samples[first..][..out.len()]),
            Samples::Stored(_, pages) => {
                while !out.is_empty() {
                    let (part, rest) = out.split_at_mut(out.len().min(page_size - first % page_size));
                    pages.copy(first / page_size, first % page_size, part);
                    (first, out) = (first + part.len(), rest);
                }
            }
        }
    }

    /// Gives the part of `out` that lies within the sound, and the number of that part's first sample.
    fn silence_outside<'a>(&self, first: Frame, out: &'a mut [f32]) -> (usize, &'a mut [f32]) {
        let frames = (out.len() / self.channels) as i64;
        let [start, end] =
            [0, self.length.0].map(|it| (it - first.0).clamp(0, frames) as usize * self.channels);
        out[..start].fill(0.0);
        out[end..].fill(0.0);
        (first.0.clamp(0, self.length.0) as usize * self.channels, &mut out[start..end])
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} frames of {} channels at {} Hz", self.length.0, self.channels, self.rate.0)
    }
}

/// The pages that hold these frames. Every sound has its pages at the same frames.
pub(crate) fn pages_of(frames: Range<Frame>) -> Range<usize> {
    let [start, end] = [frames.start, frames.end].map(|frame| frame.0.max(0) as usize);
    start / PAGE_FRAMES..end.div_ceil(PAGE_FRAMES)
}
