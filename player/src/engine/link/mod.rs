//! A destination that never holds up the sender, and comes back by itself.
//!
//! Looking up a name or connecting can take seconds, so each link has a keeper thread that does so and
//! hands the sender a socket.

mod tcp;
mod udp;

use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::net::Route;

const RETRY_EVERY: Duration = Duration::from_millis(500);

/// Where an outlet's packets go. Every method must be real-time safe, and a failure is the wire's own business.
pub(crate) trait Wire {
    fn send(&mut self, packet: &[u8]);

    /// Called after each batch of packets.
    fn flush(&mut self) {}

    /// Whether the receiver is known to have missed something since this was last asked.
    fn take_loss(&mut self) -> bool {
        false
    }
}

impl Wire for Box<dyn Wire + Send> {
    fn send(&mut self, packet: &[u8]) {
        (**self).send(packet);
    }

    fn flush(&mut self) {
        (**self).flush();
    }

    fn take_loss(&mut self) -> bool {
        (**self).take_loss()
    }
}

pub(crate) fn open(route: &Route) -> (Box<dyn Wire + Send>, Gauge) {
    let (gauge, endpoint) = (Gauge::default(), route.endpoint.clone());
    let resolve = move || endpoint.resolve();
    match route.tcp {
        Some(framing) => (Box::new(tcp::Link::open(framing, gauge.clone(), resolve)), gauge),
        None => (Box::new(udp::Link::open(route.clone(), gauge.clone(), resolve)), gauge),
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Condition {
    #[default]
    Connecting,
    Sending,
    /// The other computer answers that no program has the port open.
    NobodyListening,
    /// A TCP peer is connected, but does not take what is sent.
    NotReading,
    Unreachable(String),
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Connecting => f.write_str("still connecting"),
            Self::Sending => f.write_str("sending"),
            Self::NobodyListening => f.write_str("nothing is listening there"),
            Self::NotReading => f.write_str("it is not keeping up, so frames are left out"),
            Self::Unreachable(cause) => write!(f, "{cause}; still trying"),
        }
    }
}

/// Set by a link's keeper.
#[derive(Clone, Default)]
pub(crate) struct Gauge(Arc<Mutex<Condition>>);

impl Gauge {
    pub(crate) fn condition(&self) -> Condition {
        self.0.lock().map(|condition| condition.clone()).unwrap_or_default()
    }

    fn set(&self, now: Condition) {
        if let Ok(mut condition) = self.0.lock() {
            *condition = now;
        }
    }
}

/// A keeper's end of the way to the sender. It holds each socket until the sender has let go, so that a
/// real-time thread never closes one.
struct Handover<S> {
    to_sender: rtrb::Producer<Arc<S>>,
    lent: Vec<Arc<S>>,
}

impl<S> Handover<S> {
    fn new() -> (Self, rtrb::Consumer<Arc<S>>) {
        let (to_sender, from_keeper) = rtrb::RingBuffer::new(1);
        (Self { to_sender, lent: Vec::new() }, from_keeper)
    }

    /// Also closes what the sender has finished with.
    fn is_wanted(&mut self) -> bool {
        self.lent.retain(|socket| Arc::strong_count(socket) > 1);
        !self.to_sender.is_abandoned()
    }

    /// `None` if the sender has yet to take the one before.
    fn lend(&mut self, socket: S) -> Option<Arc<S>> {
        let socket = Arc::new(socket);
        self.to_sender.push(Arc::clone(&socket)).ok()?;
        self.lent.push(Arc::clone(&socket));
        Some(socket)
    }
}
