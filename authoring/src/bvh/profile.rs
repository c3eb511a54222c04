//! A skeleton as a profile, and a frame of its take as a row of that profile.
//!
//! Every bone rests unturned, so a root's location is along the scene's own axes, with Z up.

use glam::{DMat4, DQuat, DVec3};
use player_documents::Result;
use player_documents::json::Value;
use player_profiles::Profile;
use player_profiles::rotation::{beside, scatter};
use player_skeleton::SkeletalProfileBuilder;

use super::body::BodyShape;
use super::hierarchy::BvhJoint;
use super::{Choices, Offsets};
use crate::bone_names::MAX_NAME_BYTES;

/// Finer than any capture system, and it nearly halves the size of a capture.
const DECIMALS: i32 = 7;

pub(super) struct BvhProfile<'a> {
    pub(super) profile: Profile,
    joints: &'a [BvhJoint],
    /// Each bone's place at rest, from its parent.
    rests: Vec<DVec3>,
    scale: f64,
    offsets: Offsets,
    /// From the file's axes to Blender's. Some files rest along one axis and move along another.
    rest_turn: DQuat,
    motion_turn: DQuat,
    location_range: f64,
}

impl<'a> BvhProfile<'a> {
    /// The profile depends on the skeleton and the scale, and on nothing that a take does.
    pub(super) fn new(joints: &'a [BvhJoint], body: &BodyShape, choices: &Choices) -> Result<Self> {
        let (scale, rest_up) = (choices.scale.value, body.up_at_rest(joints).unwrap_or(choices.up.value));
        let rest_turn = rest_up.to_z();
        let at_rest = body.rest_positions(joints);
        // The neutral pose stands on the floor at the origin.
        let lift = DVec3::NEG_Z * body.lowest(&at_rest, rest_up);
        let heads: Vec<_> =
            at_rest.iter().map(|&head| ((rest_turn * head + lift) * scale).map(tidy)).collect();
        let from_parent = |(joint, head): (&BvhJoint, &DVec3)| {
            head - joint.parent.map_or(DVec3::ZERO, |parent| heads[parent])
        };
        let mut builder = SkeletalProfileBuilder::new(body.size * scale, MAX_NAME_BYTES);
        joints.iter().try_for_each(|joint| builder.add_joint(&joint.name, has_location(joint)))?;
        let (location_range, fields) =
            (builder.reach, vec![("skeleton", skeleton(joints, body, &heads, scale))]);
        Ok(Self {
            profile: builder.finish("bvh", "Blender right-handed Z-up; every bone rests unturned", fields)?,
            joints,
            rests: joints.iter().zip(&heads).map(from_parent).collect(),
            scale,
            offsets: choices.offsets.value,
            rest_turn,
            motion_turn: choices.up.value.to_z(),
            location_range,
        })
    }

    /// `previous` has each joint's rotation in the frame before, and keeps the signs from flickering.
    pub(super) fn convert(&self, frame: &[f64], previous: &mut [DQuat], row: &mut [f64]) {
        let mut column = 0;
        for ((joint, rest), previous) in self.joints.iter().zip(&self.rests).zip(previous) {
            let turn = if joint.parent.is_none() { self.motion_turn } else { self.rest_turn };
            if has_location(joint) {
                let location = turn * joint.translation(frame, self.offsets) * self.scale - rest;
                location.write_to_slice(&mut row[column..]);
                column += 3;
            }
            *previous = beside(turn * joint.rotation(frame) * self.rest_turn.inverse(), *previous);
            scatter(*previous, row, [0, 1, 2, 3].map(|part| column + part));
            column += 4;
        }
        row.iter_mut().for_each(|value| *value = tidy(*value));
    }

    pub(super) fn most_bytes_in_a_row(&self) -> usize {
        let each = "-0.,".len() + DECIMALS as usize;
        let locations = 3 * self.joints.iter().filter(|joint| has_location(joint)).count();
        self.profile.channels().len() * each + locations * self.location_range.log10() as usize
    }
}

fn has_location(joint: &BvhJoint) -> bool {
    joint.moves() || joint.parent.is_none()
}

fn tidy(value: f64) -> f64 {
    // Adding zero drops the sign of a negative zero.
    (value * 10f64.powi(DECIMALS)).round() / 10f64.powi(DECIMALS) + 0.0
}

fn skeleton(joints: &[BvhJoint], body: &BodyShape, heads: &[DVec3], scale: f64) -> Value {
    let least = (body.size * scale / 100.0).max(0.001);
    Value::list(joints.iter().enumerate().map(|(index, joint)| {
        let children = (index..joints.len()).filter(|&child| joints[child].parent == Some(index));
        let reach = children
            .map(|child| heads[child].distance(heads[index]))
            .chain(joint.end.map(|end| end.length() * scale));
        Value::object([
            ("name", joint.name.as_str().into()),
            ("parent", joint.parent.map_or(Value::Null, |parent| joints[parent].name.as_str().into())),
            ("rest_matrix", Value::list(DMat4::from_translation(heads[index]).transpose().to_cols_array())),
            ("length", tidy(reach.fold(least, f64::max)).into()),
            ("use_deform", (!body.carriers.contains(&index)).into()),
        ])
    }))
}
