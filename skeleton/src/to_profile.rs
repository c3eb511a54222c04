//! A skeleton as a profile.

use glam::{DQuat, DVec4};
use player_documents::Result;
use player_documents::json::Value;
use player_profiles::Profile;

use crate::profile_builder::SkeletalProfileBuilder;
use crate::role::Role;
use crate::skeleton::{ShapeKey, Skeleton};
use crate::transform::Transform;

/// A bone's name and a face shape's must both fit in a channel's.
const NAME_LENGTH: usize = 48;

impl Skeleton {
    /// The profile of every dance on this skeleton: a quaternion for each joint, a location for the
    /// joints that move, and each face shape as a custom property of the first joint.
    pub fn to_profile(&self) -> Result<Profile> {
        self.to_profile_moving(&self.moving_joints())
    }

    /// As [`Self::to_profile`], with a location for each joint that is true in `moving`.
    pub(crate) fn to_profile_moving(&self, moving: &[bool]) -> Result<Profile> {
        let mut rest = self.rest_pose();
        rest.joints.iter_mut().for_each(|joint| *joint = snapped(*joint));
        let world = self.world(&rest);
        let size = world.iter().map(|it| it.translation.distance(world[0].translation)).fold(0.0, f64::max);
        let mut builder = SkeletalProfileBuilder::new(size, NAME_LENGTH);
        for (joint, &moves) in self.joints.iter().zip(moving) {
            builder.add_joint(&joint.name, moves)?;
        }
        for (shape, first) in self.shapes.iter().zip(self.joints.iter().take(1).cycle()) {
            builder.add_shape(&first.name, shape)?;
        }
        let fields = vec![
            ("shapes", Value::list(self.shapes.iter().map(String::as_str))),
            ("shape_keys", Value::list(self.shape_keys.iter().map(shape_key))),
            ("skeleton", self.bones(&world, size)),
        ];
        builder.finish("player", "Blender right-handed Z-up", fields)
    }

    fn bones(&self, world: &[Transform], size: f64) -> Value {
        let mut lengths = vec![(size / 100.0).max(0.001); world.len()];
        for (joint, own) in self.joints.iter().zip(world) {
            if let Some(parent) = joint.parent {
                lengths[parent] = lengths[parent].max(own.translation.distance(world[parent].translation));
            }
        }
        let carriers: Vec<_> =
            self.joint(Role::Hips).iter().flat_map(|&it| self.lineage(it).skip(1)).collect();
        Value::list(self.joints.iter().enumerate().map(|(index, joint)| {
            let matrix = world[index].to_matrix().transpose().to_cols_array();
            let fields = [
                ("name", joint.name.as_str().into()),
                ("parent", joint.parent.map_or(Value::Null, |it| self.joints[it].name.as_str().into())),
                ("rest_matrix", Value::list(matrix.map(|cell| rounded(cell, 1e12)))),
                ("length", rounded(lengths[index], 1e6).into()),
                ("use_deform", (!carriers.contains(&index)).into()),
            ];
            Value::object(fields.into_iter().chain(joint.role.map(|role| ("role", role.name().into()))))
        }))
    }
}

fn shape_key(ShapeKey { shape, mesh, index, weight }: &ShapeKey) -> Value {
    Value::object([
        ("shape", shape.as_str().into()),
        ("mesh", mesh.as_str().into()),
        ("index", (*index).into()),
        ("weight", (*weight).into()),
    ])
}

/// `value` to the nearest step, where there are `steps` in 1.
pub(crate) fn rounded(value: f64, steps: f64) -> f64 {
    // Adding zero drops the sign of a negative zero.
    (value * steps).round() / steps + 0.0
}

/// Rounds a rest transform, so that a skeleton read back from its profile gives the same fingerprint.
fn snapped(rest: Transform) -> Transform {
    let parts = DVec4::from(rest.rotation);
    // The ratios of the parts are rounded, since making the quaternion a unit one does not change them.
    let ratios = (parts / parts.abs().max_element()).map(|part| rounded(part, 1e8));
    Transform {
        translation: rest.translation.map(|part| rounded(part, 1e7)),
        rotation: DQuat::from_vec4(ratios).normalize(),
    }
}
