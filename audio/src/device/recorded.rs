//! What every back end gives for an input.

use player_transport::{HostTime, SampleRate};

/// The next samples of one channel.
#[derive(Clone, Copy)]
pub struct Recorded<'a> {
    /// They follow those of the block before.
    pub samples: &'a [f32],
    /// The input's own.
    pub rate: SampleRate,
    /// When the first of them came in.
    pub time: HostTime,
}

/// The chosen channel of a frame, or the mean of its first two.
pub(super) fn one_channel(channel: Option<usize>, channels: usize, sample: impl Fn(usize) -> f32) -> f32 {
    channel.map_or_else(|| (sample(0) + sample(1 % channels)) / 2.0, &sample)
}
