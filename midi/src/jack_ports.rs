//! JACK's MIDI ports, whose messages are placed to the sample.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::thread::sleep;
use std::time::Duration;

use jack::{
    AsyncClient, Client, ClientOptions, ClientStatus, Control, LatencyType, MidiIn, MidiOut,
    NotificationHandler, Port, PortFlags, ProcessHandler, ProcessScope, RawMidi,
};
use player_audio::JackLock;
use player_motion::Seconds;
use player_transport::{DeviceClock, Frame, SampleRate};
use ringbuf::HeapCons;
use ringbuf::traits::Consumer;

use crate::queue::{PortStatus, PortTask, TimedMessage, choose};
use crate::{Direction, MidiQueue};

const CLIENT: &str = "player_midi";
const POLL: Duration = Duration::from_millis(2);
const POLLS_PER_LOOK: usize = 100;
/// More than JACK's longest period.
const POLLS_FOR_A_CYCLE: usize = 150;
/// JACK's library frees every dead client when a new one opens, so the sound's own must be given time to close.
const AFTER_A_SHUTDOWN: Duration = Duration::from_secs(1);

pub(crate) fn names(direction: Direction) -> Vec<String> {
    let lock = JackLock::to_open();
    open(&lock).map_or_else(Vec::new, move |client| names_of(&client, direction))
}

fn open(_: &JackLock) -> Option<Client> {
    Some(Client::new(CLIENT, ClientOptions::NO_START_SERVER).ok()?.0)
}

fn names_of(client: &Client, direction: Direction) -> Vec<String> {
    let theirs = if direction == Direction::In { PortFlags::IS_OUTPUT } else { PortFlags::IS_INPUT };
    client.ports(None, Some("midi"), theirs)
}

/// Our client with its one port. It stays open while the other port is away, and can be patched by hand.
pub(crate) struct JackPort {
    /// `None` only while it is dropped.
    client: Option<AsyncClient<ShutdownFlag, MidiCycle>>,
    /// The count of JACK's openings at which the client was last known not to have been freed.
    openings: u64,
    cycles: Arc<AtomicU64>,
    own_name: String,
    is_dead: Arc<AtomicBool>,
    /// In frames, from the start of a period to when its first frame is heard.
    latency: Arc<AtomicU32>,
    received: HeapCons<TimedMessage>,
}

struct ShutdownFlag(Arc<AtomicBool>);

impl NotificationHandler for ShutdownFlag {
    #[allow(
        unsafe_code,
        reason = "the trait asks that this be safe in a signal handler, as one atomic store is"
    )]
    unsafe fn shutdown(&mut self, _: ClientStatus, _: &str) {
        self.0.store(true, Relaxed);
    }
}

enum OwnPort {
    In(Port<MidiIn>, MidiQueue),
    Out(Port<MidiOut>, PortTask),
}

struct MidiCycle {
    port: OwnPort,
    clock: DeviceClock,
    rate: SampleRate,
    latency: Arc<AtomicU32>,
    cycles: Arc<AtomicU64>,
    is_dead: Arc<AtomicBool>,
}

impl ProcessHandler for MidiCycle {
    fn process(&mut self, client: &Client, cycle: &ProcessScope) -> Control {
        // One that was given up after a long stall must leave the messages to its successor.
        if self.is_dead.load(Relaxed) {
            return Control::Quit;
        }
        self.cycles.fetch_add(1, Relaxed);
        let (now, frames, time) =
            (player_audio::now(), cycle.n_frames(), |frames: i64| self.rate.seconds_at(Frame(frames)));
        let woke_late = time(client.frames_since_cycle_start().into());
        let start = self.clock.time_of_block(frames as usize, now, now + Seconds(-woke_late.0));
        match &mut self.port {
            // As with sound, what a period brings came in during the one before.
            OwnPort::In(port, queue) => {
                port.iter(cycle).for_each(|it| {
                    queue.push(start + time(i64::from(it.time) - i64::from(frames)), it.bytes)
                });
            }
            OwnPort::Out(port, task) => {
                let (mut writer, heard, mut least) =
                    (port.writer(cycle), start + time(self.latency.load(Relaxed).into()), 0);
                let PortTask::Out(queue) = task else { return Control::Continue };
                let Ok(mut queue) = queue.try_lock() else { return Control::Continue };
                while let Some(message) = queue.first().copied() {
                    least = self.rate.frame_at(message.time - heard).0.max(least);
                    if least >= frames.into() {
                        break;
                    }
                    let _ = writer.write(&RawMidi { time: least as u32, bytes: message.bytes() });
                    queue.skip(1);
                }
            }
        }
        Control::Continue
    }
}

