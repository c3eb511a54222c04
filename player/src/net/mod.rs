//! Addresses, and the sockets that are opened for them.

mod endpoint;
mod multicast;
mod route;

pub(crate) use self::endpoint::{Endpoint, POSE_STREAM};
pub(crate) use self::multicast::{Multicast, join};
pub(crate) use self::route::{Route, TCP_GIVE_UP_AFTER, connect_tcp};
