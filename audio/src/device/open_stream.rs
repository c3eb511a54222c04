//! What every back end gives for a device that it has opened.

use player_motion::Seconds;
use player_transport::SampleRate;

use super::renderer::RendererHandle;
use super::request::DeviceInfo;

/// Latency costs no sync, so the period is long enough to be safe without real-time rights.
const PERIOD: Seconds = Seconds(0.02);

pub(super) struct OpenStream {
    pub info: DeviceInfo,
    /// How many of the stream's channels reach an output.
    pub outputs: usize,
    /// How it differs from what was asked for.
    pub warning: Option<String>,
    pub renderer: RendererHandle,
    /// Dropping it closes the device, which may wait for a server.
    pub stream: Box<dyn Send>,
}

/// How many frames a back end is asked to take at a time.
pub(super) fn period_frames(rate: SampleRate) -> u32 {
    (rate.frame_at(PERIOD).0 as u32).next_power_of_two()
}
