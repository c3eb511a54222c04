//! A profile's channels by how they must be compared and blended.

use std::collections::HashMap;
use std::f64::consts::TAU;

use glam::{DMat3, DVec3};
use player_documents::Result;
use player_profiles::rotation::{angle_between, gather, scatter};
use player_profiles::{Bone, Channel, Interpolation, Profile, Property, TransformColumns};

use super::jump::Jump;

/// The ends of the names of bones that carry the whole body.
const TRUNK: [&str; 5] = ["root", "torso", "hips", "hip", "pelvis"];

/// One bone's location.
pub(super) struct BoneLocation {
    pub(super) columns: [Option<usize>; 3],
    /// From the axes of the channels to the scene's, where Z is up.
    pub(super) to_scene: DMat3,
    /// Whether moving it can move the whole body.
    pub(super) leads: bool,
}

impl BoneLocation {
    /// In the scene's axes.
    pub(super) fn shift(&self, from: &[f64], to: &[f64]) -> DVec3 {
        self.to_scene
            * DVec3::from_array(self.columns.map(|column| column.map_or(0.0, |it| to[it] - from[it])))
    }
}

pub(super) struct ChannelGroups<'a> {
    pub(super) channels: &'a [Channel],
    pub(super) quaternions: &'a [[usize; 4]],
    pub(super) locations: Vec<BoneLocation>,
    /// Each column with the size of a full turn in its unit.
    pub(super) angles: Vec<(usize, f64)>,
    pub(super) floats: Vec<usize>,
    pub(super) selectors: Vec<usize>,
    /// The length of one of the rig's units.
    pub(super) centimetres: f64,
}

impl<'a> ChannelGroups<'a> {
    pub(super) fn of(profile: &'a Profile) -> Result<Self> {
        let (channels, bones) = (profile.channels(), profile.bones()?);
        let (by_name, upright) =
            (HashMap::<_, _>::from_iter(bones.iter().map(|it| (&it.name, it))), upright(bones));
        let is_linear = |&column: &usize| channels[column].interpolation == Interpolation::Linear;
        let location = |it: &TransformColumns| {
            let columns = it.location.map(|column| column.filter(is_linear));
            let (bone, name) = (by_name.get(&it.bone), it.bone.to_lowercase());
            // A rest matrix with a large scale in it, or none at all, would distort the distances.
            let rest = bone
                .map(|it| DMat3::from_mat4(it.rest))
                .filter(|it| (it.determinant().abs() - 1.0).abs() < 0.5);
            let to_scene = upright * rest.unwrap_or(DMat3::IDENTITY);
            // A scene's cameras and props have no bone, and where they go is not the dancer's travel.
            let is_scenery = bone.is_none() && profile.source().get("scene").is_some();
            let leads = !is_scenery
                && (bone.is_none_or(|it| it.parent.is_none())
                    || TRUNK.iter().any(|word| name.ends_with(word)));
            (columns != [None; 3]).then_some(BoneLocation { columns, to_scene, leads })
        };
        let locations = profile.transforms().iter().filter_map(location).collect();
        let (mut angles, mut floats, mut selectors) = (Vec::new(), Vec::new(), Vec::new());
        for (column, channel) in channels.iter().enumerate() {
            match (channel.interpolation, &channel.property, channel.array_index) {
                (Interpolation::Step, ..) => selectors.push(column),
                (_, Property::Quaternion, _) | (_, Property::Location, 0..3) => {}
                (_, Property::Euler, _) | (_, Property::AxisAngle, 0) => {
                    angles.push((column, if channel.unit.starts_with("deg") { 360.0 } else { TAU }));
                }
                _ => floats.push(column),
            }
        }
        let (quaternions, centimetres) = (profile.quaternions(), centimetres_in_a_unit(bones));
        Ok(Self { channels, quaternions, locations, angles, floats, selectors, centimetres })
    }

    /// How far the body goes across the floor.
    pub(super) fn travel(&self, from: &[f64], to: &[f64]) -> DVec3 {
        let across = self
            .locations
            .iter()
            .filter(|location| location.leads)
            .map(|location| location.shift(from, to).with_z(0.0));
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
            distance: self
                .locations
                .iter()
                .map(|location| location.shift(from, to).length())
                .fold(0.0, f64::max),
            share_of_range: self.shares(from, to).fold(0.0, f64::max),
            switches: self.switches(from, to),
        }
    }

    /// How unlike two poses look, wherever on the floor they are. A radian at a joint moves its limb
    /// by about a third of a unit.
    pub(super) fn unlikeness(&self, from: &[f64], to: &[f64]) -> f64 {
        let travel = self.travel(from, to);
        let moved = |location: &BoneLocation| {
            let shift = location.shift(from, to);
            3.0 * (shift - share_of_travel(shift, travel)).length()
        };
        let changes =
            self.turns(from, to).chain(self.locations.iter().map(moved)).chain(self.shares(from, to));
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

/// Profiles do not record an armature's scale. A rig is in metres, unless it would be a giant.
fn centimetres_in_a_unit(bones: &[Bone]) -> f64 {
    const PERSON: f64 = 1.8;
    let size = bones.iter().map(|it| it.rest.w_axis.truncate().length()).fold(PERSON, f64::max);
    100.0 / 10_f64.powf((size / PERSON).log10().round())
}

/// The turn that makes Z up. A figure from FBX often stands along its armature's Y, under a turned
/// object that profiles do not record.
fn upright(bones: &[Bone]) -> DMat3 {
    let location =
        |word| bones.iter().find(|it| it.name.to_lowercase().contains(word)).map(|it| it.rest.w_axis);
    let foot = location("foot").or_else(|| location("ankle"));
    let stands_along_y = location("head")
        .zip(foot)
        .is_some_and(|(head, foot)| head.y - foot.y > 3.0 * (head.z - foot.z).abs());
    if stands_along_y { DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::NEG_Y) } else { DMat3::IDENTITY }
}

/// How much of the body's travel is in a bone's shift: all if it went along, as feet on IK do, or else none.
pub(super) fn share_of_travel(shift: DVec3, travel: DVec3) -> DVec3 {
    if shift.distance(travel) < shift.length() { travel } else { DVec3::ZERO }
}

/// Whole turns make no difference to a pose.
pub(super) fn within_half_turn(angle: f64, turn: f64) -> f64 {
    angle - turn * (angle / turn).round()
}
