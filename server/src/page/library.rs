//! The motions that a clip can be given, and a look at one.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use axum::Json;
use axum::extract::{Query, State};
use player_engine::DuePoses;
use player_motion::{PIPS_PER_BEAT, Pip, Seconds};
use player_show::{At, ClipPlan, SongLoader};
use player_transport::HostTime;
use serde::Deserialize;

use super::batch::{StagedRig, batch};
use super::error::RequestResult;
use super::session::Session;
use super::songs::plan;

const DEEPEST: usize = 3;
const MOST_ENTRIES: usize = 20_000;
const PREVIEWED_BEATS: i32 = 64;
const PREVIEW_STEP: usize = 4;

/// The motions and packages in the show's folder, as paths from there.
pub(super) async fn list(State(session): State<Arc<Session>>) -> RequestResult<Json<BTreeSet<String>>> {
    let work = session.run_blocking(|session| {
        let (folder, mut found) = (session.editor()?.folder(), BTreeSet::new());
        add_motions(&folder, "", &mut found, &mut 0);
        Ok(found)
    });
    work.await.map(Json)
}

fn add_motions(folder: &Path, prefix: &str, found: &mut BTreeSet<String>, seen: &mut usize) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten().take(MOST_ENTRIES.saturating_sub(*seen))
    {
        let (path, name) = (entry.path(), format!("{prefix}{}", entry.file_name().to_string_lossy()));
        let Ok(kind) = entry.file_type() else { continue };
        *seen += 1;
        if (kind.is_file() && is_motion(&path)) || (kind.is_dir() && path.join("manifest.json").is_file()) {
            found.insert(name);
        } else if kind.is_dir() && prefix.matches('/').count() < DEEPEST {
            add_motions(&path, &format!("{name}/"), found, seen);
        }
    }
}

fn is_motion(path: &Path) -> bool {
    let mut head = Vec::new();
    let is_json = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
    is_json
        && File::open(path).and_then(|it| it.take(256).read_to_end(&mut head)).is_ok()
        && String::from_utf8_lossy(&head).contains(".rig-motion")
}

#[derive(Deserialize)]
pub(super) struct PreviewQuery {
    motion: String,
    rig: usize,
}

/// Its length in beats as an f64, and then its first beats as a batch that starts at time 0.
pub(super) async fn preview(
    State(session): State<Arc<Session>>,
    Query(query): Query<PreviewQuery>,
) -> RequestResult<Vec<u8>> {
    let work = session.run_job(None, move |session, _| {
        let (plan, PreviewQuery { motion, rig: number }) = (plan(session)?, query);
        let path = session.editor()?.path().with_file_name("").join(motion);
        if plan.files().all(|(_, named)| named != path) {
            session.editor()?.require_inside(&path)?;
        }
        plan.rigs.get(number).context("there is no such rig")?;
        let loader = SongLoader::beside_a_show(plan, 0);
        let (poses, bpm) = loader.clip_poses(&ClipPlan {
            rig: number,
            motion: At::unplaced(path),
            ..ClipPlan::default()
        })?;
        let (rig, running) =
            (loader.rig(number).context("it did not load")?, session.view()?.rigs.get(number).cloned());
        anyhow::ensure!(
            running.is_some_and(|it| it.profile.fingerprint() == rig.profile.fingerprint()),
            "it is for another rig"
        );
        let pips = poses.pips().start.0..poses.pips().end.0.min(PREVIEWED_BEATS * PIPS_PER_BEAT);
        let frame = |(pip, row): (i32, &[f32])| {
            let seconds = Pip(pip).beat().0 * 60.0 / bpm;
            DuePoses {
                due: HostTime(seconds),
                song: 0,
                pip: Pip(pip),
                seconds: Seconds(seconds),
                is_playing: true,
                poses: vec![row.into()],
            }
        };
        let frames = Vec::from_iter(
            pips.zip(poses.rows()).filter(|(pip, _)| *pip >= 0).step_by(PREVIEW_STEP).map(frame),
        );
        Ok([&poses.pips().end.beat().0.to_le_bytes()[..], &batch(0, &frames, &mut [StagedRig::of(rig)]).0]
            .concat())
    });
    work.await
}
