//! Chosen channels, as the OSC messages and DMX slots that other tools want. Nothing here reads a clock or
//! opens a socket.
//!
//! Rules are checked against a profile once, and become encoders that only patch prepared bytes.

mod dmx;
mod error;
mod messages;
mod patch;
mod selector;
mod signal;
mod template;

pub use dmx::{Discovery, DmxEncoder, DmxProtocol, MAX_DMX_RATE};
pub use error::Error;
pub use messages::{MessageEncoder, MessageRule, Messages, Packing};
pub use patch::{Levels, Patch, SlotContent, SlotRule};
pub use selector::Selector;
pub use signal::{Reading, Selection, Span};
pub use template::Template;
