//! A UDP destination that never holds up the sender, and comes back by itself.
//!
//! Looking up a name can take seconds, so each link has a thread of its own that does so and hands
//! the sender a connected socket.

use std::fmt;
use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

const RETRY_EVERY: Duration = Duration::from_millis(500);
/// Room for several frames of the largest rig, in case the network card is slow to take them.
const SEND_BUFFER_BYTES: usize = 1 << 20;

/// Where an outlet's datagrams go.
pub(crate) trait Wire {
    /// Must be real-time safe. A failure is the wire's own business.
    fn send(&mut self, datagram: &[u8]);
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Condition {
    #[default]
    Connecting,
    Sending,
    /// The other computer answers that no program has the port open.
    NobodyListening,
    Unreachable(String),
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Connecting => f.write_str("still looking up the name"),
            Self::Sending => f.write_str("sending"),
            Self::NobodyListening => f.write_str("nothing is listening there"),
            Self::Unreachable(cause) => write!(f, "{cause}; still trying"),
        }
    }
}

#[derive(Default)]
pub(crate) struct Gauge {
    refused: AtomicU64,
    failed: AtomicU64,
    condition: Mutex<Condition>,
}

impl Gauge {
    pub(crate) fn condition(&self) -> Condition {
        self.condition.lock().map(|condition| condition.clone()).unwrap_or_default()
    }

    fn set(&self, now: Condition) {
        if let Ok(mut condition) = self.condition.lock() {
            *condition = now;
        }
    }
}

pub(crate) struct Link {
    socket: Option<Arc<UdpSocket>>,
    replacements: rtrb::Consumer<Arc<UdpSocket>>,
    gauge: Arc<Gauge>,
}

impl Link {
    pub(crate) fn open(
        resolve: impl FnMut() -> io::Result<SocketAddr> + Send + 'static,
    ) -> (Self, Arc<Gauge>) {
        let (handover, replacements) = rtrb::RingBuffer::new(1);
        let gauge = Arc::new(Gauge::default());
        let keeper = Keeper { handover, sockets: Vec::new(), gauge: Arc::clone(&gauge) };
        std::thread::spawn(move || keeper.run(resolve));
        (Self { socket: None, replacements, gauge: Arc::clone(&gauge) }, gauge)
    }
}

impl Wire for Link {
    fn send(&mut self, datagram: &[u8]) {
        if let Ok(socket) = self.replacements.pop() {
            self.socket = Some(socket);
        }
        let Some(socket) = &self.socket else { return };
        let is_refusal = |error: &io::Error| {
            matches!(error.kind(), ErrorKind::ConnectionRefused | ErrorKind::ConnectionReset)
        };
        let mut sent = socket.send(datagram);
        if sent.as_ref().is_err_and(is_refusal) {
            // The refusal was of an earlier datagram, and this one was not sent.
            self.gauge.refused.fetch_add(1, Relaxed);
            sent = socket.send(datagram);
        }
        if sent.is_err_and(|error| !is_refusal(&error)) {
            self.gauge.failed.fetch_add(1, Relaxed);
        }
    }
}

struct Keeper {
    handover: rtrb::Producer<Arc<UdpSocket>>,
    /// Newest last. Holding these means that the sender never closes one.
    sockets: Vec<Arc<UdpSocket>>,
    gauge: Arc<Gauge>,
}

impl Keeper {
    fn run(mut self, mut resolve: impl FnMut() -> io::Result<SocketAddr>) {
        while !self.handover.is_abandoned() {
            self.sockets.retain(|socket| Arc::strong_count(socket) > 1);
            let [refused, failed] =
                [&self.gauge.refused, &self.gauge.failed].map(|count| count.swap(0, Relaxed) > 0);
            let mut condition = match (failed, refused) {
                (true, _) => Condition::Unreachable("sending fails".into()),
                (false, true) => Condition::NobodyListening,
                (false, false) => Condition::Sending,
            };
            // The name may have moved to another address, or this computer to another network.
            if (self.sockets.is_empty() || condition != Condition::Sending)
                && let Err(error) = resolve().and_then(|address| self.connect(address, failed))
            {
                condition = Condition::Unreachable(error.to_string());
            }
            self.gauge.set(condition);
            std::thread::sleep(RETRY_EVERY);
        }
    }

    fn connect(&mut self, address: SocketAddr, even_if_unchanged: bool) -> io::Result<()> {
        if !even_if_unchanged
            && self.sockets.last().is_some_and(|socket| socket.peer_addr().ok() == Some(address))
        {
            return Ok(());
        }
        let socket = Arc::new(connect(address)?);
        if self.handover.push(Arc::clone(&socket)).is_ok() {
            self.sockets.push(socket);
        }
        Ok(())
    }
}

/// A socket that never blocks. Connecting sends nothing, but fails if there is no route.
pub(crate) fn connect(address: SocketAddr) -> io::Result<UdpSocket> {
    let socket = match address {
        SocketAddr::V4(_) => UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0))?,
        SocketAddr::V6(_) => UdpSocket::bind((Ipv6Addr::UNSPECIFIED, 0))?,
    };
    socket.set_nonblocking(true)?;
    socket.set_broadcast(address.is_ipv4())?;
    let _ = socket2::SockRef::from(&socket).set_send_buffer_size(SEND_BUFFER_BYTES);
    socket.connect(address)?;
    Ok(socket)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_is_unknown_and_then_points_at_a_closed_port_is_followed_to_its_listener() {
        let listener = UdpSocket::bind("127.0.0.1:0").unwrap();
        listener.set_read_timeout(Some(Duration::from_millis(10))).unwrap();
        let closed = UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let mut answers =
            vec![Ok(listener.local_addr().unwrap()), Ok(closed), Err(io::Error::other("no such name"))];
        let (mut link, gauge) = Link::open(move || answers.pop().unwrap());
        let mut conditions = Vec::new();
        let arrived = (0..3000).any(|_| {
            assert_no_alloc::assert_no_alloc(|| link.send(b"pose"));
            conditions.push(gauge.condition());
            listener.recv(&mut [0; 8]).is_ok()
        });
        assert!(arrived);
        assert!(conditions.contains(&Condition::Unreachable("no such name".into())));
    }
}
