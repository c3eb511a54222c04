//! Takes the terminal over for the operator's screen, and gives it back on any exit.

use std::collections::VecDeque;
use std::io::{self, BufWriter};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError};
use std::time::Duration;

use crossterm::event::{self, Event, KeyEventKind};
use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode};
use crossterm::{cursor, execute};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;

use super::keys::Keyboard;
use super::{Update, screen};
use crate::engine::Input;
use crate::report;

const KEY_WAIT: Duration = Duration::from_millis(25);
/// These are printed when the screen closes, as the show's log.
const KEPT_LINES: usize = 200;

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// Does nothing unless the screen is up. Any thread may call it.
pub(crate) fn restore() {
    if IS_TAKEN.swap(false, Relaxed) {
        let _ = disable_raw_mode();
        let _ = execute!(io::stderr(), LeaveAlternateScreen, cursor::Show);
    }
}

/// Returns when the updates end, or the terminal fails.
pub(super) fn operate(updates: &Receiver<Update>, inputs: &SyncSender<Input>) -> io::Result<()> {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        // A decoder's panic is an error in one song, and the show goes on.
        if !player_audio::is_decoder_thread() {
            restore();
        }
        usual(panic);
    }));
    let mut log = VecDeque::new();
    IS_TAKEN.store(true, Relaxed);
    let outcome = enable_raw_mode().and_then(|()| run(updates, inputs, &mut log));
    restore();
    log.iter().for_each(report::note);
    outcome
}

fn run(updates: &Receiver<Update>, inputs: &SyncSender<Input>, log: &mut VecDeque<String>) -> io::Result<()> {
    execute!(io::stderr(), EnterAlternateScreen)?;
    // Its own `Drop` prints, which panics once the terminal has hung up.
    let mut terminal =
        std::mem::ManuallyDrop::new(Terminal::new(CrosstermBackend::new(BufWriter::new(io::stderr())))?);
    let (mut keyboard, mut view) = (Keyboard::default(), None);
    loop {
        let mut has_changed = false;
        loop {
            match updates.try_recv() {
                Ok(Update::Line(line)) => log.extend(line.lines().map(Into::into)),
                Ok(Update::View(latest)) => view = Some(latest),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => return Ok(()),
            }
            has_changed = true;
        }
        log.drain(..log.len().saturating_sub(KEPT_LINES));
        if let Some(view) = view.as_ref().filter(|_| has_changed) {
            terminal.draw(|frame| screen::draw(frame, view, log, &keyboard))?;
        }
        if event::poll(KEY_WAIT)?
            && let Event::Key(key) = event::read()?
            && key.kind == KeyEventKind::Press
            && let Some(input) = keyboard.press(key, view.as_deref(), player_audio::now())
        {
            let _ = inputs.send(input);
        }
    }
}
