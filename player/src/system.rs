//! All that depends on the operating system: priority, timer precision and signals.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// What to tell a user whose threads were refused real-time priority.
pub(crate) const REAL_TIME_ADVICE: &str = if cfg!(target_os = "linux") {
    "no real-time priority, so poses may be a few milliseconds late when the computer is busy; to get it, put \
     `@audio - rtprio 95` in /etc/security/limits.d/audio.conf, join the audio group and log in again"
} else {
    "the system refused real-time priority, so poses may be a few milliseconds late when the computer is busy"
};

/// Asks for real-time priority for the calling thread, and says whether it was given.
pub(crate) fn promote_thread() -> bool {
    // macOS wants to know how much work to expect: about 5 ms between deadlines.
    let promote = || audio_thread_priority::promote_current_thread_to_real_time(256, 48_000).is_ok();
    #[cfg(target_os = "linux")]
    {
        // Below a sound server's usual 70, and then whatever a lower limit allows.
        [60, 20, 5].into_iter().any(|priority| {
            audio_thread_priority::set_rt_priority(Some(priority));
            promote()
        })
    }
    #[cfg(not(target_os = "linux"))]
    promote()
}

/// Core Audio makes its own callback thread real-time; ALSA, PulseAudio and WASAPI do not.
pub(crate) fn promote_audio_thread() {
    if !cfg!(target_os = "macos") {
        promote_thread();
    }
}

/// Linux lets an ordinary thread oversleep by 50 microseconds. Call this from the main thread: the
/// threads that it starts afterwards inherit the setting.
pub(crate) fn sharpen_timers() {
    if cfg!(target_os = "linux") {
        let _ = std::fs::write("/proc/self/timerslack_ns", "1");
    }
}

/// From now on Ctrl-C and termination requests set [`interrupted`]. A later Ctrl-C ends the process.
pub(crate) fn catch_interrupts() -> Result<()> {
    let mut first = None;
    let handler = move || {
        INTERRUPTED.store(true, Relaxed);
        // A wrapper may pass one Ctrl-C on twice.
        if first.get_or_insert_with(Instant::now).elapsed() > Duration::from_millis(500) {
            crate::console::restore_terminal();
            std::process::exit(130);
        }
    };
    ctrlc::set_handler(handler).context("cannot catch Ctrl-C")?;
    #[cfg(unix)]
    {
        use std::io::IsTerminal;

        use signal_hook::consts::{SIGHUP, SIGTERM};

        // Away from a terminal the hang-up is left as it was inherited, so that `nohup` works.
        for signal in [SIGTERM].into_iter().chain(std::io::stderr().is_terminal().then_some(SIGHUP)) {
            signal_hook::flag::register(signal, Arc::clone(&INTERRUPTED))?;
        }
    }
    Ok(())
}

pub(crate) fn interrupted() -> bool {
    INTERRUPTED.load(Relaxed)
}

/// Makes a connection fail once its data has gone unacknowledged for this long. Windows gives up by itself
/// after about 20 s and macOS after about a minute, and socket2 can change neither.
pub(crate) fn limit_retransmission(socket: &socket2::Socket, limit: Duration) {
    #[cfg(target_os = "linux")]
    let _ = socket.set_tcp_user_timeout(Some(limit));
    #[cfg(not(target_os = "linux"))]
    let _ = (socket, limit);
}
