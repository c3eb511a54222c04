//! How a person's hands and feet lie at rest.

use glam::{DQuat, DVec3};

use crate::geometry::{across, axes, degrees_between, facing};
use crate::humanoid::Humanoid;
use crate::role::{ARM, FINGERS, LEG, Role, Side};

impl Humanoid<'_> {
    /// The joint that turns the palm. CMU's wrist only twists, and a second joint in its place bends.
    pub(crate) fn wrist(&self, side: Side) -> usize {
        let (tree, hand) = (&self.tree, self.required(Role::LeftHand.on(side)));
        let is_second = |&child: &usize| {
            let name = &tree.names[child];
            tree.coincide(child, hand)
                && !tree.children[child].is_empty()
                && !(name.finger().is_some() || name.is_twist() || tree.skeleton.joints[child].role.is_some())
        };
        tree.children[hand].iter().copied().find(is_second).unwrap_or(hand)
    }

    /// X is along the fingers, and Y across the palm to the thumb. `elbow` is the elbow's axis at rest.
    pub(crate) fn hand_axes(&self, side: Side, elbow: DVec3) -> DQuat {
        let (hand, forearm) = (self.at(Role::LeftHand.on(side)), self.bones(ARM, side)[1]);
        let from_wrist = |role: Role| self.joint(role.on(side)).map(|joint| self.tree.places[joint] - hand);
        let knuckles: Vec<_> = FINGERS[1..].iter().filter_map(|finger| from_wrist(finger[0])).collect();
        let sum: DVec3 = knuckles.iter().sum();
        let along = if knuckles.is_empty() { forearm } else { sum }.normalize_or(forearm.normalize());
        if let [index, .., little] = knuckles[..]
            && across(index - little, along).length() > 0.1 * index.length()
        {
            return axes(along, index - little);
        }
        // In a T, an A or with the arms down, thumbs point the way that the forearm moves as it closes.
        let usual = elbow.cross(forearm);
        let thumb = from_wrist(FINGERS[0][1]).map(|thumb| across(thumb, along));
        axes(along, thumb.filter(|&thumb| degrees_between(thumb, usual) > 65.0).unwrap_or(usual))
    }

    /// From the ankle to the ball of the foot, if there is a joint there.
    pub(crate) fn instep(&self, side: Side) -> Option<DVec3> {
        let ball = self.tree.places[self.joint(Role::LeftToes.on(side))?];
        Some(ball - self.at(Role::LeftFoot.on(side))).filter(|it| it.length() > 0.01 * self.leg_length)
    }

    /// Up from the sole at rest. `knee` is the knee's axis at rest.
    pub(crate) fn sole_normal(&self, side: Side, knee: DVec3) -> DVec3 {
        let (up, [thigh, shin]) = (self.hips_facing * DVec3::Z, self.bones(LEG, side));
        match self.instep(side) {
            Some(instep) if !self.stands || self.is_posed => {
                DQuat::from_axis_angle(knee, -115f64.to_radians()) * instep.normalize()
            }
            None if !self.stands || self.is_posed => -shin.normalize(),
            instep => {
                // CMU's legs rest far apart, with the feet tilted to match.
                let leg = across(-thigh - shin, self.hips_facing * DVec3::Y).normalize_or(up);
                let is_in_line =
                    |it: DVec3| degrees_between(across(-it, self.hips_facing * DVec3::Y), leg) < 4.0;
                if degrees_between(leg, up) > 12.0 && instep.is_some_and(is_in_line) { leg } else { up }
            }
        }
    }

    /// How a foot rests whose sole has this normal, as a turn from lying flat and pointing along -Y.
    pub(crate) fn foot_facing(&self, side: Side, normal: DVec3, knee: DVec3) -> DQuat {
        let toes = self.instep(side).filter(|&it| across(it, normal).length() > 0.3 * it.length());
        let otherwise = if self.stands { self.hips_facing * DVec3::X } else { knee };
        facing(normal, toes.map_or(otherwise, |toes| normal.cross(toes)))
    }
}
