//! The legs: the take's directions at the character's lengths, then planted feet, then hips that let them reach.

use glam::{DQuat, DVec3};

use super::floor::{ARM_SUPPORTS, Ground, SUPPORTS};
use super::foot::{FootMotion, FootShape};
use super::limb::LimbMotion;
use super::sole::SourceFoot;
use super::source::SourceMotion;
use super::target::TargetMotion;
use crate::geometry::{degrees_between, ramp};
use crate::ik_two_bone::{STRAIGHTEST, reach};
use crate::role::{ARM, LEG, Role, Side};
use crate::smoothing::{PathGoal, bridge, fit_path, smooth};

struct Leg<'a> {
    limb: LimbMotion<'a>,
    foot: FootMotion<'a>,
    /// Where the ankle is to be in each frame.
    ankles: Vec<DVec3>,
}

impl Leg<'_> {
    /// Where the ankle would be if the leg had the take's directions.
    fn free(&self, target: &TargetMotion) -> Vec<DVec3> {
        let hips = target.at(Role::LeftUpperLeg.on(self.limb.side));
        hips.into_iter().zip(&self.limb.bones).map(|(hip, [thigh, shin])| hip + thigh + shin).collect()
    }
}

/// Places the hips, and turns the legs and the feet. The spine has been turned.
pub(super) fn place_legs(
    source: &SourceMotion,
    target: &mut TargetMotion,
    feet: &[SourceFoot; 2],
    ground: &Ground,
    shapes: [FootShape; 2],
) {
    let times = source.times;
    let scale = target.body.leg_length / source.body.leg_length;
    let pelvis = target.between(Role::LeftUpperLeg);
    target.shift(
        source.between(Role::LeftUpperLeg).into_iter().zip(pelvis).map(|(to, from)| to * scale - from),
    );

    let mut legs = Side::BOTH.map(|side| {
        let (mut limb, index) = (LimbMotion::following(source, target, LEG, side), side as usize);
        unlock_knees(&mut limb);
        let foot = FootMotion::new(times, shapes[index], &feet[index], &ground.footfalls[index]);
        Leg { limb, foot, ankles: Vec::new() }
    });
    lower_onto_floor(source, target, ground, &legs);
    follow_planted_feet(times, target, &mut legs);
    roll_pelvis(times, target, &legs);
    bring_within_reach(times, target, &legs);

    for (mut leg, foot) in legs.into_iter().zip(feet) {
        let hips = target.at(Role::LeftUpperLeg.on(leg.limb.side));
        for (frame, bones) in leg.limb.bones.iter_mut().enumerate() {
            *bones = reach(*bones, leg.limb.hinges[frame], leg.ankles[frame] - hips[frame]);
        }
        leg.limb.apply(target);
        leg.foot.apply(times, target, leg.limb.side, &leg.ankles, &foot.toe_bends);
    }
}

/// Straightens a knee that is bent slightly backwards, since IK would bend it further that way.
fn unlock_knees(limb: &mut LimbMotion) {
    for (bones, hinge) in limb.bones.iter_mut().zip(&limb.hinges) {
        let [thigh, shin] = *bones;
        let forward = (thigh + shin).cross(*hinge).normalize_or_zero();
        if thigh.dot(forward) < 0.0 {
            let back = forward * thigh.dot(forward) * ramp(degrees_between(thigh, shin), 35.0, 20.0);
            *bones = [(thigh - back).normalize() * thigh.length(), (shin + back).normalize() * shin.length()];
        }
    }
}

/// Gives the character the take's height above the floor, measured at whatever bears the weight.
fn lower_onto_floor(source: &SourceMotion, target: &mut TargetMotion, ground: &Ground, legs: &[Leg; 2]) {
    let length = target.body.leg_length;
    let ankles = legs.each_ref().map(|leg| leg.free(target));
    let foot = |side: usize, at: usize| {
        legs[side].foot.shape.clearance(ankles[side][at], legs[side].foot.facings[at])
    };
    let feet: Vec<_> = source.frames().map(|frame| foot(0, frame).min(foot(1, frame))).collect();
    let mut lifts: Vec<_> =
        feet.iter().zip(&ground.feet).map(|(ours, theirs)| theirs * length - ours).collect();

    if ground.feet.iter().zip(&ground.lowest).any(|(feet, lowest)| feet > lowest) {
        legs.iter().for_each(|leg| leg.limb.apply(target));
        Side::BOTH
            .into_iter()
            .for_each(|side| LimbMotion::following(source, target, ARM, side).apply(target));
        let (arms, others) =
            (target.lowest(&SUPPORTS[..ARM_SUPPORTS]), target.lowest(&SUPPORTS[ARM_SUPPORTS..]));
        for (frame, lift) in lifts.iter_mut().enumerate() {
            // Long arms that bear no weight in the take will bend at the floor, and do not lift the body.
            let on_arms = ramp(ground.arms[frame] - ground.lowest[frame], 0.15, 0.0);
            let rest = feet[frame].min(others[frame]);
            let lowest = rest + (rest.min(arms[frame]) - rest) * on_arms;
            let off_feet = ramp(ground.feet[frame] - ground.lowest[frame], 0.0, 0.1);
            *lift += (ground.lowest[frame] * length - lowest - *lift) * off_feet;
        }
    }
    target.shift(smooth(source.times, lifts.into_iter().map(|lift| DVec3::Z * lift), 0.025));
}

