//! The audio callback's side of the transport, and the handles that other threads hold to it.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use player_motion::Seconds;

use crate::clock_filter::{ClockFilter, Line};
use crate::mixer::Mixer;
use crate::schedule::Schedule;
use crate::timeline::Timeline;
use crate::units::StreamFrame;
use crate::{Command, Follower, HostTime, SampleRate};

const COMMAND_CAPACITY: usize = 256;
/// Nothing plays until the device's timestamps have agreed for this long, or have had their chance.
const SETTLING: Seconds = Seconds(0.04);
const SETTLING_PATIENCE: Seconds = Seconds(1.5);
/// Allows for the callback's own work between reading the clock and publishing, and for a late wake-up.
const PUBLISHING: Seconds = Seconds(0.002);
/// How far behind its own lead an output may be and still find its segment.
const HISTORY_MARGIN: Seconds = Seconds(0.1);

/// When each frame is heard, and what it holds.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub(crate) line: Option<Line>,
    /// The first frame that the device has not been given.
    pub(crate) rendered: StreamFrame,
    pub(crate) timeline: Timeline,
}

/// The newest snapshot, for one reader. Wait-free: it is never full, and never empty.
pub struct Feed(triple_buffer::Output<Snapshot>);

impl Feed {
    /// Real-time safe.
    pub fn latest(&mut self) -> &Snapshot {
        self.0.read()
    }
}

/// Controls and watches a playhead, without waiting.
pub struct Remote {
    commands: rtrb::Producer<Command>,
    volume: Arc<AtomicU32>,
    feed: Feed,
}

impl Remote {
    pub fn latest(&mut self) -> &Snapshot {
        self.feed.latest()
    }

    /// Unlike a command this acts at once, since no pose depends on it. The change is smoothed.
    pub fn set_volume(&self, gain: f32) {
        self.volume.store(gain.to_bits(), Relaxed);
    }

    /// Gives the command back if the queue is full, which means that the callback is not running.
    pub fn send(&mut self, command: Command) -> Result<(), Command> {
        self.commands.push(command).map_err(|rtrb::PushError::Full(command)| command)
    }
}

/// Owns the position. A device, the silent clock and the tests all drive it through [`Playhead::render`].
pub struct Playhead {
    channels: usize,
    leads: RangeInclusive<Seconds>,
    filter: ClockFilter,
    schedule: Schedule,
    mixer: Mixer,
    rendered: StreamFrame,
    first_call: Option<HostTime>,
    settled: bool,
    commands: rtrb::Consumer<Command>,
    volume: Arc<AtomicU32>,
    readers: [triple_buffer::Input<Snapshot>; 2],
}

impl Playhead {
    /// `leads` spans those of all the outputs. `channels` is the device's, at least one.
    pub fn new(rate: SampleRate, channels: usize, leads: RangeInclusive<Seconds>) -> (Self, Remote, Feed) {
        let (remote, commands) = rtrb::RingBuffer::new(COMMAND_CAPACITY);
        let [(to_sender, feed), (to_remote, remote_feed)] =
            [(); 2].map(|()| triple_buffer::triple_buffer(&Snapshot::default()));
        let volume = Arc::new(AtomicU32::new(1f32.to_bits()));
        let playhead = Self {
            channels,
            leads,
            filter: ClockFilter::new(rate),
            schedule: Schedule::default(),
            mixer: Mixer::new(rate, channels),
            rendered: StreamFrame(0),
            first_call: None,
            settled: false,
            commands,
            volume: Arc::clone(&volume),
            readers: [to_sender, to_remote],
        };
        (playhead, Remote { commands: remote, volume, feed: Feed(remote_feed) }, Feed(feed))
    }

    /// Fills `out` with interleaved frames, the first of which will be `heard` then. Real-time safe.
    pub fn render(&mut self, out: &mut [f32], now: HostTime, heard: HostTime) {
        let first = self.rendered;
        self.rendered.0 += (out.len() / self.channels) as i64;
        let line = self.filter.observe(first, heard);
        let waited = now - *self.first_call.get_or_insert(now);
        self.settled |= self.filter.steady_for() >= SETTLING || waited >= SETTLING_PATIENCE;
        if self.settled {
            self.plan(first, &line, now);
        }
        let timeline = &self.schedule.timeline;
        for reader in &mut self.readers {
            reader.write(Snapshot { line: Some(line), rendered: self.rendered, timeline: timeline.clone() });
        }
        self.mixer.fill(out, first, timeline);
        self.mixer.amplify(out, f32::from_bits(self.volume.load(Relaxed)));
    }

    fn plan(&mut self, first: StreamFrame, line: &Line, now: HostTime) {
        let hindmost = line.frame_at(now + Seconds(self.leads.start().0.min(0.0) - HISTORY_MARGIN.0));
        self.schedule.timeline.forget_before(hindmost.min(first));
        let unsent = line.frame_at(now + *self.leads.end() + Follower::LONGEST_SLEEP + PUBLISHING);
        let commands = &mut self.commands;
        self.schedule.update(unsent.max(first), std::iter::from_fn(|| commands.pop().ok()));
    }
}
