//! Runs the operator's screen. One thread draws and another reads the keys, so the keys work while the terminal
//! takes no output.

use std::collections::VecDeque;
use std::io::{self, BufWriter};
use std::sync::Arc;
use std::time::Duration;

use crossbeam::channel::{Receiver, Sender, TryRecvError, unbounded};
use player_engine::{EngineHandle, Event};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;

use crate::full_screen;
#[cfg(unix)]
use crate::key_bytes::read;
use crate::keys::Keyboard;
use crate::screen;

const DRAW_EVERY: Duration = Duration::from_millis(25);
/// These are printed when the screen closes, as the show's log.
const KEPT_LINES: usize = 200;

/// The keyboard after a key, and why a typed line was refused.
type KeyUpdate = (Keyboard, Option<String>);

/// Returns when the events end, or the terminal fails.
pub(crate) fn operate(engine: &EngineHandle, events: &Receiver<Event>, page: &[String]) -> io::Result<()> {
    let (mut log, (tell, keys), for_keys) = (VecDeque::new(), unbounded(), engine.clone());
    let read_keys =
        || std::thread::Builder::new().name("keys".into()).spawn(move || read_keys(&for_keys, &tell));
    let outcome = full_screen::enter(read_keys).and_then(|()| draw(engine, events, &keys, &mut log, page));
    full_screen::leave();
    log.iter().for_each(crate::log::note);
    outcome
}

fn draw(
    engine: &EngineHandle,
    events: &Receiver<Event>,
    keys: &Receiver<KeyUpdate>,
    log: &mut VecDeque<String>,
    page: &[String],
) -> io::Result<()> {
    // Its own `Drop` prints, which panics once the terminal has hung up.
    let mut terminal =
        std::mem::ManuallyDrop::new(Terminal::new(CrosstermBackend::new(BufWriter::new(io::stderr())))?);
    let (mut keyboard, mut shown) = (Keyboard::default(), None);
    loop {
        for (latest, refusal) in keys.try_iter() {
            keyboard = latest;
            log.extend(refusal.map(|cause| format!("refused: {cause}")));
        }
        loop {
            match events.try_recv() {
                Ok(event) => log.push_back(event.to_string()),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => return Ok(()),
            }
        }
        log.drain(..log.len().saturating_sub(KEPT_LINES));
        if let Some(state) =
            engine.state().filter(|new| shown.as_ref().is_none_or(|old| !Arc::ptr_eq(old, new)))
        {
            terminal.draw(|frame| screen::draw(frame, &state, log, &keyboard, page))?;
            shown = Some(state);
        }
        std::thread::sleep(DRAW_EVERY);
    }
}

/// Returns when the terminal hangs up, or with the first key after the screen has closed.
fn read_keys(engine: &EngineHandle, tell: &Sender<KeyUpdate>) -> io::Result<()> {
    let mut keyboard = Keyboard::default();
    let press = |key| {
        let pressed = keyboard.press(key, engine.state().as_deref(), player_audio::now());
        let refusal = pressed.and_then(|it| it.map(|control| engine.send(control)).err());
        tell.send((keyboard.clone(), refusal)).map_err(io::Error::other)
    };
    read(press)
}

#[cfg(not(unix))]
fn read(mut press: impl FnMut(crossterm::event::KeyEvent) -> io::Result<()>) -> io::Result<()> {
    loop {
        crossterm::event::read()?.as_key_press_event().map_or(Ok(()), &mut press)?;
    }
}
