//! The operator's controls: what they are, their one declaration, and the two ways of writing them.

mod command;
pub(crate) mod feedback;
mod from_midi;
mod from_osc;
mod from_text;
pub(crate) mod names;
pub(crate) mod port;
mod table;

pub use self::command::{Control, ControlError, SongChoice, VOLUMES};
pub(crate) use self::from_midi::MidiMap;
pub(crate) use self::from_osc::TargetNames;
pub use self::table::{Argument, CONTROLS, Declaration, Quantity, Scope};
