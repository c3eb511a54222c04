//! Each bone's transform channels, grouped.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::{Channel, Property};

/// Where a row has the parts of one bone's transform, by array index. A part that is locked has no column.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TransformColumns {
    /// The bone's name. A profile need not list it among its [`Bone`](crate::Bone)s.
    pub bone: String,
    /// x, y and z.
    pub location: [Option<usize>; 3],
    /// w, x, y and z. In a profile they are all there, or none is.
    pub quaternion: [Option<usize>; 4],
    /// The angles about x, y and z.
    pub euler: [Option<usize>; 3],
    /// The angle, and the axis's x, y and z.
    pub axis_angle: [Option<usize>; 4],
    /// x, y and z.
    pub scale: [Option<usize>; 3],
}

impl TransformColumns {
    /// Whether any part of a rotation has a column.
    pub fn can_turn(&self) -> bool {
        self.quaternion.iter().chain(&self.euler).chain(&self.axis_angle).any(Option::is_some)
    }
}

/// One for each bone that has a channel, in the order of their first channels.
pub(crate) fn group(channels: &[Channel]) -> Vec<TransformColumns> {
    let (mut transforms, mut indices) = (Vec::new(), HashMap::new());
    for (column, Channel { bone, property, array_index, .. }) in channels.iter().enumerate() {
        let index = *indices.entry(bone).or_insert_with(|| {
            transforms.push(TransformColumns { bone: bone.clone(), ..Default::default() });
            transforms.len() - 1
        });
        let parts: &mut [_] = match property {
            Property::Location => &mut transforms[index].location,
            Property::Quaternion => &mut transforms[index].quaternion,
            Property::Euler => &mut transforms[index].euler,
            Property::AxisAngle => &mut transforms[index].axis_angle,
            Property::Scale => &mut transforms[index].scale,
            Property::Custom { .. } | Property::Other(_) => continue,
        };
        if let Some(part) = usize::try_from(*array_index).ok().and_then(|index| parts.get_mut(index)) {
            *part = Some(column);
        }
    }
    transforms
}
