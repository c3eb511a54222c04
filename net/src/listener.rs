//! Receiving datagrams, also from a multicast group whose network comes and goes.

use std::io;
use std::net::{IpAddr, SocketAddr, TcpListener, UdpSocket};
use std::time::{Duration, Instant};

use if_addrs::Interface;
use socket2::{Domain, SockRef, Socket, Type};

use crate::route::any_address_like;
use crate::{Endpoint, Route, interface, look_up};

const RECEIVE_BUFFER_BYTES: usize = 4 << 20;
/// The longest that [`Listener::receive`] waits.
const RECEIVE_TIMEOUT: Duration = Duration::from_millis(50);
const CHECK_NETWORKS_EVERY: Duration = Duration::from_millis(500);

/// On which of this computer's networks a multicast group is joined.
#[derive(Clone, Debug)]
pub enum Networks {
    /// The one that the system's routes give for the group.
    Routed,
    /// The interface with this name or address.
    Named(String),
    /// Each one that there is, as the address 0.0.0.0 listens on each.
    All,
}

/// A UDP port. If its address is a group, that is joined anew whenever the networks change.
pub struct Listener {
    /// What it was opened for.
    pub address: SocketAddr,
    /// Why it heard nothing when it was opened, if its network was not there yet.
    pub missing_network: Option<io::Error>,
    socket: UdpSocket,
    networks: Networks,
    joined_on: Vec<Interface>,
    checked_at: Instant,
}

impl Listener {
    /// The error names the endpoint. Other programs on this computer may join the same group and port.
    pub fn open(endpoint: &Endpoint, networks: Networks) -> io::Result<Self> {
        let explain = |error: io::Error| {
            let what = if endpoint.is_multicast() { "join" } else { "listen on" };
            io::Error::new(error.kind(), format!("cannot {what} {endpoint}: {error}"))
        };
        let address = look_up(endpoint).map_err(explain)?;
        let found = if address.ip().is_multicast() { networks.find(address) } else { Ok(Vec::new()) };
        let (joined_on, no_interface) = found.map_or_else(|error| (Vec::new(), Some(error)), |it| (it, None));
        let (socket, no_address) = open_socket(address, &joined_on).map_err(explain)?;
        let missing_network = no_interface.or(no_address).map(explain);
        Ok(Self { address, missing_network, socket, networks, joined_on, checked_at: Instant::now() })
    }

    /// The length of a datagram and its sender, or `None` after 50 ms without one.
    pub fn receive(&mut self, datagram: &mut [u8]) -> Option<(usize, SocketAddr)> {
        if self.address.ip().is_multicast() && self.checked_at.elapsed() >= CHECK_NETWORKS_EVERY {
            self.checked_at = Instant::now();
            if self.follow_networks().is_err() {
                // The system may forget the group meanwhile, so even the same network is joined anew.
                self.joined_on.clear();
            }
        }
        // Windows reports here that a reply met a closed port, which is no fault of this one.
        self.socket.recv_from(datagram).ok()
    }

    /// A socket for answering senders. It waits at most a millisecond for room.
    pub fn reply_socket(&self) -> io::Result<UdpSocket> {
        let is_group = self.address.ip().is_multicast();
        let socket = if is_group {
            UdpSocket::bind(any_address_like(self.address))?
        } else {
            self.socket.try_clone()?
        };
        socket.set_write_timeout(Some(Duration::from_millis(1))).map(|()| socket)
    }

    fn follow_networks(&mut self) -> io::Result<()> {
        let wanted = self.networks.find(self.address)?;
        if wanted != self.joined_on {
            (self.socket, self.joined_on) = (open_socket(self.address, &wanted)?.0, wanted);
        }
        Ok(())
    }
}

