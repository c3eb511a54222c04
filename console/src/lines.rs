//! The log as plain lines, with a status line below it on a terminal.

use std::io;
use std::time::Duration;

use crossbeam::channel::{Receiver, RecvTimeoutError};
use player_engine::{EngineHandle, Event};

use crate::log;
use crate::status_line::LiveLines;
use crate::wording::position;

/// Returns when the events end.
pub(crate) fn print(engine: &EngineHandle, events: &Receiver<Event>, has_status_line: bool) {
    let (mut live, mut lost_events) = (has_status_line.then(|| LiveLines::new(io::stderr())), 0);
    let mut draw = |lines: &[String]| live.as_mut().map(|live| live.draw(lines).is_ok());
    loop {
        match (
            events.recv_timeout(Duration::from_millis(if has_status_line { 50 } else { 500 })),
            engine.state(),
        ) {
            (Err(RecvTimeoutError::Disconnected), _) => break,
            (Ok(event), _) => {
                draw(&[]);
                log::note(event);
            }
            (_, Some(state)) if state.lost_events > lost_events => {
                draw(&[]);
                let count = state.lost_events - std::mem::replace(&mut lost_events, state.lost_events);
                log::warning(format_args!(
                    "{count} lines were left out, because this log was not being read"
                ));
                state.alarms.iter().cloned().map(Event::Alarm).for_each(log::note);
            }
            (_, Some(state)) => {
                let status = format!(
                    "{}  {}  pip {}  Ctrl-C stops",
                    state.headline(),
                    position(&state),
                    state.status.pip
                );
                draw(&Vec::from_iter(
                    [status].into_iter().chain(state.source.as_ref().map(ToString::to_string)),
                ));
            }
            (_, None) => {}
        }
    }
    draw(&[]);
}
