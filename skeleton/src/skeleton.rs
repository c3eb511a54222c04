//! A tree of joints, a pose of it, and forward kinematics.

use crate::role::Role;
use crate::transform::Transform;

/// One joint of a skeleton. It is rigid: an importer bakes any scale into the offsets.
#[derive(Clone, Debug, PartialEq)]
pub struct Joint {
    /// Not empty, and unique in its skeleton.
    pub name: String,
    /// An earlier joint, or `None` for a root. A skeleton may have several roots.
    pub parent: Option<usize>,
    /// Where it is at rest, in its parent's space.
    pub rest: Transform,
    /// No two joints of a skeleton have the same one.
    pub role: Option<Role>,
}

/// A body at rest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Skeleton {
    /// Parents come before their children.
    pub joints: Vec<Joint>,
    /// The names of its face shapes, each unique.
    pub shapes: Vec<String>,
    /// What the face shapes move in the character's file. Profiles keep it, so that a program which has
    /// imported that file can show them.
    pub shape_keys: Vec<ShapeKey>,
}

/// A morph target that a face shape moves, by the names that an importer would keep.
#[derive(Clone, Debug, PartialEq)]
pub struct ShapeKey {
    /// One of the skeleton's `shapes`.
    pub shape: String,
    /// The name of the mesh's node, or else of the mesh.
    pub mesh: String,
    /// Which of the mesh's targets, from 0.
    pub index: usize,
    /// The target's weight when the shape shows in full.
    pub weight: f64,
}

/// A skeleton at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pose {
    /// Each joint in its parent's space. This replaces the rest transform, and is not relative to it.
    pub joints: Vec<Transform>,
    /// The weight of each face shape, from 0 to 1.
    pub shapes: Vec<f64>,
}

impl Skeleton {
    /// The joint that has a role.
    pub fn joint(&self, role: Role) -> Option<usize> {
        self.joints.iter().position(|joint| joint.role == Some(role))
    }

    /// The joint with exactly this name.
    pub fn named(&self, name: &str) -> Option<usize> {
        self.joints.iter().position(|joint| joint.name == name)
    }

    /// A joint, its parent, and so on to its root.
    pub fn lineage(&self, joint: usize) -> impl Iterator<Item = usize> + Clone + '_ {
        std::iter::successors(Some(joint), |&joint| self.joints[joint].parent)
    }

    /// Whether `joint` is `ancestor`, or anywhere below it.
    pub fn hangs_from(&self, joint: usize, ancestor: usize) -> bool {
        self.lineage(joint).any(|above| above == ancestor)
    }

    /// Every joint at rest, and no face shape showing.
    pub fn rest_pose(&self) -> Pose {
        Pose {
            joints: self.joints.iter().map(|joint| joint.rest).collect(),
            shapes: vec![0.0; self.shapes.len()],
        }
    }

    /// Where a pose puts each joint in the world.
    pub fn world(&self, pose: &Pose) -> Vec<Transform> {
        let mut world = pose.joints.clone();
        self.local_to_world(&mut world);
        world
    }

    /// Where each joint rests in the world.
    pub fn rest_world(&self) -> Vec<Transform> {
        self.world(&self.rest_pose())
    }

    /// The reverse of [`Self::world`]: each joint in its parent's space.
    pub fn local(&self, world: &[Transform]) -> Vec<Transform> {
        let local = |(joint, &own): (&Joint, &Transform)| {
            joint.parent.map_or(own, |parent| world[parent].inverse() * own)
        };
        self.joints.iter().zip(world).map(local).collect()
    }

    pub(crate) fn local_to_world(&self, transforms: &mut [Transform]) {
        for (index, joint) in self.joints.iter().enumerate() {
            if let Some(parent) = joint.parent {
                transforms[index] = transforms[parent] * transforms[index];
            }
        }
    }

    /// The joint of the nearest role above `role` that the skeleton has.
    pub(crate) fn role_parent(&self, role: Role) -> Option<usize> {
        std::iter::successors(role.parent(), |role| role.parent()).find_map(|role| self.joint(role))
    }

    /// For each joint, whether a dance must move it as well as turn it. These are the roots, the hips with all
    /// above them, and any part that does not hang from the part before it, such as a foot under the root.
    pub(crate) fn moving_joints(&self) -> Vec<bool> {
        let is_loose = |index: usize, role: Role| {
            self.role_parent(role).is_some_and(|parent| !self.hangs_from(index, parent))
        };
        let mut moving: Vec<_> = (self.joints.iter().enumerate())
            .map(|(index, it)| it.parent.is_none() || it.role.is_some_and(|role| is_loose(index, role)))
            .collect();
        for joint in self.joint(Role::Hips).into_iter().flat_map(|hips| self.lineage(hips)) {
            moving[joint] = true;
        }
        moving
    }
}
