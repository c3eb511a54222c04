//! From a row of a profile's channels to the transforms of its joints.

use std::collections::HashMap;

use glam::{DQuat, DVec3, EulerRot};
use player_documents::Result;
use player_profiles::{Profile, RotationMode, TransformColumns};

use crate::skeleton::{Pose, Skeleton};
use crate::transform::Transform;

/// Solves rows of one profile. Making it allocates; solving does not, so a real-time thread may.
#[derive(Clone, Debug)]
pub struct PoseSolver {
    skeleton: Skeleton,
    /// For each joint. One that no channel drives has none of its columns.
    pub(crate) columns: Vec<TransformColumns>,
    modes: Vec<RotationMode>,
    /// For each face shape.
    pub(crate) shape_columns: Vec<Option<usize>>,
    pose: Pose,
    world: Vec<Transform>,
}

impl PoseSolver {
    /// Fails as [`Skeleton::from_profile`] does. It starts at rest.
    pub fn new(profile: &Profile) -> Result<Self> {
        let (skeleton, channels) = (Skeleton::from_profile(profile)?, profile.channels());
        let by_bone: HashMap<_, _> = profile.transforms().iter().map(|it| (&it.bone, it)).collect();
        let columns: Vec<TransformColumns> = (skeleton.joints.iter())
            .map(|joint| by_bone.get(&joint.name).map(|&it| it.clone()).unwrap_or_default())
            .collect();
        let mode = |it: &TransformColumns| {
            it.euler.iter().flatten().next().map_or(RotationMode::Xyz, |&it| channels[it].rotation_mode)
        };
        let properties: HashMap<_, _> = (channels.iter().zip(0..))
            .filter(|(it, _)| it.bone == skeleton.joints[0].name && it.property.axes().is_empty())
            .map(|(it, column)| (it.property.name(), column))
            .collect();
        Ok(Self {
            modes: columns.iter().map(mode).collect(),
            columns,
            shape_columns: skeleton.shapes.iter().map(|it| properties.get(it.as_str()).copied()).collect(),
            pose: skeleton.rest_pose(),
            world: skeleton.rest_world(),
            skeleton,
        })
    }

    /// Solves a row of physical values, as `f32` or `f64`. Scale channels are left out, as joints are rigid.
    ///
    /// # Panics
    /// If the row is shorter than the profile's.
    pub fn solve<T: Copy + Into<f64>>(&mut self, row: &[T]) {
        for joint in 0..self.columns.len() {
            self.pose.joints[joint] = self.local(joint, row);
        }
        for (weight, &column) in self.pose.shapes.iter_mut().zip(&self.shape_columns) {
            *weight = column.map_or(0.0, |column| row[column].into());
        }
        self.world.copy_from_slice(&self.pose.joints);
        self.skeleton.local_to_world(&mut self.world);
    }

    /// One joint of a row, in its parent's space.
    #[inline]
    pub(crate) fn local<T: Copy + Into<f64>>(&self, joint: usize, row: &[T]) -> Transform {
        let (columns, value) =
            (&self.columns[joint], |it: Option<usize>| it.map_or(0.0, |it| row[it].into()));
        let rotation = if columns.quaternion[0].is_some() {
            let [w, x, y, z] = columns.quaternion.map(value);
            DQuat::from_xyzw(x, y, z, w).normalize()
        } else if columns.axis_angle[0].is_some() {
            let [angle, axis @ ..] = columns.axis_angle.map(value);
            DQuat::from_scaled_axis(DVec3::from(axis).normalize_or_zero() * angle)
        } else {
            from_euler(self.modes[joint], columns.euler.map(value))
        };
        let rotation = if rotation.is_finite() { rotation } else { DQuat::IDENTITY };
        self.skeleton.joints[joint].rest
            * Transform { translation: columns.location.map(value).into(), rotation }
    }

    /// The joints that the transforms are for.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// The last row solved, with each joint in its parent's space.
    pub fn pose(&self) -> &Pose {
        &self.pose
    }

    /// The last row solved, with each joint in the world.
    pub fn world(&self) -> &[Transform] {
        &self.world
    }
}

fn from_euler(mode: RotationMode, [x, y, z]: [f64; 3]) -> DQuat {
    match mode {
        RotationMode::Xzy => DQuat::from_euler(EulerRot::YZX, y, z, x),
        RotationMode::Yxz => DQuat::from_euler(EulerRot::ZXY, z, x, y),
        RotationMode::Yzx => DQuat::from_euler(EulerRot::XZY, x, z, y),
        RotationMode::Zxy => DQuat::from_euler(EulerRot::YXZ, y, x, z),
        RotationMode::Zyx => DQuat::from_euler(EulerRot::XYZ, x, y, z),
        _ => DQuat::from_euler(EulerRot::ZYX, z, y, x),
    }
}
