//! The character's motion as it is built up: the path of its hips, and a turn for each joint.

use std::ops::Range;

use glam::{DQuat, DVec3};

use crate::humanoid::Humanoid;
use crate::role::{Role, Side};
use crate::skeleton::Joint;
use crate::transform::Transform;

pub(super) struct TargetMotion<'a> {
    pub(super) body: &'a Humanoid<'a>,
    /// For each joint and frame, its turn from rest about the world's axes. Empty for one that is only carried.
    pub(super) turns: Vec<Vec<DQuat>>,
    /// Where the hips are in each frame.
    pub(super) hips: Vec<DVec3>,
    /// The joint that each one moves with. That is its parent, unless it is a part that hangs from elsewhere.
    carriers: Vec<Option<usize>>,
    /// Every joint, after its carrier.
    order: Vec<usize>,
}

impl<'a> TargetMotion<'a> {
    pub(super) fn new(body: &'a Humanoid<'a>, frames: usize) -> Self {
        let skeleton = body.tree.skeleton;
        let count = skeleton.joints.len();
        let carrier = |index: usize| match skeleton.joints[index].role {
            Some(Role::Hips) => None,
            role => (role.and_then(|role| skeleton.role_parent(role)))
                .filter(|&part| !skeleton.hangs_from(index, part))
                .or(skeleton.joints[index].parent),
        };
        let mut carriers: Vec<_> = (0..count).map(carrier).collect();
        let (mut order, mut seen) = (Vec::with_capacity(count), vec![false; count]);
        for joint in 0..count {
            let start = order.len();
            let chain = std::iter::successors(Some(joint), |&joint| carriers[joint]);
            order.extend(chain.take_while(|&joint| !std::mem::replace(&mut seen[joint], true)));
            // Roles that contradict the tree can make a circle, which is cut here.
            if let Some(&top) = order[start..].last() {
                carriers[top] = carriers[top].filter(|carrier| !order[start..].contains(carrier));
            }
            order[start..].reverse();
        }
        Self { body, turns: vec![Vec::new(); count], hips: vec![DVec3::ZERO; frames], carriers, order }
    }

    pub(super) fn set(&mut self, role: Role, turns: Vec<DQuat>) {
        self.turns[self.body.required(role)] = turns;
    }

    fn chain(&self, joint: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(joint), |&joint| self.carriers[joint])
    }

    /// A joint's turns, or those of the nearest joint that carries it and has any.
    pub(super) fn turns_of(&self, joint: usize) -> &[DQuat] {
        let turned = self.chain(joint).find(|&joint| !self.turns[joint].is_empty());
        &self.turns[turned.unwrap_or(self.body.required(Role::Hips))]
    }

    pub(super) fn turn(&self, role: Role) -> &[DQuat] {
        self.turns_of(self.body.required(role))
    }

    /// The turns of whatever a part moves with.
    pub(super) fn turn_before(&self, role: Role) -> &[DQuat] {
        let joint = self.body.required(role);
        self.turns_of(self.carriers[joint].unwrap_or(joint))
    }

    /// Where a part is in each frame, by the turns so far.
    pub(super) fn at(&self, role: Role) -> Vec<DVec3> {
        self.places(self.body.required(role))
    }

    pub(super) fn places(&self, joint: usize) -> Vec<DVec3> {
        let (rest, mut places) = (&self.body.tree.places, self.hips.clone());
        for joint in self.chain(joint) {
            if let Some(carrier) = self.carriers[joint] {
                let offset = rest[joint] - rest[carrier];
                places
                    .iter_mut()
                    .zip(self.turns_of(carrier))
                    .for_each(|(place, turn)| *place += turn * offset);
            }
        }
        places
    }

    /// Halfway from a left part to the right one.
    pub(super) fn between(&self, role: Role) -> Vec<DVec3> {
        let right = self.at(role.on(Side::Right));
        self.at(role).into_iter().zip(right).map(|(left, right)| left.midpoint(right)).collect()
    }

    /// For each frame, how far the lowest of these parts is above the floor. Each comes with its joint's height when
    /// it lies there, in leg lengths. Parts that the body lacks are passed over.
    pub(super) fn lowest(&self, supports: &[(Role, f64)]) -> Vec<f64> {
        let (mut lowest, leg) = (vec![f64::INFINITY; self.hips.len()], self.body.leg_length);
        for &(role, height) in supports.iter().filter(|(role, _)| self.body.joint(*role).is_some()) {
            lowest.iter_mut().zip(self.at(role)).for_each(|(it, at)| *it = it.min(at.z - height * leg));
        }
        lowest
    }

    pub(super) fn shift(&mut self, by: impl IntoIterator<Item = DVec3>) {
        self.hips.iter_mut().zip(by).for_each(|(hips, by)| *hips += by);
    }

    /// The joints in their parents' spaces, for each of `frames`.
    pub(super) fn locals(&self, frames: Range<usize>) -> Vec<Vec<Transform>> {
        let skeleton = self.body.tree.skeleton;
        let (rest, moving, hips) =
            (skeleton.rest_world(), skeleton.moving_joints(), self.body.required(Role::Hips));
        let from_carrier: Vec<_> = (self.carriers.iter().zip(&rest))
            .map(|(carrier, &own)| carrier.map_or(own, |carrier| rest[carrier].inverse() * own))
            .collect();
        // A joint that neither turns nor leads to one that does keeps its rest, and need not be solved.
        let mut matters: Vec<_> =
            self.turns.iter().zip(&moving).map(|(turns, &moves)| moves || !turns.is_empty()).collect();
        for joint in (0..matters.len()).rev().chain(self.order.iter().rev().copied()) {
            let above = skeleton.joints[joint].parent.into_iter().chain(self.carriers[joint]);
            above.for_each(|above| matters[above] |= matters[joint]);
        }
        let order: Vec<_> = self.order.iter().copied().filter(|&joint| matters[joint]).collect();
        let mut world = rest.clone();
        let solve = |frame: usize| {
            for &joint in &order {
                let own = from_carrier[joint];
                world[joint] = self.carriers[joint].map_or(own, |carrier| world[carrier] * own);
                if let Some(turn) = self.turns[joint].get(frame) {
                    world[joint].rotation = (turn * rest[joint].rotation).normalize();
                }
                if joint == hips {
                    world[joint].translation = self.hips[frame];
                }
            }
            let local = |(index, joint): (usize, &Joint)| match joint.parent {
                None => world[index],
                Some(parent) if moving[index] => world[parent].inverse() * world[index],
                Some(_) if self.turns[index].is_empty() => joint.rest,
                Some(parent) => Transform {
                    rotation: world[parent].rotation.conjugate() * world[index].rotation,
                    ..joint.rest
                },
            };
            skeleton.joints.iter().enumerate().map(local).collect()
        };
        frames.map(solve).collect()
    }
}
