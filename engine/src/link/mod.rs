//! A connection to a destination that never holds up the sender, and comes back by itself.
//!
//! Looking up a name or connecting can take seconds, so each link has a thread that does so and hands the
//! sender a socket.

mod batch;
mod state;
mod tcp;
mod udp;
mod wire;

use std::io;
use std::thread::{Builder, JoinHandle};
use std::time::{Duration, Instant};

use player_net::{NameLookup, Route};

pub use self::state::LinkState;
pub(crate) use self::state::SharedLinkState;
pub(crate) use self::wire::Wire;

/// A slow name server must not keep a link from noticing that its network has changed.
const LOOK_UP_TIMEOUT: Duration = Duration::from_millis(800);

/// The sender's end, the state that the link's thread reports, and that thread.
pub(crate) fn open(route: &Route) -> io::Result<(Box<dyn Wire>, SharedLinkState, JoinHandle<()>)> {
    let (state, mut lookup) = (SharedLinkState::default(), NameLookup::start(&route.endpoint));
    let resolve = move || lookup.wait(Instant::now() + LOOK_UP_TIMEOUT);
    let thread = Builder::new().name(format!("link to {route}"));
    Ok(match route.tcp {
        Some(framing) => {
            let (wire, keep_connected) = tcp::TcpWire::new(framing, state.clone(), resolve);
            (Box::new(wire), state, thread.spawn(keep_connected)?)
        }
        None => {
            let (wire, keep_connected) = udp::UdpWire::new(route.clone(), state.clone(), resolve);
            (Box::new(wire), state, thread.spawn(keep_connected)?)
        }
    })
}
