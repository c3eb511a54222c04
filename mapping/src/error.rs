//! The limits of a mapping, and why a rule is refused.

use player_osc::MAX_DATAGRAM;

/// The values of one output: more than the largest rig has.
pub(crate) const MAX_VALUES: usize = 4096;
/// The separate messages of one output. Each costs a system call in every frame, and Max queues only 2,048.
pub(crate) const MAX_MESSAGES: usize = 1000;
/// The slots of a DMX universe.
pub(crate) const SLOTS: usize = 512;
/// The trackers of one PosiStageNet output, which fit one packet.
pub(crate) const MAX_TRACKERS: usize = 20;
/// The words that a template may have in braces.
pub(crate) const PLACEHOLDERS: [&str; 6] = ["rig", "bone", "property", "axis", "name", "number"];

/// Why a rule cannot be used. The caller adds where it was written.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// An OSC address does not start with a slash.
    #[error("an address starts with /, as in /layer/1/opacity")]
    NoSlash,
    /// OSC does not allow this character.
    #[error("an address cannot hold {0:?}")]
    Character(char),
    /// A template has an unknown word in braces, or a brace that is not closed.
    #[error("{0} is not a placeholder; there is {{{known}}}", known = PLACEHOLDERS.join("}, {"))]
    Placeholder(String),
    /// An unknown word follows `@`.
    #[error(
        "{0} is not part of the clock; there is @beat, @bar, @phase, @bar_phase and @tempo, and for a body @at/JOINT and @speed/JOINT"
    )]
    Clock(String),
    /// A joint is asked of a profile that cannot be solved. It holds the profile's model and the reason.
    #[error("@at and @speed need a body, which {0} lacks: {1}")]
    NoBody(String, String),
    /// A name or pattern chooses no joint. It holds the pattern and the nearest name.
    #[error("no role or bone matches {0:?}; the nearest is {1:?}")]
    NoJoint(String, String),
    /// A moving head is to aim at a pattern that chooses more than one joint.
    #[error("{0:?} matches several joints, and a head aims at one")]
    SeveralJoints(String),
    /// A PosiStageNet output chooses too many joints.
    #[error("an output may have {MAX_TRACKERS} trackers")]
    TooManyTrackers,
    /// Two rules for different songs or sections cannot take turns at this address.
    #[error(
        "another entry for {0} has another type, or some of the same songs and sections; make them agree"
    )]
    Conflict(String),
    /// A range of channel numbers is empty or starts at 0.
    #[error("channels count from 1, and a range runs upwards, as in 10-20")]
    Numbers,
    /// A number is past the last channel. It holds the number, the profile's model and its count of channels.
    #[error("there is no channel {0}; {1} has 1 to {2}")]
    NoSuchNumber(usize, String, usize),
    /// A name or pattern chooses nothing. It holds the pattern, the profile's model and the nearest name.
    #[error("no channel of {1} matches {0:?}; the nearest is {2:?}, and `player channels` lists them")]
    NoMatch(String, String, String),
    /// A value that grows without end, such as the beat, is to be scaled.
    #[error("{0} has no range of its own; give it `from`")]
    Unbounded(String),
    /// A scale would divide by zero.
    #[error("the two ends of `from` must differ")]
    EmptyRange,
    /// Replacing forbidden characters has made two names the same.
    #[error("two different names become the address {0}; use {{number}} in it")]
    Ambiguous(String),
    #[error(
        "the message {0} would pass {MAX_DATAGRAM} bytes; split it with {{bone}} or {{property}} in its address"
    )]
    /// One message does not fit a datagram.
    TooLong(String),
    /// The rules of one output choose too many values.
    #[error("an output may send {MAX_VALUES} values")]
    TooManyValues,
    /// The rules of one output make too many datagrams for a frame.
    #[error("an output may send {MAX_MESSAGES} separate messages; choose fewer channels, or bundle them")]
    TooManyMessages,
    /// A DMX rule does not fit its universe.
    #[error("slots {first} to {last} run past the {SLOTS} of a universe")]
    PastTheUniverse {
        /// The first slot, from 1.
        first: usize,
        /// The slot that the last value would need.
        last: usize,
    },
    /// Two DMX rules set one slot.
    #[error("slot {slot} is also set by {other}; move one of them")]
    Overlap {
        /// The first slot that both rules set, from 1.
        slot: usize,
        /// Where the earlier rule is written.
        other: String,
    },
}
