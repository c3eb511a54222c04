//! The props of a rig's stored poses, and their files.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use axum::Json;
use axum::extract::{Path, Query, State};
use percent_encoding::percent_decode_str;
use player_documents::file::read_at_most;
use player_show::{Prop, PropFile};
use player_skeleton::Skeleton;
use serde::Deserialize;
use serde_json::{Value, json};

use super::error::RequestResult;
use super::session::Session;

const LARGEST_FILE: u64 = 512 << 20;

/// Those that the page can show. `web/src/stage/props.ts` has their shape.
pub(super) async fn list(
    State(session): State<Arc<Session>>,
    Path(rig): Path<usize>,
) -> RequestResult<Json<Value>> {
    let work = session.run_blocking(move |session| {
        let rig = session.rig(rig)?;
        let skeleton = Skeleton::from_profile(&rig.profile).unwrap_or_default();
        let describe = |(number, prop): (usize, &Option<Prop>)| {
            let Prop { grip, model, .. } = prop.as_ref()?;
            let file = model.as_ref()?.path.metadata().ok()?;
            let changed = file.modified().ok().and_then(|it| it.duration_since(std::time::UNIX_EPOCH).ok());
            Some(json!({
                "number": number,
                "pose": rig.registry.poses[number].name,
                "file": grip.file.rsplit('/').next(),
                "look": format!("{}-{}", file.len(), changed.unwrap_or_default().as_nanos()),
                "joint": skeleton.named(&grip.bone)?,
                "onBone": grip.on_bone,
                "socket": grip.socket,
                "rest": grip.resting(&skeleton).and(grip.rest),
            }))
        };
        Ok(rig.props.iter().enumerate().filter_map(describe).collect())
    });
    work.await.map(Json)
}

#[derive(Deserialize)]
pub(super) struct PropQuery {
    /// The URI of a file that the prop's glTF links to.
    linked: Option<String>,
}

pub(super) async fn file(
    State(session): State<Arc<Session>>,
    Path((rig, pose)): Path<(usize, usize)>,
    Query(query): Query<PropQuery>,
) -> RequestResult<Vec<u8>> {
    let work = session.run_blocking(move |session| {
        let model = session.view()?.rigs.get(rig).and_then(|it| it.props.get(pose)?.as_ref()?.model.clone());
        let model = model.context("there is no such prop")?;
        let path = query.linked.map_or(Ok(model.path.clone()), |uri| linked_file(&model, &uri))?;
        Ok(read_at_most(&path, LARGEST_FILE)?)
    });
    work.await
}

/// A page gets only what the glTF names, and from its own folder.
fn linked_file(model: &PropFile, uri: &str) -> Result<PathBuf> {
    ensure!(model.linked.iter().any(|it| it == uri), "the prop links to no such file");
    let folder = std::path::absolute(&model.path)?.with_file_name("").canonicalize()?;
    let path = folder.join(&*percent_decode_str(uri).decode_utf8_lossy()).canonicalize().ok();
    path.filter(|it| it.starts_with(&folder) && it.is_file())
        .with_context(|| format!("{uri} is not in the prop's folder"))
}
