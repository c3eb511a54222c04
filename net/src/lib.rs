//! Addresses as users write them, and the sockets that are opened for them.
//!
//! ```
//! use player_net::{Endpoint, Route};
//!
//! let route = Route::from("9640".parse::<Endpoint>().unwrap());
//! assert_eq!(route.to_string(), "127.0.0.1:9640");
//! ```

mod endpoint;
mod interface;
mod listener;
mod lookup;
mod route;

pub use endpoint::{Endpoint, POSE_STREAM};
pub use listener::{Listener, Networks, listen_tcp, reachable_at};
pub use lookup::{LOOK_UP_TIMEOUT, NameLookup, look_up, look_up_all};
pub use route::{Multicast, Route, TCP_GIVE_UP_AFTER, connect_tcp};
