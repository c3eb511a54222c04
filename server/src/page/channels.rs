//! A rig's channels with their values now, for meters.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use serde_json::{Value, json};

use super::error::RequestResult;
use super::session::{Session, locked};

/// Each channel's bone, property, index, and least and greatest value.
pub(super) async fn names(
    State(session): State<Arc<Session>>,
    Path(rig): Path<usize>,
) -> RequestResult<Json<Value>> {
    let rig = session.rig(rig)?;
    let channels = rig.profile.channels().iter();
    Ok(Json(
        channels
            .map(|it| json!([it.bone, it.property.path(), it.array_index, it.minimum, it.maximum]))
            .collect(),
    ))
}

/// One little-endian f32 for each channel.
pub(super) async fn values(State(session): State<Arc<Session>>, Path(rig): Path<usize>) -> Vec<u8> {
    let latest = locked(&session.latest_poses);
    latest.iter().filter_map(|it| it.poses.get(rig)).flatten().flat_map(|it| it.to_le_bytes()).collect()
}
