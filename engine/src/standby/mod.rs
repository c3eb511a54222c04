//! Two players with one show, of which one plays and the other stands by.

mod connection;
mod pair;

pub(crate) use self::connection::PairConnection;
#[cfg(any(test, feature = "virtual-player"))]
pub(crate) use self::pair::Pair;
