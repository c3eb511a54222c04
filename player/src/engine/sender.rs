//! The real-time thread that sends each pose when it is due.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::time::Duration;

use player_motion::Seconds;
use player_osc::Run;
use player_transport::{Feed, HostTime};

use super::lateness::Lateness;
use super::link::Wire;
use super::outlet::Outlet;
use super::{Payload, Programme};
use crate::system;

/// More than the blending of a large rig takes.
const TIME_TO_PREPARE: Seconds = Seconds(0.000_2);

/// What the sender obeys at its next poll, whether or not any audio is running, and what it measures.
#[derive(Default)]
pub(super) struct Switches {
    pub resting: AtomicBool,
    pub no_audio: AtomicBool,
    pub lateness: Lateness,
    leads: Vec<AtomicU64>,
    /// For each rig, the place of its held pose from 1, or 0.
    holds: Vec<AtomicUsize>,
    closing: AtomicBool,
}

impl Switches {
    pub(super) fn held(&self, rig: usize) -> Option<usize> {
        self.holds[rig].load(Relaxed).checked_sub(1)
    }

    pub(super) fn hold(&self, rig: usize, pose: Option<usize>) {
        self.holds[rig].store(pose.map_or(0, |index| index + 1), Relaxed);
    }

    pub(super) fn lead(&self, outlet: usize) -> Seconds {
        Seconds(f64::from_bits(self.leads[outlet].load(Relaxed)))
    }

    pub(super) fn set_lead(&self, outlet: usize, lead: Seconds) {
        self.leads[outlet].store(lead.0.to_bits(), Relaxed);
    }
}

/// Gives the sender another playhead to follow, and frees the feeds that it has finished with.
pub(super) struct FeedExchange {
    to_sender: rtrb::Producer<Feed>,
    used: rtrb::Consumer<Feed>,
    /// A feed for which there has been no room yet.
    waiting: Option<Feed>,
}

impl FeedExchange {
    pub(super) fn offer(&mut self, feed: Feed) {
        self.waiting = Some(feed);
        self.tend();
    }

    pub(super) fn tend(&mut self) {
        while self.used.pop().is_ok() {}
        if let Some(feed) = self.waiting.take_if(|_| !self.to_sender.is_full()) {
            let _ = self.to_sender.push(feed);
        }
    }
}

pub(super) struct Sender<W> {
    feed: Feed,
    /// Takes over once its playhead has settled.
    next_feed: Option<Feed>,
    offered_feeds: rtrb::Consumer<Feed>,
    used_feeds: rtrb::Producer<Feed>,
    switches: Arc<Switches>,
    pub outlets: Vec<Outlet<W>>,
}

impl<W: Wire> Sender<W> {
    /// There is a wire for each of the programme's destinations.
    pub(super) fn new(
        programme: &Programme,
        wires: Vec<W>,
        feed: Feed,
        run: Run,
    ) -> (Self, Arc<Switches>, FeedExchange) {
        let destinations = &programme.destinations;

        let outlet = |(index, wire): (usize, W)| {
            let destination = &destinations[index];
            let mut streams = destinations[..index].iter().filter(|it| matches!(it.payload, Payload::Poses));
            let announces = streams.all(|earlier| earlier.route != destination.route);
            Outlet::new(wire, destination, &programme.rigs[destination.rig], run, announces)
        };
        let leads = destinations.iter().map(|destination| destination.lead.0.to_bits().into()).collect();
        let holds = programme.rigs.iter().map(|_| 0.into()).collect();
        let switches = Arc::new(Switches { leads, holds, ..Switches::default() });
        // One is offered at a time, and only after the used ones were taken, so at most three are on their way back.
        let ((to_sender, offered_feeds), (used_feeds, used)) =
            (rtrb::RingBuffer::new(1), rtrb::RingBuffer::new(4));
        let outlets = wires.into_iter().enumerate().map(outlet).collect();
        let sender = Self {
            feed,
            next_feed: None,
            offered_feeds,
            used_feeds,
            switches: Arc::clone(&switches),
            outlets,
        };
        (sender, switches, FeedExchange { to_sender, used, waiting: None })
    }

    /// Sends whatever is due, and says when to call again. Real-time safe.
    pub(super) fn poll(&mut self, clock: impl Fn() -> HostTime) -> HostTime {
        let started = clock();
        self.obey(started);
        let snapshot = self.feed.latest();
        for outlet in &mut self.outlets {
            if let Some(late) = outlet.send_due_pose(snapshot, clock()) {
                self.switches.lateness.record(late);
            }
        }
        let (no_audio, now) = (self.switches.no_audio.load(Relaxed), clock());
        let deadlines = self.outlets.iter_mut().map(|outlet| outlet.send_the_rest(snapshot, no_audio, now));
        let next = deadlines.fold(HostTime::NEVER, HostTime::min);
        for outlet in &mut self.outlets {
            // Outlets with other leads have other deadlines.
            if next - clock() > TIME_TO_PREPARE {
                outlet.prepare(snapshot);
            }
        }
        next.min(started + self.next_feed.as_ref().unwrap_or(&self.feed).longest_sleep())
    }

    fn obey(&mut self, now: HostTime) {
        if let Ok(feed) = self.offered_feeds.pop()
            && let Some(overtaken) = self.next_feed.replace(feed)
        {
            let _ = self.used_feeds.push(overtaken);
        }
        let successor = self.next_feed.take_if(|feed| feed.latest().has_song());
        let has_new_playhead = successor.is_some();
        if let Some(feed) = successor {
            let _ = self.used_feeds.push(std::mem::replace(&mut self.feed, feed));
        }
        let is_resting = self.switches.resting.load(Relaxed);
        for (index, outlet) in self.outlets.iter_mut().enumerate() {
            let lead = self.switches.lead(index);
            if has_new_playhead || lead != outlet.follower.lead() {
                outlet.follower.restart(lead);
            }
            outlet.poser.set_resting(is_resting, now);
            outlet.poser.hold(self.switches.held(outlet.rig), now);
        }
    }

    pub(super) fn close(&mut self, now: HostTime) {
        let snapshot = self.feed.latest();
        self.outlets.iter_mut().for_each(|outlet| outlet.close(snapshot, now));
    }
}

/// Dropping it sends the closing messages and ends the thread.
pub(super) struct SenderThread {
    switches: Arc<Switches>,
    thread: Option<JoinHandle<()>>,
    pub is_real_time: bool,
}

impl SenderThread {
    pub(super) fn start(mut sender: Sender<impl Wire + Send + 'static>) -> std::io::Result<Self> {
        let (switches, (promoted, answer)) = (Arc::clone(&sender.switches), mpsc::channel());
        let thread = std::thread::Builder::new().name("sender".into()).spawn(move || {
            let _ = promoted.send(system::promote_thread());
            while !sender.switches.closing.load(Relaxed) {
                let deadline = sender.poll(player_audio::now);
                system::nap(
                    Duration::try_from_secs_f64((deadline - player_audio::now()).0).unwrap_or_default(),
                );
            }
            sender.close(player_audio::now());
        })?;
        Ok(Self { switches, thread: Some(thread), is_real_time: answer.recv().unwrap_or(false) })
    }

    /// Call this after sending the playhead a command.
    pub(super) fn wake(&self) {
        self.thread.iter().for_each(|thread| thread.thread().unpark());
    }
}

impl Drop for SenderThread {
    fn drop(&mut self) {
        self.switches.closing.store(true, Relaxed);
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}
