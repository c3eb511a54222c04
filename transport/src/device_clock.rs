//! Counts the frames that a device takes, and says when its timestamps can be trusted.

use player_motion::Seconds;

use crate::clock_filter::{ClockFilter, ClockLine};
use crate::units::StreamFrame;
use crate::{HostTime, SampleRate};

/// Nothing plays until the device's timestamps have agreed for this long, or until the timeout.
const SETTLING: Seconds = Seconds(0.04);
const SETTLING_TIMEOUT: Seconds = Seconds(1.5);

/// What is known of a device's timing. It can be learnt while the song is still loading, and then be given
/// to [`Playhead::adopt`](crate::Playhead::adopt). Real-time safe.
pub struct DeviceClock {
    filter: ClockFilter,
    taken: StreamFrame,
    first_call: Option<HostTime>,
    is_settled: bool,
}

impl DeviceClock {
    /// For a device that has taken no frames yet.
    pub fn new(rate: SampleRate) -> Self {
        Self { filter: ClockFilter::new(rate), taken: StreamFrame(0), first_call: None, is_settled: false }
    }

    /// Notes a block of silence, whose first frame will be `heard` then.
    pub fn idle(&mut self, frames: usize, now: HostTime, heard: HostTime) {
        self.observe(frames, now, heard);
    }

    pub(crate) fn observe(&mut self, frames: usize, now: HostTime, heard: HostTime) -> ClockLine {
        let line = self.filter.observe(self.taken, heard);
        self.taken.0 += frames as i64;
        let waited = now - *self.first_call.get_or_insert(now);
        self.is_settled |= self.filter.steady_for() >= SETTLING || waited >= SETTLING_TIMEOUT;
        line
    }

    /// Takes the reported `time` of a block's first frame, and gives it without its jitter.
    pub fn time_of_block(&mut self, frames: usize, now: HostTime, time: HostTime) -> HostTime {
        let first = self.taken;
        self.observe(frames, now, time).time_of(first)
    }

    /// The first frame that the device has not been given.
    pub(crate) fn taken(&self) -> StreamFrame {
        self.taken
    }

    pub(crate) fn is_settled(&self) -> bool {
        self.is_settled
    }
}
