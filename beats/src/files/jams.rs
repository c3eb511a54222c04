//! The beat and segment annotations of a JAMS file.

use player_documents::json::Value;
use player_documents::{Result, Within, require};
use player_motion::{BeatMap, Exact};

use super::beat_list::BeatList;
use super::choice::{Candidate, TrackChoice};
use super::json::positions;
use super::tempo_track::quarter_notes;

pub(super) fn is_jams(document: &Value) -> bool {
    let has_namespaces = items(document.get("annotations")).iter().any(|it| it.get("namespace").is_some());
    has_namespaces || document.get("annotations").and(document.get("file_metadata")).is_some()
}

pub(super) fn read(document: &Value, choice: &TrackChoice) -> Result<BeatList> {
    let annotations = items(document.get("annotations"));
    let has_beats =
        |it: &&Value| matches!(namespace(it), "beat" | "beat_position") && !column(it, "time").is_empty();
    let found: Vec<_> = annotations.iter().filter(has_beats).collect();
    require!(
        !found.is_empty(),
        "this JAMS file has no beats: none of its annotations is in the namespace beat"
    );
    let first_times = column(found[0], "time");
    let place = match !choice.is_given() && found.iter().all(|it| column(it, "time") == first_times) {
        // The same beats may be there twice, with and without their bars.
        true => found.iter().position(|it| places(it).contains(&1)).unwrap_or(0),
        false => choice.among(&Vec::from_iter(found.iter().zip(1..).map(candidate)), "beat annotations")?,
    };
    let times = column(found[place], "time");
    BeatMap::check_room(times.len())?;
    let time = |(number, time): (usize, &Value)| {
        Ok((number, Exact::from_json(time.clone()).within(|| format!("beat {number}"))?))
    };
    let times = (1..).zip(times).map(time).collect::<Result<_>>()?;
    let bar = |value: &Value| {
        quarter_notes(number(value.get("num_beats")?)?, number(value.get("beat_units")?)?).ok()
    };
    let segments = annotations.iter().find(|it| namespace(it).starts_with("segment_"));
    let segments =
        segments.into_iter().flat_map(|it| column(it, "time").into_iter().zip(column(it, "value")));
    Ok(BeatList {
        positions: places(found[place]),
        signatures: column(found[place], "value").into_iter().map(bar).collect(),
        markers: segments.filter_map(|(time, name)| Some((number(time)?, name.as_text()?.into()))).collect(),
        ..BeatList::new("JAMS annotation", "beat", times)
    })
}

fn places(annotation: &Value) -> Vec<u16> {
    positions(column(annotation, "value").into_iter().map(|value| value.get("position").or(Some(value))))
}

fn candidate((annotation, number): (&&Value, usize)) -> Candidate {
    let about = |key: &str| annotation.get("annotation_metadata").and_then(|it| it.get(key));
    let annotator = about("annotator").and_then(|it| it.get("name").or(it.get("id")));
    let said = [annotator, about("data_source"), about("annotation_tools")]
        .into_iter()
        .flatten()
        .filter_map(Value::as_text);
    let names =
        said.filter(|name| !name.is_empty()).chain([namespace(annotation)]).map(String::from).collect();
    Candidate { number: number.to_string(), names }
}

/// One field of every observation, whether they are stored as rows or as columns.
fn column<'a>(annotation: &'a Value, key: &str) -> Vec<&'a Value> {
    match annotation.get("data") {
        Some(Value::List(rows)) => rows.iter().map(|row| row.get(key).unwrap_or(&Value::Null)).collect(),
        data => items(data.and_then(|columns| columns.get(key))).iter().collect(),
    }
}

fn namespace(annotation: &Value) -> &str {
    annotation.get("namespace").and_then(Value::as_text).unwrap_or("")
}

fn items(list: Option<&Value>) -> &[Value] {
    if let Some(Value::List(items)) = list { items } else { &[] }
}

fn number(value: &Value) -> Option<f64> {
    value.clone().into_float().ok()
}