/// Pins the feet, and moves the body as they were moved, which keeps the legs' directions.
fn follow_planted_feet(times: &[f64], target: &mut TargetMotion, legs: &mut [Leg; 2]) {
    const ROUNDS: usize = 3;
    let free = legs.each_ref().map(|leg| leg.free(target));
    let mut shifts = vec![DVec3::ZERO; times.len()];
    for round in 0..=ROUNDS {
        for (leg, free) in legs.iter_mut().zip(&free) {
            let shifted: Vec<_> = free.iter().zip(&shifts).map(|(free, shift)| free + shift).collect();
            leg.ankles = leg.foot.pinned(times, &shifted);
        }
        if round == ROUNDS {
            break;
        }
        let goal = |frame: usize| {
            let planted = legs.iter().zip(&free).filter(|(leg, _)| leg.foot.is_planted(frame));
            let moves = planted.map(|(leg, free)| leg.ankles[frame] - free[frame]);
            match moves.reduce(DVec3::midpoint) {
                Some(mean) => PathGoal::near(mean, 40.0),
                None => PathGoal::near(DVec3::ZERO, 1.0),
            }
        };
        shifts = fit_path(times, &(0..times.len()).map(goal).collect::<Vec<_>>(), 0.25);
    }
    legs.iter_mut().for_each(|leg| leg.foot.keep_above_floor(&mut leg.ankles));
    target.shift(shifts);
}

/// With both feet planted, one hip may be too high for its leg and the other too low. Rolling the pelvis evens
/// that out, where a straight knee would have to bend a long way.
fn roll_pelvis(times: &[f64], target: &mut TargetMotion, legs: &[Leg; 2]) {
    const MOST_ROLL: f64 = 0.2;
    let (body, free) = (target.body, legs.each_ref().map(|leg| leg.free(target)));
    let [left, right] = Side::BOTH.map(|side| target.at(Role::LeftUpperLeg.on(side)));
    let roll = |frame: usize| {
        let spans = legs.each_ref().map(|leg| leg.limb.bones[frame].iter().sum::<DVec3>());
        // How far each hip is from where its leg would have the take's bend.
        let lacks = [0, 1]
            .map(|side| (free[side][frame] - legs[side].ankles[frame]).dot(spans[side].normalize_or_zero()));
        let straightness = spans[0].length().max(spans[1].length()) / body.leg_length;
        let slack = 0.015 * body.leg_length * ramp(straightness, 0.995, 0.95);
        let (uneven, line) = (lacks[0] - lacks[1], left[frame] - right[frame]);
        let axis = line.cross(-(spans[0] + spans[1]).normalize_or_zero()) / line.length_squared();
        let roll = axis * (uneven - uneven.clamp(-slack, slack));
        legs.iter().all(|leg| leg.foot.is_planted(frame)).then_some(roll.clamp_length_max(MOST_ROLL))
    };
    let rolls = smooth(times, bridge(times, (0..times.len()).map(roll), 0.1), 0.03);
    let (before, thigh) = (target.between(Role::LeftUpperLeg), body.required(Role::LeftUpperLeg));
    for &joint in
        body.spine.iter().filter(|&&it| it == body.spine[0] || body.tree.skeleton.hangs_from(thigh, it))
    {
        let turns = target.turns[joint].iter_mut().zip(&rolls);
        turns.for_each(|(turn, &roll)| *turn = DQuat::from_scaled_axis(roll) * *turn);
    }
    let after = target.between(Role::LeftUpperLeg);
    target.shift(before.into_iter().zip(after).map(|(before, after)| before - after));
}

/// Moves the hips until each planted foot is in reach: gently at first, and then exactly.
fn bring_within_reach(times: &[f64], target: &mut TargetMotion, legs: &[Leg; 2]) {
    let hips = legs.each_ref().map(|leg| target.at(Role::LeftUpperLeg.on(leg.limb.side)));
    let lengths =
        legs.each_ref().map(|leg| leg.limb.bones[0].map(DVec3::length).iter().sum::<f64>() * STRAIGHTEST);
    let pull = |frame: usize, start: DVec3| {
        let mut shift = start;
        for _ in 0..20 {
            let before = shift;
            for side in (0..2).filter(|&side| legs[side].foot.is_planted(frame)) {
                let span = legs[side].ankles[frame] - hips[side][frame] - shift;
                shift += span - span.clamp_length_max(lengths[side]);
            }
            if shift.distance(before) < 1e-7 * lengths[0] {
                break;
            }
        }
        shift
    };
    let mut shifts = vec![DVec3::ZERO; times.len()];
    for _ in 0..3 {
        shifts = smooth(times, shifts.iter().enumerate().map(|(frame, &it)| pull(frame, it)), 0.025);
    }
    target.shift(shifts.iter().enumerate().map(|(frame, &shift)| pull(frame, shift)).collect::<Vec<_>>());
}
