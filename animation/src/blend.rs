//! How two poses of a rig are mixed.

use std::collections::HashSet;
use std::f32::consts::{PI, TAU};
use std::ops::RangeInclusive;

use glam::{Quat, Vec3};
use player_profiles::{Interpolation, Profile, Property, TransformColumns};
use player_skeleton::BodySolver;

use crate::poses::to_finite_f32;

/// Closer than this cosine, a straight line between two rotations is as good as the arc.
const NEARLY_ALIGNED: f32 = 0.9995;

/// A profile's channels, sorted by how they blend. Real-time safe once built.
#[derive(Debug)]
pub struct PoseMixer {
    neutral: Vec<f32>,
    linear: Vec<usize>,
    selectors: Vec<usize>,
    euler_angles: Vec<(usize, RangeInclusive<f32>)>,
    quaternions: Vec<[usize; 4]>,
    axis_angles: Vec<[usize; 4]>,
    ranges: Vec<[f32; 2]>,
    /// Whether its profile has bones. The seam of a live loop is closed for those, and left as a cut for a light.
    pub(crate) is_figure: bool,
    body: Option<BodySolver>,
}

impl PoseMixer {
    /// For poses with this profile's channels.
    pub fn new(profile: &Profile) -> Self {
        let channels = profile.channels();
        let is_linear = |&column: &usize| channels[column].interpolation == Interpolation::Linear;
        let whole = |it: &TransformColumns| {
            let [angle, x, y, z] = it.axis_angle.map(|column| column.filter(is_linear));
            Some([angle?, x?, y?, z?])
        };
        let axis_angles: Vec<_> = profile.transforms().iter().filter_map(whole).collect();
        let in_axis_angle: HashSet<_> = axis_angles.as_flattened().iter().collect();
        let (mut linear, mut selectors, mut euler_angles) = (Vec::new(), Vec::new(), Vec::new());
        for (column, it) in channels.iter().enumerate().filter(|(column, _)| !in_axis_angle.contains(column))
        {
            match (it.interpolation, &it.property) {
                (Interpolation::Quaternion, _) => {}
                (Interpolation::Step, _) => selectors.push(column),
                (_, Property::Euler) => euler_angles.push((column, it.minimum as f32..=it.maximum as f32)),
                _ => linear.push(column),
            }
        }
        let mut neutral: Vec<_> = channels.iter().map(|channel| to_finite_f32(channel.neutral)).collect();
        for columns in profile.quaternions() {
            let unit = normalised(quaternion(&neutral, columns));
            set_quaternion(&mut neutral, columns, unit);
        }
        Self {
            neutral,
            linear,
            selectors,
            euler_angles,
            quaternions: profile.quaternions().clone(),
            axis_angles,
            ranges: channels.iter().map(|it| [it.minimum, it.maximum].map(to_finite_f32)).collect(),
            is_figure: profile.bones().is_ok_and(|bones| !bones.is_empty()),
            body: BodySolver::new(profile).ok(),
        }
    }

    /// `None` unless the rig is a humanoid that can be moved about the floor.
    pub fn body(&self) -> Option<&BodySolver> {
        self.body.as_ref()
    }

    /// The pose that a panic eases to.
    pub fn neutral(&self) -> &[f32] {
        &self.neutral
    }

    /// Moves `pose` the share `weight` of the way to `target`. Rotations go the short way round, and
    /// selectors switch at the half.
    pub fn blend(&self, pose: &mut [f32], target: &[f32], weight: f32) {
        if weight >= 1.0 {
            return pose.copy_from_slice(target);
        } else if weight <= 0.0 {
            return;
        }
        for &column in &self.linear {
            pose[column] = lerp(pose[column], target[column], weight);
        }
        if weight >= 0.5 {
            self.selectors.iter().for_each(|&column| pose[column] = target[column]);
        }
        for (column, range) in &self.euler_angles {
            let (from, to) = (pose[*column], target[*column]);
            let turned = to - (1.0 - weight) * shortest_turn(from, to);
            // A joint that cannot turn all the way round has to go the long way.
            let within_range =
                [turned, turned - TAU, turned + TAU].into_iter().find(|angle| range.contains(angle));
            let can_wrap = range.end() - range.start() >= TAU - 1e-5;
            pose[*column] = within_range.filter(|_| can_wrap).unwrap_or_else(|| lerp(from, to, weight));
        }
        for columns in &self.quaternions {
            set_quaternion(
                pose,
                columns,
                slerp(quaternion(pose, columns), quaternion(target, columns), weight),
            );
        }
        for columns in &self.axis_angles {
            if columns.iter().any(|&column| pose[column] != target[column]) {
                set_axis_angle(
                    pose,
                    columns,
                    slerp(axis_angle(pose, columns), axis_angle(target, columns), weight),
                );
            }
        }
    }

