//! The T-pose of a body that may rest in another.

use glam::{DQuat, DVec3};
use player_documents::Result;

use crate::geometry::{axes, degrees_between, swing};
use crate::humanoid::Humanoid;
use crate::role::{ARM, FINGERS, LEG, Role, Side};
use crate::skeleton::Skeleton;
use crate::transform::Transform;

/// Limbs that rest within this many degrees of a T are in one. Avatars are seldom quite straight.
const SLACK: f64 = 12.0;

impl Skeleton {
    /// Each joint in the world when the body stands on the floor, facing -Y, with its legs down, its arms out
    /// and its palms down. VRM measures rotations from this pose. It is the rest pose, if that is near enough.
    pub fn t_pose(&self) -> Result<Vec<Transform>> {
        let (body, rest) = (Humanoid::new(self)?, self.rest_world());
        let mut world = rest.clone();
        if !rests_in_a_t(&body) {
            let turns = straightening_turns(&body);
            for (index, joint) in self.joints.iter().enumerate() {
                let above = joint.parent.map_or(
                    Transform { rotation: body.hips_facing.inverse(), ..Transform::IDENTITY },
                    |it| world[it],
                );
                world[index] = above * joint.rest;
                world[index].rotation =
                    turns[index].map_or(world[index].rotation, |turn| turn * rest[index].rotation);
            }
        }
        let soles = [Role::LeftFoot, Role::LeftToes].into_iter().filter_map(|role| self.joint(role));
        let sunk = soles.map(|joint| -world[joint].translation.z).fold(0.0, f64::max);
        // Some skeletons rest with their hips at the origin, and VRM scales a dance by their height.
        if sunk > body.leg_length / 10.0 {
            world.iter_mut().for_each(|joint| joint.translation.z += sunk);
        }
        Ok(world)
    }
}

fn rests_in_a_t(body: &Humanoid) -> bool {
    Side::BOTH.into_iter().all(|side| {
        let ([upper, lower], [thigh, shin]) = (body.bones(ARM, side), body.bones(LEG, side));
        let pairs = [(upper, side.outwards()), (lower, side.outwards()), (thigh + shin, DVec3::NEG_Z)];
        pairs.into_iter().all(|(bone, wanted)| degrees_between(bone, wanted) < SLACK)
    })
}

/// For each joint, how it turns in the world from its rest. One with `None` goes with its parent.
fn straightening_turns(body: &Humanoid) -> Vec<Option<DQuat>> {
    let mut turns = vec![None; body.tree.places.len()];
    turns[body.spine[body.spine.len() - 1]] = Some(body.chest_facing.inverse());
    for side in Side::BOTH {
        let mut set = |role: Role, turn| turns[body.required(role.on(side))] = Some(turn);
        for (limb, along, folds) in [(ARM, side.outwards(), DVec3::NEG_Y), (LEG, DVec3::NEG_Z, DVec3::Y)] {
            for (role, bone) in limb.into_iter().zip(body.bones(limb, side)) {
                set(role, axes(along, along.cross(folds)) * axes(bone, body.hinge(limb, side)).inverse());
            }
        }
        let knee = body.hinge(LEG, side);
        set(Role::LeftFoot, body.foot_facing(side, body.sole_normal(side, knee), knee).inverse());
        let hand =
            axes(side.outwards(), DVec3::NEG_Y) * body.hand_axes(side, body.hinge(ARM, side)).inverse();
        set(Role::LeftHand, hand);
        for finger in &FINGERS[1..] {
            let mut turn = hand;
            let joints: Vec<_> =
                finger.iter().map(|it| it.on(side)).filter(|&it| body.joint(it).is_some()).collect();
            for bone in joints.windows(2) {
                turn = swing(turn * (body.at(bone[1]) - body.at(bone[0])), side.outwards()) * turn;
                set(bone[0], turn);
            }
        }
    }
    turns
}
