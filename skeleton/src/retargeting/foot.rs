//! A foot of the character: held where it lands, rolling from heel to ball, and never through the floor.

use glam::{DQuat, DVec3};
use player_motion::statistics::runs;

use super::contacts::by_frame;
use super::floor::{BALL_HEIGHT, Footfalls};
use super::sole::{SourceFoot, USUAL_INSTEP};
use super::target::TargetMotion;
use crate::geometry::{ramp, swing};
use crate::humanoid::Humanoid;
use crate::role::{LEG, Role, Side};
use crate::smoothing::{PathGoal, bridge, fit_path, smooth};

/// How soon a foot that has been let go is back on the take's path.
const RELEASE_SECONDS: f64 = 0.09;

/// A planted foot that tilts less than this is meant to be flat, in radians.
const NEARLY_FLAT: f64 = 0.2;

/// A character's foot at rest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FootShape {
    /// Its turn from lying flat and pointing along -Y.
    pub(crate) rest: DQuat,
    /// From the ankle to the ball when it lies so.
    pub(crate) instep: DVec3,
    /// How far the ankle then is above the floor.
    pub(super) ankle_height: f64,
}

impl FootShape {
    /// The left foot and the right. `sole_height` is the Z of the floor at rest, if the mesh has shown it.
    pub(crate) fn both(body: &Humanoid, sole_height: Option<f64>) -> [Self; 2] {
        let leg = body.leg_length;
        let mut feet = Side::BOTH.map(|side| {
            let knee = body.hinge(LEG, side);
            let rest = body.foot_facing(side, body.sole_normal(side, knee), knee);
            let instep = body.instep(side).map_or(USUAL_INSTEP * leg, |it| rest.conjugate() * it);
            Self { rest, instep, ankle_height: BALL_HEIGHT * leg - instep.z.min(0.0) }
        });
        let up = body.hips_facing * DVec3::Z;
        let ankles = Side::BOTH.map(|side| body.at(Role::LeftFoot.on(side)).dot(up));
        let lower = ankles[0].min(ankles[1]);
        // Most characters rest on a floor at zero, but some have their hips there.
        let zero = (-0.005..0.6).contains(&(lower / leg)).then_some(0.0);
        if let Some(floor) = sole_height.filter(|_| up.z > 0.99).or(zero).filter(|_| body.stands) {
            for ((foot, ankle), side) in feet.iter_mut().zip(ankles).zip(Side::BOTH) {
                foot.ankle_height = if ankle - lower < 0.02 * leg { ankle } else { lower } - floor;
                if body.instep(side).is_none() {
                    foot.instep.z = foot.instep.z.max(-foot.ankle_height);
                }
            }
        }
        feet
    }

    /// How far the heel and the ball are above where they are when the foot is flat on the floor.
    pub(crate) fn clearances(&self, ankle: DVec3, facing: DQuat) -> [f64; 2] {
        let heel = ankle.z - self.ankle_height;
        [heel, heel + (facing * self.instep).z - self.instep.z]
    }

    pub(crate) fn clearance(&self, ankle: DVec3, facing: DQuat) -> f64 {
        let [heel, ball] = self.clearances(ankle, facing);
        heel.min(ball)
    }
}

pub(super) struct FootMotion<'a> {
    pub(super) shape: FootShape,
    /// In each frame, its turn from lying flat and pointing along -Y.
    pub(super) facings: Vec<DQuat>,
    footfalls: &'a Footfalls,
    /// For the ankle and the ball, the contact that each frame is in.
    contacts: [Vec<Option<usize>>; 2],
}

impl<'a> FootMotion<'a> {
    /// The foot turns as the take's does, except that it cannot while both its heel and its ball are planted.
    pub(super) fn new(
        times: &[f64],
        shape: FootShape,
        source: &SourceFoot,
        footfalls: &'a Footfalls,
    ) -> Self {
        let contacts = footfalls.stretches.each_ref().map(|stretches| by_frame(stretches, times.len()));
        let mut facings = source.facings.clone();
        let mut corrections = vec![None; times.len()];
        for ankle in &footfalls.stretches[0] {
            let both = runs(ankle.len(), |frame| contacts[1][ankle.start + frame].is_some());
            let both: Vec<_> =
                both.iter().map(|run| ankle.start + run.start..ankle.start + run.end).collect();
            // The ankle's height is fixed throughout its contact, so the foot has one slope for all of it.
            let frames = both.iter().cloned().flatten();
            let slopes = frames.clone().map(|frame| (facings[frame] * DVec3::Y).z.clamp(-1.0, 1.0).asin());
            let slope = slopes.sum::<f64>() / frames.count().max(1) as f64;
            for run in both {
                let is_down = footfalls.on_floor[run.start];
                let slope =
                    if is_down && (-1.5 * NEARLY_FLAT..NEARLY_FLAT).contains(&slope) { 0.0 } else { slope };
                let first = facings[run.start];
                let mean = run
                    .clone()
                    .map(|it| facings[it] * facings[it].dot(first).signum())
                    .sum::<DQuat>()
                    .normalize();
                let back = mean * DVec3::Y;
                let level = back.with_z(0.0).normalize_or(DVec3::Y);
                let mut held = swing(back, level * slope.cos() + DVec3::Z * slope.sin()) * mean;
                if is_down && (held * DVec3::X).z.abs() < 2.0 * NEARLY_FLAT && slope.abs() < 1.0 {
                    let left = level.cross(DVec3::Z);
                    held = swing(held * DVec3::X, left * left.dot(held * DVec3::X).signum()) * held;
                }
                for frame in run {
                    let correction = held * facings[frame].conjugate();
                    corrections[frame] = Some((correction * correction.w.signum()).to_scaled_axis());
                }
            }
        }
        for (facing, correction) in facings.iter_mut().zip(bridge(times, corrections, RELEASE_SECONDS)) {
            *facing = DQuat::from_scaled_axis(correction) * *facing;
        }
        Self { shape, facings, footfalls, contacts }
    }

