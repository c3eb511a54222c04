//! Runs the operator's screen: draws each update, and passes the keys on.

use std::collections::VecDeque;
use std::io::{self, BufWriter};
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError};
use std::time::Duration;

use crossterm::event::{self, Event, KeyEventKind};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;

use super::keys::Keyboard;
use super::{Update, screen};
use crate::engine::Input;
use crate::{full_screen, report};

const KEY_WAIT: Duration = Duration::from_millis(25);
/// These are printed when the screen closes, as the show's log.
const KEPT_LINES: usize = 200;

/// Returns when the updates end, or the terminal fails.
pub(super) fn operate(updates: &Receiver<Update>, inputs: &SyncSender<Input>) -> io::Result<()> {
    let mut log = VecDeque::new();
    let outcome = full_screen::enter().and_then(|()| run(updates, inputs, &mut log));
    full_screen::leave();
    log.iter().for_each(report::note);
    outcome
}

fn run(updates: &Receiver<Update>, inputs: &SyncSender<Input>, log: &mut VecDeque<String>) -> io::Result<()> {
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
