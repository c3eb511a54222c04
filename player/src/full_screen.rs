//! Takes the whole terminal over, and gives it back on any exit.

use std::io;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode};
use crossterm::{cursor, execute};

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// Call [`leave`] afterwards, even if this fails.
pub(crate) fn enter() -> io::Result<()> {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        // A decoder's panic is an error in one song, and the show goes on.
        if !player_audio::is_decoder_thread() {
            leave();
        }
        usual(panic);
    }));
    IS_TAKEN.store(true, Relaxed);
    enable_raw_mode()?;
    execute!(io::stderr(), EnterAlternateScreen)
}

/// Does nothing unless the screen is up. Any thread may call it.
pub(crate) fn leave() {
    if IS_TAKEN.swap(false, Relaxed) {
        let _ = disable_raw_mode();
        let _ = execute!(io::stderr(), LeaveAlternateScreen, cursor::Show);
    }
}
