//! The real-time thread that sends each pose when it is due.

use std::cmp::Reverse;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::JoinHandle;
use std::time::Duration;

use player_animation::Arrangement;
use player_motion::Seconds;
use player_osc::Run;
use player_transport::{HostTime, SnapshotReader};

use crate::handoff::{HandoffReceiver, HandoffSender, handoff};
use crate::head_start::HeadStart;
use crate::lateness::Lateness;
use crate::link::Wire;
use crate::midi_sender::{MIDI_POLL, MidiSender};
use crate::output::Poll;
use crate::routing::Routing;
use crate::system;

/// More than the blending of a large rig takes.
const TIME_TO_PREPARE: Seconds = Seconds(0.000_2);

/// What the sender follows from its next poll on, whether or not any audio is running.
#[derive(Clone, Default)]
pub(crate) struct SenderSettings {
    /// The clips of each song that is in memory.
    pub arrangements: Vec<Arc<Arrangement>>,
    /// For each destination, with the lead that all share.
    pub leads: Vec<Seconds>,
    /// For each rig, the place of its held pose.
    pub holds: Vec<Option<usize>>,
    /// That of the routing which the rest is for. The routing is sent first.
    pub revision: u32,
    pub is_panicked: bool,
    pub is_blackout: bool,
    pub no_audio: bool,
    pub is_closing: bool,
    /// For each MIDI output, how long before it is heard a message is queued.
    pub midi_aheads: Vec<Seconds>,
    /// While the other player of a pair has the show, nothing is sent.
    pub is_silent: bool,
    /// The run of that player's pose streams, and a sequence beyond theirs.
    pub carried_on: Option<(Run, i32)>,
    /// Whether sACN is sent above that player's priority.
    pub outranks: bool,
}

/// The conductor's end of a [`PoseSender`].
pub(crate) struct PoseSenderHandle {
    pub settings: HandoffSender<SenderSettings>,
    /// Gives it another playhead to follow.
    pub readers: HandoffSender<Option<SnapshotReader>>,
    pub lateness: Arc<Lateness>,
    sequence: Arc<AtomicI32>,
}

impl PoseSenderHandle {
    /// The highest of any pose stream.
    pub(crate) fn sequence(&self) -> i32 {
        self.sequence.load(Relaxed)
    }
}

/// Real-time safe once built.
pub(crate) struct PoseSender<W: ?Sized> {
    pub routing: Routing<W>,
    new_routings: HandoffReceiver<Routing<W>>,
    settings: SenderSettings,
    new_settings: HandoffReceiver<SenderSettings>,
    reader: SnapshotReader,
    /// Takes over once its playhead has settled.
    next_reader: Option<SnapshotReader>,
    new_readers: HandoffReceiver<Option<SnapshotReader>>,
    commands_seen: Option<u64>,
    lateness: Arc<Lateness>,
    /// The thread's loop adds it to the clock that `poll` reads.
    head_start: HeadStart,
    /// In the last poll that sent poses, how late the first and the last began.
    delays: Option<[Seconds; 2]>,
    sequence: Arc<AtomicI32>,
    midi: Vec<MidiSender>,
}

impl<W: Wire + ?Sized> PoseSender<W> {
    /// Gives the conductor's end, and the way to give it other outputs.
    pub(crate) fn new(
        routing: Routing<W>,
        midi: Vec<MidiSender>,
        reader: SnapshotReader,
    ) -> (Self, PoseSenderHandle, HandoffSender<Routing<W>>) {
        let ((settings, new_settings), (readers, new_readers), (routings, new_routings)) =
            (handoff(), handoff(), handoff());
        let handle =
            PoseSenderHandle { settings, readers, lateness: Arc::default(), sequence: Arc::default() };
        let sender = Self {
            routing,
            new_routings,
            settings: SenderSettings::default(),
            new_settings,
            reader,
            next_reader: None,
            new_readers,
            commands_seen: None,
            lateness: Arc::clone(&handle.lateness),
            head_start: HeadStart::default(),
            delays: None,
            sequence: Arc::clone(&handle.sequence),
            midi,
        };
        (sender, handle, routings)
    }

    /// Sends whatever is due, and says when to call again. Only the outputs that are due are looked at, so many
    /// outputs with leads of their own cost no more each than one does.
    pub(crate) fn poll(&mut self, clock: impl Fn() -> HostTime) -> HostTime {
        let now = clock();
        self.find_due_outputs(now);
        let longest_sleep = self.next_reader.as_ref().unwrap_or(&self.reader).longest_sleep();
        if self.settings.is_silent {
            return now + longest_sleep;
        }
        let poll = self.settings.poll(&self.reader, now);
        for &place in &self.routing.served {
            let started = clock();
            let deadline = self.routing.outputs[place]
                .send_due_pose(&mut self.routing.posers[self.routing.poser_of[place]].1, &poll);
            if let Some(deadline) = deadline.filter(|&it| HostTime::LONG_AGO < it && it <= now) {
                let delay = started - deadline;
                self.lateness.record(Seconds((delay.0 - self.head_start.0.0).abs()));
                self.delays.get_or_insert([delay; 2])[1] = delay;
            }
        }
        for &place in &self.routing.served {
            let next = self.routing.outputs[place].send_the_rest(&poll).min(now + SnapshotReader::CALM_SLEEP);
            self.routing.waiting.push(Reverse((next.max(now).0.to_bits(), place)));
            self.routing.outputs[place].sequence().map(|it| self.sequence.fetch_max(it, Relaxed));
        }
        for (sender, &ahead) in self.midi.iter_mut().zip(&self.settings.midi_aheads) {
            sender.poll(poll.snapshot, now, ahead);
        }
        let next = self
            .routing
            .waiting
            .peek()
            .map_or(HostTime::NEVER, |&Reverse((time, _))| HostTime(f64::from_bits(time)));
        for &place in self.routing.served.iter().take_while(|_| next - clock() > TIME_TO_PREPARE) {
            self.routing.outputs[place]
                .prepare(&mut self.routing.posers[self.routing.poser_of[place]].1, &poll);
        }
        next.min(now + longest_sleep).min(if self.midi.is_empty() {
            HostTime::NEVER
        } else {
            now + MIDI_POLL
        })
    }

