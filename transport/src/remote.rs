//! The handles that other threads hold to a playhead.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use player_motion::Seconds;

use crate::playhead::Inheritance;
use crate::{Command, HostTime, Playhead, SampleRate, Snapshot};

const COMMAND_CAPACITY: usize = 4096;
/// Kept from what a fader can send without end, so that there is room for a stop.
const RESERVED_COMMANDS: usize = 256;

#[derive(Default)]
pub(crate) struct AtomicF32(AtomicU32);

impl AtomicF32 {
    pub(crate) fn get(&self) -> f32 {
        f32::from_bits(self.0.load(Relaxed))
    }

    fn set(&self, value: f32) {
        self.0.store(value.to_bits(), Relaxed);
    }

    /// Floats that are not negative sort as their bits do.
    pub(crate) fn raise_to(&self, size: f32) {
        self.0.fetch_max(size.to_bits(), Relaxed);
    }
}

/// What acts at once instead of being scheduled. Each value stands alone, so no order among them is needed.
#[derive(Default)]
pub(crate) struct Dials {
    pub volume: AtomicF32,
    /// Seconds for the volume to move by 1.
    pub volume_glide: AtomicF32,
    pub least_lead: AtomicF32,
    pub greatest_lead: AtomicF32,
    pub peak: AtomicF32,
    commands_sent: AtomicU64,
}

/// The newest snapshot, for one reader. Wait-free: it is never full, and never empty. Real-time safe.
pub struct Feed {
    snapshots: triple_buffer::Output<Snapshot>,
    dials: Arc<Dials>,
}

impl Feed {
    /// How long a sender may sleep while a command is on its way, and still learn of it in time.
    pub(crate) const ALERT_SLEEP: Seconds = Seconds(0.001);
    /// Otherwise, only corrections of the clock and the steps of an ease are missed by sleeping. Above 80 BPM
    /// the next pip comes sooner, so this costs no wake-up of its own.
    const CALM_SLEEP: Seconds = Seconds(0.012);

    pub fn latest(&mut self) -> &Snapshot {
        self.snapshots.read()
    }

    /// How long after reading [`Feed::latest`] to read it again at the latest. Whoever sends a command must
    /// also wake the reader.
    pub fn longest_sleep(&self) -> Seconds {
        if self.is_up_to_date() { Self::CALM_SLEEP } else { Self::ALERT_SLEEP }
    }

    fn is_up_to_date(&self) -> bool {
        self.snapshots.output_buffer().commands_applied >= self.dials.commands_sent.load(Relaxed)
    }
}

/// Controls and watches a playhead, without waiting.
pub struct Remote {
    commands: rtrb::Producer<Command>,
    feed: Feed,
    /// The newest commands, among them all that the playhead has yet to apply. Its successor gets those.
    unconfirmed: VecDeque<Command>,
    /// What the playhead started with, until it has published a timeline of its own.
    inheritance: Option<Inheritance>,
}

impl Remote {
    /// A playhead with its handles. `channels` is the device's, at least one.
    pub fn new(rate: SampleRate, channels: usize) -> (Playhead, Self, Feed) {
        let (playhead, remote, feed) = Self::connect(rate, channels, None);
        remote.set_volume(1.0, Seconds(0.02));
        (playhead, remote, feed)
    }

    /// A playhead for another device at the same rate, which takes over from this one. With `pause`, it
    /// waits at the last frame that was heard by `now`; otherwise the song runs on through the change.
    pub fn hand_over(
        &mut self,
        rate: SampleRate,
        channels: usize,
        now: HostTime,
        pause: bool,
    ) -> (Playhead, Feed) {
        let snapshot = self.latest().clone();
        let inheritance = self.inheritance.take().or_else(|| Inheritance::new(snapshot, now, pause));
        let (playhead, mut successor, feed) = Self::connect(rate, channels, inheritance);
        let (old, new) = (&self.feed.dials, &successor.feed.dials);
        successor.set_volume(old.volume.get(), Seconds(old.volume_glide.get().into()));
        new.least_lead.set(old.least_lead.get());
        new.greatest_lead.set(old.greatest_lead.get());
        for command in self.unconfirmed.drain(..) {
            successor.send(command);
        }
        *self = successor;
        (playhead, feed)
    }

    fn connect(
        rate: SampleRate,
        channels: usize,
        inheritance: Option<Inheritance>,
    ) -> (Playhead, Self, Feed) {
        let (commands, queue) = rtrb::RingBuffer::new(COMMAND_CAPACITY);
        let dials = Arc::new(Dials::default());
        let [(to_sender, feed), (to_remote, own_feed)] = [(); 2].map(|()| {
            let (input, snapshots) = triple_buffer::triple_buffer(&Snapshot::default());
            (input, Feed { snapshots, dials: Arc::clone(&dials) })
        });
        let playhead =
            Playhead::new(rate, channels, queue, dials, [to_sender, to_remote], inheritance.clone());
        (playhead, Self { commands, feed: own_feed, unconfirmed: VecDeque::new(), inheritance }, feed)
    }

    pub fn latest(&mut self) -> &Snapshot {
        let sent = self.feed.dials.commands_sent.load(Relaxed);
        let snapshot = self.feed.latest();
        let waiting = (sent - snapshot.commands_applied) as usize;
        self.unconfirmed.drain(..self.unconfirmed.len().saturating_sub(waiting));
        self.inheritance.take_if(|_| snapshot.has_song());
        snapshot
    }

    /// The latest snapshot, if it shows every command that has been sent.
    pub fn confirmed(&mut self) -> Option<&Snapshot> {
        self.latest();
        self.feed.is_up_to_date().then(|| self.feed.snapshots.output_buffer())
    }

    /// Says whether there was room. The queue fills only if the callback has stopped, or under a flood.
    pub fn send(&mut self, command: Command) -> bool {
        let can_flood = matches!(command, Command::Seek(_) | Command::Loop(_) | Command::Launch { .. });
        let has_room = self.commands.slots() > if can_flood { RESERVED_COMMANDS } else { 0 };
        if has_room {
            self.feed.dials.commands_sent.fetch_add(1, Relaxed);
            self.unconfirmed.push_back(command.clone());
            let _ = self.commands.push(command);
        }
        has_room
    }

    /// Acts at once, since no pose depends on it. `glide` is how long a change by 1 takes.
    pub fn set_volume(&self, gain: f32, glide: Seconds) {
        self.feed.dials.volume_glide.set(glide.0 as f32);
        self.feed.dials.volume.set(gain);
    }

    /// The span of all the outputs' leads.
    pub fn set_leads(&self, leads: RangeInclusive<Seconds>) {
        self.feed.dials.least_lead.set(leads.start().0 as f32);
        self.feed.dials.greatest_lead.set(leads.end().0 as f32);
    }

    /// The largest sample since the last call.
    pub fn take_peak(&self) -> f32 {
        f32::from_bits(self.feed.dials.peak.0.swap(0, Relaxed))
    }
}
