//! Beats in JSON, under the names that trackers and their users give them.

use player_documents::json::Value;
use player_documents::{Error, Result, Within, require};
use player_motion::statistics::typical_gap;
use player_motion::{BeatMap, Exact};

use super::beat_list::BeatList;
use super::choice::{Candidate, TrackChoice};
use super::refusal::EXPECTED;
use crate::counting::is_cycle;

/// Keys are compared by their letters alone, in lower case. The first that is there is used.
const BEATS: [&str; 11] = [
    "beattimes",
    "beatsposition",
    "rhythmbeatsposition",
    "beats",
    "beatseconds",
    "ticks",
    "beattimesms",
    "beatsms",
    "beatframes",
    "beatpositions",
    "times",
];
const DOWNBEATS: [&str; 4] = ["downbeats", "downbeattimes", "downbeatsms", "bars"];
const TIME: [&str; 7] = ["time", "start", "seconds", "timestamp", "t", "timems", "ms"];
const POSITION: [&str; 5] = ["position", "beatinbar", "beatnumber", "beat", "value"];
/// Downbeats are detected apart from beats, so their times need not be equal.
const DOWNBEAT_TOLERANCE_SECONDS: f64 = 0.030_001;
const DEEPEST: usize = 3;

pub(super) fn read(document: &Value, choice: &TrackChoice) -> Result<BeatList> {
    let is_entry = |item: &Value| matches!(item, Value::Object(_)) && list(item, &BEATS).is_some();
    if let Value::List(beats) = document
        && !beats.first().is_some_and(is_entry)
    {
        return beat_list("JSON list of beats", &Value::Null, "", beats);
    }
    // The beats that are nearest the top, of which there may be several songs'.
    let mut level = vec![(String::new(), document)];
    for _ in 0..=DEEPEST {
        let found: Vec<_> =
            level.iter().filter_map(|(path, it)| Some((path, *it, list(it, &BEATS)?))).collect();
        if !found.is_empty() {
            let names = found
                .iter()
                .zip(1..)
                .map(|(it, number)| Candidate { number: number.to_string(), names: vec![it.0.clone()] });
            let place =
                if found.len() == 1 { 0 } else { choice.among(&Vec::from_iter(names), "lists of beats")? };
            let (_, holder, (key, beats)) = found[place];
            let is_stemlab = holder.get("model").is_some();
            return beat_list(
                if is_stemlab { "StemLab beats" } else { "JSON list of beats" },
                holder,
                key,
                beats,
            );
        }
        level = level.iter().flat_map(|&(_, value)| objects_in(value)).collect();
    }
    Err(Error::Unsupported(format!("this JSON has no list named \"beats\" or \"beat_times\"; {EXPECTED}")))
}

/// Each with the name by which a user would ask for it.
fn objects_in(value: &Value) -> Vec<(String, &Value)> {
    match value {
        Value::Object(fields) => {
            let inner = fields.iter().filter(|(_, it)| matches!(it, Value::Object(_) | Value::List(_)));
            inner.map(|(key, it)| (key.clone(), it)).collect()
        }
        Value::List(items) => {
            let name = |it| field(it, &["name", "title", "file", "path"]).and_then(|it| it.1.as_text());
            let inner = items.iter().filter(|it| matches!(it, Value::Object(fields) if !fields.is_empty()));
            inner.map(|it| (name(it).unwrap_or("").into(), it)).collect()
        }
        _ => Vec::new(),
    }
}

fn fields<'a>(object: &'a Value, keys: &[&str]) -> impl Iterator<Item = (&'a str, &'a Value)> {
    let fields = if let Value::Object(fields) = object { &fields[..] } else { &[] };
    keys.iter().filter_map(move |key| {
        let is_key = |name: &str| {
            name.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase()).eq(key.chars())
        };
        fields.iter().find(|(name, _)| is_key(name)).map(|(name, value)| (&**name, value))
    })
}

fn field<'a>(object: &'a Value, keys: &[&str]) -> Option<(&'a str, &'a Value)> {
    fields(object, keys).next()
}

fn list<'a>(object: &'a Value, keys: &[&str]) -> Option<(&'a str, &'a [Value])> {
    fields(object, keys)
        .find_map(|(key, it)| if let Value::List(items) = it { Some((key, &items[..])) } else { None })
}

