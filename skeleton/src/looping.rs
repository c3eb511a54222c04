//! Telling that a take runs on into its own start, and repeating it.

use glam::DVec3;
use player_motion::Seconds;

use crate::humanoid::Humanoid;
use crate::role::Role;
use crate::take::Take;

impl Take {
    /// If the take runs on into its own start, this repeats it until it lasts for `length`. Otherwise, and if it is
    /// no humanoid, it stays as it is.
    pub fn repeat_to(&mut self, length: Seconds) {
        let Some((period, travel)) = Humanoid::new(&self.skeleton).ok().and_then(|it| loop_of(self, &it))
        else {
            return;
        };
        let (start, count) = (self.times[0].0, self.times.len());
        let step = (self.times[count - 1].0 - start) / (count - 1) as f64;
        for frame in count..(length.0 / step.max(1e-3)) as usize {
            let mut pose = self.poses[frame - period].clone();
            let roots =
                pose.joints.iter_mut().zip(&self.skeleton.joints).filter(|(_, it)| it.parent.is_none());
            roots.for_each(|(root, _)| root.translation += travel);
            self.poses.push(pose);
            self.times.push(Seconds(start + frame as f64 * step));
        }
    }
}

/// If the take runs on into its own start: how many poses a lap has, and how far it travels.
pub(crate) fn loop_of(take: &Take, body: &Humanoid) -> Option<(usize, DVec3)> {
    let count = take.poses.len();
    let gaps = || take.times.windows(2).map(|pair| pair[1].0 - pair[0].0);
    if count < 8 || gaps().fold(0.0, f64::max) > 1.5 * gaps().fold(f64::INFINITY, f64::min) {
        return None;
    }
    let joints: Vec<_> =
        Role::ALL.iter().filter(|it| it.is_required()).map(|&it| body.required(it)).collect();
    let [first, second, before_last, last] = [0, 1, count - 2, count - 1].map(|pose| {
        let world = take.skeleton.world(&take.poses[pose]);
        joints.iter().map(|&joint| world[joint].translation).collect::<Vec<_>>()
    });
    // The hips are the first of the joints. Travel across the floor makes no difference.
    let difference = |one: &[DVec3], other: &[DVec3]| {
        let travel = (other[0] - one[0]).with_z(0.0);
        one.iter().zip(other).map(|(one, other)| (one + travel).distance(*other)).fold(0.0, f64::max)
    };
    let (seam, step) =
        (difference(&last, &first), difference(&first, &second).max(difference(&before_last, &last)));
    let slack = 1e-3 * body.leg_length;
    if seam <= 0.2 * step {
        return Some((count - 1, (last[0] - first[0]).with_z(0.0)));
    }
    let stride = (second[0] - first[0]).midpoint(last[0] - before_last[0]);
    let travel = (last[0] + stride - first[0]).with_z(0.0);
    let stays = travel.length() < stride.length() + slack;
    (seam <= 1.5 * step + slack).then_some((count, if stays { DVec3::ZERO } else { travel }))
}
