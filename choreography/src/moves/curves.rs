//! From a move's keys to a value in every frame.

use std::f64::consts::TAU;

use player_beats::movement::PATH_RATE;
use player_motion::statistics::{between, blurred};
use player_skeleton::ramp;

use super::notation::Move;

/// A move, and its beat in each frame.
pub(super) struct MoveClock<'a> {
    pub steps: &'a Move,
    pub beats: Vec<f64>,
}

impl MoveClock<'_> {
    /// The keys through all the frames and a little beyond, each with its beat.
    /// `mirror` gives a key for the other side.
    pub(super) fn unrolled<T: Clone>(&self, keys: &[(f64, T)], mirror: impl Fn(&T) -> T) -> Vec<(f64, T)> {
        let length = self.steps.beats;
        if length == 0.0 {
            return keys.to_vec();
        }
        let [first, last] =
            [self.beats[0], self.beats[self.beats.len() - 1]].map(|it| (it / length).floor() as i32);
        let lap = |lap: i32| {
            let mirror = &mirror;
            keys.iter().map(move |(beat, key)| {
                (beat + f64::from(lap) * length, if lap % 2 == 0 { key.clone() } else { mirror(key) })
            })
        };
        (first - 2..=last + 2).flat_map(lap).collect()
    }

    /// Each of the keys' numbers in each frame. It waits on one key, and then eases to the next.
    pub(super) fn eased<const N: usize>(&self, keys: &[(f64, [f64; N])]) -> [Vec<f64>; N] {
        let value = |part: usize, beat: f64| {
            let next = keys.partition_point(|it| it.0 <= beat);
            let ((from_beat, from), (to_beat, to)) = (keys[next.max(1) - 1], keys[next.min(keys.len() - 1)]);
            let start = from_beat.max(to_beat - self.steps.travel);
            if start < to_beat {
                from[part] + (to[part] - from[part]) * ramp(beat, start, to_beat)
            } else {
                to[part]
            }
        };
        std::array::from_fn(|part| self.beats.iter().map(|&beat| value(part, beat)).collect())
    }

    /// As [`Self::eased`], for keys whose numbers are multiplied by `signs` on the other side.
    pub(super) fn signed<const N: usize>(&self, keys: &[(f64, [f64; N])], signs: [f64; N]) -> [Vec<f64>; N] {
        self.eased(&self.unrolled(keys, |key| std::array::from_fn(|it| key[it] * signs[it])))
    }

    /// As [`Self::facing`] for each frame, with no sudden start or stop.
    pub(super) fn facings(&self) -> Vec<f64> {
        blurred(&Vec::from_iter(self.beats.iter().map(|&it| self.facing(it))), 5.0)
    }

    /// The turn of the whole body at a beat, in radians. On the other side it unwinds.
    pub(super) fn facing(&self, beat: f64) -> f64 {
        let (keys, length) = (self.steps.facing, self.steps.beats.max(1.0));
        let (own, whole) = (beat.rem_euclid(length), keys[keys.len() - 1].1);
        let next = keys.partition_point(|it| it.0 <= own);
        let (from, to) = (keys[next.max(1) - 1], keys[next.min(keys.len() - 1)]);
        let turn = from.1 + (to.1 - from.1) * (own - from.0) / (to.0 - from.0).max(1e-9);
        if (beat / length).floor() % 2.0 == 0.0 { turn } else { whole - turn }.to_radians()
    }
}

/// A weight on a spring that is pulled along the values. It is started early enough to be `late` seconds behind them.
pub(super) fn sprung(values: &[f64], hertz: f64, damping: f64, late: f64) -> Vec<f64> {
    const STEPS: u32 = 8;
    let (rate, step) = (TAU * hertz, 1.0 / PATH_RATE / f64::from(STEPS));
    let lead = (2.0 * damping / rate - late) * PATH_RATE;
    let (mut place, mut speed) = (values[0], 0.0);
    let follow = |frame: usize| {
        let now = place;
        for part in 0..STEPS {
            let goal = between(values, frame as f64 + lead + f64::from(part) / f64::from(STEPS));
            speed += step * rate * (rate * (goal - place) - 2.0 * damping * speed);
            place += step * speed;
        }
        now
    };
    (0..values.len()).map(follow).collect()
}

/// How fast the values change, in a second.
pub(super) fn speeds(values: &[f64]) -> Vec<f64> {
    (0..values.len()).map(|it| (values[it] - values[it.max(1) - 1]) * PATH_RATE).collect()
}
