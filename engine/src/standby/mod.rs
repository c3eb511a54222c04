//! Two players with one show, of which one plays and the other stands by.

mod line;
mod pair;

pub(crate) use self::line::PairLine;
#[cfg(any(test, feature = "virtual-player"))]
pub(crate) use self::pair::Pair;
