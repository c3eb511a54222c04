//! A pose registry, as `player blender pose` writes it, turned into the values of a rig's channels.

use std::f64::consts::TAU;

use glam::{DQuat, EulerRot};
use player_animation::StoredPose;
use player_authoring::character::Character;
use player_documents::json::Value;
use player_documents::{Error, Kind, Result, Within, nearest, quoted, require};
use player_profiles::{Channel, Profile, RotationMode, ValueType};
use player_skeleton::Skeleton;

use crate::grip::Grip;

const FORMAT: &str = "player.poses";
const VERSION: i64 = 1;
const MAX_POSES: usize = 1000;

/// Each pose, with its `prop` entry if it has one. A fault in that does not stop the pose from being held.
pub(crate) fn read(
    document: Value,
    profile: &Profile,
    character: Option<&Character>,
) -> Result<Vec<(StoredPose, Option<Result<Grip>>)>> {
    if let Some(kind) = Kind::of(&document) {
        let cause = format!("this is {kind}, not a pose registry; `player blender pose` writes one");
        return Err(Error::malformed(cause));
    }
    let mut fields = document.into_fields()?;
    fields.constant("format", FORMAT)?;
    let version = fields.read("version", Value::into_integer)?;
    require!(version == VERSION, "version {version} is not supported; this player reads version {VERSION}");
    let poses = fields.read("poses", Value::into_entries)?;
    require!(poses.len() <= MAX_POSES, "a registry may have {MAX_POSES} poses");
    let grip = |pose: &Value| pose.get("prop").filter(|it| **it != Value::Null).cloned().map(Grip::read);
    let grips = Vec::from_iter(poses.iter().map(|(_, pose)| grip(pose)));
    // A prop shows that the registry was made in Blender, whose bones may have other axes than the rig's joints.
    let telling = grips.iter().flatten().flatten().max_by_key(|it| it.rest.is_some());
    let axes = telling.and_then(|it| Some(it.bone_axes(&Skeleton::from_profile(profile).ok()?, character)));
    let axes = axes.filter(|it| *it != DQuat::IDENTITY);
    let stored = |((name, pose), grip): ((String, Value), _)| {
        let values = values(pose, profile, axes).within(|| format!("pose {}", quoted(&name)))?;
        Ok((StoredPose { name, values }, grip))
    };
    poses.into_iter().zip(grips).map(stored).collect()
}

fn values(pose: Value, profile: &Profile, axes: Option<DQuat>) -> Result<Vec<(usize, f32)>> {
    let (mut fields, mut values) = (pose.into_fields()?, Vec::new());
    for (bone, degrees) in fields.read("rotations", Value::into_entries)? {
        values.extend(transform(&bone, degrees, profile, axes).within(|| &bone)?);
    }
    for (bone, switches) in fields.optional("switches", Value::into_entries)?.unwrap_or_default() {
        for (property, value) in switches.into_entries().within(|| &bone)? {
            values.push(switch(&bone, &property, value, profile).within(|| format!("{bone} {property}"))?);
        }
    }
    // Other keys are allowed, but a misspelt `switches` would leave an arm in IK, where the pose cannot be seen.
    for key in fields.unread() {
        require!(nearest(key, ["switches"]).is_none(), "is {key:?} a misspelling of \"switches\"?");
    }
    for &(column, value) in &values {
        profile.channels()[column].encode(value).within(|| profile.place(column))?;
    }
    Ok(values.into_iter().map(|(column, value)| (column, value as f32)).collect())
}

/// The bone's whole transform. The pose was solved with its bones neither moved nor scaled, so it sets those too.
/// `axes` are those that `degrees` turn about, if they are not the rig's own.
fn transform(
    bone: &str,
    degrees: Value,
    profile: &Profile,
    axes: Option<DQuat>,
) -> Result<Vec<(usize, f64)>> {
    let angles = degrees.into_each("angle", |angle| angle.into_float().map(f64::to_radians))?;
    let [x, y, z] = angles.try_into().map_err(|_| Error::malformed("expected [x, y, z] in degrees"))?;
    let cause =
        || format!("{} has no such bone that can turn; was the pose made on another rig?", profile.model());
    let columns = profile.transforms().iter().find(|it| it.bone == bone && it.can_turn());
    let columns = columns.ok_or_else(|| Error::malformed(cause()))?;
    // Blender's orders are extrinsic.
    let rotation = DQuat::from_euler(EulerRot::XYZEx, x, y, z);
    let (rotation, (x, y, z)) = match axes.map(|it| it * rotation * it.inverse()) {
        Some(turned) => (turned, turned.to_euler(EulerRot::XYZEx)),
        None => (rotation, (x, y, z)),
    };
    let (axis, angle) = rotation.to_axis_angle();
    let euler = |part: usize| {
        let channel = &profile.channels()[columns.euler[part]?];
        Some(
            channel
                .wind_into_range(in_order(rotation, channel.rotation_mode).unwrap_or([x, y, z])[part], TAU),
        )
    };
    let quaternion = [rotation.w, rotation.x, rotation.y, rotation.z].map(|part| part.clamp(-1.0, 1.0));
    let parts = (columns.location.into_iter().zip([0.0; 3]))
        .chain(columns.quaternion.into_iter().zip(quaternion))
        .chain(columns.axis_angle.into_iter().zip([angle, axis.x, axis.y, axis.z]))
        .chain(columns.euler.into_iter().zip([0, 1, 2].map(|part| euler(part).unwrap_or(0.0))))
        .chain(columns.scale.into_iter().zip([1.0; 3]));
    Ok(parts.filter_map(|(column, value)| Some((column?, value))).collect())
}

/// The angles about x, y and z for an Euler order. `None` for XYZ, where the registry's own angles are kept.
fn in_order(rotation: DQuat, mode: RotationMode) -> Option<[f64; 3]> {
    // Each order, with the step at which it turns about x, y and z.
    let (order, steps) = match mode {
        RotationMode::Xzy => (EulerRot::XZYEx, [0, 2, 1]),
        RotationMode::Yxz => (EulerRot::YXZEx, [1, 0, 2]),
        RotationMode::Yzx => (EulerRot::YZXEx, [2, 0, 1]),
        RotationMode::Zxy => (EulerRot::ZXYEx, [1, 2, 0]),
        RotationMode::Zyx => (EulerRot::ZYXEx, [2, 1, 0]),
        _ => return None,
    };
    Some(steps.map(|step| <[f64; 3]>::from(rotation.to_euler(order))[step]))
}

fn switch(bone: &str, name: &str, value: Value, profile: &Profile) -> Result<(usize, f64)> {
    let value = if let Value::Boolean(is_on) = value { f64::from(is_on) } else { value.into_float()? };
    let is_named = |it: &Channel| [it.property.name(), it.property.escaped_name()].contains(&name);
    let column =
        profile.channels().iter().position(|it| it.bone == bone && it.array_index < 0 && is_named(it));
    let column = column.ok_or_else(|| Error::malformed(format!("{} has no such switch", profile.model())))?;
    let is_float = profile.channels()[column].value_type == ValueType::Float;
    require!(is_float || value.fract() == 0.0, "{value} is not a whole number");
    Ok((column, value))
}
