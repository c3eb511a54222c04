//! Telling left from right by how a body moves, where its names do not say.

use glam::DVec3;

use super::words::NameWords;
use crate::role::{LEG, Role, Side};
use crate::skeleton::Skeleton;
use crate::take::Take;

/// This many poses are enough to judge a take by.
const MOST_POSES: usize = 200;
/// The mean sine of a bend that shows the front. A straight knee may bend backwards by less.
const CLEAR_BEND: f64 = 0.1;

impl Skeleton {
    /// Whether the names of the joints with this role and its twin say which is the left.
    pub(super) fn names_sides_of(&self, role: Role) -> bool {
        let said = |side| NameWords::of(&self.joints[self.joint(role.on(side))?].name).side;
        matches!(Side::BOTH.map(said), [Some(one), Some(other)] if one != other)
    }

    /// Exchanges left and right in `top` and in all the parts that hang from it.
    fn swap_sides(&mut self, top: Role) {
        for role in self.joints.iter_mut().filter_map(|joint| joint.role.as_mut()) {
            if std::iter::successors(Some(role.on(Side::Left)), |it| it.parent()).any(|it| it == top) {
                *role = role.mirrored();
            }
        }
    }
}

impl Take {
    /// Its skeleton, with the sides of nameless limbs as the poses show them, since a rest pose may face any
    /// way or none. The flag is true if neither names nor poses show the sides, so that they are a guess.
    pub fn sided_skeleton(&self) -> (Skeleton, bool) {
        let mut skeleton = self.skeleton.clone();
        let [named_legs, named_arms] =
            [Role::LeftUpperLeg, Role::LeftUpperArm].map(|role| skeleton.names_sides_of(role));
        if named_legs && named_arms {
            return (skeleton, false);
        }
        let Some((bend, agreement)) = self.signs_of_sides() else { return (skeleton, false) };
        let is_crossed = agreement < 0.0;
        let swaps_legs = !named_legs && if named_arms { is_crossed } else { bend < -CLEAR_BEND };
        if swaps_legs {
            skeleton.swap_sides(Role::LeftUpperLeg);
        }
        if !named_arms && is_crossed != swaps_legs {
            skeleton.swap_sides(Role::LeftShoulder);
        }
        (skeleton, !named_legs && !named_arms && bend.abs() <= CLEAR_BEND)
    }

    /// Two means that are positive if the sides are right: how far the knees fold backwards and the feet point
    /// forwards, and how far the left shoulder is on the left hip's side.
    fn signs_of_sides(&self) -> Option<(f64, f64)> {
        let poses = self.poses.iter().step_by(self.poses.len().div_ceil(MOST_POSES).max(1));
        let (count, mut bend, mut agreement) = (poses.len().max(1) as f64, 0.0, 0.0);
        for pose in poses {
            let world = self.skeleton.world(pose);
            let at = |role: Role| Some(world[self.skeleton.joint(role)?].translation);
            let towards = |from: Role, to: Role| Some((at(to)? - at(from)?).normalize_or_zero());
            let left = towards(Role::RightUpperLeg, Role::LeftUpperLeg)?;
            agreement += left.dot(towards(Role::RightUpperArm, Role::LeftUpperArm)?);
            for side in Side::BOTH {
                let [hip, knee, ankle] = LEG.map(|role| role.on(side));
                let (thigh, shin) = (towards(hip, knee)?, towards(knee, ankle)?);
                let instep = towards(ankle, Role::LeftToes.on(side)).unwrap_or(DVec3::ZERO);
                bend += left.dot(thigh.cross(shin) + 0.5 * instep.cross(shin)) / 2.0;
            }
        }
        Some((bend / count, agreement / count))
    }
}
