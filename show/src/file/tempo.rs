//! The keys that give a song its beats.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use player_beats::sound::HEARD_TEMPI;
use player_beats::{Correction, Origin, TempoOptions};
use player_documents::json::Choice;
use player_motion::Exact;
use player_motion::typed::{self, TEMPI, TIMES};
use toml::de::DeValue;

use super::cursor::Cursor;
use super::value::{boolean, choice, milliseconds, number, text};
use crate::{At, TempoSource};

const SHIFTS: RangeInclusive<f64> = -1e6..=1e6;

pub(super) fn source(
    song: &Cursor,
    audio: Option<&At<PathBuf>>,
    path: impl Fn(&DeValue) -> Result<PathBuf, String>,
) -> At<TempoSource> {
    let beat_map = song.get_at("beat_map", path);
    let bpm = song.get_at("bpm", |value| exact(value, &TEMPI));
    let beat_zero = song
        .get_at("beat_zero", |value| value.as_str().map_or_else(|| exact(value, &TIMES), typed::exact_time));
    let steady = bpm.as_ref().or(beat_zero.as_ref()).map(|it| it.line);
    if let Some(line) = steady.filter(|_| beat_map.is_some()) {
        song.fault(line, "a song has either beat_map, or bpm and beat_zero; remove one");
    }
    let switch = |key| song.get_at(key, boolean).filter(|it| it.value).map(|it| it.line);
    let (find_beats, half, double) = (switch("find_beats"), switch("half"), switch("double"));
    let track = song.get_at("track", text);
    let hint = song.get_at("tempo_hint", |value| number(value, &HEARD_TEMPI));
    let shift = song.get_at("shift", |value| exact(value, &SHIFTS));
    let (is_read, is_heard) = (beat_map.is_some(), find_beats.is_some());
    let correction = half.or(double).or(shift.as_ref().map(|it| it.line));
    let clashes = [
        (
            find_beats,
            is_read || steady.is_some(),
            "find_beats takes the place of beat_map, bpm and beat_zero; remove one",
        ),
        (find_beats, audio.is_none(), "find_beats listens to the song; add audio, or give a bpm"),
        (
            track.as_ref().map(|it| it.line),
            !is_read,
            "track chooses from a tempo file; add beat_map, or remove it",
        ),
        (
            hint.as_ref().map(|it| it.line),
            !is_heard,
            "tempo_hint guides the listening; add find_beats = true, or give a bpm",
        ),
        (half, double.is_some(), "a song has either half or double; remove one"),
        (
            correction,
            !is_read && !is_heard,
            "half, double and shift correct find_beats or a beat_map; change the bpm or beat_zero instead",
        ),
    ];
    for (line, clashes, cause) in clashes {
        line.filter(|_| clashes && !song.has_fault()).into_iter().for_each(|line| song.fault(line, cause));
    }
    let line = beat_map.as_ref().map(|map| map.line).or(find_beats).unwrap_or(song.line);
    let options = TempoOptions {
        origin: song.get("origin", |value| choice(value, Origin::WORDS)).unwrap_or_default(),
        track: track.map(|track| track.value),
        tempo_hint: hint.map(|hint| hint.value),
        corrections: Correction::chosen(half.is_some(), double.is_some(), shift.map(|shift| shift.value)),
        ..TempoOptions::default()
    };
    let value = TempoSource {
        beat_map: beat_map.map(|map| map.value),
        heard_in: audio.filter(|_| is_heard).map(|audio| audio.value.clone()),
        options,
        bpm: bpm.map(|bpm| bpm.value),
        beat_zero: beat_zero.map(|zero| zero.value),
        offset: song.get("beat_offset_ms", milliseconds).unwrap_or_default(),
    };
    At { line, value }
}

fn exact(value: &DeValue, range: &RangeInclusive<f64>) -> Result<Exact, String> {
    Exact::from_float(number(value, range)?).map_err(|error| error.to_string())
}
