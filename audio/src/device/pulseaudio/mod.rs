//! The back end for PulseAudio, and for PipeWire's server of the same protocol.
//!
//! It does not go through cpal, which cannot name a stream's channels, hold a stream on its sink, or
//! report an underflow there.

mod connection;
mod playback;
mod sinks;
mod sources;

pub(super) use self::sinks::{default_id, open, outputs};
pub(super) use self::sources::{inputs, record};
