//! A stand-in for a sound card, paced by the computer's clock.

use player_motion::Seconds;
use player_transport::{Frame, SampleRate};

use super::{DeviceInfo, Output, Renderer};

const DEFAULT_RATE: SampleRate = SampleRate(48_000);
const PERIOD: Seconds = Seconds(0.01);
/// How far ahead it renders, and so how late its thread may wake without holding up the poses.
const LATENCY: Seconds = Seconds(0.03);
/// Enough for the level of a stereo song to be shown.
const CHANNELS: usize = 2;

pub(super) fn open(rate: Option<SampleRate>, promote: fn()) -> Output {
    let rate = rate.unwrap_or(DEFAULT_RATE);
    let info = DeviceInfo { id: Output::SILENT.into(), name: "the silent clock".into(), is_default: false };
    let (mut renderer, output) = Renderer::pair(info, rate, CHANNELS, Some(promote));
    let block = rate.frame_at(PERIOD).0.max(1);
    let mut discarded = vec![0.0; block as usize * CHANNELS];
    std::thread::spawn(move || {
        let start = crate::now();
        for due in (0..).map(|index| start + rate.seconds_at(Frame(index * block))) {
            crate::sleep_until(due);
            if renderer.handover.is_abandoned() {
                break;
            }
            renderer.render(&mut discarded, crate::now(), due + LATENCY);
        }
    });
    output
}
