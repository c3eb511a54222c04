//! The bytes on the wire. Nothing here reads a clock or opens a socket.

mod control;
mod framing;
mod incoming;
mod pose;
mod profile;
mod rig_name;
mod status;
mod tally;

pub use control::{Control, ControlError, MAX_CONTROL_DATAGRAM, SongChoice};
pub use framing::Framing;
pub use incoming::{Incoming, Slice};
pub use pose::{PoseEncoder, Run};
pub use profile::profile_datagrams;
pub use rig_name::{BadRigName, RigName};
pub use status::{Status, StatusEncoder, StatusState};
pub use tally::{Counts, Tally};

/// With IPv6 and UDP headers this fits an Ethernet frame, so no datagram is ever fragmented.
pub const MAX_DATAGRAM: usize = 1400;

/// One message.
pub fn encode(addr: String, args: Vec<rosc::OscType>) -> Vec<u8> {
    let message = rosc::OscPacket::Message(rosc::OscMessage { addr, args });
    rosc::encoder::encode(&message).expect("writing to memory cannot fail")
}
