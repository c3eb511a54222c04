//! The way to one destination.

use std::fmt;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpStream, UdpSocket};
use std::time::Duration;

use if_addrs::Interface;
use player_osc::Framing;
use socket2::{Domain, SockRef, Socket, Type};

use crate::{Endpoint, interface};

/// Room for several frames of the largest rig, in case the network card is slow to take them.
const UDP_BUFFER_BYTES: usize = 1 << 20;
/// Small, because whatever waits here is stale by the time that a slow peer reads it.
const TCP_BUFFER_BYTES: usize = 1 << 16;
/// A peer that takes nothing for this long may have lost its cable or its power, which TCP takes minutes to say.
pub const TCP_GIVE_UP_AFTER: Duration = Duration::from_secs(3);
const TCP_TIMEOUT: Duration = Duration::from_millis(500);
/// On Linux, a socket that is bound to a multicast group sends from the interface's own address, and is given
/// none of the datagrams that arrive for that address. So it can share a port without taking any.
const CAN_SEND_ONLY: bool = cfg!(target_os = "linux");
const SEND_ONLY_ADDRESS: Ipv4Addr = Ipv4Addr::new(239, 255, 255, 254);

/// How packets leave this computer. Only a multicast group and DMX are given an interface.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Multicast {
    /// A network interface's name or address. Without one, the system's routes choose.
    pub interface: Option<String>,
    /// The system's default is 1, which no router passes on.
    pub ttl: Option<u8>,
}

impl Multicast {
    /// Equal for two spellings of one interface, as far as this computer can tell now.
    pub fn interface_name(&self) -> Option<String> {
        let given = self.interface.as_ref()?;
        Some(
            interface::find(given, (Ipv4Addr::UNSPECIFIED, 0).into())
                .map_or(given.clone(), |found| found.name),
        )
    }
}

/// The way to one destination.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    /// Where it leads.
    pub endpoint: Endpoint,
    /// `None` is UDP.
    pub tcp: Option<Framing>,
    /// The network to use.
    pub multicast: Multicast,
    /// The port that the protocol wants datagrams to leave from. Any other is used where this one would take
    /// datagrams from a receiver on this computer.
    pub source_port: Option<u16>,
}

impl Route {
    /// Finds out whether there is a way there now. It sends nothing, but does make a TCP connection.
    pub fn probe(&self, address: SocketAddr) -> io::Result<()> {
        if self.tcp.is_some() { connect_tcp(address).map(drop) } else { self.source_for(address).map(drop) }
    }

    /// The address that packets would leave from now. A socket keeps the one that it was connected with, even
    /// when a better network has come up.
    pub fn source_for(&self, address: SocketAddr) -> io::Result<IpAddr> {
        Ok(self.open(address, None)?.local_addr()?.ip())
    }

    /// A socket that never blocks. Connecting sends nothing, but fails if there is no way there.
    pub fn connect_udp(&self, address: SocketAddr) -> io::Result<UdpSocket> {
        let is_here = address.ip().is_loopback() || self.source_for(address)? == address.ip();
        // A receiver on this computer must stay free to take its port, in whatever way and whenever it starts.
        let port = self
            .source_port
            .filter(|&port| CAN_SEND_ONLY && address.is_ipv4() && !(is_here && port == address.port()))
            .filter(|_| !self.names_a_second_address(address));
        port.and_then(|port| self.open(address, Some(port)).ok()).map_or_else(|| self.open(address, None), Ok)
    }

    /// A socket that only sends leaves from the address that the system prefers on its interface.
    fn names_a_second_address(&self, peer: SocketAddr) -> bool {
        let named = self.multicast.interface.as_ref().and_then(|given| interface::find(given, peer).ok());
        named.is_some_and(|named| interface::find(&named.name, peer).is_ok_and(|it| it.ip() != named.ip()))
    }

    fn open(&self, address: SocketAddr, source_port: Option<u16>) -> io::Result<UdpSocket> {
        let socket = Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
        socket.set_nonblocking(true)?;
        socket.set_broadcast(address.is_ipv4())?;
        let _ = socket.set_send_buffer_size(UDP_BUFFER_BYTES);
        let interface =
            self.multicast.interface.as_ref().map(|name| interface::find(name, address)).transpose()?;
        let mut source = any_address_like(address);
        if address.ip().is_multicast() {
            choose_multicast_network(&socket, address, interface.as_ref(), self.multicast.ttl.unwrap_or(1))?;
        } else if let Some(interface) = interface {
            source.set_ip(interface.ip());
            // The address alone does not stop Linux from taking another interface's route.
            #[cfg(target_os = "linux")]
            socket
                .bind_device(Some(interface.name.as_bytes()))
                .or_else(|error| source_port.map_or(Ok(()), |_| Err(error)))?;
        }
        if let Some(port) = source_port {
            socket.set_reuse_address(true)?;
            source = (SEND_ONLY_ADDRESS, port).into();
        }
        socket.bind(&source.into())?;
        socket.connect(&address.into()).map_err(|error| match self.multicast.interface {
            None if address.ip().is_multicast() => {
                io::Error::other(format!("{error}; name the interface to use"))
            }
            _ => error,
        })?;
        Ok(socket.into())
    }
}

fn choose_multicast_network(
    socket: &Socket,
    group: SocketAddr,
    interface: Option<&Interface>,
    ttl: u8,
) -> io::Result<()> {
    match (group, interface.map(Interface::ip)) {
        (SocketAddr::V6(group), _) => {
            socket.set_multicast_hops_v6(ttl.into())?;
            socket.set_multicast_if_v6(interface.and_then(|it| it.index).unwrap_or(group.scope_id()))
        }
        (_, own) => {
            socket.set_multicast_ttl_v4(ttl.into())?;
            socket.set_multicast_if_v4(&if let Some(IpAddr::V4(own)) = own {
                own
            } else {
                Ipv4Addr::UNSPECIFIED
            })
        }
    }
}

/// Any address of the same family, and any port.
pub(crate) fn any_address_like(address: SocketAddr) -> SocketAddr {
    if address.is_ipv4() { (Ipv4Addr::UNSPECIFIED, 0).into() } else { (Ipv6Addr::UNSPECIFIED, 0).into() }
}

/// Connecting may take half a second. The stream then never blocks.
pub fn connect_tcp(address: SocketAddr) -> io::Result<TcpStream> {
    let stream = TcpStream::connect_timeout(&address, TCP_TIMEOUT)?;
    // Trying a closed port on this computer can, by chance, connect a socket to itself and take the port.
    if stream.local_addr()? == address {
        return Err(io::ErrorKind::ConnectionRefused.into());
    }
    stream.set_nonblocking(true)?;
    stream.set_nodelay(true)?;
    let socket = SockRef::from(&stream);
    let _ = socket.set_send_buffer_size(TCP_BUFFER_BYTES);
    // socket2 offers this only on Linux, so other systems keep their own, longer limits.
    #[cfg(target_os = "linux")]
    let _ = socket.set_tcp_user_timeout(Some(TCP_GIVE_UP_AFTER));
    Ok(stream)
}

impl From<Endpoint> for Route {
    fn from(endpoint: Endpoint) -> Self {
        Self { endpoint, tcp: None, multicast: Multicast::default(), source_port: None }
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.endpoint, if self.tcp.is_some() { " (TCP)" } else { "" })
    }
}