    /// Adds to `pose` the change from the first to the second of each pair of poses, times that pair's share.
    pub(crate) fn add_changes(&self, pose: &mut [f32], changes: &[([&[f32]; 2], f32)]) {
        let sum = |column: usize, change: fn(f32, f32) -> f32| -> f32 {
            changes.iter().map(|([from, to], share)| change(from[column], to[column]) * share).sum()
        };
        for &column in &self.linear {
            let [least, most] = self.ranges[column];
            pose[column] = (pose[column] + sum(column, |from, to| to - from)).max(least).min(most);
        }
        for (column, range) in &self.euler_angles {
            let turned = pose[*column] + sum(*column, shortest_turn);
            let within_range = [turned, turned - TAU, turned + TAU].into_iter().find(|it| range.contains(it));
            pose[*column] = within_range.unwrap_or(turned.clamp(*range.start(), *range.end()));
        }
        let turned = |pose: &[f32], columns: &[usize; 4], read: fn(&[f32], &[usize; 4]) -> Quat| {
            let turn = |([from, to], share): &([&[f32]; 2], f32)| {
                let turn = read(to, columns) * read(from, columns).conjugate();
                (turn * turn.w.signum()).to_scaled_axis() * share
            };
            let turn: Vec3 = changes.iter().map(turn).sum();
            (turn != Vec3::ZERO).then(|| normalised(Quat::from_scaled_axis(turn) * read(pose, columns)))
        };
        for columns in &self.quaternions {
            turned(pose, columns, quaternion).into_iter().for_each(|it| set_quaternion(pose, columns, it));
        }
        for columns in &self.axis_angles {
            turned(pose, columns, axis_angle).into_iter().for_each(|it| set_axis_angle(pose, columns, it));
        }
    }

    /// Gives each quaternion the one of its two signs that is nearer to `reference`. The rotations stay the same.
    pub(crate) fn match_signs(&self, pose: &mut [f32], reference: &[f32]) {
        for columns in &self.quaternions {
            if dot(quaternion(pose, columns), quaternion(reference, columns)) < 0.0 {
                columns.iter().for_each(|&column| pose[column] = -pose[column]);
            }
        }
    }

    /// For each rotation, its first column and the radians between the two poses.
    pub fn turns<'a>(&'a self, a: &'a [f32], b: &'a [f32]) -> impl Iterator<Item = (usize, f32)> + 'a {
        let euler = |&(column, _): &(usize, _)| (column, shortest_turn(a[column], b[column]).abs());
        let turn = move |read: fn(&[f32], &[usize; 4]) -> Quat| {
            move |it: &[usize; 4]| (it[0], read(a, it).angle_between(read(b, it)))
        };
        let whole = self
            .quaternions
            .iter()
            .map(turn(quaternion))
            .chain(self.axis_angles.iter().map(turn(axis_angle)));
        self.euler_angles.iter().map(euler).chain(whole)
    }

    /// For each channel that is neither a rotation nor a selector, its column and how far it differs.
    pub fn moves<'a>(&'a self, a: &'a [f32], b: &'a [f32]) -> impl Iterator<Item = (usize, f32)> + 'a {
        self.linear.iter().map(|&column| (column, (a[column] - b[column]).abs()))
    }
}

fn quaternion(pose: &[f32], columns: &[usize; 4]) -> Quat {
    let [w, x, y, z] = columns.map(|column| pose[column]);
    Quat::from_xyzw(x, y, z, w)
}

fn set_quaternion(pose: &mut [f32], &[w, x, y, z]: &[usize; 4], rotation: Quat) {
    [pose[x], pose[y], pose[z], pose[w]] = rotation.to_array();
}

fn axis_angle(pose: &[f32], columns: &[usize; 4]) -> Quat {
    let [angle, x, y, z] = columns.map(|column| pose[column]);
    let (axis, (sine, cosine)) = (Vec3::new(x, y, z), (angle / 2.0).sin_cos());
    if axis.length() > 1e-6 {
        Quat::from_vec4((axis * sine / axis.length()).extend(cosine))
    } else {
        Quat::IDENTITY
    }
}

fn set_axis_angle(pose: &mut [f32], &[angle, x, y, z]: &[usize; 4], rotation: Quat) {
    // With no turn there is no axis, and Blender's choice is y.
    let (axis, turn) = if rotation.xyz().length() > 1e-6 { rotation.to_axis_angle() } else { (Vec3::Y, 0.0) };
    [pose[angle], pose[x], pose[y], pose[z]] = [turn, axis.x, axis.y, axis.z];
}

/// Never outside the two values, whatever the rounding.
fn lerp(from: f32, to: f32, weight: f32) -> f32 {
    ((1.0 - weight) * from + weight * to).max(from.min(to)).min(from.max(to))
}

fn shortest_turn(from: f32, to: f32) -> f32 {
    let turn = to - from;
    if turn.abs() <= PI { turn } else { (turn + PI).rem_euclid(TAU) - PI }
}

/// glam adds in an order that depends on the processor. The last bit matters, because `player rehearse` hashes
/// the poses, so this and the two functions below fix the arithmetic.
fn dot(a: Quat, b: Quat) -> f32 {
    a.w * b.w + a.x * b.x + a.y * b.y + a.z * b.z
}

fn normalised(rotation: Quat) -> Quat {
    let norm = dot(rotation, rotation).sqrt();
    if norm > 1e-6 { rotation / norm } else { Quat::IDENTITY }
}

/// The result is in the hemisphere of `to`, so that it runs on into the new clip without a change of sign.
fn slerp(from: Quat, to: Quat, weight: f32) -> Quat {
    let cosine = dot(from, to);
    let share =
        |part: f32| if cosine.abs() > NEARLY_ALIGNED { part } else { (part * cosine.abs().acos()).sin() };
    if from == to { to } else { normalised(from * share(1.0 - weight).copysign(cosine) + to * share(weight)) }
}
