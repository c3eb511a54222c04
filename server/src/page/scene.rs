//! The cameras, lights and face shapes that a rig's profile has from a Blender scene.

use std::collections::HashSet;
use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use player_show::Rig;
use serde_json::{Value, json};

use super::error::RequestResult;
use super::session::Session;

/// The profile's `source.scene`, if that is a scene and not someone's note.
fn source(rig: &Rig) -> Option<Value> {
    let scene: Value = serde_json::from_slice(&rig.profile.source().get("scene")?.to_canonical()).ok()?;
    scene["objects"].is_array().then_some(scene)
}

/// The columns whose values the page is sent.
pub(super) fn scene_columns(rig: &Rig) -> Vec<usize> {
    let Some(scene) = source(rig) else { return Vec::new() };
    let objects = scene["objects"].as_array().into_iter().flatten();
    let objects: HashSet<_> = objects.filter_map(|it| it["name"].as_str()).collect();
    let is_shown = |&column: &usize| match rig.profile.channels()[column].bone.split_once(':') {
        Some(("object", name)) => objects.contains(name),
        Some((kind, _)) => ["camera", "light", "shapes", "scene"].contains(&kind),
        None => false,
    };
    (0..rig.profile.channels().len()).filter(is_shown).collect()
}

/// The scene with a `channels` entry for each of those columns, or null. `web/src/stage/scene/source.ts` has its shape.
pub(super) async fn scene(
    State(session): State<Arc<Session>>,
    Path(rig): Path<usize>,
) -> RequestResult<Json<Value>> {
    let rig = &session.rig(rig)?;
    let channel = |column: usize| {
        let it = &rig.profile.channels()[column];
        json!({"owner": it.bone, "property": it.property.name(), "index": it.array_index, "items": it.enum_items})
    };
    let with_channels = |mut scene: Value| {
        scene["channels"] = scene_columns(rig).into_iter().map(channel).collect();
        scene
    };
    Ok(Json(source(rig).map(with_channels).into()))
}
