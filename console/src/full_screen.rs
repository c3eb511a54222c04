//! Takes the whole terminal over, and gives it back on any exit.

use std::io;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode};
use crossterm::{cursor, execute};

/// The name of the thread that draws.
pub(crate) const THREAD: &str = "console";

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// `read_keys` is called before anything is written, which could block. Call [`leave`] afterwards, even if this fails.
pub(crate) fn enter<T>(read_keys: impl FnOnce() -> io::Result<T>) -> io::Result<()> {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        // The show goes on without any other thread, and the engine raises an alarm.
        if matches!(std::thread::current().name(), Some("main" | THREAD)) {
            leave();
        }
        usual(panic);
    }));
    IS_TAKEN.store(true, Relaxed);
    enable_raw_mode()?;
    read_keys()?;
    execute!(io::stderr(), EnterAlternateScreen)
}

/// Does nothing unless the screen is up. Any thread may call it.
pub fn leave() {
    if IS_TAKEN.swap(false, Relaxed) {
        leave_raw_mode();
        let _ = execute!(io::stderr(), LeaveAlternateScreen, cursor::Show);
    }
}

/// The part of [`leave`] that never waits for the terminal.
pub fn leave_raw_mode() {
    let _ = disable_raw_mode();
}