    pub(super) fn is_planted(&self, frame: usize) -> bool {
        self.contacts.iter().any(|contacts| contacts[frame].is_some())
    }

    /// The ankle's path: as near to `free` as it can be while each contact holds.
    pub(super) fn pinned(&self, times: &[f64], free: &[DVec3]) -> Vec<DVec3> {
        let goal = |frame: usize| {
            let (before, mut goal) = (frame.saturating_sub(1), PathGoal::near(free[frame], 1.0));
            let [ankle, ball] =
                self.contacts.each_ref().map(|it| it[frame].is_some() && it[frame] == it[before]);
            goal.is_rigid = ankle || ball;
            goal.step = match (ankle, ball) {
                (true, _) => DVec3::ZERO,
                (_, true) => {
                    self.facings[before] * self.shape.instep - self.facings[frame] * self.shape.instep
                }
                _ => free[frame] - free[before],
            };
            if self.footfalls.on_floor[frame] {
                goal.at.z -= self.shape.clearance(free[frame], self.facings[frame]);
                // The floor is surest where the whole foot is still.
                goal.weight.z = if self.contacts.iter().all(|it| it[frame].is_some()) { 1e6 } else { 1e4 };
            }
            goal
        };
        fit_path(times, &(0..free.len()).map(goal).collect::<Vec<_>>(), RELEASE_SECONDS)
    }

    /// Lifts what is under the floor. A foot with one point planted turns about that point.
    pub(super) fn keep_above_floor(&mut self, ankles: &mut [DVec3]) {
        let shape = self.shape;
        for (frame, (ankle, facing)) in ankles.iter_mut().zip(&mut self.facings).enumerate() {
            let [heel, ball] = shape.clearances(*ankle, *facing);
            let instep = *facing * shape.instep;
            let raised = |by: f64| {
                let z = (instep.z + by).clamp(-instep.length(), instep.length());
                instep.with_z(0.0).normalize_or_zero() * (instep.length_squared() - z * z).max(0.0).sqrt()
                    + DVec3::Z * z
            };
            match self.contacts.each_ref().map(|it| it[frame].is_some()) {
                [false, false] => ankle.z -= heel.min(ball).min(0.0),
                [true, false] if ball < heel.min(0.0) => {
                    *facing = swing(instep, raised(heel.min(0.0) - ball)) * *facing;
                }
                [false, true] if heel < ball.min(0.0) => {
                    let turn = swing(instep, raised(heel - ball.min(0.0)));
                    *ankle += instep - turn * instep;
                    *facing = turn * *facing;
                }
                _ => {}
            }
        }
    }

    /// Turns the foot and its toes. Toes bend as the take's do in the air, and lie on the floor when they meet it.
    pub(super) fn apply(
        &self,
        times: &[f64],
        target: &mut TargetMotion,
        side: Side,
        ankles: &[DVec3],
        toe_bends: &[f64],
    ) {
        let (body, back) = (target.body, self.shape.rest.conjugate());
        target.set(Role::LeftFoot.on(side), self.facings.iter().map(|facing| facing * back).collect());
        let Some(toes) = body.joint(Role::LeftToes.on(side)) else { return };
        let tip = body.tree.children[toes].first().map_or(0.0, |&tip| body.tree.distance(toes, tip));
        let length = tip.max(0.5 * self.shape.instep.length());
        let bend = |((facing, ankle), bend): ((&DQuat, &DVec3), &f64)| {
            let room = self.shape.clearances(*ankle, *facing)[1].max(0.0) / length;
            let (forward, up) = ((facing * DVec3::NEG_Y).z, (facing * DVec3::Z).z);
            let slope = forward.atan2(up);
            let least = -(room / forward.hypot(up).max(1e-6)).min(1.0).asin() - slope;
            // A foot that lies on its side or its instep cannot be helped by its toes.
            let least = least.min(1.3) * ramp(slope, -2.3, -1.7) * ramp(forward.hypot(up), 0.2, 0.6);
            let least = least.min(least * ramp(room, 1.2, 0.5));
            DVec3::NEG_X * (bend * ramp(room, 0.0, 0.5)).clamp(-0.45, 1.3).max(least.max(-0.45))
        };
        let bends = smooth(times, self.facings.iter().zip(ankles).zip(toe_bends).map(bend), 0.025);
        let turn = |(facing, bend): (&DQuat, DVec3)| facing * DQuat::from_scaled_axis(bend) * back;
        target.turns[toes] = self.facings.iter().zip(bends).map(turn).collect();
    }
}
