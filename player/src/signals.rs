//! How the program ends: Ctrl-C and the other signals, and a limit on how long the ending takes.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use std::{io, process, thread};

use player_console::full_screen;
use player_documents::partial;

/// A wrapper may pass one Ctrl-C on twice, so another within this time is the same.
const REPEAT_WINDOW: Duration = Duration::from_millis(500);
const CTRL_C_STATUS: u8 = 130;

static IS_CAUGHT: AtomicBool = AtomicBool::new(false);
static INTERRUPTED_AT: OnceLock<Instant> = OnceLock::new();

/// From now on a signal that asks the program to end only sets [`interrupted`]. A later Ctrl-C ends it at once.
pub(crate) fn catch_interrupts() {
    IS_CAUGHT.store(true, Relaxed);
}

pub(crate) fn interrupted() -> bool {
    INTERRUPTED_AT.get().is_some()
}

/// Ends the process after this time, if it is still there. A terminal that is not read holds up all that writes to it.
pub(crate) fn exit_within(limit: Duration, status: u8) {
    thread::spawn(move || {
        thread::sleep(limit);
        full_screen::leave_raw_mode();
        process::exit(status.into());
    });
}

/// Says whether the signal is to end the process now. If so, no half-written output is left.
fn handle(is_ctrl_c: bool) -> bool {
    if !IS_CAUGHT.load(Relaxed) {
        partial::discard_all();
        return true;
    }
    if INTERRUPTED_AT.get_or_init(Instant::now).elapsed() > REPEAT_WINDOW && is_ctrl_c {
        exit_within(Duration::from_millis(100), CTRL_C_STATUS);
        full_screen::leave();
    }
    false
}

#[cfg(unix)]
pub(crate) fn watch() -> io::Result<()> {
    use signal_hook::consts::{SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};

    // `nohup` ignores the hang-up, and a shell's background job Ctrl-C and Ctrl-\. A show obeys Ctrl-C all the same.
    let ignores_ctrl_c = is_ignored(SIGINT);
    let others = [SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU];
    let wanted = others.into_iter().filter(|&signal| !is_ignored(signal)).chain([SIGINT, SIGTERM]);
    let mut signals = signal_hook::iterator::Signals::new(wanted)?;
    let watch = move || {
        for signal in
            signals.forever().filter(|&it| it != SIGINT || !ignores_ctrl_c || IS_CAUGHT.load(Relaxed))
        {
            if handle(signal == SIGINT) {
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        }
    };
    thread::Builder::new().name("signals".into()).spawn(watch).map(drop)
}

#[cfg(unix)]
#[allow(unsafe_code, reason = "no crate offers this question safely")]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only writes to that one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(windows)]
#[allow(unsafe_code, reason = "the crates for this let the process die as soon as its window closes")]
pub(crate) fn watch() -> io::Result<()> {
    use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};

    /// Windows calls this on a new thread.
    extern "system" fn on_event(event: u32) -> i32 {
        let is_key = matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT);
        if handle(is_key) {
            process::exit(CTRL_C_STATUS.into());
        } else if !is_key {
            // The window is closing. Windows ends the process when this returns, or after five seconds.
            thread::sleep(Duration::MAX);
        }
        1
    }
    // SAFETY: The handler lasts as long as the process, and any thread may run it.
    let is_set = unsafe { SetConsoleCtrlHandler(Some(on_event), 1) } != 0;
    is_set.then_some(()).ok_or_else(io::Error::last_os_error)
}
