//! One song of the show file, opened as `player check` opens it: for the timeline, and as a GLB.

use std::io;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::IntoResponse;
use player_authoring::export::Export;
use player_motion::{Beat, PIPS_PER_BEAT, Pip};
use player_show::{DanceChoice, Findings, Plan, PreparedSong, SongLoader, export_song, review};
use player_transport::{Fader, Frame, Song, Stem};
use serde::Deserialize;
use serde_json::{Value, json};

use super::error::RequestResult;
use super::session::Session;

/// The waveform has a value for each of this many parts of a second, or for each of `MOST_PEAKS` parts of the song.
const PEAKS_A_SECOND: usize = 100;
const MOST_PEAKS: usize = 120_000;
const PEAKS_A_READ: usize = 64;
const MOST_BEATS: i32 = 200_000;

/// The show file as it is now, which must be free of faults.
pub(super) fn plan(session: &Session) -> Result<Plan> {
    let (plan, findings) =
        player_show::read(session.running()?.file.as_deref().context("there is no show file")?)?;
    findings.verdict().map(|_| plan)
}

#[derive(Deserialize)]
pub(super) struct SongQuery {
    /// Solving the joins takes most of the time, and only the findings need it.
    checked: bool,
}

pub(super) async fn timeline(
    State(session): State<Arc<Session>>,
    Path(number): Path<usize>,
    Query(SongQuery { checked }): Query<SongQuery>,
) -> RequestResult<Json<Value>> {
    let work = session.run_job(None, move |session, progress| {
        let (mut plan, format) = (plan(session)?, session.running()?.format);
        ensure!(number < plan.songs.len(), "there is no song {}", number + 1);
        plan.songs[number].clips.iter_mut().filter(|_| !checked).for_each(|it| it.join = 0);
        let (mut findings, loader) = (Findings::new(&plan.written_in), SongLoader::beside_a_show(plan, 0));
        let loaded = loader.load(number, || format, &mut findings, progress);
        loaded.iter().filter(|_| checked).for_each(|it| review(&loader, it, &mut findings));
        loader.destinations(&mut findings);
        let song = loaded.map(|it| describe(&it, &loader.plan)).transpose()?;
        Ok(json!({"song": song, "findings": findings.each()}))
    });
    work.await.map(Json)
}

fn describe(PreparedSong { song, arrangement }: &PreparedSong, plan: &Plan) -> io::Result<Value> {
    let grid = &song.grid;
    let [first, last] =
        [song.start.min(Frame(0)), song.last_frame()].map(|it| grid.pip_at(it).0.div_euclid(PIPS_PER_BEAT));
    let first =
        (grid.bars.at(Pip(first.saturating_mul(PIPS_PER_BEAT))).start.div_euclid(PIPS_PER_BEAT.into())
            as i32)
            .min(0);
    let beat = |beat: i32| {
        let (pip, seconds) =
            (Pip(beat.saturating_mul(PIPS_PER_BEAT)), grid.tempo.seconds_at(Beat(beat.into())).0);
        let bar = grid.bars.at(pip);
        json!([(seconds * 1e6).round() / 1e6, bar.beat_of(pip) + 1, bar.number + 1])
    };
    let ends = arrangement.tracks.iter().zip(&plan.rigs).flat_map(|(track, rig)| {
        track
            .clips()
            .iter()
            .map(move |it| json!({"rig": rig.as_str(), "at": it.at.beat().0, "end": it.span.end.beat().0}))
    });
    Ok(json!({
        "length": grid.seconds_at(song.end).0,
        "firstBeat": first,
        "beats": Value::from_iter((first..=last.min(first + MOST_BEATS) + 1).map(beat)),
        "sections": Value::from_iter(grid.sections.iter().map(|it| json!({"name": it.name, "beat": it.beat.0}))),
        "clipEnds": Value::from_iter(ends),
        "peaks": peaks(song)?,
    }))
}

/// From 0 to 255: the largest sample of any stem that the audience hears.
fn peaks(song: &Song) -> io::Result<Vec<u8>> {
    let length = song.stems.iter().map(|it| it.sound.length.0 as usize).max().unwrap_or(0);
    let each = (song.grid.rate.0 as usize / PEAKS_A_SECOND).max(length / MOST_PEAKS).max(1);
    let mut peaks = vec![0; length.div_ceil(each)];
    for Stem { sound, .. } in song.stems.iter().filter(|it| it.bus.fader == Fader::Master) {
        let mut samples = vec![0.0; PEAKS_A_READ * each * sound.channels];
        for (peaks, first) in peaks.chunks_mut(PEAKS_A_READ).zip((0..).step_by(PEAKS_A_READ * each)) {
            sound.read(Frame(first), &mut samples)?;
            for (peak, samples) in peaks.iter_mut().zip(samples.chunks(each * sound.channels)) {
                *peak = (*peak).max((255.0 * samples.iter().fold(0.0, |peak, it| it.abs().max(peak))) as u8);
            }
        }
    }
    Ok(peaks)
}

pub(super) async fn glb(
    State(session): State<Arc<Session>>,
    Path((song, rig)): Path<(usize, usize)>,
) -> RequestResult<impl IntoResponse> {
    let work = session.run_job(Some("Writing the GLB"), move |session, progress| {
        let (plan, folder) = (plan(session)?, tempfile::tempdir()?);
        let (path, rig) = (folder.path().join("dance.glb"), plan.rigs.get(rig).cloned());
        let choice = DanceChoice { song, rig: rig.as_ref(), ..DanceChoice::default() };
        export_song(plan, &choice, &Export::new(&path, false, Some(60.0))?, progress)?;
        Ok(std::fs::read(path)?)
    });
    Ok(([(header::CONTENT_TYPE, "model/gltf-binary")], work.await?))
}
