//! Where a rig's joints are in the world, and how fast they go.

use glam::DVec3;
use player_motion::Seconds;
use player_profiles::Profile;
use player_skeleton::PoseSolver;

/// How much of a rig's body an output reads. Each kind includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum JointUse {
    /// Only channels and the clock.
    #[default]
    None,
    /// `@at`.
    Places,
    /// `@speed`, which needs the pose of the pip before too.
    Speeds,
}

/// One joint at one pip.
#[derive(Clone, Copy, Debug, Default)]
pub struct JointState {
    pub(crate) place: DVec3,
    /// In metres a second.
    pub(crate) speed: f64,
    pub(crate) velocity: DVec3,
}

/// Solves a rig's poses for one output. Real-time safe once built.
pub struct JointTracker {
    solver: PoseSolver,
    joints: Vec<JointState>,
    has_speeds: bool,
}

impl JointTracker {
    /// `None` if the output reads no joint. No rule can choose one unless the profile has a body.
    pub fn new(profile: &Profile, wanted: JointUse) -> Option<Self> {
        let solver = (wanted > JointUse::None).then(|| PoseSolver::new(profile))?.ok()?;
        let joints = vec![JointState::default(); solver.world().len()];
        Some(Self { solver, joints, has_speeds: wanted == JointUse::Speeds })
    }

    /// Whether each frame must first be given the pose of the pip before its own.
    pub fn has_speeds(&self) -> bool {
        self.has_speeds
    }

    /// The joints in `pose`. Their speeds are as if it came `elapsed` after the pose that was given last.
    pub fn follow(&mut self, pose: &[f32], elapsed: Seconds) -> &[JointState] {
        self.solver.solve(pose);
        for (joint, posed) in self.joints.iter_mut().zip(self.solver.world()) {
            let speed = joint.place.distance(posed.translation) / elapsed.0;
            let velocity = (posed.translation - joint.place) / elapsed.0;
            *joint = JointState { place: posed.translation, speed, velocity };
        }
        &self.joints
    }
}
