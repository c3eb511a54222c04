//! Datagrams, and what the system reports about them.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, SocketAddr, UdpSocket};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use player_net::Route;

use super::batch::Batch;
use super::state::RETRY_EVERY;
use super::{LinkState, SharedLinkState, Wire};
use crate::handoff::{HandoffReceiver, HandoffSender, handoff};

/// What has gone wrong since the link's thread last looked.
#[derive(Default)]
struct SendErrors {
    refused: AtomicBool,
    failed: AtomicBool,
}

pub(super) struct UdpWire {
    socket: Option<Arc<UdpSocket>>,
    replacements: HandoffReceiver<Option<Arc<UdpSocket>>>,
    errors: Arc<SendErrors>,
    batch: Batch,
}

impl UdpWire {
    /// The function keeps it connected, and is for a thread of its own.
    pub(super) fn new(
        route: Route,
        state: SharedLinkState,
        resolve: impl FnMut() -> io::Result<SocketAddr> + Send + 'static,
    ) -> (Self, impl FnOnce() + Send) {
        let ((sockets, replacements), errors) = (handoff(), Arc::<SendErrors>::default());
        let connector = Connector {
            route,
            sockets,
            current: None,
            first_source: None,
            errors: Arc::clone(&errors),
            state,
        };
        (Self { socket: None, replacements, errors, batch: Batch::new() }, move || connector.run(resolve))
    }
}

impl Wire for UdpWire {
    fn send(&mut self, datagram: &[u8]) {
        if !self.batch.has_room_for(datagram) {
            self.flush();
        }
        self.batch.push(datagram);
    }

    fn flush(&mut self) {
        self.replacements.update(&mut self.socket);
        let mut place = 0;
        while let Some(socket) = self.socket.as_ref().filter(|_| place < self.batch.len()) {
            let mut sent = self.batch.send_from(place, socket);
            if sent.as_ref().is_err_and(is_refusal) {
                // The refusal was of an earlier datagram, and this one was not sent.
                self.errors.refused.store(true, Relaxed);
                sent = self.batch.send_from(place, socket);
            }
            if sent.as_ref().is_err_and(|error| !is_refusal(error)) {
                self.errors.failed.store(true, Relaxed);
            }
            place += sent.unwrap_or(1);
        }
        self.batch.clear();
    }
}

fn is_refusal(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::ConnectionRefused | ErrorKind::ConnectionReset)
}

struct Connector {
    route: Route,
    sockets: HandoffSender<Option<Arc<UdpSocket>>>,
    /// The sender's socket, with where it leads and the address that it sends from.
    current: Option<(Arc<UdpSocket>, SocketAddr, IpAddr)>,
    /// The address that the first socket sent from, and whether any since had another.
    first_source: Option<(IpAddr, bool)>,
    errors: Arc<SendErrors>,
    state: SharedLinkState,
}

impl Connector {
    fn run(mut self, mut resolve: impl FnMut() -> io::Result<SocketAddr>) {
        // An output may send only once a second, and must not seem to recover in between.
        const ROUNDS_TO_RECOVER: u8 = 3;
        let mut rounds_left = 0;
        while self.sockets.tend() {
            let [refused, failed] =
                [&self.errors.refused, &self.errors.failed].map(|it| it.swap(false, Relaxed));
            let refused = refused | self.receives_a_refusal();
            rounds_left = if refused { ROUNDS_TO_RECOVER } else { rounds_left.max(1) - 1 };
            // After an error the name may have moved to another address.
            let known = self.current.as_ref().map(|&(_, address, _)| address).filter(|_| !refused && !failed);
            let connected =
                known.map_or_else(&mut resolve, Ok).and_then(|address| self.connect(address, failed));
            self.state.set(match connected {
                Err(error) => {
                    // The old socket could go on sending, by another network.
                    self.current.take().inspect(|_| self.sockets.send(None));
                    LinkState::Unreachable(error.to_string())
                }
                Ok(_) if failed => LinkState::Unreachable("sending fails".into()),
                Ok(_) if rounds_left > 0 => LinkState::NobodyListening,
                Ok(sending) => sending,
            });
            std::thread::sleep(RETRY_EVERY);
        }
    }

    /// Windows reports a closed port when a socket receives, and not when it sends. Replies are thrown away.
    fn receives_a_refusal(&self) -> bool {
        const MOST_REPLIES: usize = 256;
        let Some((socket, ..)) = &self.current else { return false };
        let received = (0..MOST_REPLIES).map(|_| socket.recv(&mut [0; 2048]));
        received.filter_map(Result::err).next().is_some_and(|error| is_refusal(&error))
    }

    /// Replaces the socket if the system would now choose another network for it.
    fn connect(&mut self, address: SocketAddr, even_if_unchanged: bool) -> io::Result<LinkState> {
        let source = self.route.source_for(address)?;
        if even_if_unchanged || self.current.as_ref().is_none_or(|it| (it.1, it.2) != (address, source)) {
            let socket = Arc::new(self.route.connect_udp(address)?);
            self.sockets.send(Some(Arc::clone(&socket)));
            self.current = Some((socket, address, source));
        }
        let (first, has_moved) = self.first_source.get_or_insert((source, false));
        *has_moved |= *first != source;
        Ok(if *has_moved { LinkState::Moved(source) } else { LinkState::Sending })
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use player_net::Endpoint;

    use super::*;

    #[test]
    fn more_datagrams_than_a_batch_holds_arrive_whole_and_in_order() {
        let listener = UdpSocket::bind("127.0.0.1:0").unwrap();
        listener.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        let address = listener.local_addr().unwrap();
        let route = Route::from(Endpoint::from(address));
        let (mut link, _) = UdpWire::new(route.clone(), SharedLinkState::default(), move || Ok(address));
        link.socket = Some(route.connect_udp(address).unwrap().into());
        let sent = Vec::from_iter((1..=40).map(|it| vec![it; 30 * usize::from(it)]));
        assert_no_alloc::assert_no_alloc(|| {
            sent.iter().for_each(|datagram| link.send(datagram));
            link.flush();
        });
        let mut buffer = [0; 2048];
        for datagram in sent {
            let length = listener.recv(&mut buffer).unwrap();
            assert_eq!(buffer[..length], datagram);
        }
    }

    #[test]
    fn a_name_that_is_unknown_and_then_points_at_a_closed_port_is_followed_to_its_listener() {
        let listener = UdpSocket::bind("127.0.0.1:0").unwrap();
        listener.set_read_timeout(Some(Duration::from_millis(10))).unwrap();
        let closed = UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let mut answers =
            vec![Ok(listener.local_addr().unwrap()), Ok(closed), Err(io::Error::other("no such name"))];
        let (route, state) = (Route::from(Endpoint::from(closed)), SharedLinkState::default());
        let (mut link, keep_connected) = UdpWire::new(route, state.clone(), move || answers.pop().unwrap());
        std::thread::spawn(keep_connected);
        let mut states = Vec::new();
        let arrived = (0..3000).any(|_| {
            assert_no_alloc::assert_no_alloc(|| {
                link.send(b"pose");
                link.flush();
            });
            states.push(state.get());
            listener.recv(&mut [0; 8]).is_ok()
        });
        assert!(arrived);
        assert!(states.contains(&LinkState::Unreachable("no such name".into())));
    }
}
