//! A pose as a mirror shows it.

use glam::DQuat;
use player_documents::Result;

use crate::skeleton::{Pose, Skeleton};
use crate::transform::Transform;

/// A joint with no role is another's twin if it rests this near to that one's image, in metres.
const TWIN_DISTANCE: f64 = 0.005;

/// Swaps a humanoid's left and right, about X = 0.
#[derive(Clone, Debug)]
pub struct Mirror {
    skeleton: Skeleton,
    /// For each joint that has a twin: that one, and the turn from its image to the joint's own axes.
    twins: Vec<Option<(usize, DQuat)>>,
    moving: Vec<bool>,
}

impl Mirror {
    /// Refuses a skeleton that is no humanoid.
    pub fn new(skeleton: &Skeleton) -> Result<Self> {
        let (t_pose, joints, moving) = (skeleton.t_pose()?, &skeleton.joints, skeleton.moving_joints());
        let mut twins = Vec::<Option<(usize, DQuat)>>::new();
        for (index, joint) in joints.iter().enumerate() {
            let distance = |it: usize| t_pose[it].translation.distance(t_pose[index].mirrored().translation);
            let twin = match (joint.role, joint.parent) {
                (Some(role), _) => skeleton.joint(role.mirrored()),
                // What is above the hips stays as it is, and the hips take up the difference.
                (None, parent) => parent.and_then(|it| twins[it]).and_then(|(parent, _)| {
                    let cousins = (0..joints.len()).filter(|&it| joints[it].parent == Some(parent));
                    let alike =
                        cousins.filter(|&it| joints[it].role.is_none() && distance(it) < TWIN_DISTANCE);
                    alike.min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
                }),
            };
            twins.push(
                twin.map(|it| (it, t_pose[it].mirrored().rotation.conjugate() * t_pose[index].rotation)),
            );
        }
        Ok(Self { skeleton: skeleton.clone(), twins, moving })
    }

    /// A joint that has no twin, and each face shape, keeps its own pose.
    pub fn reflect(&self, pose: &mut Pose) {
        let (seen, mut world) = (self.skeleton.world(pose), pose.joints.clone());
        for (index, joint) in self.skeleton.joints.iter().enumerate() {
            let above = joint.parent.map_or(Transform::IDENTITY, |it| world[it]);
            if let Some((twin, to_own)) = self.twins[index] {
                let image = above.inverse() * seen[twin].mirrored();
                pose.joints[index].rotation = (image.rotation * to_own).normalize();
                if self.moving[index] {
                    pose.joints[index].translation = image.translation;
                }
            }
            world[index] = above * pose.joints[index];
        }
    }
}
