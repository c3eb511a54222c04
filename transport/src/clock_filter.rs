//! Turns the device's noisy "this frame will be heard at" readings into a straight line.

use std::f64::consts::{SQRT_2, TAU};

use player_motion::Seconds;

use crate::units::StreamFrame;
use crate::{HostTime, SampleRate};

/// Of the delay-locked loop. Sound cards drift slowly, so it can be narrow.
const BANDWIDTH_HZ: f64 = 0.25;
/// A reading further out than this, in seconds, is either a glitch or the start of a jump.
const LEAST_JUMP: f64 = 0.002;
/// An ordinary reading pulls on the line no harder than one that is this far out.
const LEAST_PULL_LIMIT: f64 = 0.000_1;
/// Both limits grow to this many times the usual error, so that a coarse clock is averaged, not chased.
const JITTER_MARGIN: f64 = 4.0;
/// This many readings in a row, all far out on one side, are a jump.
const JUMP_READINGS: usize = 3;
/// No working sound card is this far off its nominal rate.
const MAX_RATE_ERROR: f64 = 0.005;

/// When each frame of the stream is heard.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ClockLine {
    frame: StreamFrame,
    heard: HostTime,
    seconds_per_frame: f64,
    /// Of these frames, against the device's.
    pub speed: f64,
}

impl ClockLine {
    /// The line of other frames that pass at this speed, and are at `position` when the device is at `frame`.
    pub(crate) fn at_speed(&self, frame: StreamFrame, position: f64, speed: f64) -> Self {
        let seconds_per_frame = self.seconds_per_frame / speed;
        let heard = self.time_of(frame) + Seconds(-position.fract() * seconds_per_frame);
        Self { frame: StreamFrame(position as i64), heard, seconds_per_frame, speed }
    }

    pub(crate) fn time_of(&self, frame: StreamFrame) -> HostTime {
        self.heard + Seconds((frame.0 - self.frame.0) as f64 * self.seconds_per_frame)
    }

    pub(crate) fn frame_at(&self, time: HostTime) -> StreamFrame {
        // The allowance makes this the inverse of `time_of` in spite of rounding.
        StreamFrame(self.frame.0 + ((time - self.heard).0 / self.seconds_per_frame + 1e-4).floor() as i64)
    }
}

/// A second-order delay-locked loop that re-anchors after a jump. Real-time safe.
pub(crate) struct ClockFilter {
    nominal_seconds_per_frame: f64,
    line: Option<ClockLine>,
    anchored_at: StreamFrame,
    readings_since_anchor: u32,
    /// The running mean size of the errors.
    jitter: f64,
    far_errors: arrayvec::ArrayVec<f64, JUMP_READINGS>,
}

impl ClockFilter {
    pub(crate) fn new(rate: SampleRate) -> Self {
        Self {
            nominal_seconds_per_frame: 1.0 / f64::from(rate.0),
            line: None,
            anchored_at: StreamFrame(0),
            readings_since_anchor: 0,
            jitter: 0.0,
            far_errors: arrayvec::ArrayVec::new(),
        }
    }

    pub(crate) fn observe(&mut self, frame: StreamFrame, heard: HostTime) -> ClockLine {
        let mut line = self.line.unwrap_or(ClockLine {
            frame,
            heard,
            seconds_per_frame: self.nominal_seconds_per_frame,
            speed: 1.0,
        });
        let frames = (frame.0 - line.frame.0) as f64;
        line = ClockLine { frame, heard: line.time_of(frame), ..line };
        let error = (heard - line.heard).0;
        let jump_limit = LEAST_JUMP.max(JITTER_MARGIN * self.jitter);
        self.jitter += (error.abs().min(jump_limit) - self.jitter) / 32.0;
        if error.abs() <= jump_limit {
            self.far_errors.clear();
            self.pull(&mut line, error, frames);
        } else if let Some(jump) = self.confirm_jump(error) {
            line.heard = line.heard + Seconds(jump);
            (self.anchored_at, self.readings_since_anchor) = (frame, 0);
        }
        *self.line.insert(line)
    }

