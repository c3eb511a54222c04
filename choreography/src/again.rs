//! Choosing a show's phrases again, around the clips that are pinned.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use player_authoring::inputs::named;
use player_documents::file;
use player_motion::{Bars, Beat, OnProgress, Pip};
use player_show::{ClipPlan, SongPlan};
use toml_edit::{ArrayOfTables, DocumentMut, Table};

use crate::choreographer::{Choreographer, PinnedClip};
use crate::dancer::Dancer;
use crate::folder::{DanceFolder, SHOW_FILE, clip_tables};
use crate::music::{Music, SongSound};
use crate::report::DanceReport;
use crate::request::DanceRequest;
use crate::stock;

/// Whether a path is a show or its folder, and so no song.
pub fn is_show(path: &Path) -> bool {
    path.is_dir() || path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"))
}

/// Replaces each placed clip of the rig `main` that is not pinned. All else in the file stays as it is.
pub fn dance_again(show: &Path, request: &DanceRequest, progress: OnProgress) -> Result<DanceReport> {
    let show = if show.is_dir() { show.join(SHOW_FILE) } else { show.into() };
    let (plan, findings) = player_show::read(&show)?;
    let mut report = DanceReport { show: show.clone(), warnings: findings.verdict()?, lines: Vec::new() };
    let (shown, home) = (show.display(), Path::new(".").join(show.parent().unwrap_or(Path::new(""))));
    ensure!(request.overwrite, "{shown}: this replaces its clips that are not pinned; give --overwrite");
    ensure!(
        request.character.is_none() && request.output.is_none() && request.stage.is_none(),
        "{shown}: a show is chosen again where it is, with the character and the stage that its file names"
    );
    let rig = plan.rigs.iter().position(|it| it.as_str() == "main");
    let body = plan.characters.iter().find(|it| Some(it.rig) == rig);
    let body = body.with_context(|| format!("{shown}: it has no rig named main with a character"))?;
    let dancer = Dancer::open(Some(&body.path.value), body.bone_map.as_ref().map(|it| it.value.as_path()))?;
    let text = named(&show, file::read(&show).and_then(|it| Ok(player_documents::text(&it)?.into_owned())))?;
    let mut document: DocumentMut = text.parse().with_context(|| shown.to_string())?;

    let own_takes = Vec::from_iter([home.join("takes")].into_iter().filter(|it| it.is_dir()));
    let files =
        stock::load(if request.takes.is_empty() { &own_takes } else { &request.takes }, &dancer, progress)?;
    report.add_takes(&files)?;
    let (takes, stage) = (
        files.iter().flat_map(|it| &it.takes).collect(),
        plan.stage(body.rig).unwrap_or(dancer.usual_stage()),
    );
    let choreographer = Choreographer { dancer: &dancer, takes, stage, seed: request.seed };
    let is_replaced = |clip: &ClipPlan| clip.rig == body.rig && clip.at.is_some() && !clip.is_pinned;
    let mut dances = Vec::new();
    for song in &plan.songs {
        let music = music(song, progress).with_context(|| format!("{shown}, line {}", song.line))?;
        let pins = pins(song, body.rig, &music, &dancer)?;
        dances.push((choreographer.choreograph(&music, pins).with_context(|| song.name.clone())?, music));
    }

    let mut folder = DanceFolder::new(&home);
    let others: [PathBuf; 3] = ["songs", "takes", "character"].map(|it| home.join(it));
    let staying =
        plan.songs.iter().flat_map(|it| &it.clips).filter(|it| !is_replaced(it)).map(|it| &it.motion.value);
    folder.keep(others.iter().chain(staying).map(PathBuf::as_path));
    let inline = || format!("{shown}: write each song as [[songs]] and each clip as [[songs.clips]]");
    let tables = tables_in(document.as_table_mut(), "songs").with_context(inline)?;
    for (index, ((song, table), (dance, music))) in
        plan.songs.iter().zip(tables.iter_mut()).zip(&dances).enumerate()
    {
        let written = tables_in(table, "clips").with_context(inline)?;
        let staying = song.clips.iter().zip(written.iter()).filter(|(clip, _)| !is_replaced(clip));
        let mut clips = Vec::from_iter(
            staying.map(|(clip, it)| (clip.at.map_or(f64::MAX, |at| at.beat().0), it.clone())),
        );
        clips.extend(clip_tables(dance, music, index > 0, &dancer, &mut folder, progress)?);
        clips.sort_by(|a, b| a.0.total_cmp(&b.0));
        clips.iter_mut().for_each(|(_, it)| it.set_position(None));
        *written = clips.into_iter().map(|(_, it)| it).collect();
        report.add_song(&song.name, music, dance, &choreographer);
    }
    folder.finish(&show, &document.to_string())?;
    Ok(report)
}

/// A show's keys may be in any letter case. `None` if they are written inline.
fn tables_in<'a>(table: &'a mut Table, key: &str) -> Option<&'a mut ArrayOfTables> {
    let key =
        table.iter().map(|(it, _)| it).find(|it| it.eq_ignore_ascii_case(key)).unwrap_or(key).to_owned();
    table.entry(&key).or_insert(ArrayOfTables::new().into()).as_array_of_tables_mut()
}

fn music(song: &SongPlan, progress: OnProgress) -> Result<Music> {
    let (tempo, beats, _) = song.tempo.value.load(None, progress)?;
    let sound = match (&song.audio, song.length) {
        (Some(audio), _) => SongSound::listen(&audio.value, progress)?,
        (None, length) => {
            SongSound::plain(tempo.seconds_at(length.context("the song needs audio or a length")?.beat()))
        }
    };
    let written = Vec::from_iter(song.sections.iter().map(|it| it.value.clone()));
    let bars = song.beats_per_bar.map(Bars::even).or(beats.bars).unwrap_or_default();
    Ok(Music::new(tempo, bars, if written.is_empty() { beats.sections } else { written }, sound))
}

/// A clip with no length of its own lasts until the next one starts.
fn pins(song: &SongPlan, rig: usize, music: &Music, dancer: &Dancer) -> Result<Vec<PinnedClip>> {
    let placed = || song.clips.iter().filter(|it| it.rig == rig).filter_map(|it| Some((it, it.at?)));
    let Beat(end) = music.tempo.beat_at(music.sound.length);
    let pin = |(clip, at): (&ClipPlan, Pip)| {
        let next = |is_in_the_way: fn(&ClipPlan) -> bool| {
            placed().filter(|it| it.1 > at && is_in_the_way(it.0)).map(|it| it.1).min()
        };
        let ends = [clip.length.map(|it| Pip(at.0 + it.0)).or(next(|_| true)), next(|it| it.is_pinned)];
        let beats = at.beat().0..ends.into_iter().flatten().map(|it| it.beat().0).fold(end.ceil(), f64::min);
        let take = stock::load_clip(&clip.motion.value, clip.id.as_deref(), dancer)?;
        Ok(PinnedClip {
            beats,
            take: stock::DanceTake { name: clip.name.clone().unwrap_or(take.name.clone()), ..take },
        })
    };
    placed().filter(|(clip, at)| clip.is_pinned && at.beat().0 < end).map(pin).collect()
}
