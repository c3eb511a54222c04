//! The whole body between the counts of the routine, on Rigify's basic human.

use std::f64::consts::{PI, TAU};

use glam::{DMat3, DQuat, DVec2, DVec3, FloatExt};
use player_profiles::Property;
use player_skeleton::ramp;

use super::pose_builder::PoseBuilder;
use super::routine::{Arm, Count, Side};

/// The share of a beat for which a foot that is about to move stays down.
const PUSH_OFF: f64 = 0.3;
const STEP_HEIGHT: f64 = 0.08;
const HEEL_RAISE: f64 = 0.6;
const TOES_OUT: f64 = 0.2;
const CROUCH: f64 = 0.05;
const BOUNCE: f64 = 0.06;
/// In beats. What hangs from the trunk follows a little late.
const FOLLOW_THROUGH: f64 = 0.08;

/// A point in a routine that repeats.
#[derive(Clone, Copy)]
struct RoutineBeat<'a> {
    routine: &'a [Count],
    beat: f64,
}

impl RoutineBeat<'_> {
    /// 0 is the count last passed.
    fn count(&self, offset: i32) -> &Count {
        &self.routine[(self.beat.floor() as i32 + offset).rem_euclid(self.routine.len() as i32) as usize]
    }

    fn phase(self) -> f64 {
        self.beat.rem_euclid(1.0)
    }

    fn earlier(self, beats: f64) -> Self {
        Self { beat: self.beat - beats, ..self }
    }

    /// 1 on the beat and 0 half-way to the next.
    fn pulse(self) -> f64 {
        0.5 + 0.5 * (TAU * self.beat).cos()
    }

    /// A Catmull-Rom curve through the counts, so that the body never stops dead.
    fn flowing(self, of: impl Fn(&Count) -> f64) -> f64 {
        let ([a, b, c, d], t) = ([-1, 0, 1, 2].map(|offset| of(self.count(offset))), self.phase());
        b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
    }
}

pub(super) fn pose(builder: &mut PoseBuilder, routine: &[Count], beat: f64) {
    let now = RoutineBeat { routine, beat };
    let feet = [Side::Left, Side::Right].map(|side| pose_foot(builder, now, side));
    pose_trunk(builder, now, feet[0].midpoint(feet[1]));
    pose_arm(builder, now, Side::Left);
    pose_arm(builder, now, Side::Right);
}

/// A side's bone suffix, and the factor that turns the left's x into its own.
fn handedness(side: Side) -> (&'static str, f64) {
    if side == Side::Left { ("L", 1.0) } else { ("R", -1.0) }
}

/// The legs stay on IK, so a foot that is not stepping stays exactly where it is. Returns that place.
fn pose_foot(builder: &mut PoseBuilder, now: RoutineBeat, side: Side) -> DVec2 {
    let (suffix, outward) = handedness(side);
    let step_at = |offset| now.count(offset).step.filter(|step| step.side == side);
    let from = (0..).find_map(|back| step_at(-back)).expect("the routine moves both feet");
    let (to, swing) = match step_at(1) {
        Some(next) => (next, ((now.phase() - PUSH_OFF) / (1.0 - PUSH_OFF)).max(0.0)),
        None => (from, 0.0),
    };
    let (place, arc) = (from.place.lerp(to.place, ramp(swing, 0.0, 1.0)), (PI * swing).sin());
    let foot = format!("foot_ik.{suffix}");
    let offset = place - builder.rest_position(&foot).truncate();
    builder.shift(&foot, offset.extend(STEP_HEIGHT * arc));
    builder.turn(&foot, DQuat::from_rotation_z(outward * TOES_OUT));
    let raised = f64::from(from.tap).lerp(f64::from(to.tap), ramp(swing, 0.0, 1.0)).max(0.6 * arc);
    builder.set(&format!("foot_heel_ik.{suffix}"), &Property::Euler, 0, HEEL_RAISE * raised);
    place
}

fn pose_trunk(builder: &mut PoseBuilder, now: RoutineBeat, between_feet: DVec2) {
    let weight = DVec2::new(now.flowing(|count| count.weight.x), now.flowing(|count| count.weight.y));
    let (twist, late) = (now.flowing(|count| count.twist), now.earlier(FOLLOW_THROUGH));
    // The hip rises over the leg that carries the weight, and the shoulders answer it.
    let tilt = 1.2 * (weight.x - between_feet.x);
    let turn = |yaw, roll, nod| {
        DQuat::from_rotation_z(yaw) * DQuat::from_rotation_y(roll) * DQuat::from_rotation_x(nod)
    };
    builder.shift("torso", weight.extend(-CROUCH - BOUNCE * now.pulse()));
    builder.turn("torso", turn(0.4 * twist, 0.0, 0.04 + 0.04 * now.pulse()));
    builder.turn("hips", turn(-0.2 * twist, -tilt, 0.0));
    builder.turn("chest", turn(0.6 * twist, 0.6 * tilt, 0.08 * late.pulse() - 0.06));
    builder.turn("head", turn(0.3 * twist, 0.5 * tilt, 0.2 * late.earlier(FOLLOW_THROUGH).pulse() - 0.12));
}

/// The upper arm's orientation, with the elbow's hinge as its z axis, and the elbow's bend.
fn joints(upper: DVec3, fore: DVec3) -> (DQuat, f64) {
    let (along, hinge) = (upper.normalize(), upper.cross(fore).normalize());
    (DQuat::from_mat3(&DMat3::from_cols(along, hinge.cross(along), hinge)), upper.angle_between(fore))
}

/// The arms are on FK, which swings them in arcs.
fn pose_arm(builder: &mut PoseBuilder, now: RoutineBeat, side: Side) {
    let (suffix, outward) = handedness(side);
    let [upper, fore, hand] =
        ["upper_arm_fk", "forearm_fk", "hand_fk"].map(|bone| format!("{bone}.{suffix}"));
    let at = |moment: RoutineBeat| {
        let [from, to] = [0, 1].map(|offset| {
            let (Arm(upper, fore), mirror) =
                (moment.count(offset).arms[side as usize], DVec3::new(outward, 1.0, 1.0));
            joints(upper * mirror, fore * mirror)
        });
        let share = ramp(moment.phase(), 0.0, 1.0);
        (from.0.slerp(to.0, share), from.1.lerp(to.1, share))
    };
    let (rest, rest_bend) = joints(builder.rest_direction(&upper), builder.rest_direction(&fore));
    let ((orientation, bend), hinge) = (at(now), rest * DVec3::Z);
    let wrist_lag = at(now.earlier(FOLLOW_THROUGH)).1 - bend;
    builder.set(&format!("upper_arm_parent.{suffix}"), &r#"["IK_FK"]"#.into(), -1, 1.0);
    let swing = orientation * rest.inverse();
    builder.turn(&upper, if swing.w < 0.0 { -swing } else { swing });
    builder.turn(&fore, DQuat::from_axis_angle(hinge, bend - rest_bend));
    builder.turn(&hand, DQuat::from_axis_angle(hinge, 2.0 * wrist_lag));
}
