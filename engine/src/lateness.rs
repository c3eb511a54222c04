//! How long before or after it was due each frame started to go out.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use player_motion::Seconds;

const BUCKET: f64 = 10e-6;
/// The last bucket takes everything from 20 ms.
const BUCKETS: usize = 2000;

pub(crate) struct Lateness {
    counts: Vec<AtomicU64>,
    worst_micros: AtomicU64,
}

impl Default for Lateness {
    fn default() -> Self {
        Self { counts: (0..BUCKETS).map(|_| AtomicU64::new(0)).collect(), worst_micros: AtomicU64::new(0) }
    }
}

impl Lateness {
    /// Real-time safe.
    pub(crate) fn record(&self, late: Seconds) {
        self.counts[((late.0 / BUCKET) as usize).min(BUCKETS - 1)].fetch_add(1, Relaxed);
        self.worst_micros.fetch_max((late.0 * 1e6) as u64, Relaxed);
    }

    /// The 99th percentile and the worst so far, once there is a frame.
    pub(crate) fn summary(&self) -> Option<(Seconds, Seconds)> {
        let total: u64 = self.counts.iter().map(|count| count.load(Relaxed)).sum();
        let mut later = 0;
        let bucket = self.counts.iter().rposition(|count| {
            later += count.load(Relaxed);
            later * 100 > total
        })?;
        let worst = self.worst_micros.load(Relaxed) as f64 / 1e6;
        let p99 = if bucket == BUCKETS - 1 { worst } else { worst.min((bucket + 1) as f64 * BUCKET) };
        Some((Seconds(p99), Seconds(worst)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_frame_in_a_hundred_may_be_later_than_the_percentile() {
        let lateness = Lateness::default();
        assert_eq!(lateness.summary(), None);
        [0.000_095; 99].into_iter().chain([0.5]).for_each(|late| lateness.record(Seconds(late)));
        assert_eq!(lateness.summary(), Some((Seconds(0.000_1), Seconds(0.5))));
        lateness.record(Seconds(0.25));
        assert_eq!(lateness.summary(), Some((Seconds(0.5), Seconds(0.5))));
    }
}
