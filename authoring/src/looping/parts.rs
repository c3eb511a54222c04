//! A profile's channels by how they must be compared and blended.

use std::collections::HashMap;
use std::f64::consts::TAU;

use glam::{DMat3, DMat4, DVec3};
use player_profiles::{Bone, Channel, Interpolation, Profile};

use crate::rotation::{angle_between, gather, scatter};

/// The largest change of each kind between two poses.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Jump {
    pub degrees: f64,
    /// In the rig's units.
    pub distance: f64,
    /// Of any other float, as a share of its range.
    pub share: f64,
    /// How many selectors change.
    pub switches: usize,
}

impl Jump {
    pub(super) fn largest(self, other: Self) -> Self {
        Self {
            degrees: self.degrees.max(other.degrees),
            distance: self.distance.max(other.distance),
            share: self.share.max(other.share),
            switches: self.switches.max(other.switches),
        }
    }
}

/// One bone's location.
pub(super) struct Place {
    pub(super) columns: [Option<usize>; 3],
    /// From the axes of the channels to the scene's, where Z is up.
    pub(super) to_scene: DMat3,
    /// Whether moving it can move the whole body.
    pub(super) leads: bool,
}

impl Place {
    /// In the scene's axes.
    pub(super) fn shift(&self, from: &[f64], to: &[f64]) -> DVec3 {
        self.to_scene
            * DVec3::from_array(self.columns.map(|column| column.map_or(0.0, |it| to[it] - from[it])))
    }
}

pub(super) struct Parts<'a> {
    pub(super) channels: &'a [Channel],
    pub(super) quaternions: &'a [[usize; 4]],
    pub(super) places: Vec<Place>,
    /// Each column with the size of a full turn in its unit.
    pub(super) angles: Vec<(usize, f64)>,
    pub(super) floats: Vec<usize>,
    pub(super) selectors: Vec<usize>,
}

impl<'a> Parts<'a> {
    pub(super) fn of(profile: &'a Profile) -> Self {
        let bones: HashMap<_, _> = profile.bones().into_iter().map(|bone| (bone.name, bone)).collect();
        let (places, angles, floats, selectors) = Default::default();
        let mut parts = Self {
            channels: profile.channels(),
            quaternions: profile.quaternions(),
            places,
            angles,
            floats,
            selectors,
        };
        let (mut place_of, upright) = (HashMap::new(), upright(&profile.bones()));
        for (column, channel) in profile.channels().iter().enumerate() {
            match (channel.interpolation, channel.data_path.as_str(), channel.array_index) {
                (Interpolation::Quaternion, ..) => {}
                (Interpolation::Step, ..) => parts.selectors.push(column),
                (_, "location", axis @ 0..3) => {
                    let index = *place_of.entry(&channel.bone).or_insert(parts.places.len());
                    if index == parts.places.len() {
                        let bone = bones.get(channel.bone.as_str());
                        let rest =
                            bone.map(|bone| DMat3::from_mat4(DMat4::from_cols_array(&bone.rest)).transpose());
                        let name = channel.bone.to_lowercase();
                        parts.places.push(Place {
                            columns: [None; 3],
                            to_scene: upright
                                * rest
                                    .filter(|rest| (rest.determinant().abs() - 1.0).abs() < 0.5)
                                    .unwrap_or(DMat3::IDENTITY),
                            leads: bone.is_none_or(|bone| bone.parent.is_none())
                                || ["root", "torso", "hips", "hip", "pelvis"]
                                    .iter()
                                    .any(|lead| name.ends_with(lead)),
                        });
                    }
                    parts.places[index].columns[axis as usize] = Some(column);
                }
                (_, "rotation_euler", _) | (_, "rotation_axis_angle", 0) => {
                    parts.angles.push((column, if channel.unit.starts_with("deg") { 360.0 } else { TAU }));
                }
                _ => parts.floats.push(column),
            }
        }
        parts
    }

