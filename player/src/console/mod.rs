//! The terminal during a performance. It has a thread of its own, so that a slow one holds nothing up.

mod keys;
mod prompt;
mod screen;
mod terminal;

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::JoinHandle;

use player_motion::Seconds;
use player_transport::{HostTime, State};

use crate::engine::{Input, View};
use crate::report::{self, number};
use crate::status_line::LiveLines;

const QUEUE: usize = 256;
/// More refusals than this in a second are counted, not shown.
const REFUSALS_PER_SECOND: u32 = 10;

/// What a terminal shows. Anything else gets plain log lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Log,
    StatusLine,
    Screen,
}

impl Style {
    /// As much of this style as the terminal, if there is one, allows.
    pub(crate) fn available(self) -> Self {
        let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        match self {
            _ if is_dumb || !io::stderr().is_terminal() => Self::Log,
            Self::Screen if !io::stdin().is_terminal() => Self::StatusLine,
            style => style,
        }
    }
}

enum Update {
    Line(String),
    View(Box<View>),
}

/// Dropping it leaves the terminal as it was found.
pub(crate) struct Console {
    style: Style,
    updates: Option<SyncSender<Update>>,
    thread: Option<JoinHandle<()>>,
    /// When the current second of refusals began, and how many it has had.
    refusals: (HostTime, u32),
}

impl Console {
    pub(crate) fn start(style: Style, inputs: SyncSender<Input>) -> io::Result<Self> {
        let (style, (updates, received)) = (style.available(), mpsc::sync_channel(QUEUE));
        let thread = std::thread::Builder::new().name("console".into()).spawn(move || {
            // If the screen fails, the show goes on with lines.
            if style != Style::Screen || terminal::operate(&received, &inputs).is_err() {
                print_lines(&received, style == Style::StatusLine);
            }
        })?;
        Ok(Self { style, updates: Some(updates), thread: Some(thread), refusals: (HostTime::LONG_AGO, 0) })
    }

    pub(crate) fn has_keyboard(&self) -> bool {
        self.style == Style::Screen
    }

    pub(crate) fn shows_views(&self) -> bool {
        self.style != Style::Log
    }

    pub(crate) fn show(&self, view: View) {
        self.send(Update::View(Box::new(view)));
    }

    pub(crate) fn log(&self, line: String) {
        self.send(Update::Line(line));
    }

    pub(crate) fn refuse(&mut self, cause: &str, now: HostTime) {
        if now - self.refusals.0 >= Seconds(1.0) {
            self.refusals = (now, 0);
        }
        self.refusals.1 = self.refusals.1.saturating_add(1);
        match self.refusals.1.cmp(&REFUSALS_PER_SECOND) {
            std::cmp::Ordering::Less => self.log(format!("refused: {}", report::printable(cause))),
            std::cmp::Ordering::Equal => self.log("refused: more in this second, which are not shown".into()),
            std::cmp::Ordering::Greater => {}
        }
    }

    fn send(&self, update: Update) {
        let _ = self.updates.as_ref().map(|updates| updates.try_send(update));
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.updates = None;
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

fn print_lines(updates: &Receiver<Update>, has_status_line: bool) {
    let mut live = has_status_line.then(|| LiveLines::new(io::stderr()));
    let mut draw = |lines: &[String]| live.as_mut().map(|live| live.draw(lines).is_ok());
    for update in updates {
        match update {
            Update::Line(line) => {
                draw(&[]);
                report::note(line);
            }
            Update::View(view) => {
                _ = draw(&[format!("{}  {}  pip {}  Ctrl-C stops", state(&view), position(&view), view.pip)])
            }
        }
    }
    draw(&[]);
}

fn state(view: &View) -> &'static str {
    match view.state {
        _ if view.no_audio => "NO AUDIO",
        _ if view.is_panicked => "PANIC",
        State::Playing => "PLAYING",
        State::Paused => "PAUSED",
        State::Stopped if view.has_ended => "ENDED",
        State::Stopped => "READY",
    }
}

/// `0:12.4 / 0:35.0  bar 6 [.#..]  110 BPM`
fn position(view: &View) -> String {
    let (bar, beat) = view.bar_and_beat();
    let lamps: String =
        (0..view.beats_per_bar.min(16)).map(|lamp| if lamp == beat { '#' } else { '.' }).collect();
    let length = view.length.map(|length| format!(" / {length}")).unwrap_or_default();
    format!("{}{length}  bar {} [{lamps}]  {} BPM", view.seconds, bar + 1, number(view.bpm))
}