impl Networks {
    /// Never empty.
    fn find(&self, group: SocketAddr) -> io::Result<Vec<Interface>> {
        let found = match self {
            Self::Routed => Vec::from_iter(interface::with_address(
                Route::from(Endpoint::from(group)).source_for(group)?,
            )?),
            Self::Named(name) => vec![interface::find(name, group)?],
            Self::All => interface::all(group)?,
        };
        Some(found).filter(|it| !it.is_empty()).ok_or_else(|| io::Error::other("no network has an address"))
    }
}

/// A TCP port, and why nothing can reach it yet, if its address is not there.
pub fn listen_tcp(address: SocketAddr) -> io::Result<(TcpListener, Option<io::Error>)> {
    TcpListener::bind(address).map(|it| (it, None)).or_else(|error| {
        let (socket, error) = bind_ahead(address, Type::STREAM, error)?;
        socket.listen(128).map(|()| (socket.into(), error))
    })
}

fn open_socket(address: SocketAddr, interfaces: &[Interface]) -> io::Result<(UdpSocket, Option<io::Error>)> {
    let bound =
        if address.ip().is_multicast() { Ok(join(address, interfaces)?) } else { UdpSocket::bind(address) };
    let (socket, no_address) = bound.map(|it| (it, None)).or_else(|error| {
        bind_ahead(address, Type::DGRAM, error).map(|(socket, error)| (UdpSocket::from(socket), error))
    })?;
    // Otherwise our own pauses would lose datagrams. The system may grant less.
    let _ = SockRef::from(&socket).set_recv_buffer_size(RECEIVE_BUFFER_BYTES);
    socket.set_read_timeout(Some(RECEIVE_TIMEOUT)).map(|()| (socket, no_address))
}

/// Takes a port on an address that this computer does not have yet, if that is why binding failed. Only Linux can.
fn bind_ahead(address: SocketAddr, kind: Type, error: io::Error) -> io::Result<(Socket, Option<io::Error>)> {
    if error.kind() != io::ErrorKind::AddrNotAvailable {
        return Err(error);
    }
    let socket = Socket::new(Domain::for_address(address), kind, None)?;
    #[cfg(target_os = "linux")]
    socket.set_freebind_v4(true)?;
    socket.bind(&address.into())?;
    Ok((socket, Some(io::Error::other("this computer does not have that address"))))
}

fn join(mut group: SocketAddr, interfaces: &[Interface]) -> io::Result<UdpSocket> {
    let socket = Socket::new(Domain::for_address(group), Type::DGRAM, None)?;
    socket.set_reuse_address(true)?;
    let join_on = |interface: &Interface| match (group, interface.ip()) {
        (SocketAddr::V4(group), IpAddr::V4(own)) => socket.join_multicast_v4(group.ip(), &own),
        (SocketAddr::V6(group), _) => socket.join_multicast_v6(group.ip(), interface.index.unwrap_or(0)),
        _ => Err(io::ErrorKind::InvalidInput.into()),
    };
    // Some interfaces carry no multicast, so one that does is enough.
    interfaces.iter().map(join_on).reduce(Result::or).transpose()?;
    if let (SocketAddr::V6(group), [only]) = (&mut group, interfaces) {
        group.set_scope_id(only.index.unwrap_or(0));
    }
    // Bound to the group, it hears nothing else. Windows cannot do that.
    let anywhere = SocketAddr::new(any_address_like(group).ip(), group.port());
    socket.bind(&group.into()).or_else(|_| socket.bind(&anywhere.into()))?;
    Ok(socket.into())
}

/// The addresses at which other computers may reach a port that is open on `address`.
pub fn reachable_at(address: SocketAddr) -> Vec<SocketAddr> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
    let own = interfaces.filter(|it| address.ip().is_unspecified() && !it.is_loopback() && it.ip().is_ipv4());
    let own = Vec::from_iter(own.map(|it| SocketAddr::new(it.ip(), address.port())));
    let alone = if address.ip().is_unspecified() { ([127, 0, 0, 1], address.port()).into() } else { address };
    if own.is_empty() { vec![alone] } else { own }
}