    /// How far the body goes across the floor.
    pub(super) fn travel(&self, from: &[f64], to: &[f64]) -> DVec3 {
        let across =
            self.places.iter().filter(|place| place.leads).map(|place| place.shift(from, to).with_z(0.0));
        across.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default()
    }

    /// The pose after two in a row, if the movement carried on.
    pub(super) fn carry_on(&self, earlier: &[f64], later: &[f64]) -> Vec<f64> {
        let mut next: Vec<_> = earlier.iter().zip(later).map(|(a, b)| 2.0 * b - a).collect();
        self.selectors.iter().for_each(|&column| next[column] = later[column]);
        for &columns in self.quaternions {
            let (earlier, later) = (gather(earlier, columns), gather(later, columns));
            scatter(later * earlier.inverse() * later, &mut next, columns);
        }
        next
    }

    pub(super) fn jump(&self, from: &[f64], to: &[f64]) -> Jump {
        Jump {
            degrees: self.turns(from, to).fold(0.0, f64::max).to_degrees(),
            distance: self.places.iter().map(|place| place.shift(from, to).length()).fold(0.0, f64::max),
            share: self.shares(from, to).fold(0.0, f64::max),
            switches: self.switches(from, to),
        }
    }

    /// How unlike two poses look, wherever on the floor they are. A radian at a joint moves its limb
    /// by about a third of a unit.
    pub(super) fn unlikeness(&self, from: &[f64], to: &[f64]) -> f64 {
        let travel = self.travel(from, to);
        let moved = |place: &Place| {
            let shift = place.shift(from, to);
            3.0 * (shift - share_of_travel(shift, travel)).length()
        };
        let changes = self.turns(from, to).chain(self.places.iter().map(moved)).chain(self.shares(from, to));
        changes.map(|change| change * change).sum::<f64>() + self.switches(from, to) as f64
    }

    /// In radians.
    fn turns(&self, from: &[f64], to: &[f64]) -> impl Iterator<Item = f64> {
        let quaternions = self.quaternions.iter().map(|&it| angle_between(gather(from, it), gather(to, it)));
        let angle = |&(column, turn): &(usize, f64)| {
            within_half_turn(to[column] - from[column], turn).abs() / turn * TAU
        };
        quaternions.chain(self.angles.iter().map(angle))
    }

    fn shares(&self, from: &[f64], to: &[f64]) -> impl Iterator<Item = f64> {
        let range = |column: usize| self.channels[column].maximum - self.channels[column].minimum;
        self.floats.iter().map(move |&column| (to[column] - from[column]).abs() / range(column))
    }

    fn switches(&self, from: &[f64], to: &[f64]) -> usize {
        self.selectors.iter().filter(|&&column| from[column] != to[column]).count()
    }
}

/// A figure from FBX often stands along its armature's Y, under a turned object that profiles do not record.
fn upright(bones: &[Bone]) -> DMat3 {
    let place = |word: &str| {
        let bone = bones.iter().find(|bone| bone.name.to_lowercase().contains(word))?;
        Some(DVec3::new(bone.rest[3], bone.rest[7], bone.rest[11]))
    };
    let foot = place("foot").or_else(|| place("ankle"));
    let stands_along_y =
        place("head").zip(foot).is_some_and(|(head, foot)| head.y - foot.y > 3.0 * (head.z - foot.z).abs());
    if stands_along_y { DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::NEG_Y) } else { DMat3::IDENTITY }
}

/// A control that went with the body, as feet on IK do, has all of its travel; any other has none.
pub(super) fn share_of_travel(shift: DVec3, travel: DVec3) -> DVec3 {
    if shift.distance(travel) < shift.length() { travel } else { DVec3::ZERO }
}

/// Whole turns make no difference to a pose.
pub(super) fn within_half_turn(angle: f64, turn: f64) -> f64 {
    angle - turn * (angle / turn).round()
}
