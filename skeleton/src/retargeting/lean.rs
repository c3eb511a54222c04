//! Tilting the trunk in floor work, where arms that are longer or shorter than the take's must reach the floor.

use glam::{DQuat, DVec3};

use super::floor::{ARM_SUPPORTS, Ground, SUPPORTS};
use super::limb::LimbMotion;
use super::source::SourceMotion;
use super::target::TargetMotion;
use crate::geometry::ramp;
use crate::role::{ARM, Role, Side};
use crate::smoothing::smooth;

/// In radians. Beyond this the elbows bend instead.
const MOST_LEAN: f64 = 0.6;

/// The hips are in their place, and the arms are yet to be turned.
pub(super) fn lean_on_arms(source: &SourceMotion, target: &mut TargetMotion, ground: &Ground) {
    let (body, leg) = (target.body, target.body.leg_length);
    let thigh = body.required(Role::LeftUpperLeg);
    let waist = body.spine.iter().find(|&&joint| !body.tree.skeleton.hangs_from(thigh, joint));
    let Some(&waist) = waist.filter(|_| ground.arms.iter().any(|&height| height < 0.3)) else { return };
    Side::BOTH.into_iter().for_each(|side| LimbMotion::following(source, target, ARM, side).apply(target));
    let heights = target.lowest(&SUPPORTS[..ARM_SUPPORTS]);
    let (waists, shoulders) = (target.places(waist), target.between(Role::LeftUpperArm));
    let lean = |frame: usize| {
        let (trunk, theirs) = (shoulders[frame] - waists[frame], ground.arms[frame]);
        let lack = (theirs * leg - heights[frame]) * ramp(theirs, 0.15, 0.03);
        let lift = if heights[frame] < 0.0 { lack.max(-heights[frame]) } else { lack };
        // Tilting an upright trunk does not raise the shoulders.
        let level = trunk.with_z(0.0).length() / trunk.length().max(1e-9);
        let sine = trunk.normalize_or_zero().z;
        let angle = (sine + lift / trunk.length().max(1e-9)).clamp(-0.97, 0.97).asin()
            - sine.clamp(-0.97, 0.97).asin();
        trunk.cross(DVec3::Z).normalize_or_zero()
            * angle.clamp(-MOST_LEAN, MOST_LEAN)
            * ramp(level, 0.25, 0.6)
    };
    let leans = smooth(source.times, source.frames().map(lean), 0.05);
    for joint in (0..target.turns.len()).filter(|&joint| body.tree.skeleton.hangs_from(joint, waist)) {
        let turns = target.turns[joint].iter_mut().zip(&leans);
        turns.for_each(|(turn, &lean)| *turn = DQuat::from_scaled_axis(lean) * *turn);
    }
}
