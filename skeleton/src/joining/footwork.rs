//! Keeping a foot from sliding further than it did: it is held while it is down, and catches up in the air.

use std::f64::consts::PI;
use std::ops::Range;

use glam::{DQuat, DVec3};
use player_motion::statistics::runs;

use crate::body_solver::{BodySolver, Stance};
use crate::geometry::{heading, ramp, wound_near};
use crate::smoothing::{greatest_nearby, softened};
use crate::transform::Transform;

/// A foot that is higher than this may be moved, in leg lengths.
const CLEAR: f64 = 0.042;
/// How hard a foot in the air is pushed aside at most, in leg lengths a second squared.
const HARDEST_PUSH: f64 = 14.0;
/// A foot that is left this far from its place takes a step of its own, in leg lengths.
const TOO_FAR: f64 = 0.11;
/// A turn of a radian counts as this many leg lengths.
const TURN_WEIGHT: f64 = 0.22;
const STEP_SECONDS: f64 = 0.44;
/// In leg lengths.
const STEP_HEIGHT: f64 = 0.1;
/// How long a foot waits for a good moment to step, and how far ahead it looks to see where to land.
const LOOK_AHEAD_SECONDS: f64 = 0.5;

/// 1 for a foot that is on the floor, and 0 for one that is well off it. `clearance` is in leg lengths.
pub(super) fn floor_share(clearance: f64) -> f64 {
    ramp(clearance, 2.2 * CLEAR, CLEAR)
}

/// A dance before and after it was changed, with one of each for every frame.
pub(super) struct Footwork<'a> {
    pub(super) body: &'a BodySolver,
    pub(super) times: &'a [f64],
    /// The height of the floor.
    pub(super) floor: f64,
    /// As it was danced. It may jump at a cut.
    pub(super) own: &'a [Stance],
    pub(super) changed: &'a [Stance],
    /// 1 where it was changed, and 0 where it was not.
    pub(super) presence: &'a [f64],
}

/// How a foot differs from its changed path in each frame.
struct Detour {
    /// Of its ball across the floor in metres, with the turn about that in radians as Z.
    offsets: Vec<DVec3>,
    lifts: Vec<f64>,
    /// The frames of the steps that were added.
    steps: Vec<Range<usize>>,
}

