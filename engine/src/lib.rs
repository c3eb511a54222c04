//! Runs a show: the threads, sockets and devices around the transport.
//!
//! A front end starts an [`Engine`] on a programme. It sends [`Control`]s through an [`EngineHandle`], reads the
//! latest [`ShowState`] there, and receives [`Event`]s. The engine never waits for a front end, and prints
//! nothing. [`rehearse`] runs the same conductor and sender on virtual time.
//!
//! Every way of operating a show reads the one table of controls, [`CONTROLS`]:
//!
//! ```
//! use player_engine::Control;
//!
//! assert_eq!(Control::parse("go"), Ok(Control::Go));
//! assert_eq!(Control::decode(b"/player/go\0\0,\0\0\0"), Ok(vec![Control::Go]));
//! ```

mod armed;
mod conductor;
mod control;
mod descriptors;
mod devices;
mod event_log;
mod events;
mod follow;
mod forecast;
mod handle;
mod handoff;
mod head_start;
mod heartbeat;
mod improviser_thread;
mod lateness;
mod link;
mod links;
mod live;
mod midi_sender;
mod numbering;
mod output;
mod pacer;
mod peripherals;
mod rehearsal;
mod reloader;
mod resume_writer;
mod routing;
mod sacn_source;
mod sender;
mod sentences;
mod song_cache;
mod sound_reader;
mod standby;
mod state;
mod system;
#[cfg(test)]
mod tests;
mod thread_watch;
mod transcript;
#[cfg(any(test, feature = "virtual-player"))]
mod virtual_player;

pub use armed::{Armed, FormChange, GoAction};
pub use control::{
    Argument, CONTROLS, Control, ControlError, Declaration, Quantity, Scope, SongChoice, VOLUMES,
};
pub use descriptors::{TooFewDescriptors, claim_descriptors};
pub use devices::DeviceSupervisor;
pub use events::{Alarm, DiskTrouble, Event, NameKind, PairState, Refusal, SongTitle};
pub use follow::SourceState;
pub use forecast::{DuePoses, PoseForecast, StageView};
pub use handle::EngineHandle;
pub use link::LinkState;
pub use live::{Engine, Setup};
pub use peripherals::check_sync;
pub use player_sync::Lock;
pub use rehearsal::{Datagram, rehearse};
pub use state::{OutputState, Readiness, RigState, ShowState};
pub use system::sharpen_timers;
pub use transcript::{Totals, transcribe};
#[cfg(any(test, feature = "virtual-player"))]
pub use virtual_player::VirtualPlayer;
