//! Changes to the show file. Each is saved, and then taken by the running show.

use std::fmt::Write;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result};
use axum::Json;
use axum::extract::State;
use player_authoring::outputs;
use player_choreography::{SongPart, dance_part};
use player_engine::Control;
use player_show::edit::{Change, ShowDocument, ShowEditor};
use serde::Serialize;
use serde_json::{Map, Value};

use super::error::RequestResult;
use super::messages::{Edit, EditRequest};
use super::session::Session;
use super::uploads::free_name;

/// The keys that a corrected list of beats takes the place of.
const TEMPO_KEYS: [&str; 10] = [
    "bpm",
    "beat_zero",
    "find_beats",
    "tempo_hint",
    "half",
    "double",
    "shift",
    "track",
    "beat_offset_ms",
    "beats_per_bar",
];

#[derive(Serialize)]
pub(super) struct Edited {
    #[serde(flatten)]
    document: ShowDocument,
    warnings: Vec<String>,
}

pub(super) async fn document(State(session): State<Arc<Session>>) -> RequestResult<Json<ShowDocument>> {
    session.run_blocking(|session| session.editor()?.document()).await.map(Json)
}

pub(super) async fn edit(
    State(session): State<Arc<Session>>,
    Json(EditRequest { version, edit }): Json<EditRequest>,
) -> RequestResult<Json<Edited>> {
    session.require_unlocked()?;
    let is_slow = matches!(edit, Edit::Choreograph { .. });
    let work = move |session: &Session, progress: player_motion::OnProgress| {
        let (mut editor, mut warnings) = (session.editor()?, Vec::new());
        match edit {
            Edit::Changes(changes) => editor.change(&version, &changes)?,
            Edit::Undo {} => editor.step(&version, true)?,
            Edit::Redo {} => editor.step(&version, false)?,
            Edit::Beats { song, beats, sections } => {
                correct_beats(&mut editor, &version, song, &beats, sections)?
            }
            Edit::Choreograph { song, from, to } => {
                let part = SongPart { song, beats: from..to };
                warnings = dance_part(&mut editor, &version, &part, fastrand::u64(..), progress)?.warnings;
            }
        }
        session.saves.fetch_add(1, Relaxed);
        session.running()?.engine.send(Control::Reload);
        Ok(Edited { document: editor.document()?, warnings })
    };
    if is_slow {
        session.run_job(Some("Choreographing"), work).await
    } else {
        session.run_blocking(|it| work(it, &mut |_, _| {})).await
    }
    .map(Json)
}

/// Each correction is a new file, so that undoing it finds the old one as it was.
fn correct_beats(
    editor: &mut ShowEditor,
    version: &str,
    song: usize,
    beats: &[(f64, u16)],
    sections: Map<String, Value>,
) -> Result<()> {
    let mut text = String::from("time\tbeat\n");
    beats.iter().try_for_each(|(seconds, position)| writeln!(text, "{seconds:.6}\t{position}"))?;
    player_beats::files::read(text.as_bytes(), &Default::default()).context("those beats")?;
    editor.text_at(version)?;
    let name = free_name(&editor.folder(), "songs", &format!("song {} corrected.beats", song + 1));
    outputs::bytes(&editor.folder().join(&name), false, text.as_bytes())?;
    let sections = if sections.is_empty() { Value::Null } else { sections.into() };
    let values = [("beat_map", name.into()), ("origin", "first".into()), ("sections", sections)];
    let values = values
        .into_iter()
        .chain(TEMPO_KEYS.map(|it| (it, Value::Null)))
        .map(|(key, value)| (key.into(), value))
        .collect();
    editor.change(version, &[Change::Set { table: vec![("songs".into(), song)], values }])
}
