//! The audio callback's side of the transport.

use std::sync::Arc;

use player_motion::Seconds;

use crate::clock_filter::Line;
use crate::mixer::Mixer;
use crate::remote::Dials;
use crate::timeline::Timeline;
use crate::units::StreamFrame;
use crate::{Command, DeviceClock, Feed, HostTime, SampleRate, Snapshot, schedule};

/// Allows for the callback's own work between reading the clock and publishing, and for a late wake-up.
const PUBLISHING: Seconds = Seconds(0.001);
/// How far behind its own lead an output may be and still find its segment.
const HISTORY_MARGIN: Seconds = Seconds(0.1);

/// What a playhead takes over from the one before it.
#[derive(Clone)]
pub(crate) struct Inheritance {
    timeline: Timeline,
    line: Line,
}

impl Inheritance {
    pub(crate) fn new(snapshot: Snapshot, now: HostTime, pause: bool) -> Option<Self> {
        let (line, mut timeline) = (snapshot.line.filter(|_| snapshot.has_song())?, snapshot.timeline);
        if pause {
            timeline.freeze(line.frame_at(now).min(snapshot.rendered));
        }
        Some(Self { timeline, line })
    }
}

/// Owns the position. A device, the silent clock, a rehearsal and the tests all drive it through
/// [`Playhead::render`]. [`Remote::new`](crate::Remote::new) makes one.
pub struct Playhead {
    channels: usize,
    clock: DeviceClock,
    mixer: Mixer,
    state: Snapshot,
    inheritance: Option<Inheritance>,
    commands: rtrb::Consumer<Command>,
    dials: Arc<Dials>,
    readers: [triple_buffer::Input<Snapshot>; 2],
}

impl Playhead {
    pub(crate) fn new(
        rate: SampleRate,
        channels: usize,
        commands: rtrb::Consumer<Command>,
        dials: Arc<Dials>,
        readers: [triple_buffer::Input<Snapshot>; 2],
        inheritance: Option<Inheritance>,
    ) -> Self {
        let (clock, mixer, state) = (DeviceClock::new(rate), Mixer::new(rate, channels), Snapshot::default());
        Self { channels, clock, mixer, state, inheritance, commands, dials, readers }
    }

    /// Spares the wait for the device's timestamps to settle. Call it before the first `render`. Real-time safe.
    pub fn adopt(&mut self, clock: DeviceClock) {
        self.clock = clock;
    }

    /// Fills `out` with interleaved frames, the first of which will be `heard` then. Real-time safe.
    pub fn render(&mut self, out: &mut [f32], now: HostTime, heard: HostTime) {
        let first = self.clock.taken();
        let line = self.clock.observe(out.len() / self.channels, now, heard);
        (self.state.line, self.state.rendered) = (Some(line), self.clock.taken());
        if self.clock.is_settled() {
            self.plan(first, &line, now);
        }
        for reader in &mut self.readers {
            reader.input_buffer_mut().copy_from(&self.state);
            reader.publish();
        }
        self.mixer.fill(out, first, &self.state.timeline);
        self.mixer.amplify(out, self.dials.volume.get(), Seconds(self.dials.volume_glide.get().into()));
        self.dials.peak.raise_to(out.iter().fold(0.0, |peak, sample| sample.abs().max(peak)));
    }

    fn plan(&mut self, first: StreamFrame, line: &Line, now: HostTime) {
        let Snapshot { timeline, commands_applied, .. } = &mut self.state;
        if let Some(inheritance) = self.inheritance.take() {
            *timeline = inheritance.timeline;
            timeline.shift(line.frame_at(now).0 - inheritance.line.frame_at(now).0);
        }
        let lag = Seconds(f64::from(self.dials.least_lead.get().min(0.0)) - HISTORY_MARGIN.0);
        timeline.forget_before(line.frame_at(now + lag).min(first));
        let lead = Seconds(self.dials.greatest_lead.get().into());
        let unsent = line.frame_at(now + lead + Feed::ALERT_SLEEP + PUBLISHING);
        let commands = std::iter::from_fn(|| self.commands.pop().ok()).inspect(|_| *commands_applied += 1);
        schedule::update(timeline, unsent.max(first), commands);
    }
}
