//! How the take's feet lie, whatever way they rest.

use glam::{DQuat, DVec3};
use player_motion::statistics::quantile;

use super::contacts::{STILL, still_stretches};
use super::source::SourceMotion;
use crate::geometry::{across, degrees_between, ramp, swing};
use crate::role::{LEG, Role, Side};

/// From the ankle to the ball of a flat foot that has no joint there, in leg lengths.
pub(super) const USUAL_INSTEP: DVec3 = DVec3::new(0.0, -0.16, -0.07);

/// One foot of the take.
pub(super) struct SourceFoot {
    /// In each frame, its turn from lying flat and pointing along -Y.
    pub(super) facings: Vec<DQuat>,
    /// The paths of the ankle and of the ball.
    pub(super) points: [Vec<DVec3>; 2],
    /// How far the ankle is above the ball when the foot is flat.
    pub(super) drop: f64,
    /// In each frame, how far the toes are bent up, in radians.
    pub(super) toe_bends: Vec<f64>,
}

impl SourceFoot {
    pub(super) fn of(source: &SourceMotion, side: Side) -> Self {
        let (body, foot, toes) = (source.body, Role::LeftFoot.on(side), Role::LeftToes.on(side));
        let (turns, ankles, knee) = (source.turn(foot), source.at(foot), source.rest_hinge(LEG, side));
        // A foot need not rest as its thigh does, so the knee's axis is found again as the foot sees it.
        let thighs = source.turn(Role::LeftUpperLeg.on(side));
        let seen: DVec3 =
            turns.iter().zip(thighs).map(|(foot, thigh)| foot.conjugate() * (thigh * knee)).sum();
        let knee = body.instep(side).map_or(seen, |it| across(seen, it.normalize())).normalize_or(knee);
        let (is_stiff, flat) = (is_stiff(source, side), flat_frames(source, side));
        let mut normal = body.sole_normal(side, knee);
        let seen: DVec3 = flat.iter().map(|&frame| turns[frame].conjugate() * DVec3::Z).sum();
        // Too large a difference means that the performer stays on tiptoe, or lies down.
        let doubt = match (body.stands, body.instep(side)) {
            (true, _) if body.is_posed => 35.0,
            (true, _) => 25.0,
            (false, Some(_)) => 18.0,
            (false, None) => 40.0,
        };
        if !is_stiff && degrees_between(seen, normal) < doubt {
            normal = seen.normalize_or(normal);
        }
        let rest = body.foot_facing(side, normal, knee);
        let mut facings: Vec<_> = turns.iter().map(|turn| turn * rest).collect();
        if is_stiff {
            level(source, side, &mut facings);
        }
        let instep = body.instep(side).map_or(USUAL_INSTEP * body.leg_length, |it| rest.conjugate() * it);
        let balls = match body.instep(side) {
            Some(_) if !is_stiff => source.at(toes).to_vec(),
            _ => ankles.iter().zip(&facings).map(|(ankle, facing)| ankle + facing * instep).collect(),
        };

        let mut toe_bends = vec![0.0; turns.len()];
        if body.joint(toes).is_some() {
            for ((bend, foot), toes) in toe_bends.iter_mut().zip(turns).zip(source.turn(toes)) {
                let forward = (foot * rest).conjugate() * (toes * rest * DVec3::NEG_Y);
                *bend = forward.z.atan2(-forward.y);
            }
            let when_flat = quantile(flat.iter().map(|&frame| toe_bends[frame]), 0.5);
            let usual = when_flat.or_else(|| quantile(toe_bends.iter().copied(), 0.5)).unwrap_or(0.0);
            toe_bends.iter_mut().for_each(|bend| *bend -= usual);
        }
        Self { facings, points: [ankles.to_vec(), balls], drop: -instep.z, toe_bends }
    }

    /// How high the heel and the ball are. They are equal when the foot is flat.
    pub(super) fn heights(&self, frame: usize) -> [f64; 2] {
        [self.points[0][frame].z - self.drop, self.points[1][frame].z]
    }
}

/// Whether the ankle never bends although the knee does, as in takes made from video.
fn is_stiff(source: &SourceMotion, side: Side) -> bool {
    let never_bends = |above: Role, below: Role| {
        let pairs = source.turn(above.on(side)).iter().zip(source.turn(below.on(side)));
        pairs.into_iter().all(|(above, below)| above.dot(*below).abs() > 0.999_99)
    };
    never_bends(Role::LeftLowerLeg, Role::LeftFoot) && !never_bends(Role::LeftUpperLeg, Role::LeftLowerLeg)
}

/// The frames in which a foot lies flat: its ankle is still, no higher than the other, and at its lowest.
fn flat_frames(source: &SourceMotion, side: Side) -> Vec<usize> {
    let (leg, ankles) = (source.body.leg_length, source.at(Role::LeftFoot.on(side)));
    let lower = |frame: usize| source.at(Role::LeftFoot)[frame].z.min(source.at(Role::RightFoot)[frame].z);
    let still = still_stretches(source.times, ankles, |_| STILL * leg).into_iter().flatten();
    let mut frames: Vec<_> = still.filter(|&frame| ankles[frame].z < lower(frame) + 0.03 * leg).collect();
    let low = quantile(frames.iter().map(|&frame| ankles[frame].z), 0.25).unwrap_or(0.0);
    frames.retain(|&frame| ankles[frame].z < low + 0.01 * leg);
    frames
}

/// Lays a stiff foot flat while it is the lower one and its shin is upright.
fn level(source: &SourceMotion, side: Side, facings: &mut [DQuat]) {
    let [left, right] = [Role::LeftFoot, Role::RightFoot].map(|role| source.at(role));
    for (frame, (facing, ankle)) in facings.iter_mut().zip(source.at(Role::LeftFoot.on(side))).enumerate() {
        let (up, rise) = (*facing * DVec3::Z, ankle.z - left[frame].z.min(right[frame].z));
        let share = ramp(up.z, 0.1, 0.55) * ramp(rise / source.body.leg_length, 0.35, 0.08);
        *facing = DQuat::IDENTITY.slerp(swing(up, DVec3::Z), share) * *facing;
    }
}
