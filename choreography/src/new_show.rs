//! A new show, from songs, takes and a character.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use player_authoring::character::MANNEQUIN;
use player_authoring::inputs::named;
use player_authoring::{outputs, tempo_inputs};
use player_beats::{TempoOptions, files, listing};
use player_motion::{Bars, Beat, OnProgress, Seconds, TempoCurve};
use player_show::{SHOW_FILE, TempoSource};
use player_transport::Section;
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, value};

use crate::choreographer::Choreographer;
use crate::dance_takes;
use crate::dancer::Dancer;
use crate::folder::{DanceFolder, clip_tables, decimal};
use crate::music::{Music, SongSound};
use crate::report::DanceReport;
use crate::request::DanceRequest;

const HEADING: &str = "\
# Written by `player dance`, and yours to edit.
# To swap a phrase, give its clip another motion. To keep a clip, add pin = true to it.
# `player dance THIS_FOLDER --seed 2 --overwrite` then chooses the others again.
";
/// Where the Blender extension listens.
const POSE_PORT: i64 = 9640;

/// Choreographs each song, and writes the show. `tempo` says how their beats are found: by listening, unless it
/// has a file or a tempo.
pub fn dance(
    songs: &[PathBuf],
    tempo: &TempoSource,
    request: &DanceRequest,
    progress: OnProgress,
) -> Result<DanceReport> {
    ensure!(
        songs.len() == 1 || tempo.is_nominal(),
        "--beat-map and --bpm are for one song; a set's beats are heard"
    );
    ensure!(tempo.beat_zero.is_none() || tempo.bpm.is_some(), "--beat-zero goes with --bpm");
    let is_corrected = !tempo.options.corrections.is_empty() || tempo.options.tempo_hint.is_some();
    ensure!(
        tempo.bpm.is_none() || !is_corrected,
        "--bpm states the beats; change it or --beat-zero in place of correcting them"
    );

    let output = request.output.clone().unwrap_or_else(|| format!("{}_dance", name_of(&songs[0])).into());
    let mut report = DanceReport { show: output.join(SHOW_FILE), ..DanceReport::default() };
    check_free(&output, request.overwrite)?;

    let dancer = Dancer::open(request.character.as_deref(), request.character_map.as_deref())?;
    let character = request.character.as_deref().filter(|it| *it != Path::new(MANNEQUIN));
    report.warnings.extend(
        dancer
            .character
            .warnings
            .iter()
            .map(|it| format!("{}: {it}", character.unwrap_or(Path::new(MANNEQUIN)).display())),
    );
    let parts = 2 * songs.len() + 1;
    let mut advance =
        |part: usize, done: usize, of: usize| progress(1000 * part + 1000 * done / of.max(1), 1000 * parts);
    let hear = |(index, song): (usize, &PathBuf)| {
        music(song, tempo, &mut report.warnings, &mut |done, of| advance(index, done, of))
    };
    let music: Vec<_> = songs.iter().enumerate().map(hear).collect::<Result<_>>()?;
    let files = dance_takes::load(&request.takes, &dancer, &mut |done, of| advance(songs.len(), done, of))?;
    report.add_takes(&files)?;
    let (takes, stage) =
        (files.iter().flat_map(|it| &it.takes).collect(), request.stage.unwrap_or(dancer.usual_stage()));
    let choreographer = Choreographer { dancer: &dancer, takes, stage, seed: request.seed };
    let choreograph = |(song, (music, _)): (&PathBuf, &(Music, _))| {
        choreographer.choreograph(music, Vec::new()).with_context(|| song.display().to_string())
    };
    let dances: Vec<_> = songs.iter().zip(&music).map(choreograph).collect::<Result<_>>()?;

    // Nothing is written until all has been read.
    let (mut folder, mut rig, mut tables) =
        (DanceFolder::for_new_show(&output), Table::new(), ArrayOfTables::new());
    folder.keep(
        songs
            .iter()
            .chain(&request.takes)
            .chain(&request.character)
            .chain(&request.character_map)
            .chain(&tempo.beat_map)
            .map(PathBuf::as_path),
    );
    rig["name"] = value("main");
    rig["character"] = value(
        character
            .map_or(Ok(MANNEQUIN.into()), |it| folder.copy(it, &dancer.character.linked, "character"))?,
    );
    if let Some(map) = &request.character_map {
        rig["character_map"] = value(folder.copy(map, &[], "character")?);
    }
    rig["stage"] = value(Array::from_iter(
        [stage.width, stage.depth].map(decimal).into_iter().filter_map(|it| it.into_value().ok()),
    ));
    folder.copy_takes(&files)?;
    for (index, ((song, (music, list)), dance)) in songs.iter().zip(&music).zip(&dances).enumerate() {
        let (name, mut table) = song_table(song, list.as_deref(), tempo, &mut folder)?;
        if index + 1 < songs.len() {
            table["then"] = value("continue");
        }
        if !music.sections.is_empty() {
            table["sections"] =
                Table::from_iter(music.sections.iter().map(|it| (it.name.as_str(), decimal(it.beat.0))))
                    .into();
        }
        let written = &mut |done, of| advance(songs.len() + 1 + index, done, of);
        let clips = clip_tables(dance, music, index > 0, &dancer, &mut folder, written)?;
        table["clips"] = ArrayOfTables::from_iter(clips.into_iter().map(|(_, it)| it)).into();
        tables.push(table);
        report.add_song(&name, music, dance, &choreographer);
    }
    let (mut show, one) = (DocumentMut::new(), |table| Item::from(ArrayOfTables::from_iter([table])));
    (show["version"], show["rigs"]) = (value(1), one(rig));
    (show["outputs"], show["songs"]) = (one(Table::from_iter([("osc", POSE_PORT)])), tables.into());
    let write = || outputs::bytes(&report.show, true, format!("{HEADING}{show}").as_bytes());
    report.warnings.extend(folder.finish(write)?);
    Ok(report)
}

