//! MIDI ports, of the system or of JACK. A port is named by any part of its name, and is taken up again whenever it
//! comes back.
//!
//! ```
//! let input = player_midi::MidiPort::input("no such port", |_, _| {})?;
//! assert!(!input.is_connected());
//! # Ok::<(), std::io::Error>(())
//! ```

#[cfg(feature = "jack")]
mod jack_ports;
mod port;
mod queue;
mod system_ports;

pub use port::{MidiPort, ports};
pub use queue::{Direction, MidiQueue};
