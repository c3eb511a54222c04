//! The frames that are solved. A loop gets more at each end, so that it still closes afterwards.

use std::ops::Range;

use glam::DVec3;

use crate::humanoid::Humanoid;
use crate::looping::loop_of;
use crate::take::Take;

/// Longer than any filter reaches.
const MARGIN_SECONDS: f64 = 5.0;

pub(super) struct SolvedFrames {
    pub(super) times: Vec<f64>,
    /// For each frame, the take's pose, and how far a loop has travelled by then.
    pub(super) poses: Vec<(usize, DVec3)>,
    /// Which of the frames are the take's own.
    pub(super) own: Range<usize>,
}

impl SolvedFrames {
    pub(super) fn of(take: &Take, body: &Humanoid) -> Self {
        let count = take.poses.len();
        let Some((period, travel)) = loop_of(take, body) else {
            let poses = (0..count).map(|pose| (pose, DVec3::ZERO)).collect();
            return Self { times: take.times.iter().map(|time| time.0).collect(), poses, own: 0..count };
        };
        let step = (take.times[count - 1].0 - take.times[0].0) / (count - 1) as f64;
        let margin = ((MARGIN_SECONDS / step) as usize).min(8 * count);
        let frames = (-(margin as isize)..(count + margin) as isize).map(|frame| {
            (frame.rem_euclid(period as isize) as usize, frame.div_euclid(period as isize) as f64)
        });
        Self {
            times: frames
                .clone()
                .map(|(pose, lap)| take.times[pose].0 + lap * step * period as f64)
                .collect(),
            poses: frames.map(|(pose, lap)| (pose, travel * lap)).collect(),
            own: margin..margin + count,
        }
    }
}
