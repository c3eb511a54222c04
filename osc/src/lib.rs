//! The bytes of OSC: the pose stream, other programs' datagrams, and framing for TCP.
//! Nothing here reads a clock or opens a socket.
//!
//! ```
//! let datagram = player_osc::encode("/player/volume".into(), vec![0.5f32.into()]);
//! assert_eq!(player_osc::unpack(&datagram).unwrap()[0].addr, "/player/volume");
//! ```

mod bundle;
mod framing;
mod incoming;
mod message;
pub mod pattern;
mod pose;
mod profile;
mod prop;
mod rig_name;
mod status;
mod tally;
mod traffic;
mod unpack;
mod vmc;

pub use bundle::Bundler;
pub use framing::Framing;
pub use incoming::{Incoming, Slice};
pub use message::{MAX_DATAGRAM, Run, encode};
pub use pose::PoseEncoder;
pub use profile::profile_datagrams;
pub use prop::{MAX_PROP_BYTES, PropEncoder};
pub use rig_name::{BadRigName, RigName};
pub use status::{Status, StatusEncoder, StatusState};
pub use tally::{Counts, Tally};
pub use traffic::Traffic;
pub use unpack::{MAX_CONTROL_DATAGRAM, PacketError, has_address, unpack};
pub use vmc::VmcEncoder;
