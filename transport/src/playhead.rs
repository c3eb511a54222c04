//! The audio callback's side of the transport.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use player_motion::Seconds;
use ringbuf::HeapCons;
use ringbuf::traits::Consumer;

use crate::clock_filter::ClockLine;
use crate::mixer::Mixer;
use crate::parameters::Parameters;
use crate::timeline::Timeline;
use crate::units::StreamFrame;
use crate::varispeed::Varispeed;
use crate::{Command, DeviceClock, HostTime, SampleRate, Snapshot, SnapshotReader, schedule};

/// Allows for the callback's own work between reading the clock and publishing, and for a late wake-up.
const PUBLISHING: Seconds = Seconds(0.001);
/// How far behind its own lead an output may be and still find its segment.
const HISTORY_MARGIN: Seconds = Seconds(0.1);
/// For so long a command waits for its sound to be read, while the song plays on as it was.
const DISK_TIMEOUT: Seconds = Seconds(3.0);

/// What a playhead takes over from the one before it.
#[derive(Clone)]
pub(crate) struct Handover {
    timeline: Timeline,
    line: ClockLine,
}

impl Handover {
    pub(crate) fn new(snapshot: Snapshot, now: HostTime, pause: bool) -> Option<Self> {
        let (line, mut timeline) = (snapshot.line.filter(|_| snapshot.has_song())?, snapshot.timeline);
        if pause {
            timeline.freeze(line.frame_at(now).min(snapshot.rendered));
        }
        Some(Self { timeline, line })
    }
}

/// Owns the position. A clock source drives it through [`Playhead::render`], and other threads reach it
/// through the handle that made it.
pub struct Playhead {
    channels: usize,
    clock: DeviceClock,
    mixer: Mixer,
    varispeed: Varispeed,
    state: Snapshot,
    handover: Option<Handover>,
    commands: HeapCons<Command>,
    /// Since when the next command has waited for its sound.
    waiting_since: Option<HostTime>,
    parameters: Arc<Parameters>,
    readers: [triple_buffer::Input<Snapshot>; 2],
}

impl Playhead {
    pub(crate) fn new(
        rate: SampleRate,
        channels: usize,
        commands: HeapCons<Command>,
        parameters: Arc<Parameters>,
        readers: [triple_buffer::Input<Snapshot>; 2],
        handover: Option<Handover>,
    ) -> Self {
        let (clock, mixer, state) = (DeviceClock::new(rate), Mixer::new(rate, channels), Snapshot::default());
        Self {
            channels,
            clock,
            mixer,
            varispeed: Varispeed::new(channels),
            state,
            handover,
            commands,
            waiting_since: None,
            parameters,
            readers,
        }
    }

    /// Spares the wait for the device's timestamps to settle. Call it before the first `render`. Real-time safe.
    pub fn adopt(&mut self, clock: DeviceClock) {
        self.clock = clock;
    }

    /// Fills `out` with interleaved frames, the first of which will be `heard` then. Real-time safe.
    pub fn render(&mut self, out: &mut [f32], now: HostTime, heard: HostTime) {
        let (taken, frames) = (self.clock.taken(), out.len() / self.channels);
        let device = self.clock.observe(frames, now, heard);
        let speed = self
            .parameters
            .has_varispeed
            .load(Relaxed)
            .then(|| 1.0 + f64::from(self.parameters.extra_speed.get()));
        let (first, line, rendered) = match (speed, &self.varispeed) {
            (Some(speed), varispeed) => (
                varispeed.mixed(),
                varispeed.line(&device, taken, speed),
                varispeed.mixed_after(frames, speed),
            ),
            (None, _) => (taken, device, self.clock.taken()),
        };
        (self.state.line, self.state.rendered) = (Some(line), rendered);
        if self.clock.is_settled() {
            self.plan(first, &line, now);
        }
        for reader in &mut self.readers {
            reader.input_buffer_mut().copy_from(&self.state);
            reader.publish();
        }
        let mut mix =
            |out: &mut [f32], first| self.mixer.fill(out, first, &self.state.timeline, &self.parameters);
        match speed {
            Some(speed) => self.varispeed.fill(out, speed, mix),
            None => mix(out, first),
        }
        self.parameters.peak.raise_to(out.iter().fold(0.0, |peak, sample| sample.abs().max(peak)));
    }

    fn plan(&mut self, first: StreamFrame, line: &ClockLine, now: HostTime) {
        let Snapshot { timeline, commands_applied, .. } = &mut self.state;
        if let Some(handover) = self.handover.take() {
            *timeline = handover.timeline;
            timeline.shift(line.frame_at(now).0 - handover.line.frame_at(now).0);
        }
        let lag = Seconds(f64::from(self.parameters.least_lead.get().min(0.0)) - HISTORY_MARGIN.0);
        let ltc_first = StreamFrame(first.0 + self.parameters.ltc_lead.load(Relaxed));
        timeline.forget_before(line.frame_at(now + lag).min(first).min(ltc_first));
        let lead = Seconds(self.parameters.greatest_lead.get().into());
        let unsent = line.frame_at(now + lead + SnapshotReader::ALERT_SLEEP + PUBLISHING);
        schedule::update(timeline, line, unsent.max(first).max(ltc_first), |timeline| {
            let destination = self.commands.first()?.destination(timeline);
            let waits = destination.is_some_and(|(song, position)| !song.is_ready_at(position))
                && now - *self.waiting_since.get_or_insert(now) < DISK_TIMEOUT
                && !self.commands.iter().skip(1).any(Command::overtakes);
            (!waits).then_some(())?;
            self.waiting_since = None;
            *commands_applied += 1;
            self.commands.try_pop()
        });
    }
}
