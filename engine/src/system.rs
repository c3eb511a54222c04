//! What differs between operating systems: the priority of a thread, precise sleep, and freed memory.

use std::thread;
use std::time::Duration;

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
pub fn sharpen_timers() {
    if cfg!(target_os = "linux") {
        let _ = std::fs::write("/proc/self/timerslack_ns", "1");
    }
}

/// Has glibc give large blocks back to the system when they are freed. It would otherwise keep a song's worth
/// for each thread that has ever loaded one, so that a long show grows with every reload.
#[allow(unsafe_code, reason = "no crate offers this setting safely")]
pub(crate) fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for threshold in [libc::M_MMAP_THRESHOLD, libc::M_TRIM_THRESHOLD] {
        // This is the default size, and setting it stops it from rising.
        // SAFETY: the call takes no pointers, and locks the allocator.
        unsafe { libc::mallopt(threshold, 128 << 10) };
    }
}

/// Runs a load on a thread of its own. The pages that it freed between blocks still in use then go back to the
/// system, which glibc does only when asked.
#[allow(unsafe_code, reason = "no crate offers this call safely")]
pub(crate) fn spawn_loader(load: impl FnOnce() + Send + 'static) {
    let _ = thread::Builder::new().name("loader".into()).spawn(|| {
        load();
        // SAFETY: the call takes no pointers, and locks the allocator.
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        unsafe {
            libc::malloc_trim(0)
        };
    });
}

/// Sleeps for at most `duration`, or until the thread is unparked. It may return sooner, so call it in a
/// loop. Real-time safe.
pub(crate) fn nap(duration: Duration) {
    if cfg!(windows) { nap_between_ticks(duration) } else { thread::park_timeout(duration) }
}

/// Windows wakes a parked thread only on its 15.6 ms tick. `sleep` has a precise timer there but cannot be
/// woken, so it is taken in steps short enough to stand in for a wake.
fn nap_between_ticks(duration: Duration) {
    const TICK: Duration = Duration::from_millis(17);
    const STEP: Duration = Duration::from_millis(1);
    match duration.checked_sub(TICK) {
        Some(coarse) => thread::park_timeout(coarse),
        None => thread::sleep(duration.min(STEP)),
    }
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::*;

    #[test]
    fn a_long_nap_ends_when_the_thread_is_unparked() {
        for nap in [nap, nap_between_ticks] {
            let (napper, started) = (thread::spawn(move || nap(Duration::from_secs(100))), Instant::now());
            napper.thread().unpark();
            napper.join().unwrap();
            assert!(started.elapsed() < Duration::from_secs(50));
        }
    }
}
