//! From one sample rate to another, a part at a time, without delay.

use player_transport::SampleRate;
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler};

use super::DecodeError;
use super::part::extend;

/// About this many input frames go into each transform: enough for a filter that keeps all that is heard.
const TRANSFORM_FRAMES: u32 = 1024;

/// Takes samples at one rate, and gives them at another.
pub struct Resampling {
    filter: Fft<f32>,
    /// Input that does not fill a transform yet.
    waiting: Vec<f32>,
    block: Vec<f32>,
    /// Samples of the filter's delay that have yet to be dropped.
    delay: usize,
}

impl Resampling {
    /// For frames of so many channels.
    pub fn new(from: SampleRate, to: SampleRate, channels: usize) -> Result<Self, DecodeError> {
        // With an even number of the rates' common periods, the filter's delay is a whole number of frames.
        let even_block = 2 * from.0 / num_integer::gcd(from.0, to.0);
        let frames = TRANSFORM_FRAMES.next_multiple_of(even_block) as usize;
        let filter =
            Fft::new(from.0 as usize, to.0 as usize, frames, channels, FixedSync::Both).map_err(failed)?;
        let (block, delay) =
            (vec![0.0; filter.output_frames_next() * channels], filter.output_delay() * channels);
        Ok(Self { filter, waiting: Vec::new(), block, delay })
    }

    /// [`Resampling::flush`] may give this many samples more than were asked for.
    pub(super) fn overshoot(&self) -> usize {
        self.block.len()
    }

    /// Adds to `out` as much as is ready.
    pub fn push(&mut self, samples: &[f32], out: &mut Vec<f32>) -> Result<(), DecodeError> {
        let (channels, frames) = (self.filter.nbr_channels(), self.filter.input_frames_next());
        self.waiting.extend_from_slice(samples);
        for input in self.waiting.chunks_exact(frames * channels) {
            let input = InterleavedSlice::new(input, channels, frames).map_err(failed)?;
            let room = self.filter.output_frames_next();
            let mut output = InterleavedSlice::new_mut(&mut self.block, channels, room).map_err(failed)?;
            self.filter.process_into_buffer(&input, &mut output, None).map_err(failed)?;
            let dropped = self.delay.min(self.block.len());
            self.delay -= dropped;
            extend(out, &self.block[dropped..])?;
        }
        self.waiting.drain(..self.waiting.len() - self.waiting.len() % (frames * channels));
        Ok(())
    }

    /// Follows the input with silence until `out` has this many samples.
    pub(super) fn flush(mut self, out: &mut Vec<f32>, samples: usize) -> Result<(), DecodeError> {
        let silence = vec![0.0; self.filter.input_frames_next() * self.filter.nbr_channels()];
        while out.len() < samples {
            self.push(&silence, out)?;
        }
        Ok(())
    }
}

fn failed(error: impl std::error::Error) -> DecodeError {
    DecodeError::Unsupported(format!("cannot be resampled: {error}"))
}
