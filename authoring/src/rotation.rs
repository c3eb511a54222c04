//! Quaternions as a row holds them: w, x, y and z, in columns that need not be adjacent.

use glam::DQuat;

pub(crate) fn gather(row: &[f64], columns: [usize; 4]) -> DQuat {
    let [w, x, y, z] = columns.map(|column| row[column]);
    DQuat::from_xyzw(x, y, z, w).normalize()
}

pub(crate) fn scatter(rotation: DQuat, row: &mut [f64], columns: [usize; 4]) {
    for (column, part) in columns.into_iter().zip([rotation.w, rotation.x, rotation.y, rotation.z]) {
        // Rounding can carry a part one ulp past 1.
        row[column] = part.clamp(-1.0, 1.0);
    }
}

/// The spelling of `rotation` that is nearer to `other`.
pub(crate) fn beside(rotation: DQuat, other: DQuat) -> DQuat {
    if rotation.dot(other) < 0.0 { -rotation } else { rotation }
}

/// By the short way. The format fixes where this turns into a plain blend, and glam's differs.
pub(crate) fn slerp(from: DQuat, to: DQuat, weight: f64) -> DQuat {
    const NEARLY_PARALLEL: f64 = 0.9995;
    let to = beside(to, from);
    let cosine = from.dot(to);
    if cosine > NEARLY_PARALLEL {
        return (from * (1.0 - weight) + to * weight).normalize();
    }
    let angle = cosine.acos();
    (from * ((1.0 - weight) * angle).sin() + to * (weight * angle).sin()).normalize()
}

/// In radians, by the short way.
pub(crate) fn angle_between(one: DQuat, other: DQuat) -> f64 {
    // Unlike the arc cosine of their product, this keeps its precision near zero.
    4.0 * ((one - beside(other, one)).length() / 2.0).asin()
}
