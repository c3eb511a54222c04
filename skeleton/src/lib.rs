//! Bodies in motion: a tree of joints, the part of a person that each one is, and how a take on one body is
//! put on another.
//!
//! Space is that of profiles and Blender: metres, with Z up. A character faces -Y, and its left is +X.
//!
//! ```
//! use glam::{DQuat, DVec3};
//! use player_skeleton::{Joint, Skeleton, Transform};
//!
//! let joint = |name: &str, parent| Joint { name: name.into(), parent, rest: Transform::at(DVec3::X), role: None };
//! let arm = Skeleton { joints: vec![joint("elbow", None), joint("wrist", Some(0))], ..Skeleton::default() };
//! let mut pose = arm.rest_pose();
//! pose.joints[0].rotation = DQuat::from_rotation_z(90f64.to_radians());
//! assert!(arm.world(&pose)[1].translation.abs_diff_eq(DVec3::new(1.0, 1.0, 0.0), 1e-12));
//! ```

mod body_solver;
mod bone_map;
mod from_profile;
mod geometry;
mod hands_and_feet;
mod humanoid;
mod humanoid_bones;
mod ik_two_bone;
mod joining;
mod looping;
mod mirror;
mod placing;
mod posing;
mod profile_builder;
mod recognition;
mod resampling;
mod retargeting;
mod role;
mod rows;
mod skeleton;
mod smoothing;
mod solver;
mod t_pose;
mod take;
mod to_profile;
mod transform;

pub use body_solver::{BodySolver, Stance};
pub use bone_map::BoneMap;
pub use geometry::ramp;
pub use humanoid_bones::{HumanoidBone, TO_Y_UP};
pub use joining::{Footprint, Piece, Placement, Stage, join, join_on, keep_feet_planted};
pub use mirror::Mirror;
pub use posing::{ArmGoal, BodyMeasures};
pub use profile_builder::SkeletalProfileBuilder;
pub use retargeting::{Contact, RetargetOptions, RetargetReport, TrunkGirth, retarget};
pub use role::{Role, Side};
pub use skeleton::{Joint, Pose, ShapeKey, Skeleton};
pub use solver::PoseSolver;
pub use take::Take;
pub use transform::Transform;
