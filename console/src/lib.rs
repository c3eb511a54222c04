//! The terminal during a performance. It has a thread of its own, so that a slow one holds nothing up.

pub mod full_screen;
#[cfg(unix)]
mod key_bytes;
mod keys;
mod lines;
mod log;
mod screen;
mod status_line;
mod terminal;
mod wording;

use std::io::{self, IsTerminal};
use std::thread::JoinHandle;

use crossbeam::channel::Receiver;
use player_engine::{EngineHandle, Event};

pub use self::log::{note, warning};
pub use self::status_line::LiveLines;

/// What a terminal shows. Anything else gets plain log lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConsoleStyle {
    /// Plain lines.
    Log,
    /// Plain lines, with a status line below them that is redrawn.
    StatusLine,
    /// The operator's whole screen, with its keys.
    Screen,
}

impl ConsoleStyle {
    /// As much of this style as the terminal, if there is one, allows.
    pub fn available(self) -> Self {
        let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        match self {
            _ if is_dumb || !io::stderr().is_terminal() => Self::Log,
            Self::Screen if !io::stdin().is_terminal() => Self::StatusLine,
            style => style,
        }
    }

    /// The thread ends with the events, and leaves the terminal as it found it. The screen covers what was printed
    /// before it, so it also has the lines that lead to the `page`, if there is one.
    pub fn start(
        self,
        engine: EngineHandle,
        events: Receiver<Event>,
        page: Vec<String>,
    ) -> io::Result<JoinHandle<()>> {
        std::thread::Builder::new().name(crate::full_screen::THREAD.into()).spawn(move || {
            // If the screen fails, the show goes on with lines.
            if self != Self::Screen || terminal::operate(&engine, &events, &page).is_err() {
                lines::print(&engine, &events, self == Self::StatusLine);
            }
        })
    }
}
