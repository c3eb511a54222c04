//! How far ahead of the clock the sender runs, so that poses leave round their time and not after it.
//!
//! A thread takes some time to wake, and outputs that are due together are served in turn.

use player_motion::Seconds;

/// Far less than the time that a command leaves for the sender to learn of it.
const LONGEST: f64 = 300e-6;
const STEP: f64 = 2e-6;

/// Follows the median of the delays, which a rare long one does not move. Real-time safe.
#[derive(Default)]
pub(crate) struct HeadStart(pub Seconds);

impl HeadStart {
    /// Takes how long after their deadline, on the sender's own clock, the first and the last output began.
    pub(crate) fn learn(&mut self, [first, last]: [Seconds; 2]) {
        let change = ((first.0 + last.0) / 2.0 - self.0.0).clamp(-STEP, STEP);
        self.0 = Seconds((self.0.0 + change).clamp(0.0, LONGEST));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn learnt_micros(mut delays: impl FnMut() -> [f64; 2]) -> f64 {
        let mut head_start = HeadStart::default();
        (0..256).for_each(|_| head_start.learn(delays().map(|micros| Seconds(micros / 1e6))));
        head_start.0.0 * 1e6
    }

    #[test]
    fn it_centres_the_outputs_on_their_deadline_in_spite_of_stalls() {
        let mut random = fastrand::Rng::with_seed(1);
        let micros = learnt_micros(|| {
            let waking = if random.u8(..20) == 0 { 9000.0 } else { 20.0 + 20.0 * random.f64() };
            [waking, waking + 300.0]
        });
        assert!((170.0..190.0).contains(&micros), "{micros}");
    }

    #[test]
    fn a_sender_that_is_prompt_has_none_and_a_starved_one_little() {
        assert_eq!(learnt_micros(|| [0.0; 2]), 0.0);
        assert_eq!(learnt_micros(|| [50_000.0; 2]).round(), 300.0);
    }
}
