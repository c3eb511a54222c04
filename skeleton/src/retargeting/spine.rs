//! Turning the spine, the neck, the head and the collar bones, whatever the number of joints in each.

use glam::{DQuat, DVec3};

use super::source::SourceMotion;
use super::target::TargetMotion;
use crate::geometry::{across, degrees_between, facing, snapped, swing};
use crate::humanoid::Humanoid;
use crate::role::{Role, Side};

/// A part's facing in each frame: its turn from facing -Y with Z up.
type Facings = Vec<DQuat>;

pub(super) fn turn_spine(source: &SourceMotion, target: &mut TargetMotion) {
    let (from, to) = (source.body, target.body);
    let thighs = |body: &Humanoid| Side::BOTH.map(|side| body.required(Role::LeftUpperLeg.on(side)));
    // The pelvis is the joint that the legs hang from, which is not always the one with the hips' role.
    let [left, right] = thighs(from);
    let pelvis = from.tree.fork(left, right).filter(|&it| from.tree.skeleton.hangs_from(it, from.spine[0]));
    let mut spine = vec![multiplied(&source.turns[pelvis.unwrap_or(from.spine[0])], from.hips_facing)];
    spine.extend(from.spine[1..].iter().map(|&joint| multiplied(&source.turns[joint], from.chest_facing)));

    let source_shares = shares(from);
    for (index, (&joint, share)) in to.spine.iter().zip(shares(to)).enumerate() {
        let is_pelvis = index == 0 || to.tree.skeleton.hangs_from(thighs(to)[0], joint);
        let next = source_shares.partition_point(|&it| it < share).clamp(1, spine.len().max(2) - 1);
        let position = source_shares
            .get(next)
            .map_or(0.0, |after| next as f64 - (after - share) / (after - source_shares[next - 1]));
        let (position, rest) = if is_pelvis { (0.0, to.hips_facing) } else { (position, to.chest_facing) };
        target.turns[joint] = multiplied(&along(&spine, position), rest.conjugate());
    }
    let chest = &spine[spine.len() - 1];
    turn_head(source, target, chest);
    for side in Side::BOTH {
        shrug(source, target, chest, side);
    }
}

fn multiplied(turns: &[DQuat], by: DQuat) -> Vec<DQuat> {
    turns.iter().map(|turn| turn * by).collect()
}

/// The facing at a position in a chain, which may lie between two of its joints.
fn along(chain: &[Facings], position: f64) -> Facings {
    let position = position.clamp(0.0, (chain.len() - 1) as f64);
    let [below, above] = [position.floor(), position.ceil()].map(|index| &chain[index as usize]);
    below.iter().zip(above).map(|(below, above)| below.lerp(*above, position.fract())).collect()
}

/// How far up the spine the middle of each of its bones is, from 0 for the pelvis to 1 for the chest.
fn shares(body: &Humanoid) -> Vec<f64> {
    let mut points = vec![body.between(Role::LeftUpperLeg)];
    points.extend(body.spine[1..].iter().map(|&joint| body.tree.places[joint]));
    points.push(body.between(Role::LeftUpperArm));
    // Even a bone of no length gets a share of its own.
    let lengths: Vec<_> =
        points.windows(2).map(|it| it[0].distance(it[1]) + 1e-6 * body.leg_length).collect();
    let mut middles = vec![0.0];
    for pair in lengths.windows(2) {
        middles.push(middles[middles.len() - 1] + pair[0].midpoint(pair[1]));
    }
    let whole = middles[middles.len() - 1].max(f64::MIN_POSITIVE);
    middles.into_iter().map(|middle| middle / whole).collect()
}

/// How a joint above the chest rests. A body that does not stand straight at rest does not show where its face
/// points, so that is taken to be the way that the chest does, on average.
fn rest_facing(source: &SourceMotion, joint: usize, chest: &[DQuat]) -> DQuat {
    if source.body.stands && !source.body.is_posed {
        return source.body.chest_facing;
    }
    let usual = |axis: DVec3| -> DVec3 {
        source.turns[joint].iter().zip(chest).map(|(turn, chest)| turn.conjugate() * (chest * axis)).sum()
    };
    if source.body.is_posed {
        return facing(usual(DVec3::Z), usual(DVec3::X));
    }
    let up = snapped(usual(DVec3::Z), 90.0);
    facing(up, snapped(across(usual(DVec3::X), up), 90.0))
}

fn turn_head(source: &SourceMotion, target: &mut TargetMotion, chest: &Facings) {
    let (from, to) = (source.body, target.body);
    let back = to.chest_facing.conjugate();
    let facings = |joint: usize| multiplied(&source.turns[joint], rest_facing(source, joint, chest));
    let mut neck: Vec<_> = from.neck.iter().copied().map(facings).collect();
    let head = from.joint(Role::Head).map_or_else(|| neck.last().unwrap_or(chest).clone(), facings);
    if neck.is_empty() {
        neck.push(along(&[chest.clone(), head.clone()], 0.5));
    }
    let joints = &to.neck;
    for (index, &joint) in joints.iter().enumerate() {
        let position = (index as f64 + 0.5) / joints.len() as f64 * neck.len() as f64 - 0.5;
        target.turns[joint] = multiplied(&along(&neck, position), back);
    }
    let (Some(ours), Some(theirs)) =
        (to.joint(Role::Head), from.joint(Role::Head).or(from.joint(Role::Neck)))
    else {
        return;
    };
    target.turns[ours] = multiplied(&head, back);
    let rest = rest_facing(source, theirs, chest);
    for role in [Role::Jaw, Role::LeftEye, Role::RightEye] {
        if from.stands && from.joint(role).is_some() && to.joint(role).is_some() {
            target.set(role, multiplied(source.turn(role), rest * back));
        }
    }
}

/// Collar bones start in very different places, so only the shrug carries over, and not the direction.
fn shrug(source: &SourceMotion, target: &mut TargetMotion, chest: &[DQuat], side: Side) {
    let (collar, arm, from) = (Role::LeftShoulder.on(side), Role::LeftUpperArm.on(side), source.body);
    if from.joint(collar).is_none() || target.body.joint(collar).is_none() {
        return;
    }
    let outwards = side.outwards();
    let rest = from.chest_facing.conjugate() * (from.at(arm) - from.at(collar));
    let rest = if degrees_between(rest, outwards) < 60.0 { rest } else { outwards };
    let (starts, ends, back) = (source.at(collar), source.at(arm), target.body.chest_facing.conjugate());
    let turn = |frame: usize| {
        chest[frame] * swing(rest, chest[frame].conjugate() * (ends[frame] - starts[frame])) * back
    };
    target.set(collar, source.frames().map(turn).collect());
}
