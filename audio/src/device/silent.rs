//! A stand-in for a sound card, paced by the computer's clock.

use player_motion::Seconds;
use player_transport::{ClockSource, Frame, Playhead, SampleRate};

use super::renderer::{Renderer, RendererHandle};

const PERIOD: Seconds = Seconds(0.01);
/// How far ahead it renders, and so how late its thread may wake without holding up the poses.
const LATENCY: Seconds = Seconds(0.03);
/// Enough for the level of a stereo song to be shown.
const LEAST_CHANNELS: usize = 2;

/// Keeps time when there is nothing to hear, or nothing to hear it on. Its thread ends when it is dropped.
pub struct SilentClock(RendererHandle);

impl SilentClock {
    /// What stands for it where a device is named.
    pub const ID: &str = "none";

    /// `promote` runs once on its thread.
    pub fn start((rate, channels): (SampleRate, usize), promote: fn()) -> Self {
        let channels = channels.max(LEAST_CHANNELS);
        let (mut renderer, handle) = Renderer::new(rate, channels, Some(promote));
        let block = rate.frame_at(PERIOD).0.max(1);
        let mut discarded = vec![0.0; block as usize * channels];
        std::thread::spawn(move || {
            let start = crate::now();
            for due in (0..).map(|index| start + rate.seconds_at(Frame(index * block))) {
                crate::sleep_until(due);
                if !renderer.is_wanted() {
                    break;
                }
                renderer.render(&mut discarded, crate::now(), due + LATENCY);
            }
        });
        Self(handle)
    }
}

impl ClockSource for SilentClock {
    fn format(&self) -> (SampleRate, usize) {
        (self.0.rate, self.0.channels)
    }

    fn drive(&mut self, playhead: Playhead) {
        self.0.give(playhead);
    }
}
