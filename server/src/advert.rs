//! Announces the server by mDNS, which is the only way that some tools find one.

use std::net::SocketAddr;
use std::time::Duration;

use mdns_sd::{IfKind, ServiceDaemon, ServiceInfo};

const SERVICE: &str = "_oscjson._tcp.local.";
const GOODBYE_TIMEOUT: Duration = Duration::from_millis(300);

/// The announcement lasts until this is dropped.
pub struct Advert(ServiceDaemon);

impl Advert {
    /// A server on loopback is announced nowhere, and one on a single address only there.
    pub fn start(address: SocketAddr) -> mdns_sd::Result<Option<Self>> {
        (!address.ip().is_loopback()).then(|| register(address)).transpose()
    }
}

fn register(address: SocketAddr) -> mdns_sd::Result<Advert> {
    let daemon = ServiceDaemon::new()?;
    if !address.ip().is_unspecified() {
        daemon.disable_interface(IfKind::All)?;
        daemon.enable_interface(address.ip())?;
    } else if address.is_ipv4() {
        daemon.disable_interface(IfKind::IPv6)?;
    }
    // Two players that pick one name are told apart by the protocol.
    let (name, host) =
        (format!("player-{}", address.port()), format!("player-{:08x}.local.", fastrand::u32(..)));
    daemon.register(ServiceInfo::new(SERVICE, &name, &host, (), address.port(), None)?.enable_addr_auto())?;
    Ok(Advert(daemon))
}

impl Drop for Advert {
    fn drop(&mut self) {
        let _ = self.0.shutdown().map(|done| done.recv_timeout(GOODBYE_TIMEOUT));
    }
}
