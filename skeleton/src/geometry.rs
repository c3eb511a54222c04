//! Directions, and the rotations that they define.

use std::f64::consts::PI;

use glam::{DMat3, DQuat, DVec3};

/// The part of `vector` at right angles to `axis`, which is of unit length.
pub(crate) fn across(vector: DVec3, axis: DVec3) -> DVec3 {
    vector - axis * vector.dot(axis)
}

/// The direction at right angles to the unit vector `axis` that is nearest to `towards`.
pub(crate) fn square_to(axis: DVec3, towards: DVec3) -> DVec3 {
    across(towards, axis).try_normalize().unwrap_or_else(|| axis.any_orthonormal_vector())
}

/// The rotation that puts X along `first`, and Y as near to `second` as it can.
pub(crate) fn axes(first: DVec3, second: DVec3) -> DQuat {
    let x = first.normalize_or(DVec3::X);
    let y = square_to(x, second);
    DQuat::from_mat3(&DMat3::from_cols(x, y, x.cross(y))).normalize()
}

/// The rotation that stands a character along `up`, with its left as near to `left` as it can be.
pub(crate) fn facing(up: DVec3, left: DVec3) -> DQuat {
    let up = up.normalize_or(DVec3::Z);
    let left = square_to(up, left);
    axes(left, up.cross(left))
}

/// The least rotation from one direction to another.
pub(crate) fn swing(from: DVec3, to: DVec3) -> DQuat {
    match (from.try_normalize(), to.try_normalize()) {
        (Some(from), Some(to)) => DQuat::from_rotation_arc(from, to),
        _ => DQuat::IDENTITY,
    }
}

/// In radians about the unit vector `axis`, from -π to π.
pub(crate) fn signed_angle(from: DVec3, to: DVec3, axis: DVec3) -> f64 {
    from.cross(to).dot(axis).atan2(across(from, axis).dot(to))
}

/// The part of a rotation that is about Z, in radians from -2π to 2π.
pub(crate) fn heading(rotation: DQuat) -> f64 {
    2.0 * rotation.z.atan2(rotation.w)
}

/// Zero if either has no length.
pub(crate) fn degrees_between(one: DVec3, other: DVec3) -> f64 {
    one.cross(other).length().atan2(one.dot(other)).to_degrees()
}

/// The nearest of the six world axes if it is within `degrees`, or else the direction itself.
pub(crate) fn snapped(direction: DVec3, degrees: f64) -> DVec3 {
    let index = direction.abs().max_position();
    let axis = DVec3::AXES[index] * direction[index].signum();
    if degrees_between(direction, axis) <= degrees { axis } else { direction.normalize_or(axis) }
}

/// `angle`, give or take whole turns, as near to `near` as it can be.
pub(crate) fn wound_near(angle: f64, near: f64) -> f64 {
    angle + ((near - angle) / (2.0 * PI)).round() * 2.0 * PI
}

/// Rises smoothly from 0, where `value` is at `from`, to 1, where it is at `to`. Either may be the greater.
pub fn ramp(value: f64, from: f64, to: f64) -> f64 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
