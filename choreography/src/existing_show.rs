//! Choosing a show's phrases again, around the clips that are pinned.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use player_motion::{Beat, OnProgress, Pip};
use player_show::edit::{ChangedElsewhere, ShowEditor, tables_in};
use player_show::{ClipPlan, SHOW_FILE, SongPlan};
use toml_edit::DocumentMut;

use crate::choreographer::{Choreographer, PinnedClip};
use crate::dance_takes;
use crate::dancer::Dancer;
use crate::folder::{DanceFolder, clip_tables};
use crate::music::{Music, SongSound};
use crate::report::DanceReport;
use crate::request::DanceRequest;

/// Whether a path is a show or its folder, and so no song.
pub fn is_show(path: &Path) -> bool {
    path.is_dir() || path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"))
}

/// Some beats of one song.
pub struct SongPart {
    /// The song's place in the set, from 0.
    pub song: usize,
    /// The clips that start in these are chosen again.
    pub beats: Range<f64>,
}

/// Replaces each placed clip of the rig `main` that is not pinned. All else in the file stays as it is.
pub fn dance_again(show: &Path, request: &DanceRequest, progress: OnProgress) -> Result<DanceReport> {
    let show = if show.is_dir() { show.join(SHOW_FILE) } else { show.into() };
    let (mut editor, shown) = (ShowEditor::new(show.clone()), show.display());
    let version = editor.document()?.version;
    ensure!(request.overwrite, "{shown}: this replaces its clips that are not pinned; give --overwrite");
    ensure!(
        request.character.is_none() && request.output.is_none() && request.stage.is_none(),
        "{shown}: a show is chosen again where it is, with the character and the stage that its file names"
    );
    choose(&mut editor, &version, None, request, progress)
}

/// As [`dance_again`] for a part of a show, as a change that can be undone. So it deletes no phrase.
pub fn dance_part(
    editor: &mut ShowEditor,
    version: &str,
    part: &SongPart,
    seed: u64,
    progress: OnProgress,
) -> Result<DanceReport> {
    choose(editor, version, Some(part), &DanceRequest { seed, ..DanceRequest::default() }, progress)
}