    /// How long the readings have agreed. Back ends report nonsense while their queues first fill.
    pub(crate) fn steady_for(&self) -> Seconds {
        match self.line {
            Some(line)
                if self.far_errors.is_empty() && self.readings_since_anchor as usize > JUMP_READINGS =>
            {
                line.heard - line.time_of(self.anchored_at)
            }
            _ => Seconds(0.0),
        }
    }

    fn pull(&mut self, line: &mut ClockLine, error: f64, frames: f64) {
        self.readings_since_anchor = self.readings_since_anchor.saturating_add(1);
        let omega = (TAU * BANDWIDTH_HZ * frames * self.nominal_seconds_per_frame).min(0.3);
        // Just after an anchor, the plain mean of the readings so far converges faster than the loop.
        let mean_gain = 1.0 / f64::from(self.readings_since_anchor);
        if mean_gain > SQRT_2 * omega {
            line.heard = line.heard + Seconds(mean_gain * error);
            return;
        }
        let limit = LEAST_PULL_LIMIT.max(JITTER_MARGIN * self.jitter);
        let error = error.clamp(-limit, limit);
        line.heard = line.heard + Seconds(SQRT_2 * omega * error);
        let nominal = self.nominal_seconds_per_frame;
        line.seconds_per_frame = (line.seconds_per_frame + omega * omega * error / frames.max(1.0))
            .clamp(nominal * (1.0 - MAX_RATE_ERROR), nominal * (1.0 + MAX_RATE_ERROR));
    }

    fn confirm_jump(&mut self, error: f64) -> Option<f64> {
        self.far_errors.retain(|earlier| earlier.signum() == error.signum());
        self.far_errors.push(error);
        let mut errors = self.far_errors.clone().into_inner().ok()?;
        self.far_errors.clear();
        errors.sort_unstable_by(f64::total_cmp);
        Some(errors[JUMP_READINGS / 2])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The line's error after each reading, given the device's true offset and each reading's noise.
    fn errors(
        readings: usize,
        truth: impl Fn(usize) -> f64,
        mut noise: impl FnMut(usize) -> f64,
    ) -> Vec<f64> {
        let mut filter = ClockFilter::new(SampleRate(48_000));
        let error_after = |index: usize| {
            let frame = StreamFrame(index as i64 * 256);
            let heard = frame.0 as f64 / 48_000.0 + truth(index);
            filter.observe(frame, HostTime(heard + noise(index))).time_of(frame).0 - heard
        };
        (0..readings).map(error_after).collect()
    }

    fn worst(errors: &[f64]) -> f64 {
        errors.iter().fold(0.0, |worst, error| error.abs().max(worst))
    }

    #[test]
    fn lone_late_readings_do_not_move_the_line() {
        assert!(worst(&errors(2000, |_| 0.0, |index| if index % 50 > 47 { 0.02 } else { 0.0 })) < 1e-9);
    }

    #[test]
    fn a_jump_either_way_is_followed_at_the_third_reading() {
        for jump in [0.096, -0.005] {
            let errors = errors(1000, |index| if index >= 500 { jump } else { 0.0 }, |_| 0.0);
            assert!(worst(&errors[502..]) < 1e-9);
        }
    }

    #[test]
    fn drift_leaves_no_standing_error() {
        let errors = errors(4000, |index| index as f64 * 256.0 / 48_000.0 * 100e-6, |_| 0.0);
        assert!(worst(&errors) < 60e-6 && worst(&errors[3000..]) < 1e-7);
    }

    #[test]
    fn readings_scattered_over_ten_milliseconds_are_averaged() {
        for seed in 0..20 {
            let mut random = fastrand::Rng::with_seed(seed);
            let errors = errors(4000, |_| 0.0, |_| (random.f64() - 0.5) * 0.01);
            assert!(worst(&errors[1000..]) < 0.0015, "seed {seed}");
        }
    }
}
