//! Where a move's feet are in each frame, and which of them bears the weight. Space is the mannequin's.

use std::f64::consts::PI;

use glam::{DQuat, DVec3};
use player_skeleton::{Side, Transform, ramp};

use super::curves::{MoveClock, speeds};
use super::notation::Footfall;

/// From the ankle of a flat foot to its ball, and to the floor under its heel.
const TO_BALL: DVec3 = DVec3::new(0.0, -0.13, -0.058);
const TO_HEEL: DVec3 = DVec3::new(0.0, 0.05, -0.08);
/// Where the ball is when the foot stands under the hips.
const BALL_AT_REST: DVec3 = DVec3::new(0.0, -0.08, 0.022);
const TURN_OUT: f64 = 11.0;
/// The most beats that a step takes.
const STEP_BEATS: f64 = 0.85;
/// How far the heel comes up as a foot leaves the floor, in degrees.
const PEEL: f64 = 20.0;
/// How high a hop goes, in metres.
const HOP_HEIGHT: f64 = 0.07;

/// A foot on one of its keys, or on the way between two.
#[derive(Clone, Copy)]
pub(super) struct FootState {
    /// Where the ball would be if the foot were flat.
    pub ball: DVec3,
    yaw: f64,
    /// In radians, with the heel up.
    pub pitch: f64,
    /// From 0 to 1.
    pub load: f64,
}

impl FootState {
    fn new(footfall: Footfall, side: Side, facing: f64) -> Self {
        let (left, forward, up, turn, pitch, load) = match footfall {
            Footfall::Step(left, forward) | Footfall::Hop(left, forward) => {
                (left, forward, 0.0, 0.0, 0.0, 1.0)
            }
            Footfall::Swivel(left, forward, turn) => (left, forward, 0.0, turn, 0.75 * turn.abs(), 1.0),
            Footfall::Tap(left, forward) => (left, forward, 0.0, 0.0, 30.0 + 0.5 * (-forward).max(0.0), 0.0),
            Footfall::Heel(left, forward) => (left, forward, 0.0, 0.0, -28.0, 0.0),
            // A foot hangs from its shin, which slopes more, the further back it is.
            Footfall::Air(left, forward, up) => {
                (left, forward, up, 0.0, (32.0 - 0.9 * forward).min(70.0), 0.0)
            }
        };
        let turn = turn + if side == Side::Left { TURN_OUT } else { -TURN_OUT };
        let ball = DVec3::new(left, -forward, up) / 100.0 + DQuat::from_rotation_z(facing) * BALL_AT_REST;
        Self { ball, yaw: turn.to_radians(), pitch: f64::to_radians(pitch), load }
    }

    /// It rolls on its ball or on its heel, whichever is the lower.
    pub(super) fn ankle(&self) -> Transform {
        let (flat, pivot) =
            (DQuat::from_rotation_z(self.yaw), if self.pitch > 0.0 { TO_BALL } else { TO_HEEL });
        let rotation = flat * DQuat::from_rotation_x(self.pitch);
        Transform { translation: self.ball + flat * (pivot - TO_BALL) - rotation * pivot, rotation }
    }
}

impl Footfall {
    fn mirrored(self) -> Self {
        match self {
            Self::Step(left, forward) => Self::Step(-left, forward),
            Self::Hop(left, forward) => Self::Hop(-left, forward),
            Self::Swivel(left, forward, turn) => Self::Swivel(-left, forward, -turn),
            Self::Tap(left, forward) => Self::Tap(-left, forward),
            Self::Heel(left, forward) => Self::Heel(-left, forward),
            Self::Air(left, forward, up) => Self::Air(-left, forward, up),
        }
    }
}

