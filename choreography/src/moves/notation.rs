//! How a move is written down. Left, forward and up are the dancer's own, and are positive. Lengths are in
//! centimetres, and angles in degrees.

use player_skeleton::Side;

use super::arm_poses::{ArmPose, LOW};

/// What a foot does on a beat. The first two numbers are the place of its ball: left and forward.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Footfall {
    /// It lands and takes the weight.
    Step(f64, f64),
    /// As a step, after the whole body has left the floor.
    Hop(f64, f64),
    /// It bears weight without being lifted, and turns this far to the left on its ball.
    Swivel(f64, f64, f64),
    /// Only its ball touches, with no weight.
    Tap(f64, f64),
    /// Only its heel does.
    Heel(f64, f64),
    /// It is this high in the air.
    Air(f64, f64, f64),
}

/// Each list of keys starts with their beats, which increase and are under `beats`.
pub(crate) struct Move {
    pub(crate) name: &'static str,
    /// After this many it is danced on the other side. With 0 it is danced once, and its last pose is held.
    pub(super) beats: f64,
    /// How far the knees are bent between the beats, and how much further on them.
    pub(super) crouch: f64,
    pub(super) bounce: f64,
    /// How far the hips push out over the standing leg.
    pub(super) sway: f64,
    /// The most beats that a change of pose takes. A small number gives sharp hits.
    pub(super) travel: f64,
    pub(super) feet: &'static [(f64, Side, Footfall)],
    /// The left and the right.
    pub(super) arms: &'static [(f64, ArmPose, ArmPose)],
    /// Their turn, and their shift to the left, forward and down.
    pub(super) hips: &'static [(f64, [f64; 4])],
    /// Its turn, its lean to the left and its bend forward. The hips' own turn does not add to that.
    pub(super) chest: &'static [(f64, [f64; 3])],
    /// The same, from looking at the audience.
    pub(super) head: &'static [(f64, [f64; 3])],
    /// The turn of the whole body. The last key's is a whole number of circles.
    pub(super) facing: &'static [(f64, f64)],
}

/// What a move has unless it says otherwise.
pub(super) const PLAIN: Move = Move {
    name: "",
    beats: 2.0,
    crouch: 2.5,
    bounce: 4.0,
    sway: 3.0,
    travel: 1.0,
    feet: &[],
    arms: &[(0.0, LOW, LOW)],
    hips: &[(0.0, [0.0; 4])],
    chest: &[(0.0, [0.0, 0.0, 3.0])],
    head: &[(0.0, [0.0; 3])],
    facing: &[(0.0, 0.0)],
};
