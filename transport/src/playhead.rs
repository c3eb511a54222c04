//! The audio callback's side of the transport.

use std::sync::Arc;

use player_motion::Seconds;

use crate::clock_filter::{ClockFilter, Line};
use crate::mixer::Mixer;
use crate::remote::Dials;
use crate::timeline::Timeline;
use crate::units::StreamFrame;
use crate::{Command, Feed, HostTime, SampleRate, Snapshot, schedule};

/// Nothing plays until the device's timestamps have agreed for this long, or have had their chance.
const SETTLING: Seconds = Seconds(0.04);
const SETTLING_PATIENCE: Seconds = Seconds(1.5);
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
    filter: ClockFilter,
    mixer: Mixer,
    state: Snapshot,
    first_call: Option<HostTime>,
    settled: bool,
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
        let (filter, mixer, state) =
            (ClockFilter::new(rate), Mixer::new(rate, channels), Snapshot::default());
        Self {
            channels,
            filter,
            mixer,
            state,
            first_call: None,
            settled: false,
            inheritance,
            commands,
            dials,
            readers,
        }
    }

    /// Fills `out` with interleaved frames, the first of which will be `heard` then. Real-time safe.
    pub fn render(&mut self, out: &mut [f32], now: HostTime, heard: HostTime) {
        let first = self.state.rendered;
        self.state.rendered.0 += (out.len() / self.channels) as i64;
        let line = *self.state.line.insert(self.filter.observe(first, heard));
        let waited = now - *self.first_call.get_or_insert(now);
        self.settled |= self.filter.steady_for() >= SETTLING || waited >= SETTLING_PATIENCE;
        if self.settled {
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