    fn find_due_outputs(&mut self, now: HostTime) {
        self.routing.served.clear();
        if self.take_changes(now) {
            self.routing.waiting.clear();
            self.routing.served.extend(0..self.routing.outputs.len());
        }
        while self.routing.waiting.peek().is_some_and(|&Reverse((time, _))| time <= now.0.to_bits()) {
            self.routing.served.extend(self.routing.waiting.pop().map(|Reverse((_, place))| place));
        }
        self.routing.served.sort_unstable();
    }

    /// Says whether anything has changed that could move an output's deadline.
    fn take_changes(&mut self, now: HostTime) -> bool {
        self.new_readers.update(&mut self.next_reader);
        let successor = self.next_reader.take_if(|reader| reader.latest().has_song());
        let has_new_playhead = successor.is_some();
        if let Some(reader) = successor {
            self.new_readers.give_back(Some(std::mem::replace(&mut self.reader, reader)));
        }
        // The snapshot is read first, so that the settings have the clips of any song in it.
        let commands = Some(self.reader.latest().commands_applied);
        // The first settings are no change of part, since nothing has been sent yet.
        let was_silent = self.commands_seen.map(|_| self.settings.is_silent);
        let has_changed = self.new_settings.update(&mut self.settings) | has_new_playhead;
        while self.routing.revision < self.settings.revision
            && let Some(mut routing) = self.new_routings.take()
        {
            routing.succeed(
                &mut self.routing,
                &self.settings.poll(&self.reader, now),
                self.settings.is_silent,
            );
            self.new_routings.give_back(std::mem::replace(&mut self.routing, routing));
        }
        if has_changed {
            let changes_part = was_silent == Some(!self.settings.is_silent);
            self.midi
                .iter_mut()
                .filter(|_| has_new_playhead || changes_part)
                .for_each(|it| it.restart(changes_part));
            for (output, &lead) in self.routing.outputs.iter_mut().zip(&self.settings.leads) {
                output.join_pair(self.settings.carried_on, self.settings.outranks);
                if changes_part {
                    output.set_silent(self.settings.is_silent);
                }
                if has_new_playhead || lead != output.follower.lead() {
                    output.follower.restart(lead);
                }
            }
            for (rig, poser) in &mut self.routing.posers {
                poser.set_panicked(self.settings.is_panicked, now);
                poser.hold(self.settings.holds[*rig], now);
            }
        }
        has_changed | (std::mem::replace(&mut self.commands_seen, commands) != commands)
    }

    /// Leaves each receiver on the last pose, unless `at_once`, and tells it that there will be no more.
    pub(crate) fn close(&mut self, now: HostTime, at_once: bool) {
        if self.settings.is_silent {
            return;
        }
        self.midi.iter_mut().for_each(MidiSender::close);
        let poll = Poll { is_last: true, ..self.settings.poll(&self.reader, now) };
        for (output, &poser) in self.routing.outputs.iter_mut().zip(&self.routing.poser_of) {
            if !at_once {
                output.catch_up(&mut self.routing.posers[poser].1, &poll);
            }
            output.close(&poll);
        }
        self.routing.served.splice(.., 0..self.routing.outputs.len());
    }
}

impl SenderSettings {
    pub(crate) fn greatest_lead(&self) -> Seconds {
        Seconds(self.leads.iter().chain(&self.midi_aheads).fold(0.0, |most, it| it.0.max(most)))
    }

    fn poll<'a>(&'a self, reader: &'a SnapshotReader, now: HostTime) -> Poll<'a> {
        let (snapshot, arrangements) = (reader.last_read(), &self.arrangements[..]);
        Poll {
            snapshot,
            arrangements,
            holds: &self.holds,
            is_panicked: self.is_panicked,
            is_blackout: self.is_blackout,
            no_audio: self.no_audio,
            is_last: false,
            now,
        }
    }
}

impl PoseSender<dyn Wire> {
    /// Runs it on a thread until its settings say to close, and says whether that got real-time priority.
    /// Unpark the thread after each command or change of settings.
    pub(crate) fn start(mut self) -> std::io::Result<(JoinHandle<()>, bool)> {
        let (promoted, answer) = crossbeam::channel::bounded(1);
        let thread = std::thread::Builder::new().name("sender".into()).spawn(move || {
            let _ = promoted.send(system::promote_thread());
            let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
                while !self.settings.is_closing {
                    self.delays.take().into_iter().for_each(|it| self.head_start.learn(it));
                    let HeadStart(ahead) = self.head_start;
                    let clock = || player_audio::now() + ahead;
                    let sleep = Duration::try_from_secs_f64((self.poll(clock) - clock()).0);
                    system::nap(sleep.ok().filter(|_| !self.settings.is_closing).unwrap_or_default());
                }
            }));
            // Even after a fault of our own, receivers are told, so that they can turn to another source.
            self.close(player_audio::now(), outcome.is_err());
        })?;
        Ok((thread, answer.recv().unwrap_or(false)))
    }
}