fn choose(
    editor: &mut ShowEditor,
    version: &str,
    part: Option<&SongPart>,
    request: &DanceRequest,
    progress: OnProgress,
) -> Result<DanceReport> {
    let (show, home) = (editor.path().to_owned(), editor.folder());
    let (shown, (plan, findings)) = (show.display(), player_show::read(&show)?);
    let mut report = DanceReport { show: show.clone(), warnings: findings.verdict()?, lines: Vec::new() };
    let mut document: DocumentMut = editor.text_at(version)?.parse().with_context(|| shown.to_string())?;
    let rig = plan.rigs.iter().position(|it| it.as_str() == "main");
    let body = plan.characters.iter().find(|it| Some(it.rig) == rig);
    let body =
        body.with_context(|| format!("{shown}: only a rig named main, with a character, is choreographed"))?;
    let dancer = Dancer::open(Some(&body.path.value), body.bone_map.as_ref().map(|it| it.value.as_path()))?;

    let own_takes = Vec::from_iter(
        [home.join("takes")].into_iter().filter(|it| it.read_dir().is_ok_and(|it| it.count() > 0)),
    );
    let files = dance_takes::load(
        if request.takes.is_empty() { &own_takes } else { &request.takes },
        &dancer,
        progress,
    )?;
    report.add_takes(&files)?;
    let (takes, stage) = (
        files.iter().flat_map(|it| &it.takes).collect(),
        plan.stage(body.rig).unwrap_or(dancer.usual_stage()),
    );
    let choreographer = Choreographer { dancer: &dancer, takes, stage, seed: request.seed };
    let is_replaced = |song: usize, clip: &ClipPlan| {
        let is_chosen = |at: Pip| part.is_none_or(|it| it.song == song && it.beats.contains(&at.beat().0));
        clip.rig == body.rig && !clip.is_pinned && clip.at.is_some_and(is_chosen)
    };
    let mut dances = Vec::new();
    for (index, song) in
        plan.songs.iter().enumerate().filter(|(index, _)| part.is_none_or(|it| it.song == *index))
    {
        let music = music(song, progress).with_context(|| format!("{shown}, line {}", song.line))?;
        let pins = pins(song, body.rig, &|clip| !is_replaced(index, clip), &music, &dancer)?;
        dances.push((
            index,
            choreographer.choreograph(&music, pins).with_context(|| song.name.clone())?,
            music,
        ));
    }

    let mut folder = DanceFolder::new(&home);
    folder.copy_takes(&files)?;
    let others: [PathBuf; 3] = ["songs", "takes", "character"].map(|it| home.join(it));
    let clips =
        plan.songs.iter().enumerate().flat_map(|(index, song)| song.clips.iter().map(move |it| (index, it)));
    let staying = clips.filter(|(song, it)| !is_replaced(*song, it)).map(|(_, it)| &it.motion.value);
    folder.keep(others.iter().chain(staying).chain(part.map(|_| &home)).map(PathBuf::as_path));
    for (index, dance, music) in &dances {
        let (song, table) = (
            &plan.songs[*index],
            tables_in(document.as_table_mut(), "songs").and_then(|it| it.get_mut(*index)),
        );
        let written = table.and_then(|it| tables_in(it, "clips")).context(ChangedElsewhere)?;
        let staying = song.clips.iter().zip(written.iter()).filter(|(clip, _)| !is_replaced(*index, clip));
        let mut clips = Vec::from_iter(
            staying.map(|(clip, it)| (clip.at.map_or(f64::MAX, |at| at.beat().0), it.clone())),
        );
        let new = clip_tables(dance, music, *index > 0, &dancer, &mut folder, progress)?;
        // A gap that lies outside the part is left as it is.
        clips.extend(new.into_iter().filter(|(at, _)| part.is_none_or(|it| it.beats.contains(at))));
        clips.sort_by(|a, b| a.0.total_cmp(&b.0));
        clips.iter_mut().for_each(|(_, it)| it.set_position(None));
        *written = clips.into_iter().map(|(_, it)| it).collect();
        report.add_song(&song.name, music, dance, &choreographer);
    }
    report.warnings.extend(folder.finish(|| editor.replace(version, &document.to_string()))?);
    Ok(report)
}

fn music(song: &SongPlan, progress: OnProgress) -> Result<Music> {
    let (tempo, beats, _) = song.tempo.value.load(None, progress)?;
    let sound = match (song.stems().next().map(|it| it.audio), song.length) {
        (Some(audio), _) => SongSound::listen(&audio.value, progress)?,
        (None, length) => {
            SongSound::plain(tempo.seconds_at(length.context("the song needs audio or a length")?.beat()))
        }
    };
    let (bars, sections) = song.bars_and_sections(beats);
    Ok(Music::new(tempo, bars, sections, sound))
}

/// A clip with no length of its own lasts until the next one starts.
fn pins(
    song: &SongPlan,
    rig: usize,
    stays: &dyn Fn(&ClipPlan) -> bool,
    music: &Music,
    dancer: &Dancer,
) -> Result<Vec<PinnedClip>> {
    let placed = || song.clips.iter().filter(|it| it.rig == rig).filter_map(|it| Some((it, it.at?)));
    let Beat(end) = music.tempo.beat_at(music.sound.length);
    let pin = |(clip, at): (&ClipPlan, Pip)| {
        let next = |is_in_the_way: &dyn Fn(&ClipPlan) -> bool| {
            placed().filter(|it| it.1 > at && is_in_the_way(it.0)).map(|it| it.1).min()
        };
        let ends = [clip.length.map(|it| Pip(at.0 + it.0)).or(next(&|_| true)), next(stays)];
        let beats = at.beat().0..ends.into_iter().flatten().map(|it| it.beat().0).fold(end.ceil(), f64::min);
        let take = dance_takes::load_clip(&clip.motion.value, clip.id.as_deref(), dancer)?;
        Ok(PinnedClip {
            beats,
            take: dance_takes::DanceTake { name: clip.name.clone().unwrap_or(take.name.clone()), ..take },
        })
    };
    placed().filter(|(clip, at)| stays(clip) && at.beat().0 < end).map(pin).collect()
}
