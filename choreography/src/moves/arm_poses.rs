//! The ways in which the built-in moves hold an arm.

/// Directions are outward, forward and up from the chest. Angles are in degrees.
#[derive(Clone, Copy)]
pub(super) struct ArmPose {
    pub upper: [f64; 3],
    /// It differs from `upper`, so that it shows which way the elbow bends.
    pub fore: [f64; 3],
    /// From a handshake's grip towards the palm facing down.
    pub roll: f64,
    /// Of the wrist, towards the palm.
    pub flex: f64,
    /// How far the first finger is closed, and how far the others are, from 0 to 1.
    pub fist: [f64; 2],
}

const fn arm(upper: [f64; 3], fore: [f64; 3], roll: f64, flex: f64, fist: [f64; 2]) -> ArmPose {
    ArmPose { upper, fore, roll, flex, fist }
}

const OPEN: [f64; 2] = [0.05, 0.1];
const SOFT: [f64; 2] = [0.2, 0.32];
const LOOSE: [f64; 2] = [0.5, 0.65];
const FIST: [f64; 2] = [1.0, 1.0];
const POINTING: [f64; 2] = [0.0, 1.0];

pub(super) const HANG: ArmPose = arm([0.2, -0.04, -1.0], [0.17, 0.32, -1.0], 15.0, 5.0, SOFT);
pub(super) const HANG_FRONT: ArmPose = arm([0.3, 0.3, -1.0], [-0.05, 1.0, -0.2], 20.0, 8.0, SOFT);
pub(super) const HANG_BACK: ArmPose = arm([0.48, -0.3, -1.0], [0.55, 0.2, -0.9], 15.0, 0.0, SOFT);
pub(super) const LOW: ArmPose = arm([0.42, -0.15, -1.0], [0.15, 1.0, 0.0], 20.0, 8.0, LOOSE);
pub(super) const FRONT: ArmPose = arm([0.24, 0.4, -1.0], [-0.35, 0.8, 0.55], 20.0, 5.0, LOOSE);
pub(super) const BACK: ArmPose = arm([0.4, -0.65, -1.0], [0.25, 0.75, -0.7], 15.0, 5.0, LOOSE);
pub(super) const ACROSS: ArmPose = arm([0.12, 0.7, -0.75], [-1.0, 0.55, 0.2], 35.0, 10.0, LOOSE);
pub(super) const OUT_LOW: ArmPose = arm([0.75, -0.1, -0.8], [0.85, 0.35, -0.55], 25.0, -12.0, SOFT);
pub(super) const SWUNG_BACK: ArmPose = arm([0.7, -0.55, -0.55], [0.85, -0.15, -0.6], 10.0, -10.0, SOFT);
pub(super) const SIDE: ArmPose = arm([1.0, 0.05, -0.25], [1.0, 0.45, -0.08], 15.0, 8.0, OPEN);
pub(super) const ON_HIP: ArmPose = arm([0.68, -0.26, -0.68], [-0.56, 0.48, -0.67], 75.0, -40.0, SOFT);
pub(super) const ELBOW_OUT: ArmPose = arm([0.85, 0.15, -0.55], [-0.35, 0.9, 0.1], 35.0, 12.0, LOOSE);
pub(super) const SNAP: ArmPose = arm([0.7, 0.15, -0.7], [0.35, 0.4, 0.85], 10.0, -15.0, [0.45, 0.8]);
pub(super) const GUARD: ArmPose = arm([0.4, 0.2, -0.9], [-0.35, 0.65, 0.7], 20.0, 5.0, FIST);
pub(super) const PULLED: ArmPose = arm([0.45, -0.7, -0.7], [0.0, 1.0, -0.25], 0.0, 0.0, FIST);
pub(super) const PUNCH: ArmPose = arm([0.15, 1.0, -0.2], [-0.1, 1.0, 0.1], 70.0, 0.0, FIST);
pub(super) const PUNCH_LOW: ArmPose = arm([0.25, 0.8, -0.6], [0.0, 1.0, -0.35], 60.0, 0.0, FIST);
pub(super) const PUSH_OUT: ArmPose = arm([1.0, 0.3, -0.12], [0.9, 0.5, 0.15], 45.0, -55.0, OPEN);
pub(super) const CLAP: ArmPose = arm([0.18, 0.6, -0.78], [-0.7, 0.55, 0.45], 10.0, -40.0, OPEN);
pub(super) const APART: ArmPose = arm([0.6, 0.2, -0.8], [0.45, 0.85, 0.2], 0.0, -10.0, OPEN);
pub(super) const CLAP_HIGH: ArmPose = arm([0.22, 0.55, 0.85], [-0.68, 0.15, 0.72], 0.0, -40.0, OPEN);
pub(super) const COCKED: ArmPose = arm([0.75, 0.55, -0.05], [-0.15, 0.15, 1.0], 40.0, 5.0, FIST);
pub(super) const PUNCH_UP: ArmPose = arm([0.4, 0.45, 0.85], [0.2, 0.25, 1.0], 45.0, 0.0, FIST);
pub(super) const UP_OUT: ArmPose = arm([0.8, 0.2, 0.65], [0.65, 0.05, 0.9], 60.0, -10.0, OPEN);
pub(super) const UP_IN: ArmPose = arm([0.35, 0.3, 1.0], [-0.5, 0.1, 0.85], 60.0, 15.0, OPEN);
pub(super) const POINT_UP: ArmPose = arm([0.75, 0.3, 0.7], [0.58, 0.2, 0.9], 45.0, 0.0, POINTING);
pub(super) const POINT_DOWN: ArmPose = arm([-0.05, 0.8, -0.65], [-0.75, 0.5, -0.42], 40.0, 5.0, POINTING);
pub(super) const POINT_AHEAD: ArmPose = arm([0.35, 1.0, 0.0], [0.12, 1.0, 0.25], 45.0, 0.0, POINTING);
