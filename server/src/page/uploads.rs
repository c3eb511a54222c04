//! Files that are dropped on the page. Each is read before it is kept, and none replaces another.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use axum::Json;
use axum::body::Body;
use axum::extract::{Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use http_body_util::BodyExt;
use player_authoring::character::Character;
use player_authoring::takes::TakeOptions;
use player_authoring::{MovementFile, tempo_inputs};
use player_beats::TempoOptions;
use player_documents::{partial, portable_name};
use player_motion::OnProgress;
use serde::{Deserialize, Serialize};
use tokio::time::timeout;

use super::error::{RequestError, RequestResult};
use super::session::{Session, locked};

const LARGEST_FILE: u64 = 512 << 20;
/// For all the files of one run of the player.
const MOST_BYTES: u64 = 8 << 30;
const LONGEST_NAME: usize = 160;
/// A sender that gives nothing for this long has gone.
const TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum UploadKind {
    Song,
    Take,
    Character,
}

#[derive(Deserialize)]
pub(super) struct UploadQuery {
    name: String,
    /// It is told from the file if it is left out.
    kind: Option<UploadKind>,
}

#[derive(Serialize)]
pub(super) struct Uploaded {
    kind: UploadKind,
    /// From the show's folder.
    path: String,
}

/// A path from `folder`, in its subfolder `into`, at which there is nothing yet.
pub(super) fn free_name(folder: &Path, into: &str, name: &str) -> String {
    let (stem, ending) =
        name.rsplit_once('.').map_or((name, String::new()), |(stem, ending)| (stem, format!(".{ending}")));
    let mut names = (1..)
        .map(|it| if it == 1 { format!("{into}/{name}") } else { format!("{into}/{stem} {it}{ending}") });
    names.find(|it| folder.join(it).symlink_metadata().is_err()).expect("the numbers do not run out")
}

pub(super) async fn upload(
    State(session): State<Arc<Session>>,
    Query(query): Query<UploadQuery>,
    headers: HeaderMap,
    mut body: Body,
) -> RequestResult<Json<Uploaded>> {
    session.require_unlocked()?;
    let name = portable_name(&query.name).trim_matches(['.', ' ']).to_owned();
    let size = headers
        .get(header::CONTENT_LENGTH)
        .and_then(|it| it.to_str().ok()?.parse::<u64>().ok())
        .context("an upload must state its size")?;
    if name.is_empty() || name.len() > LONGEST_NAME {
        Err(anyhow!("a file's name may have 1 to {LONGEST_NAME} bytes"))?;
    } else if size > LARGEST_FILE
        || session
            .uploaded_bytes
            .fetch_update(Relaxed, Relaxed, |it| Some(it + size).filter(|it| *it <= MOST_BYTES))
            .is_err()
    {
        let limits = format!(
            "{name}: a file may be {} MiB, and all of them {} GiB",
            LARGEST_FILE >> 20,
            MOST_BYTES >> 30
        );
        return Err(RequestError(StatusCode::PAYLOAD_TOO_LARGE, limits));
    }
    let own_name = name.clone();
    let prepare = Arc::clone(&session).run_blocking(move |session| {
        let pending = locked(&session.pending).as_ref().filter(|it| !it.is_done).map(|it| it.folder.clone());
        let folder = pending.map_or_else(|| session.editor().map(|it| it.folder()), Ok)?;
        std::fs::create_dir_all(&folder).with_context(|| folder.display().to_string())?;
        // In a folder of its own, it cannot link to any other file.
        let scratch = partial::make(|names| names.tempdir_in(&folder))?;
        Ok((std::fs::File::create_new(scratch.path().join(own_name))?, scratch, folder))
    });
    let (mut file, scratch, folder) = prepare.await?;
    while let Some(frame) = timeout(TIMEOUT, body.frame()).await.context("the upload has stopped")? {
        let bytes = frame.context("the upload was cut short")?.into_data().unwrap_or_default();
        file = Arc::clone(&session).run_blocking(move |_| Ok(file.write_all(&bytes).map(|()| file)?)).await?;
    }
    let work = session.run_job(Some("Reading"), move |session, progress| {
        let held = scratch.path().join(&name);
        let hidden = |error| anyhow!(format!("{error:#}").replace(&*held.to_string_lossy(), &name));
        let kind = detect_kind(&held, query.kind, progress).map_err(hidden)?;
        let path = free_name(&folder, ["songs", "takes", "character"][kind as usize], &name);
        let place = folder.join(&path);
        file.sync_all()?;
        drop(file);
        player_documents::file::make_parent(&place)?;
        std::fs::rename(&held, &place)?;
        if let Some(pending) = locked(&session.pending).as_mut() {
            match kind {
                UploadKind::Song => pending.songs.push(place),
                UploadKind::Take => pending.request.takes.push(place),
                UploadKind::Character => pending.request.character = Some(place),
            }
        }
        Ok(Uploaded { kind, path })
    });
    work.await.map(Json)
}

/// A file that has both a body and movement is a take, unless it is a VRM.
fn detect_kind(path: &Path, kind: Option<UploadKind>, progress: OnProgress) -> Result<UploadKind> {
    let as_take =
        |progress| MovementFile::open(path, &TakeOptions::default(), progress).map(|_| UploadKind::Take);
    let as_character = || Character::open(path, None).map(|_| UploadKind::Character);
    let ends_in = |endings: &[&str]| {
        endings.iter().any(|it| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(it)))
    };
    match kind {
        Some(UploadKind::Take) => as_take(progress),
        Some(UploadKind::Character) => as_character(),
        None if ends_in(&["vrm"]) => as_character(),
        None if ends_in(&["glb", "gltf", "fbx"]) => as_take(progress).or_else(|_| as_character()),
        None if ends_in(&["bvh", "vrma", "vmd", "json"]) => as_take(progress),
        None if player_audio::container_in(path).is_none() => {
            bail!("{}: this is no song, take or character", path.display())
        }
        _ => tempo_inputs::hear(path, &TempoOptions { on_one_core: true, ..Default::default() }, progress)
            .map(|_| UploadKind::Song),
    }
}
