//! The bytes and the arithmetic of keeping time with other machines: timecode as sound (LTC) and as MIDI (MTC),
//! MIDI clock, and taps. Nothing here reads a clock or does I/O. A time is seconds on any steady clock.
//!
//! ```
//! use player_sync::{FrameRate, Timecode};
//!
//! let minute: Timecode = "00:01:00;02".parse()?;
//! assert_eq!(minute.count(FrameRate::Drop2997), 1800);
//! # Ok::<(), String>(())
//! ```

mod chase;
mod clock_fit;
mod ltc_decoder;
mod ltc_encoder;
mod midi_clock;
mod midi_messages;
mod mtc;
mod taps;
mod timecode;

pub use chase::Chaser;
pub use clock_fit::{Lock, SourceLine};
pub use ltc_decoder::LtcDecoder;
pub use ltc_encoder::LtcEncoder;
pub use midi_clock::{CLOCKS_PER_BEAT, CLOCKS_PER_STEP, MidiClockReader};
pub use midi_messages::{ChannelMessage, ClockMessage, MidiBytes, MidiKind, ShowControl};
pub use mtc::{MtcReader, MtcReading, full_frame, quarter_frame};
pub use taps::Taps;
pub use timecode::{FrameRate, Timecode, TimecodeReading};
