use player_osc::MAX_DATAGRAM;

use crate::messages::{MAX_MESSAGES, MAX_VALUES};
use crate::patch::SLOTS;
use crate::template::PLACEHOLDERS;

/// Why a rule cannot be used. The caller adds where it was written.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("an address starts with /, as in /layer/1/opacity")]
    NoSlash,
    #[error("an address cannot hold {0:?}")]
    Character(char),
    #[error("{0} is not a placeholder; there is {{{known}}}", known = PLACEHOLDERS.join("}, {"))]
    Placeholder(String),
    #[error("{0} is not part of the clock; there is @beat, @bar, @phase, @bar_phase and @tempo")]
    Clock(String),
    #[error("channels count from 1, and a range runs upwards, as in 10-20")]
    Numbers,
    #[error("there is no channel {number}; {model} has 1 to {count}")]
    NoSuchNumber { number: usize, model: String, count: usize },
    #[error("no channel of {model} matches {pattern:?}; {advice}")]
    NoMatch { pattern: String, model: String, advice: String },
    #[error("{0} has no range of its own; give it `from`")]
    Unbounded(String),
    #[error("the two ends of `from` must differ")]
    EmptyRange,
    #[error("two different names become the address {0}; use {{number}} in it")]
    Ambiguous(String),
    #[error(
        "the message {0} would pass {MAX_DATAGRAM} bytes; split it with {{bone}} or {{property}} in its address"
    )]
    TooLong(String),
    #[error("an output may send {MAX_VALUES} values")]
    TooManyValues,
    #[error("an output may send {MAX_MESSAGES} separate messages; choose fewer channels, or bundle them")]
    TooManyMessages,
    #[error("slots {first} to {last} run past the {SLOTS} of a universe")]
    PastTheUniverse { first: usize, last: usize },
    #[error("slot {slot} is also set by {other}; move one of them")]
    Overlap { slot: usize, other: String },
}
