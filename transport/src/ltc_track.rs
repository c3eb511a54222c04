//! Adds each song's timecode to the device's buffer. It has its own lead, and at a jump it cuts with no crossfade.

use player_motion::Seconds;
use player_sync::LtcEncoder;

use crate::timeline::Timeline;
use crate::units::StreamFrame;
use crate::{Frame, PlayState};

/// `frame` is the one whose timecode goes into the buffer's first. Real-time safe.
pub(crate) fn add_ltc(
    encoder: &mut LtcEncoder,
    out: &mut [f32],
    channels: usize,
    mut frame: StreamFrame,
    timeline: &Timeline,
) {
    let mut frames = out.chunks_exact_mut(channels);
    while frames.len() > 0 {
        let (place, straight_for) = timeline.run_at(frame);
        let count = straight_for.min(frames.len() as i64);
        let mut run = frames.by_ref().take(count as usize);
        if let Some(place) = place.filter(|it| it.segment.state == PlayState::Playing)
            && let Some(timecode) = &place.segment.song.timecode
            && let Some((bus, gain)) = &timecode.ltc
        {
            let start = timecode.start.start(timecode.rate).0;
            for (outputs, position) in run.by_ref().zip(place.position.0..) {
                let time = Seconds(start + place.segment.song.grid.seconds_at(Frame(position)).0);
                let value = gain * encoder.sample(time, timecode.rate);
                bus.outputs.iter().filter(|&&it| it < channels).for_each(|&it| outputs[it] += value);
            }
        }
        run.for_each(drop);
        frame.0 += count;
    }
}
