use std::io::{self, ErrorKind};
use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::{Condition, Gauge, Handover, RETRY_EVERY, Wire};
use crate::net::Route;

/// What has gone wrong since the keeper last looked.
#[derive(Default)]
struct Trouble {
    refused: AtomicBool,
    failed: AtomicBool,
}

pub(super) struct Link {
    socket: Option<Arc<UdpSocket>>,
    replacements: rtrb::Consumer<Arc<UdpSocket>>,
    trouble: Arc<Trouble>,
}

impl Link {
    pub(super) fn open(
        route: Route,
        gauge: Gauge,
        resolve: impl FnMut() -> io::Result<SocketAddr> + Send + 'static,
    ) -> Self {
        let ((handover, replacements), trouble) = (Handover::new(), Arc::<Trouble>::default());
        let keeper = Keeper { route, handover, trouble: Arc::clone(&trouble), gauge };
        std::thread::spawn(move || keeper.run(resolve));
        Self { socket: None, replacements, trouble }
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
            self.trouble.refused.store(true, Relaxed);
            sent = socket.send(datagram);
        }
        if sent.is_err_and(|error| !is_refusal(&error)) {
            self.trouble.failed.store(true, Relaxed);
        }
    }
}

struct Keeper {
    route: Route,
    handover: Handover<UdpSocket>,
    trouble: Arc<Trouble>,
    gauge: Gauge,
}

impl Keeper {
    fn run(mut self, mut resolve: impl FnMut() -> io::Result<SocketAddr>) {
        // An output may send only once a second, and must not seem to recover in between.
        const ROUNDS_OF_DOUBT: u8 = 3;
        let mut doubt = 0;
        while self.handover.is_wanted() {
            let [refused, failed] =
                [&self.trouble.refused, &self.trouble.failed].map(|it| it.swap(false, Relaxed));
            doubt = if refused { ROUNDS_OF_DOUBT } else { doubt.max(1) - 1 };
            let mut condition = match (failed, doubt) {
                (true, _) => Condition::Unreachable("sending fails".into()),
                (false, 1..) => Condition::NobodyListening,
                (false, 0) => Condition::Sending,
            };
            // The name may have moved to another address, or this computer to another network.
            if (self.handover.lent.is_empty() || refused || failed)
                && let Err(error) = resolve().and_then(|address| self.connect(address, failed))
            {
                condition = Condition::Unreachable(error.to_string());
            }
            self.gauge.set(condition);
            std::thread::sleep(RETRY_EVERY);
        }
    }

    fn connect(&mut self, address: SocketAddr, even_if_unchanged: bool) -> io::Result<()> {
        let current = self.handover.lent.last().and_then(|socket| socket.peer_addr().ok());
        if even_if_unchanged || current != Some(address) {
            self.handover.lend(self.route.connect_udp(address)?);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::net::Endpoint;

    #[test]
    fn a_name_that_is_unknown_and_then_points_at_a_closed_port_is_followed_to_its_listener() {
        let listener = UdpSocket::bind("127.0.0.1:0").unwrap();
        listener.set_read_timeout(Some(Duration::from_millis(10))).unwrap();
        let closed = UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let mut answers =
            vec![Ok(listener.local_addr().unwrap()), Ok(closed), Err(io::Error::other("no such name"))];
        let (route, gauge) = (Route::from(Endpoint::from(closed)), Gauge::default());
        let mut link = Link::open(route, gauge.clone(), move || answers.pop().unwrap());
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