impl JackPort {
    fn open(task: &PortTask) -> Option<Self> {
        let lock = JackLock::to_open();
        let (client, (queue, received)) = (open(&lock)?, MidiQueue::new());
        let (own_name, port) = match task.direction() {
            Direction::In => ("in", OwnPort::In(client.register_port("in", MidiIn::default()).ok()?, queue)),
            Direction::Out => {
                ("out", OwnPort::Out(client.register_port("out", MidiOut::default()).ok()?, task.clone()))
            }
        };
        let (own_name, rate) = (format!("{}:{own_name}", client.name()), SampleRate(client.sample_rate()));
        let (is_dead, latency) = (Arc::<AtomicBool>::default(), Arc::<AtomicU32>::default());
        let cycles = Arc::<AtomicU64>::default();
        let cycle = MidiCycle {
            port,
            clock: DeviceClock::new(rate),
            rate,
            latency: Arc::clone(&latency),
            cycles: Arc::clone(&cycles),
            is_dead: Arc::clone(&is_dead),
        };
        task.discard();
        let client = client.activate_async(ShutdownFlag(Arc::clone(&is_dead)), cycle).ok()?;
        Some(Self {
            client: Some(client),
            openings: lock.openings(),
            cycles,
            own_name,
            is_dead,
            latency,
            received,
        })
    }

    /// While the lock is held, the client is safe to use. `None` if it is dead, and so may have been freed.
    fn lock_if_alive(&mut self) -> Option<JackLock> {
        let (lock, cycles) = (JackLock::to_use(), self.cycles.load(Relaxed));
        let has_run = |_| {
            sleep(POLL);
            self.cycles.load(Relaxed) != cycles
        };
        // Only its callback shows that it has outlived an opening.
        let is_doubtful = std::mem::replace(&mut self.openings, lock.openings()) != lock.openings();
        if is_doubtful && !self.is_dead.load(Relaxed) && !(0..POLLS_FOR_A_CYCLE).any(has_run) {
            self.is_dead.store(true, Relaxed);
        }
        Some(lock).filter(|_| !self.is_dead.load(Relaxed))
    }

    /// Connects to the wanted port if it is there, and says whether ours now has any connection.
    fn look(&mut self, wanted: &str, direction: Direction, status: &PortStatus) -> bool {
        let Some((_lock, client)) =
            self.lock_if_alive().zip(self.client.as_ref().map(AsyncClient::as_client))
        else {
            return false;
        };
        let Some(own) = client.port_by_name(&self.own_name) else { return false };
        let is_connected = || own.connected_count().is_ok_and(|count| count > 0);
        // A word such as "midi" must not make a player follow itself while its device is away.
        let mut names = names_of(client, direction);
        names.retain(|name| !name.starts_with(CLIENT) || wanted.to_lowercase().contains("player"));
        if let Some(theirs) = choose(&names, wanted).filter(|_| !is_connected()) {
            let [from, to] =
                if direction == Direction::In { [theirs, &self.own_name] } else { [&self.own_name, theirs] };
            let _ = client.connect_ports_by_name(from, to);
        }
        // Another program's port states no latency, and is then kept in step with the sound.
        let sound = client.port_by_name("system:playback_1");
        let stated = [Some(&own), sound.as_ref()]
            .into_iter()
            .flatten()
            .map(|it| it.get_latency_range(LatencyType::Playback).1);
        let latency = stated.chain([client.buffer_size()]).find(|&it| it > 0).unwrap_or(0);
        self.latency.store(latency, Relaxed);
        let notice =
            SampleRate(client.sample_rate()).seconds_at(Frame((latency + client.buffer_size()).into()));
        is_connected().then(|| status.connected(notice)).is_some()
    }
}

impl Drop for JackPort {
    fn drop(&mut self) {
        match self.lock_if_alive() {
            Some(_lock) => drop(self.client.take()),
            None => std::mem::forget(self.client.take()),
        }
    }
}

/// Returns at once if nothing can be connected, and otherwise when it no longer is.
pub(crate) fn serve(slot: &mut Option<JackPort>, wanted: &str, task: &PortTask, status: &PortStatus) {
    if slot.take_if(|it| it.is_dead.load(Relaxed)).is_some() {
        sleep(AFTER_A_SHUTDOWN);
    }
    *slot = slot.take().or_else(|| JackPort::open(task));
    let Some(port) = slot else { return };
    while !status.is_closed.load(Relaxed) && port.look(wanted, task.direction(), status) {
        let PortTask::In(take) = task else {
            sleep(POLL * POLLS_PER_LOOK as u32);
            continue;
        };
        for _ in 0..POLLS_PER_LOOK {
            let _ =
                take.lock().map(|mut take| port.received.pop_iter().for_each(|it| take(it.time, it.bytes())));
            sleep(POLL);
        }
    }
    // Its callback would take the messages that are for a port of the system.
    slot.take_if(|it| {
        !it.is_dead.load(Relaxed) && choose(&crate::system_ports::names(task.direction()), wanted).is_some()
    });
}
