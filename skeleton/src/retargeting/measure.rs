//! Measuring the finished motion, by forward kinematics from the character's turns.

use std::ops::Range;

use player_motion::statistics::runs;

use super::contacts::Contact;
use super::floor::{Ground, SUPPORTS};
use super::foot::FootShape;
use super::report::RetargetReport;
use super::source::SourceMotion;
use super::target::TargetMotion;
use crate::bone_map::BoneMap;
use crate::geometry::degrees_between;
use crate::role::{ARM, LEG, Role, Side};
use crate::smoothing::window_minima;

/// For a limb's upper and lower bone, the mean and the largest angle from the take's, in degrees.
pub(super) fn limb_errors(
    source: &SourceMotion,
    target: &TargetMotion,
    limb: [Role; 3],
    side: Side,
    frames: Range<usize>,
) -> [(f64, f64); 2] {
    let (wanted, rest) = (source.directions(limb, side), target.body.bones(limb, side));
    [0, 1].map(|bone| {
        let turns = target.turn(limb[bone].on(side));
        let errors =
            frames.clone().map(|frame| degrees_between(turns[frame] * rest[bone], wanted[frame][bone]));
        errors.fold((0.0, 0.0), |(mean, worst), error| (mean + error / frames.len() as f64, error.max(worst)))
    })
}

/// `own` is the frames that belong to the take.
pub(super) fn measure(
    source: &SourceMotion,
    target: &TargetMotion,
    ground: &Ground,
    shapes: [FootShape; 2],
    own: Range<usize>,
) -> RetargetReport {
    let (body, times) = (target.body, &source.times[own.clone()]);
    let mut report = RetargetReport {
        bone_map: BoneMap::of(source.body.tree.skeleton),
        drift: ground.drift * body.leg_length,
        is_flat: source.is_flat(),
        rests_in_first_frame: source.rests_as_in(own.start),
        ..RetargetReport::default()
    };

    for (limb, side) in [ARM, LEG].into_iter().flat_map(|limb| Side::BOTH.map(|side| (limb, side))) {
        for (role, (mean, worst)) in
            limb.into_iter().zip(limb_errors(source, target, limb, side, own.clone()))
        {
            report.limb_errors.push((role.on(side), mean));
            report.worst_limb_error = report.worst_limb_error.max(worst);
        }
    }
    report.limb_error = report.limb_errors.iter().map(|(_, error)| error).sum::<f64>() / 8.0;

    let mut lowest = target.lowest(&SUPPORTS)[own.clone()].to_vec();
    let held_for_a_second = |frames: Range<usize>, heights: &[f64]| {
        let (times, heights) = (&times[frames.clone()], &heights[frames]);
        let windows = window_minima(times, heights, 1.0).into_iter();
        windows
            .filter(|(it, _)| times[it.end - 1] - times[it.start] >= 1.0)
            .map(|(_, it)| it)
            .fold(0.0, f64::max)
    };
    for ((side, shape), footfalls) in Side::BOTH.into_iter().zip(shapes).zip(&ground.footfalls) {
        let (foot, toes) = (Role::LeftFoot.on(side), Role::LeftToes.on(side));
        let ankles = &target.at(foot)[own.clone()];
        let posed =
            || ankles.iter().zip(&target.turn(foot)[own.clone()]).map(|(at, turn)| (*at, turn * shape.rest));
        let balls: Vec<_> = posed().map(|(ankle, facing)| ankle + facing * shape.instep).collect();
        let heights: Vec<_> = posed().map(|(ankle, facing)| shape.clearance(ankle, facing)).collect();
        for ((role, path), stretches) in
            [(foot, ankles), (toes, &balls)].into_iter().zip(&footfalls.stretches)
        {
            let within = |frame: usize| frame.clamp(own.start, own.end) - own.start;
            for frames in
                stretches.iter().map(|it| within(it.start)..within(it.end)).filter(|it| it.len() > 1)
            {
                let strays = path[frames.clone()].iter().map(|point| point.distance(path[frames.start]));
                report.slide = strays.fold(report.slide, f64::max);
                report.contacts.push(Contact { role, frames });
            }
        }
        for stance in runs(times.len(), |frame| footfalls.on_floor[own.start + frame]) {
            report.floating = report.floating.max(held_for_a_second(stance, &heights));
        }
        report.sinking = heights.iter().fold(report.sinking, |deepest, height| deepest.max(-height));
        lowest.iter_mut().zip(heights).for_each(|(it, height)| *it = it.min(height));
    }
    report.floating = report.floating.max(held_for_a_second(0..times.len(), &lowest));
    report
}