/// Puts a song and its beat `list` in the folder. Gives its name, and its table with the keys that lead to them.
fn song_table(
    song: &Path,
    list: Option<&str>,
    tempo: &TempoSource,
    folder: &mut DanceFolder,
) -> Result<(String, Table)> {
    let (mut table, audio) = (Table::new(), folder.copy(song, &[], "songs")?);
    let name = name_of(Path::new(&audio));
    (table["name"], table["audio"]) = (value(&name), value(&audio));
    if let Some(list) = list {
        let file = folder.claim(&format!("songs/{name}"), ".beats");
        outputs::bytes(&folder.path.join(&file), true, list.as_bytes())?;
        table["beat_map"] = value(file);
    } else {
        table["bpm"] = decimal(tempo.bpm.as_ref().map_or(0.0, |it| it.to_f64()));
        table["beat_zero"] = decimal(tempo.beat_zero.as_ref().map_or(0.0, |it| it.to_f64()));
    }
    if tempo.offset.0 != 0.0 {
        table["beat_offset_ms"] = decimal((1e6 * tempo.offset.0).round() / 1e3);
    }
    Ok((name, table))
}

fn name_of(song: &Path) -> String {
    song.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// An empty folder for a dance whose songs are not known yet: the one that was named, or else the first free one.
pub fn new_folder(output: Option<&Path>) -> Result<PathBuf> {
    let mut names =
        (1..).map(|it| PathBuf::from(if it == 1 { "dance".into() } else { format!("dance_{it}") }));
    let folder = output
        .map(Path::to_owned)
        .or_else(|| names.find(|it| it.symlink_metadata().is_err()))
        .unwrap_or_default();
    let is_free = folder.read_dir().map_or(folder.symlink_metadata().is_err(), |it| it.count() == 0);
    ensure!(is_free, "{}: it exists already; with no song, name a new --output", folder.display());
    Ok(folder)
}

fn check_free(output: &Path, overwrite: bool) -> Result<()> {
    let shown = output.display();
    match output.read_dir().map(|mut it| it.next().is_some()) {
        Err(_) if output.symlink_metadata().is_ok() => {
            bail!("{shown}: this is not a folder; name another --output")
        }
        Ok(true) if !overwrite => {
            bail!(
                "{shown}: it exists already; give --overwrite to replace its show, or another --output. \
                 `player show` plays a saved dance"
            )
        }
        _ => {}
    }
    let pins = player_show::read(&output.join(SHOW_FILE))
        .map_or(0, |(plan, _)| plan.songs.iter().flat_map(|it| &it.clips).filter(|it| it.is_pinned).count());
    ensure!(
        pins == 0,
        "{shown}: its show has pinned clips, which a new one would lose; give this folder in place of the \
         song to choose the others again"
    );
    Ok(())
}

/// The song as the show will have it, and the text of its beat list unless its tempo was typed.
fn music(
    song: &Path,
    source: &TempoSource,
    warnings: &mut Vec<String>,
    progress: OnProgress,
) -> Result<(Music, Option<String>)> {
    let (beats, sound) = if source.is_nominal() {
        let found = tempo_inputs::hear(song, &source.options, progress)?;
        warnings.extend(found.hearing.iter().filter_map(|it| it.rival_rate).map(|rate| {
            let (how, flag) = if rate > 1.0 { ("twice", "--double") } else { ("half", "--half") };
            format!("{}: {how} the tempo fits too; {flag} chooses it", song.display())
        }));
        let sound = SongSound::heard(&found).unwrap_or_default();
        let (beats, doubts) = tempo_inputs::for_playing(song, found);
        warnings.extend(doubts);
        (player_beats::SongBeats { sections: Vec::new(), ..beats }, sound)
    } else {
        let (tempo, beats, doubts) = source.load(None, progress)?;
        let sound = SongSound::listen(song, progress)?;
        warnings.extend(doubts);
        if source.beat_map.is_none() {
            return Ok((Music::new(tempo, Bars::default(), Vec::new(), sound), None));
        }
        (beats, sound)
    };
    // A list is counted from its first downbeat, so the dance is made to the list as it will be read.
    let list = format!("time\tbeat\n{}", named(song, listing(&beats))?.text);
    let listed = named(song, files::read(list.as_bytes(), &TempoOptions::default()))?.beats;
    let curves = TempoCurve::new(&beats.map, Seconds(0.0)).zip(TempoCurve::new(&listed.map, source.offset));
    let (own, tempo) =
        curves.with_context(|| format!("{}: its beats are too close together", song.display()))?;
    let shift = tempo.beat_at(Seconds(own.seconds_at(Beat(0.0)).0 + source.offset.0)).0.round();
    let sections =
        beats.sections.into_iter().map(|it| Section { beat: Beat(it.beat.0 + shift), ..it }).collect();
    Ok((Music::new(tempo, listed.bars.unwrap_or_default(), sections, sound), Some(list)))
}
