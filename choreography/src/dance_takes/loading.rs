//! Reading takes, finding their beats and putting them on the character, on every core and only once.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use anyhow::{Context, Result, ensure};
use player_authoring::MovementFile;
use player_authoring::inputs::{self, named};
use player_authoring::retargeting::whole_take;
use player_authoring::take_beats::{self, LOOPED_LENGTH, take_name, tempo_file_beside};
use player_authoring::takes::{self, ListedClip, TakeOptions};
use player_beats::movement::Movement;
use player_beats::{FoundTempo, Hearing, TempoOptions, verdict};
use player_documents::{CacheEntry, Fingerprint, file, number};
use player_motion::{Bars, BeatMap, Exact, Motion, OnProgress, Seconds, TempoCurve};
use player_skeleton::Take;
use serde::{Deserialize, Serialize};

use super::files::take_files;
use super::take::{DanceTake, TakeBeats};
use crate::dancer::Dancer;

/// Of a file's many clips, a shorter one is a gesture, unless it is called a dance.
const SHORTEST_CLIP: f64 = 4.0;
/// Each thread holds a whole take several times over.
const MOST_THREADS: usize = 4;
/// A larger file is read afresh each time.
const MOST_CACHED_BYTES: u64 = 256 << 20;

/// What one file has given.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct TakeFile {
    #[serde(skip)]
    pub path: PathBuf,
    /// The files in its folder that belong to it, as paths from there.
    pub linked: Vec<PathBuf>,
    pub takes: Vec<DanceTake>,
    /// Why it, or one of its clips, is left out.
    pub faults: Vec<String>,
}

/// One for each take among the paths. Only a path that is wrong is an error.
pub(crate) fn load(paths: &[PathBuf], dancer: &Dancer, progress: OnProgress) -> Result<Vec<TakeFile>> {
    let (files, next, (sender, receiver)) = (take_files(paths)?, AtomicUsize::new(0), mpsc::channel());
    let mut loaded = thread::scope(|scope| {
        for sender in vec![sender; thread::available_parallelism().map_or(1, NonZero::get).min(MOST_THREADS)]
        {
            let (files, next) = (&files, &next);
            scope.spawn(move || {
                let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                indices
                    .map_while(|it| Some((it, recall_or_read(files.get(it)?, dancer))))
                    .try_for_each(|it| sender.send(it))
            });
        }
        Vec::from_iter(
            receiver.into_iter().zip(1..).inspect(|(_, done)| progress(*done, files.len())).map(|(it, _)| it),
        )
    });
    loaded.sort_by_key(|(index, _)| *index);
    Ok(loaded.into_iter().map(|(_, file)| file).collect())
}

/// A show's clip, with its pip 0 as its first beat.
pub(crate) fn load_clip(path: &Path, id: Option<&str>, dancer: &Dancer) -> Result<DanceTake> {
    let mut take = from_motion(path, &inputs::motion_chunks(path, id, &mut |_, _| {})?, dancer)?;
    take.dancing = std::iter::once(0..take.frames()).collect();
    Ok(take)
}

fn recall_or_read(path: &Path, dancer: &Dancer) -> TakeFile {
    let beside = tempo_file_beside(path);
    let fingerprint =
        |path: &Path| file::read_at_most(path, MOST_CACHED_BYTES).ok().map(|it| Fingerprint::of_bytes(&it));
    // A glTF's data is in other files.
    let is_whole = path.is_file() && !path.extension().is_some_and(|it| it.eq_ignore_ascii_case("gltf"));
    let entry = is_whole.then(|| fingerprint(path)).flatten().and_then(|content| {
        let tempo = beside.as_deref().map(|it| (it.file_name(), fingerprint(it)));
        let body = (dancer.profile.fingerprint(), dancer.character.retarget_options());
        CacheEntry::new("takes", format!("{:?} {content:?} {tempo:?} {body:?}", path.file_name()).as_bytes())
    });
    // A fault names the file's place, so it is not kept.
    let read = || match read(path, dancer) {
        Ok(file) if file.faults.is_empty() => Ok(file),
        Ok(file) => Err(file),
        Err(error) => Err(TakeFile { faults: vec![format!("{error:#}")], ..TakeFile::default() }),
    };
    let (Ok(mut file) | Err(mut file)) = CacheEntry::recall_or(entry, read);
    file.linked.extend(beside.as_deref().and_then(Path::file_name).map(PathBuf::from));
    TakeFile { path: path.into(), ..file }
}