fn beat_list(format: &'static str, holder: &Value, key: &str, beats: &[Value]) -> Result<BeatList> {
    let place = |error: Error| if key.is_empty() { error } else { error.within(key) };
    let mut times = seconds(key, beats).map_err(place)?;
    let gap = typical_gap(&Vec::from_iter(times.iter().map(Exact::to_f64)));
    let are_whole = beats.iter().all(|beat| matches!(beat, Value::Integer(_)));
    if key.to_lowercase().contains("frame") || (are_whole && gap > 6.0) {
        let [hop, rate] = [&["hoplength", "hopsize"], &["sr", "samplerate"]]
            .map(|keys| Exact::from_json(field(holder, keys)?.1.clone()).ok().filter(|it| *it > 0.into()));
        let unknown = "these beats are in frames or milliseconds, not seconds; save them in seconds, \
                       or add \"sr\" and \"hop_length\" beside frames";
        let (hop, rate) = hop.zip(rate).ok_or_else(|| place(Error::malformed(unknown)))?;
        times = times.iter().map(|frame| (&(frame * &hop) / &rate).bounded()).collect::<Result<_>>()?;
    }
    let floats: Vec<_> = times.iter().map(Exact::to_f64).collect();
    let mut beat_list =
        BeatList { markers: sections(holder), ..BeatList::new(format, "beat", (1..).zip(times).collect()) };
    let counted = list(holder, &["beatpositions", "positions"])
        .filter(|(name, it)| *name != key && it.len() == beats.len());
    beat_list.positions = match counted {
        Some((_, counts)) => positions(counts.iter().map(Some)),
        None => positions(beats.iter().map(position)),
    };
    let is_marked = beat_list.positions.contains(&1);
    if let Some((key, downbeats)) = list(holder, &DOWNBEATS).filter(|(_, it)| !is_marked && !it.is_empty()) {
        for downbeat in seconds(key, downbeats).within(|| key)?.iter().map(Exact::to_f64) {
            let index = floats.partition_point(|&time| time < downbeat - DOWNBEAT_TOLERANCE_SECONDS);
            if floats.get(index).is_some_and(|&time| time <= downbeat + DOWNBEAT_TOLERANCE_SECONDS) {
                beat_list.positions[index] = 1;
            }
        }
        // Spotify lists every bar, so a long one has not lost a mark.
        if key.eq_ignore_ascii_case("bars") {
            for index in 1..floats.len() {
                if let [before @ (1..), place @ 0] = &mut beat_list.positions[index - 1..=index] {
                    *place = before.saturating_add(1);
                }
            }
        }
        if !beat_list.positions.contains(&1) {
            beat_list
                .warnings
                .push("none of its downbeats falls on one of its beats, so they are not used".into());
        }
    }
    Ok(beat_list)
}

/// A beat is a time, a list that starts with its time, or an object that has one.
fn seconds(key: &str, beats: &[Value]) -> Result<Vec<Exact>> {
    BeatMap::check_room(beats.len())?;
    let time = |beat: &Value| {
        let (name, time) = match beat {
            Value::List(parts) => (key, parts.first().unwrap_or(beat)),
            _ => field(beat, &TIME).unwrap_or((key, beat)),
        };
        require!(!matches!(time, Value::Object(_)), "it has no \"time\" or \"start\"");
        let is_ms = |name: &str| ["ms", "Ms", "MS"].iter().any(|unit| name.ends_with(unit));
        Exact::from_json(time.clone())
            .map(|time| if is_ms(name) || is_ms(key) { &time / &1000.into() } else { time })
    };
    beats.iter().zip(1usize..).map(|(beat, number)| time(beat).within(|| format!("beat {number}"))).collect()
}

fn position(beat: &Value) -> Option<&Value> {
    match beat {
        Value::List(parts) => parts.get(1),
        _ => field(beat, &["downbeat", "isdownbeat"]).or_else(|| field(beat, &POSITION)).map(|it| it.1),
    }
}

/// Places in the bar from counts that start at 0 or 1, or from flags. All are 0 if the marks are neither.
pub(super) fn positions<'a>(marks: impl Iterator<Item = Option<&'a Value>>) -> Vec<u16> {
    let count = |mark: Option<&Value>| match mark? {
        Value::Boolean(flag) => Some(i64::from(*flag)),
        Value::Integer(count) => Some(*count),
        Value::Float(count) => (count.fract() == 0.0).then_some(*count as i64),
        other => other.as_text()?.trim().parse().ok(),
    };
    let counts: Vec<_> = marks.map(count).collect();
    let known: Vec<_> = counts.iter().flatten().copied().collect();
    let first = match (known.iter().min(), known.iter().max()) {
        // A tracker that finds no bars may call every beat 1.
        (Some(1), Some(1)) if known.len() == counts.len() => None,
        (Some(0 | 1), Some(1)) => Some(1),
        (first, _) => first.copied().filter(|_| is_cycle(&known)),
    };
    let position = |count: Option<i64>| u16::try_from(count?.saturating_add(1 - first?)).ok();
    counts.into_iter().map(|count| position(count).unwrap_or(0)).collect()
}

/// Spotify's sections have no names, and its segments are single sounds.
fn sections(holder: &Value) -> Vec<(f64, String)> {
    let Some((key, parts)) = list(holder, &["sections", "segments"]) else { return Vec::new() };
    let section = |(part, number): (&Value, usize)| {
        let start = seconds("", std::slice::from_ref(part)).ok()?.first()?.to_f64();
        let name = field(part, &["label", "name"]).and_then(|it| it.1.as_text()).map(String::from);
        Some((start, name.or_else(|| (key == "sections").then(|| format!("Section {number}")))?))
    };
    parts.iter().zip(1..).filter_map(section).collect()
}