impl Footwork<'_> {
    /// Where each foot is to be.
    pub(super) fn feet(&self) -> Vec<[Transform; 2]> {
        let left = self.detour(0, &[]);
        let detours = [&left, &self.detour(1, &left.steps)];
        let foot = |frame: usize, side: usize| {
            let (foot, offset) = (self.changed[frame].feet[side], detours[side].offsets[frame]);
            let (rotation, instep) =
                (DQuat::from_rotation_z(offset.z) * foot.rotation, self.body.feet[side].instep);
            let ball = foot.point(instep) + offset.with_z(detours[side].lifts[frame]);
            Transform { translation: ball - rotation * instep, rotation }
        };
        (0..self.times.len()).map(|frame| [foot(frame, 0), foot(frame, 1)]).collect()
    }

    /// In leg lengths.
    fn clearances(&self, path: &[Stance], side: usize) -> Vec<f64> {
        path.iter().map(|it| (self.body.clearances(it)[side] - self.floor) / self.body.leg_length).collect()
    }

    /// From the frame before, how far the point that bears the weight moves, with the foot's turn as Z.
    fn step(&self, path: &[Stance], side: usize, frame: usize) -> DVec3 {
        let ([from, to], pivot) =
            ([frame.max(1) - 1, frame].map(|it| path[it].feet[side]), self.pivot(side, frame));
        (to.point(pivot) - from.point(pivot))
            .with_z(wound_near(heading(to.rotation * from.rotation.conjugate()), 0.0))
    }

    /// How far the ankle and the ball moved across the floor from the frame before, as it was danced.
    fn own_travels(&self, side: usize, frame: usize) -> [f64; 2] {
        let [from, to] = [frame.max(1) - 1, frame].map(|it| self.own[it].feet[side]);
        [DVec3::ZERO, self.body.feet[side].instep]
            .map(|it| (to.point(it) - from.point(it)).with_z(0.0).length())
    }

    /// The point that bears the weight, in the foot's space. It is the lower of the heel and the ball. On a flat foot
    /// it is the one that the dancer kept the stiller.
    fn pivot(&self, side: usize, frame: usize) -> DVec3 {
        let (shape, foot, leg) =
            (&self.body.feet[side], self.changed[frame].feet[side], self.body.leg_length);
        let ([heel, ball], [ankle_travel, ball_travel]) =
            (shape.clearances(foot.translation, foot.rotation), self.own_travels(side, frame));
        let stiller = ramp((ankle_travel + 1e-4 * leg) / (ankle_travel + ball_travel + 1e-4 * leg), 0.3, 0.7);
        shape.instep
            * stiller.clamp(ramp((heel - ball) / leg, 0.02, 0.035), ramp((heel - ball) / leg, -0.035, -0.02))
    }

    /// What is left over in each frame if the foot moves no faster on the floor than it did.
    fn held(&self, side: usize, own_clearances: &[f64], clearances: &[f64]) -> Vec<DVec3> {
        let (times, frames) = (self.times, 0..self.times.len());
        let widened = |values: Vec<f64>| softened(times, greatest_nearby(times, &values, 0.045), 0.014);
        let down =
            widened(own_clearances.iter().zip(clearances).map(|(a, b)| floor_share(a.min(*b))).collect());
        let allowed = |size: &dyn Fn(usize) -> f64| {
            let own = |frame: usize| {
                let share =
                    (floor_share(own_clearances[frame]) + 0.01) / (floor_share(clearances[frame]) + 0.01);
                -size(frame) * share.min(1.0)
            };
            widened(frames.clone().map(own).collect())
        };
        let travels = allowed(&|frame| self.own_travels(side, frame).into_iter().fold(f64::MAX, f64::min));
        let turns = allowed(&|frame| self.step(self.own, side, frame).z.abs());
        let excess = |frame: usize| {
            let step = self.step(self.changed, side, frame);
            let turn = step.z.clamp(turns[frame].min(0.0), turns[frame].abs());
            let kept = step.with_z(0.0).clamp_length_max(travels[frame].abs()).with_z(turn);
            (kept - step) * down[frame] * self.presence[frame]
        };
        let mut sum = DVec3::ZERO;
        let add = |frame: usize| {
            sum += excess(frame);
            sum
        };
        frames.clone().map(add).collect()
    }

    /// How far a ball must move in a frame to keep its heel still, if the foot turns on that. `turns` say how far it
    /// has been turned aside, in the frame before and in this one.
    fn heel_drag(&self, side: usize, frame: usize, turns: [f64; 2]) -> DVec3 {
        let to_ball = self.body.feet[side].instep - self.pivot(side, frame);
        let [from, to] =
            [frame.max(1) - 1, frame].map(|it| (self.changed[it].feet[side].rotation * to_ball).with_z(0.0));
        (DQuat::from_rotation_z(turns[1]) * to - to) - (DQuat::from_rotation_z(turns[0]) * from - from)
    }

    /// `busy` has the other foot's added steps.
    fn detour(&self, side: usize, busy: &[Range<usize>]) -> Detour {
        let (times, count, leg) = (self.times, self.times.len(), self.body.leg_length);
        let (own_clearances, clearances) =
            (self.clearances(self.own, side), self.clearances(self.changed, side));
        let (held, others) =
            (self.held(side, &own_clearances, &clearances), self.clearances(self.changed, 1 - side));
        let after = |frame: usize, seconds: f64| {
            times.partition_point(|it| *it < times[frame] + seconds).min(count - 1)
        };
        let size = |offset: DVec3| (offset / leg).with_z(offset.z * TURN_WEIGHT).length();
        let landing = |frame: usize| {
            let ahead = &held[frame..=after(frame, LOOK_AHEAD_SECONDS)];
            ahead.iter().sum::<DVec3>() / ahead.len() as f64
        };
        let mut detour = Detour { offsets: held.clone(), lifts: vec![0.0; count], steps: Vec::new() };
        let mut swings =
            runs(count, |it| clearances[it].min(own_clearances[it]) > CLEAR).into_iter().peekable();
        let (mut frame, mut made_up) = (0, DVec3::ZERO);
        while frame < count {
            let left_over = |from: usize| size(landing(from) + made_up);
            let swing = swings.peek().map(|it| it.start.max(frame)..it.end);
            let soon = after(frame, STEP_SECONDS);
            let helps_soon = swing.as_ref().is_some_and(|it| {
                it.start <= soon && most_made_up(times, it) > left_over(it.end - 1) - TOO_FAR
            });
            let step = (size(held[soon] + made_up) > TOO_FAR && !helps_soon && left_over(soon) > TOO_FAR)
                .then(|| {
                    let starts =
                        (frame..=after(frame, LOOK_AHEAD_SECONDS)).map(|it| it..after(it, STEP_SECONDS));
                    let free = starts.filter(|it| {
                        times[it.end] - times[it.start] >= STEP_SECONDS
                            && busy.iter().all(|other| {
                                other.end <= it.start + it.len() / 5 || it.end <= other.start + it.len() / 5
                            })
                    });
                    // It is best when this foot is moving anyway, and the other bears the weight.
                    let fitness = |it: &Range<usize>| {
                        let middle = it.start + it.len() / 2;
                        let moving = size(self.step(self.changed, side, middle)) * it.len() as f64;
                        moving.min(0.5) + 2.0 * floor_share(others[middle]) - (times[it.start] - times[frame])
                    };
                    free.max_by(|a, b| fitness(a).total_cmp(&fitness(b)))
                })
                .flatten();
            let (air, end) = match (step, swing) {
                (Some(step), _) => {
                    for it in step.clone() {
                        let through = (it - step.start) as f64 / step.len() as f64;
                        let lowest = step.clone().map(|it| clearances[it]).fold(f64::MAX, f64::min);
                        detour.lifts[it] =
                            (STEP_HEIGHT - lowest.max(0.0)).max(0.0) * leg * (PI * through).sin().powi(2);
                    }
                    detour.steps.push(step.clone());
                    (step.start + step.len() / 6..step.end - step.len() / 6, step.end)
                }
                (None, Some(swing)) if swing.start == frame => (swing.clone(), swing.end),
                (None, _) => (frame..frame, frame + 1),
            };
            let wanted = if air.is_empty() { DVec3::ZERO } else { -landing(air.end - 1) - made_up };
            let most = if air.end < end { 2.2 } else { 1.0 } * most_made_up(times, &air);
            let change = wanted * (most / size(wanted).max(1e-9)).min(1.0);
            for (it, clearance) in (frame..end).zip(&clearances[frame..]) {
                let through = ((it as f64 - air.start as f64) / air.len().max(1) as f64).clamp(0.0, 1.0);
                let so_far = change * (through - (2.0 * PI * through).sin() / (2.0 * PI));
                let turns = [it.max(1) - 1, it].map(|it| held[it].z + made_up.z + so_far.z);
                made_up += self.heel_drag(side, it, turns) * floor_share(clearance + detour.lifts[it] / leg);
                detour.offsets[it] += made_up + so_far;
            }
            (frame, made_up) = (end, made_up + change);
            while swings.next_if(|it| it.end <= frame).is_some() {}
        }
        detour
    }
}

/// How far a foot can be moved aside while it is in the air for these frames, in leg lengths.
fn most_made_up(times: &[f64], air: &Range<usize>) -> f64 {
    let seconds = times[air.end.max(air.start + 1) - 1] - times[air.start];
    HARDEST_PUSH * seconds * seconds / (2.0 * PI)
}