fn read(path: &Path, dancer: &Dancer) -> Result<TakeFile> {
    let (name, one) = (take_name(path), |take| TakeFile { takes: vec![take], ..TakeFile::default() });
    // Opening a pipe would wait for ever.
    ensure!(path.is_file() || path.is_dir(), "{}: it is not a plain file", path.display());
    let (take, notes) = match MovementFile::open(path, &TakeOptions::default(), &mut |_, _| {})? {
        MovementFile::Motion(chunks) => return from_motion(path, &chunks, dancer).map(one),
        MovementFile::Capture(it) => {
            return from_take(path, name, named(path, Take::from_capture(&it))?, dancer).map(one);
        }
        MovementFile::Take(take, notes) => (take, notes),
    };
    let numbers = |keeps: fn(&ListedClip) -> bool| {
        Vec::from_iter((0..notes.clips.len()).filter(|&it| keeps(&notes.clips[it])))
    };
    let dances = numbers(|it| it.moves() && it.name.to_lowercase().contains("danc"));
    let clips =
        if dances.is_empty() { numbers(|it| it.moves() && it.seconds >= SHORTEST_CLIP) } else { dances };
    let mut file = TakeFile { linked: notes.linked.clone(), ..TakeFile::default() };
    if notes.clips.len() < 2 || clips.is_empty() {
        let mut take = from_take(path, name, take, dancer)?;
        take.warnings.extend(notes.warnings);
        return Ok(TakeFile { takes: vec![take], ..file });
    }
    for index in clips {
        let options = TakeOptions { clip: Some((index + 1).to_string()), ..TakeOptions::default() };
        let name = notes.clips[index].name.rsplit('|').next().unwrap_or_default();
        match takes::open(path, &options, &mut |_, _| {})
            .and_then(|(it, _)| from_take(path, name.into(), it, dancer))
        {
            Ok(take) => file.takes.push(take),
            Err(error) => file.faults.push(format!("{error:#} (in the clip {})", notes.clips[index])),
        }
    }
    Ok(file)
}

fn from_take(path: &Path, name: String, mut take: Take, dancer: &Dancer) -> Result<DanceTake> {
    take.repeat_to(LOOPED_LENGTH);
    let (movement, times) =
        (named(path, Movement::of_take(&take))?, take.times[0]..take.times[take.times.len() - 1]);
    let dancing = movement.dancing();
    let tempo = match take_beats::find(path, &name, &movement, &TempoOptions::default()) {
        Err(error) if tempo_file_beside(path).is_some() => return Err(error),
        found => found.ok(),
    };
    let mut take =
        DanceTake { about: about(tempo.as_ref()), ..named(path, DanceTake::new(name, take, dancer))? };
    ensure!(!dancing.is_empty(), "{}: nothing in it dances for as long as a second", path.display());
    take.dancing = dancing.into_iter().map(|it| it.start..it.end.min(take.frames())).collect();
    take.beats = tempo.filter(|it| it.watching.as_ref().is_none_or(|it| it.is_clear)).and_then(|tempo| {
        let beats = TakeBeats::new(
            &TempoCurve::new(&tempo.beats.map, Seconds(0.0))?,
            tempo.beats.bars.as_ref(),
            times,
        );
        Some(TakeBeats { is_exact: tempo.watching.is_none(), ..beats })
    });
    Ok(take)
}

fn about(tempo: Option<&FoundTempo>) -> String {
    let curve = tempo.and_then(|it| TempoCurve::new(&it.beats.map, Seconds(0.0)));
    let bpm = curve.map_or(0.0, |it| it.bpm_range().start().midpoint(*it.bpm_range().end())).round();
    match tempo.map(|it| it.watching.as_ref().map(|it| (it.is_clear, it.confidence))) {
        Some(None) => format!("{bpm} BPM, from its tempo file"),
        Some(Some((_, None))) => format!("{bpm} BPM, from its name"),
        Some(Some((_, Some(confidence @ Hearing::UNSURE..)))) => {
            format!("{bpm} BPM, {}", verdict(confidence))
        }
        Some(Some((true, _))) => format!("{bpm} BPM, or half or twice that"),
        _ => "no clear pulse, so its rests are put on the song's beats".into(),
    }
}

fn from_motion(path: &Path, chunks: &[Motion], dancer: &Dancer) -> Result<DanceTake> {
    let (mut take, clock) = (named(path, whole_take(chunks))?, chunks[0].recording().clock());
    take.repeat_to(LOOPED_LENGTH);
    let map = || {
        BeatMap::constant(&Exact::from_float(clock.bpm)?, &Exact::from_float(clock.beat_zero.0)?, "nominal")
    };
    let tempo = TempoCurve::new(&named(path, map())?, Seconds(0.0));
    let tempo = tempo.with_context(|| format!("{}: its beats are too close together", path.display()))?;
    let (dancing, times) =
        (named(path, Movement::of_take(&take))?.dancing(), take.times[0]..take.times[take.times.len() - 1]);
    let take = named(path, DanceTake::new(take_name(path), take, dancer))?;
    Ok(DanceTake {
        dancing: dancing.into_iter().map(|it| it.start..it.end.min(take.frames())).collect(),
        beats: Some(TakeBeats::new(&tempo, Some(&Bars::default()), times)),
        about: format!("{} BPM, from its clock", number(clock.bpm)),
        ..take
    })
}
