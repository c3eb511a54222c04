//! What passes between a port and the rest of the player.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, Mutex};

use player_motion::Seconds;
use player_transport::HostTime;
use ringbuf::traits::{Consumer, Producer, Split};
use ringbuf::{HeapCons, HeapProd, HeapRb};

const CAPACITY: usize = 1024;
/// Longer than any message that the player sends or obeys.
const LONGEST_MESSAGE: usize = 64;

/// As seen from the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// It listens.
    In,
    /// It sends.
    Out,
}

#[derive(Clone, Copy)]
pub(crate) struct TimedMessage {
    pub time: HostTime,
    bytes: [u8; LONGEST_MESSAGE],
    length: usize,
}

impl TimedMessage {
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes[..self.length]
    }
}

/// Takes messages in the order of their times. Real-time safe.
pub struct MidiQueue(HeapProd<TimedMessage>);

impl MidiQueue {
    pub(crate) fn new() -> (Self, HeapCons<TimedMessage>) {
        let (producer, consumer) = HeapRb::new(CAPACITY).split();
        (Self(producer), consumer)
    }

    /// The message is dropped if the queue is full, or if it has more than 64 bytes.
    pub fn push(&mut self, time: HostTime, message: &[u8]) {
        let mut bytes = [0; LONGEST_MESSAGE];
        if let Some(room) = bytes.get_mut(..message.len()) {
            room.copy_from_slice(message);
            let _ = self.0.try_push(TimedMessage { time, bytes, length: message.len() });
        }
    }
}

type MessageHandler = dyn FnMut(HostTime, &[u8]) + Send;

/// What a port's thread does with its messages.
#[derive(Clone)]
pub(crate) enum PortTask {
    In(Arc<Mutex<MessageHandler>>),
    /// Only one connection at a time takes the lock, so none waits for it.
    Out(Arc<Mutex<HeapCons<TimedMessage>>>),
}

impl PortTask {
    pub(crate) fn direction(&self) -> Direction {
        if let Self::In(_) = self { Direction::In } else { Direction::Out }
    }

    /// What was queued while the port was away is of no use to it.
    pub(crate) fn discard(&self) {
        if let Self::Out(queue) = self {
            let _ = queue.lock().map(|mut queue| queue.clear());
        }
    }
}

#[derive(Default)]
pub(crate) struct PortStatus {
    pub is_closed: AtomicBool,
    pub is_connected: AtomicBool,
    notice_microseconds: AtomicU32,
}

impl PortStatus {
    pub(crate) fn notice(&self) -> Seconds {
        Seconds(f64::from(self.notice_microseconds.load(Relaxed)) / 1e6)
    }

    pub(crate) fn connected(&self, notice: Seconds) {
        self.notice_microseconds.store((notice.0 * 1e6) as u32, Relaxed);
        self.is_connected.store(true, Relaxed);
    }
}

/// The port of that very name, or else the first whose name has that part in any letter case.
pub(crate) fn choose<'a>(names: &'a [String], wanted: &str) -> Option<&'a String> {
    let has_part = |name: &&String| name.to_lowercase().contains(&wanted.to_lowercase());
    names.iter().find(|name| *name == wanted).or(names.iter().find(has_part))
}
