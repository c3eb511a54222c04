//! Tells from outside the audio thread whether the device is still playing.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use cpal::ErrorKind;
use player_transport::{HostTime, SampleRate};

/// Seconds without a callback that count as a failure, unless the device's blocks are nearly as long.
const STALL: f64 = 0.18;
/// A device that is waking up, over Bluetooth say, gets longer.
const STALL_WHILE_STARTING: f64 = 3.0;
const STARTING_BLOCKS: u64 = 8;
/// When the whole process was suspended the device is not to blame, so a long gap between checks counts as this.
const LONGEST_TICK: f64 = 0.05;
/// Seconds of sound that a device may take in advance.
const LONGEST_QUEUE: f64 = 5.0;

/// Why an open device can no longer keep time.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DeviceFault {
    /// Its back end reported this error.
    #[error("the audio output was lost ({0})")]
    Lost(String),
    /// Its callbacks stopped with no error.
    #[error("the audio output has stopped asking for sound")]
    Stalled,
    /// Reopening does not mend this one.
    #[error("the audio output takes sound faster than it could play it, so it is no clock")]
    TooFast,
}

/// What the audio threads report. Real-time safe.
#[derive(Default)]
pub(super) struct Health {
    blocks: AtomicU64,
    frames: AtomicU64,
    xruns: AtomicU64,
    fatal: OnceLock<cpal::Error>,
}

impl Health {
    pub(super) fn count_block(&self, frames: usize) {
        self.frames.fetch_add(frames as u64, Relaxed);
        self.blocks.fetch_add(1, Relaxed);
    }

    pub(super) fn count_xrun(&self) {
        self.xruns.fetch_add(1, Relaxed);
    }

    /// Other errors are often survived; if one is not, the callbacks stop and that is noticed.
    pub(super) fn report(&self, error: cpal::Error) {
        match error.kind() {
            ErrorKind::Xrun => self.count_xrun(),
            // A change means that the system has moved the sound to a device that nobody asked for.
            ErrorKind::DeviceChanged
            | ErrorKind::DeviceNotAvailable
            | ErrorKind::StreamInvalidated
            | ErrorKind::HostUnavailable => {
                _ = self.fatal.set(error);
            }
            _ => {}
        }
    }

    pub(super) fn is_lost(&self) -> bool {
        self.fatal.get().is_some()
    }
}

pub(super) struct Watchdog {
    health: Arc<Health>,
    rate: SampleRate,
    opened_at: HostTime,
    checked_at: HostTime,
    blocks_seen: u64,
    quiet_for: f64,
}

impl Watchdog {
    pub(super) fn new(health: Arc<Health>, rate: SampleRate, now: HostTime) -> Self {
        Self { health, rate, opened_at: now, checked_at: now, blocks_seen: 0, quiet_for: 0.0 }
    }

    pub(super) fn check(&mut self, now: HostTime) -> Option<DeviceFault> {
        if let Some(error) = self.health.fatal.get() {
            return Some(DeviceFault::Lost(error.to_string()));
        }
        let (blocks, frames) = (self.health.blocks.load(Relaxed), self.health.frames.load(Relaxed));
        let tick = (now - self.checked_at).0.min(LONGEST_TICK);
        self.quiet_for = if blocks == self.blocks_seen { self.quiet_for + tick } else { 0.0 };
        (self.blocks_seen, self.checked_at) = (blocks, now);
        let seconds = |frames: u64| frames as f64 / f64::from(self.rate.0);
        let timeout = match blocks {
            ..STARTING_BLOCKS => STALL_WHILE_STARTING,
            _ => STALL.max(3.0 * seconds(frames / blocks)),
        };
        if seconds(frames) > 2.0 * (now - self.opened_at).0 + LONGEST_QUEUE {
            return Some(DeviceFault::TooFast);
        }
        (self.quiet_for > timeout).then_some(DeviceFault::Stalled)
    }

    pub(super) fn has_started(&self) -> bool {
        self.health.blocks.load(Relaxed) >= STARTING_BLOCKS
    }

    pub(super) fn xruns(&self) -> u64 {
        self.health.xruns.load(Relaxed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first fault and its time in milliseconds, given the frames that arrive before each check.
    fn first_fault(checks: impl Iterator<Item = (u32, usize)>) -> Option<(u32, DeviceFault)> {
        let health = Arc::new(Health::default());
        let mut watchdog = Watchdog::new(Arc::clone(&health), SampleRate(48_000), HostTime(0.0));
        checks.into_iter().find_map(|(ms, frames)| {
            if frames > 0 {
                health.count_block(frames);
            }
            watchdog.check(HostTime(f64::from(ms) / 1e3)).map(|fault| (ms, fault))
        })
    }

    #[test]
    fn callbacks_that_stop_without_an_error_raise_the_alarm_within_250_ms() {
        let (ms, fault) =
            first_fault((0..500).map(|tick| (tick * 10, if tick <= 100 { 480 } else { 0 }))).unwrap();
        assert_eq!(fault, DeviceFault::Stalled);
        assert!((1100..1250).contains(&ms), "{ms}");
    }

    #[test]
    fn a_suspended_process_does_not_blame_the_device() {
        let checks = (0..100).map(|tick| (tick * 10, 480)).chain([(9000, 0), (9010, 480)]);
        assert_eq!(first_fault(checks), None);
    }

    #[test]
    fn a_device_that_never_blocks_is_found_out() {
        assert_eq!(first_fault((0..100).map(|tick| (tick * 10, 480_000))), Some((0, DeviceFault::TooFast)));
    }
}
