//! A body with no animation, for a program that poses it as the poses arrive.

use player_skeleton::{Skeleton, TO_Y_UP, Transform};
use serde_json::{Value, json};

use super::repair::repair;
use crate::character::{Character, VrmVersion};
use crate::glb_writer::GlbWriter;

/// The character as a GLB, or else the bare joints of the skeleton. Its `asset.extras.player` has the node of each
/// joint, the morph targets of each face shape, and whether it faces away from +Z.
pub fn live_glb(skeleton: &Skeleton, character: Option<&Character>) -> Vec<u8> {
    let mut glb = character.map_or_else(
        || bare(skeleton),
        |Character { model, .. }| {
            let mut glb = GlbWriter { document: model.document.clone(), buffer: model.buffer.clone() };
            repair(&mut glb);
            glb
        },
    );
    let model = character.map(|it| &it.model);
    let joints =
        Vec::from_iter((0..skeleton.joints.len()).map(|it| model.map_or(it, |model| model.joints[it].node)));
    let shapes = model.iter().flat_map(|it| &it.shapes).map(|targets| {
        Value::from_iter(
            targets.iter().map(|it| json!({"node": it.node, "index": it.index, "weight": it.weight})),
        )
    });
    glb.document["asset"]["extras"] = json!({"player": {
        "joints": joints,
        "names": Value::from_iter(skeleton.joints.iter().map(|it| it.role.map_or(&*it.name, |role| role.name()))),
        "shapes": Value::from_iter(shapes),
        "facesAway": model.is_some_and(|it| it.vrm == Some(VrmVersion::Zero)),
    }});
    let mut bytes = Vec::new();
    // Only a file of over 4 GiB fails, and no character is read from so much.
    glb.write(&mut bytes).map_or(Vec::new(), |()| bytes)
}

fn bare(skeleton: &Skeleton) -> GlbWriter {
    let node = |name: &str, parent: Option<usize>, Transform { translation, rotation }: Transform| {
        let children =
            Vec::from_iter((0..skeleton.joints.len()).filter(|&it| skeleton.joints[it].parent == parent));
        json!({"name": name, "translation": translation.to_array(), "rotation": rotation.to_array(), "children": children})
    };
    let joints = skeleton.joints.iter().enumerate().map(|(index, it)| node(&it.name, Some(index), it.rest));
    let upright = node("Upright", None, Transform { rotation: TO_Y_UP, ..Transform::IDENTITY });
    let mut glb = GlbWriter::new(joints.chain([upright]).collect(), &[skeleton.joints.len()]);
    // A GLB's buffer may not be empty.
    glb.view([0]);
    glb
}