/// The left foot and the right in each frame, and how far a hop has lifted the whole body.
pub(super) fn footwork(clock: &MoveClock) -> Vec<([FootState; 2], f64)> {
    let written =
        Vec::from_iter(clock.steps.feet.iter().map(|&(beat, side, footfall)| (beat, (side, footfall))));
    let keys =
        clock.unrolled(&written, |&(side, footfall)| (Side::BOTH[1 - side as usize], footfall.mirrored()));
    let of_side = Side::BOTH
        .map(|side| Vec::from_iter(keys.iter().filter(|it| it.1.0 == side).map(|it| (it.0, it.1.1))));
    let rise = |beat: f64| {
        let hop = keys.iter().find(|(lands, (_, it))| {
            matches!(it, Footfall::Hop(..)) && (lands - 0.8..lands - 0.1).contains(&beat)
        });
        hop.map_or(0.0, |(lands, _)| HOP_HEIGHT * (PI * (beat - lands + 0.8) / 0.7).sin().powi(2))
    };
    let frame = |((&beat, &facing), spin): ((&f64, &f64), f64)| {
        // A foot that is down turns with the body, on its ball.
        let feet = Side::BOTH.map(|side| foot(clock, side, &of_side, beat));
        (
            feet.map(|it| FootState {
                yaw: it.yaw + facing,
                pitch: it.pitch + 0.35 * ramp(spin.abs(), 0.0, 3.0),
                ..it
            }),
            rise(beat),
        )
    };
    let facings = clock.facings();
    clock.beats.iter().zip(&facings).zip(speeds(&facings)).map(frame).collect()
}

fn foot(clock: &MoveClock, side: Side, of_side: &[Vec<(f64, Footfall)>; 2], beat: f64) -> FootState {
    let (keys, others) = (&of_side[side as usize], &of_side[1 - side as usize]);
    let next = keys.partition_point(|it| it.0 <= beat);
    let ((from_beat, leaves), (to_beat, lands)) = (keys[next.max(1) - 1], keys[next.min(keys.len() - 1)]);
    let [from, to] = [(from_beat, leaves), (to_beat, lands)]
        .map(|(beat, it)| FootState::new(it, side, clock.facing(beat)));
    if from_beat == to_beat {
        return to;
    }
    // A foot cannot leave before the other has landed.
    let landed =
        others.iter().rfind(|it| it.0 < to_beat && matches!(it.1, Footfall::Step(..) | Footfall::Hop(..)));
    let free = landed.filter(|_| from.load > 0.0).map_or(from_beat, |it| it.0.max(from_beat));
    let start = if let Footfall::Air(..) = leaves {
        from_beat
    } else {
        (free + 0.08 * (to_beat - free)).max(to_beat - STEP_BEATS)
    };
    let (through, distance) = ((beat - start) / (to_beat - start), from.ball.distance(to.ball));
    let is_lifted = distance > 0.02 || matches!(lands, Footfall::Step(..));
    let is_lifted = is_lifted && !matches!(lands, Footfall::Swivel(..));
    let (share, swing) =
        (ramp(through, 0.0, 1.0), f64::from(is_lifted) * (PI * through.clamp(0.0, 1.0)).sin());
    let arc = (0.025 + 0.11 * distance).min(0.08)
        * swing
        * swing.sqrt()
        * ramp(from.ball.z.max(to.ball.z), 0.15, 0.0);
    let across = from.ball.lerp(to.ball, ramp(through, 0.06, 0.96));
    let peel = f64::from(is_lifted) * from.load * ramp(through, -0.08, 0.35) * ramp(through, 1.0, 0.35);
    FootState {
        ball: across.with_z(from.ball.z + (to.ball.z - from.ball.z) * share + arc),
        yaw: from.yaw + (to.yaw - from.yaw) * share,
        pitch: from.pitch + (to.pitch - from.pitch) * share + PEEL.to_radians() * peel,
        load: match is_lifted {
            true => from.load * ramp(through, 0.15, -0.08) + to.load * ramp(through, 0.7, 1.0),
            false => from.load + (to.load - from.load) * share,
        },
    }
}
