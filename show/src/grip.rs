//! The `prop` entry of a stored pose, and how the bones that it was made on lie in a rig's own joints.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DMat3, DMat4, DQuat, EulerRot};
use player_authoring::character::{Character, VrmVersion};
use player_documents::json::{Fields, Value};
use player_documents::{Error, Result};
use player_skeleton::{Skeleton, Transform};
use serde::Serialize;

/// A grip at rest is this near to its joint, as a share of the joint's distance from the origin.
const NEAR_ITS_JOINT: f64 = 0.2;

/// A place and a turn, in Blender's axes.
#[derive(Clone, Debug, Serialize)]
pub struct SocketPlace {
    /// In the units of what it lies in.
    pub location: [f64; 3],
    /// XYZ Euler degrees.
    pub rotation: [f64; 3],
}

/// Where a prop's `Socket_Grip` goes.
#[derive(Clone, Debug, Serialize)]
pub struct Grip {
    /// The prop's file, from the registry's folder.
    #[serde(skip)]
    pub file: String,
    /// The bone that carries it.
    pub bone: String,
    /// From the head of that bone, in its axes as Blender has them.
    #[serde(flatten)]
    pub on_bone: SocketPlace,
    /// The socket in the prop's own space, if its file has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub socket: Option<SocketPlace>,
    /// The socket's matrix by rows, in metres, while the upright character rests.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rest: Option<[f64; 16]>,
}

impl Grip {
    pub(crate) fn read(entry: Value) -> Result<Self> {
        let mut fields = entry.into_fields()?;
        Ok(Self {
            file: fields.read("file", Value::into_nonblank_text)?.replace('\\', "/"),
            bone: fields.read("bone", Value::into_nonblank_text)?,
            on_bone: socket_place(&mut fields)?,
            socket: fields.optional("socket", |it| socket_place(&mut it.into_fields()?))?,
            rest: fields.optional("rest", numbers)?,
        })
    }

    /// Its joint at rest and its `rest`, unless that is in another space, as for a body that was facing away.
    pub fn resting(&self, skeleton: &Skeleton) -> Option<[Transform; 2]> {
        let joint = skeleton.rest_world()[skeleton.named(&self.bone)?];
        let socket = Transform::from_matrix(DMat4::from_cols_array(&self.rest?).transpose());
        let distance = socket.translation.distance(joint.translation);
        (distance < NEAR_ITS_JOINT * joint.translation.length()).then_some([joint, socket])
    }

    /// The axes that Blender gave a bone, in those of its joint. An importer turns all bones alike, by the quarter
    /// turns that stand the file upright.
    pub(crate) fn bone_axes(&self, skeleton: &Skeleton, character: Option<&Character>) -> DQuat {
        let [x, y, z] = self.on_bone.rotation.map(f64::to_radians);
        let measured = self.resting(skeleton).and_then(|[joint, socket]| {
            let bone = socket.rotation * DQuat::from_euler(EulerRot::XYZEx, x, y, z).inverse();
            let axes = DMat3::from_quat(joint.rotation.inverse() * bone);
            let whole = DMat3::from_cols_array(&axes.to_cols_array().map(f64::round));
            axes.abs_diff_eq(whole, 0.05).then(|| DQuat::from_mat3(&whole))
        });
        let from_y_up = DQuat::from_rotation_x(FRAC_PI_2);
        measured.unwrap_or(match character.map(|it| it.model.vrm) {
            None => DQuat::IDENTITY,
            Some(Some(VrmVersion::Zero)) => from_y_up * DQuat::from_rotation_y(PI),
            Some(_) => from_y_up,
        })
    }
}

fn socket_place(fields: &mut Fields) -> Result<SocketPlace> {
    Ok(SocketPlace {
        location: fields.read("location", numbers)?,
        rotation: fields.read("rotation", numbers)?,
    })
}

fn numbers<const N: usize>(list: Value) -> Result<[f64; N]> {
    let numbers = list.into_each("number", Value::into_float)?;
    numbers.try_into().map_err(|_| Error::malformed(format!("expected {N} numbers")))
}
