//! Making a first dance from the files that were dropped on an empty page.

use std::sync::Arc;

use anyhow::{Context, ensure};
use axum::Json;
use axum::extract::State;
use player_choreography::{DanceRequest, dance};
use player_show::TempoSource;
use serde::Deserialize;

use super::error::RequestResult;
use super::session::{Session, locked};
use super::uploads::UploadKind;

#[derive(Deserialize)]
pub(super) struct Forgotten {
    kind: UploadKind,
    index: usize,
}

/// Leaves a file out of the dance. One that was dropped on the page is deleted, since it is only a copy.
pub(super) async fn forget(
    State(session): State<Arc<Session>>,
    Json(Forgotten { kind, index }): Json<Forgotten>,
) -> RequestResult<()> {
    let work = session.run_blocking(move |session| {
        let mut pending = locked(&session.pending);
        let pending = pending.as_mut().filter(|it| !it.is_done).context("the dance has been made")?;
        let take_out = |list: &mut Vec<_>| (index < list.len()).then(|| list.remove(index));
        let path = match kind {
            UploadKind::Song => take_out(&mut pending.songs),
            UploadKind::Take => take_out(&mut pending.request.takes),
            UploadKind::Character => pending.request.character.take(),
        };
        Ok(path.filter(|it| it.starts_with(&pending.folder)).map_or(Ok(()), std::fs::remove_file)?)
    });
    work.await
}

/// Makes the dance, and gives its warnings.
pub(super) async fn make(State(session): State<Arc<Session>>) -> RequestResult<Json<Vec<String>>> {
    let work = session.run_job(Some("Choreographing"), |session, progress| {
        let (songs, request) = {
            let pending = locked(&session.pending);
            let pending = pending.as_ref().filter(|it| !it.is_done).context("the dance has been made")?;
            // The folder was new, and holds only what was dropped on the page.
            (
                pending.songs.clone(),
                DanceRequest {
                    output: Some(pending.folder.clone()),
                    overwrite: true,
                    ..pending.request.clone()
                },
            )
        };
        ensure!(!songs.is_empty(), "add a song first");
        let report = dance(&songs, &TempoSource::default(), &request, progress)?;
        locked(&session.pending).iter_mut().for_each(|it| it.is_done = true);
        Ok(report.warnings)
    });
    work.await.map(Json)
}
