//! The join that needs no preparing, which is known as inertialization. The new clip plays at once, and what it
//! differed from the old one by at the cut, in pose and in speed, dies away. Real-time safe.

use player_motion::PIPS_PER_BEAT;
use player_skeleton::{Transform, ramp};

use crate::PoseMixer;

/// A body that is far from its new place goes there this slowly, in leg lengths a beat.
const GLIDE_SPEED: f64 = 0.15;
/// Unless that would take longer than this many pips.
pub(crate) const LONGEST_GLIDE: i64 = 16 * PIPS_PER_BEAT as i64;

/// Room for the two poses before a cut, and the two from it on.
pub(crate) type SparePoses = [Vec<f32>; 4];

/// A cut whose join is not over.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RecentCut {
    /// Pips since the cut.
    pub age: i64,
    /// Pips in which the pose arrives.
    pub length: i64,
    /// Pips in which a body must have arrived on the floor.
    pub longest_glide: i64,
}

impl RecentCut {
    /// Carries `pose`, which is the new clip's, on from the old one's.
    pub(crate) fn apply(
        self,
        mixer: &PoseMixer,
        pose: &mut [f32],
        [before, last, first, second]: &mut SparePoses,
    ) {
        let (age, length) = (self.age as f64, self.length as f64);
        let glide = mixer.body().map(|body| {
            let apart = body.ground(last).translation - body.ground(first).translation;
            [&mut *before, &mut *last].into_iter().for_each(|it| body.place(it, Transform::at(-apart)));
            let pips = apart.length() / (GLIDE_SPEED * body.leg_length) * f64::from(PIPS_PER_BEAT);
            (body, apart * ramp(age, pips.min(self.longest_glide as f64).max(length), 0.0))
        });
        if self.age < self.length {
            let (kept, pushed) = (ramp(age, length, 0.0) as f32, (age * (1.0 - age / length).powi(4)) as f32);
            mixer.add_changes(
                pose,
                &[([first, last], kept), ([before, last], kept + pushed), ([second, first], pushed)],
            );
        }
        glide.into_iter().for_each(|(body, left)| body.place(pose, Transform::at(left)));
    }
}
