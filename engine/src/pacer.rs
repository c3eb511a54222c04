//! Which polls send a pose.

use player_motion::Seconds;
use player_transport::HostTime;

/// An unchanged pose is repeated this often, so that a late or lossy receiver still gets it.
const REPEAT: Seconds = Seconds(0.1);

/// Sends each new pose at the poll that first sees it, and repeats a held one. Under a rate limit it
/// leaves poses out and never sends one late, so each still arrives when its pip is heard.
/// `Key` tells one pose from another. Real-time safe.
#[derive(Clone, Debug)]
pub(crate) struct Pacer<Key> {
    period: Seconds,
    /// Whether it sends once in every period, whatever the pose does.
    is_steady: bool,
    seen: Option<Key>,
    seen_at: HostTime,
    sent_at: HostTime,
    next_slot: HostTime,
}

impl<Key: PartialEq> Pacer<Key> {
    /// `most_per_second` must be above 0.
    pub(crate) fn new(most_per_second: Option<f64>) -> Self {
        let (period, never) = (Seconds(most_per_second.map_or(0.0, f64::recip)), HostTime::LONG_AGO);
        Self { period, is_steady: false, seen: None, seen_at: never, sent_at: never, next_slot: never }
    }

    /// Sends at this rate whatever the tempo, and so between pips too. No gap is shorter than a period.
    pub(crate) fn steady(per_second: f64) -> Self {
        // The margin keeps that true of times that are rounded to microseconds.
        Self { is_steady: true, period: Seconds(per_second.recip() + 1e-6), ..Self::new(None) }
    }

    /// Carries on from a pacer that it replaces, so that no pose is sent twice or too soon.
    pub(crate) fn succeed(&mut self, earlier: &mut Self) {
        *self =
            Self { period: self.period, is_steady: self.is_steady, seen: earlier.seen.take(), ..*earlier };
    }

    pub(crate) fn should_send(&mut self, pose: Key, now: HostTime) -> bool {
        let is_new = self.seen.as_ref() != Some(&pose);
        if is_new {
            (self.seen, self.seen_at) = (Some(pose), now);
        }
        let is_held = now >= self.seen_at.max(self.sent_at) + REPEAT;
        let send = (is_new || is_held || self.is_steady) && self.allows(now);
        if send {
            // Slots stay on a grid so that the mean rate is the one asked for, but none are saved up.
            let on_grid = self.next_slot + self.period;
            self.next_slot = if on_grid > now && !self.is_steady { on_grid } else { now + self.period };
            self.sent_at = now;
        }
        send
    }

    /// Whether the rate limit would let a new pose through at this time.
    pub(crate) fn allows(&self, time: HostTime) -> bool {
        time >= self.next_slot
    }

    /// Whether the rate limit left out the newest pose.
    pub(crate) fn is_behind(&self) -> bool {
        self.sent_at < self.seen_at
    }

    /// When a pose that does not change will be sent again.
    pub(crate) fn next_repeat(&self) -> HostTime {
        self.steady_slot().unwrap_or((self.seen_at.max(self.sent_at) + REPEAT).max(self.next_slot))
    }

    /// When a steady pacer next sends.
    pub(crate) fn steady_slot(&self) -> Option<HostTime> {
        self.is_steady.then_some(self.next_slot)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The milliseconds at which poses go out over ten seconds, and the pose that each carries.
    fn sends(limit: Option<f64>, pose_at: impl Fn(u32) -> u32) -> Vec<(u32, u32)> {
        let mut pacer = Pacer::new(limit);
        let polls = (0..10_000).map(|ms| (ms, pose_at(ms)));
        polls.filter(|&(ms, pose)| pacer.should_send(pose, HostTime(f64::from(ms) / 1e3))).collect()
    }

    #[test]
    fn a_limit_keeps_the_mean_rate_and_sends_only_on_a_pip() {
        for limit in [1.0, 24.0, 60.0, 100.0] {
            let sends = sends(Some(limit), |ms| ms / 8);
            assert!((sends.len() as f64 - 10.0 * limit).abs() <= 1.0, "{limit}: {}", sends.len());
            assert!(sends.iter().all(|(ms, _)| ms % 8 == 0));
        }
    }

    #[test]
    fn a_steady_rate_holds_for_every_gap_whatever_the_pips() {
        let mut pacer = Pacer::steady(44.0);
        let sends: Vec<_> =
            (0..10_000).filter(|ms| pacer.should_send(ms / 8, HostTime(f64::from(*ms) / 1e3))).collect();
        assert!(sends.len() > 400 && sends.windows(2).all(|pair| pair[1] - pair[0] == 23));
    }

    #[test]
    fn a_limit_above_the_pip_rate_leaves_nothing_out() {
        assert_eq!(sends(Some(200.0), |ms| ms / 8).len(), 1250);
    }

    #[test]
    fn a_held_pose_repeats_ten_times_a_second() {
        assert!((99..=100).contains(&sends(None, |_| 0).len()));
    }

    #[test]
    fn a_last_pose_that_the_limit_left_out_is_sent_soon_after() {
        let sends = sends(Some(30.0), |ms| (ms / 8).min(1));
        assert_eq!(sends[..2].iter().map(|(_, pose)| *pose).collect::<Vec<_>>(), [0, 1]);
        assert!(sends[1].0 <= 110);
    }
}
