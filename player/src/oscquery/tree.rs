//! The control addresses, with their types, ranges and current values.

use std::ops::RangeInclusive;

use player_motion::Seconds;
use player_osc::Run;
use serde_json::{Value, json};

use crate::engine::{VOLUMES, View};
use crate::values::LEAD_MS;

const READ: u8 = 1;
const WRITE: u8 = 2;

pub(super) fn of(view: &View, run: Run) -> Value {
    let mut root = json!({ "FULL_PATH": "/", "ACCESS": 0 });
    for (address, mut method) in transport(view, run).into_iter().chain(rigs(view)).chain(outputs(view)) {
        let (mut node, mut path) = (&mut root, String::new());
        for level in address.split('/').skip(1) {
            path = format!("{path}/{level}");
            node = &mut node["CONTENTS"][level];
            if node.is_null() {
                *node = json!({ "FULL_PATH": path, "ACCESS": 0 });
            }
        }
        if let Some((node, method)) = node.as_object_mut().zip(method.as_object_mut()) {
            node.append(method);
        }
    }
    root
}

fn transport(view: &View, run: Run) -> Vec<(String, Value)> {
    let (song, beat, beats) = (&view.set[view.song].0, view.pip.beat().0, range(&view.beats));
    let seconds = view.length.map_or(json!({ "MIN": 0.0 }), |length| range(&(0.0..=length.0)));
    let sections = view.sections.iter().map(|section| &section.name);
    let section = view.section().map(|index| &view.sections[index].name);
    let repeat = view.repeat.as_ref().map_or([0.0; 2], |beats| [beats.start.0, beats.end.0]);
    let status = json!([run.0, view.status.word(), song, view.pip.0, view.bpm, view.seconds.0]);
    let seek = with_unit(
        setting("Position in seconds", "f", json!([view.seconds.0]), json!([seconds])),
        "time.second",
    );
    let repeat =
        setting("Repeat from the first beat to the second", "ff", json!(repeat), json!([beats, beats]));
    // Chataigne shows no control for an address that has others below it, so those two have a twin each.
    let methods = [
        ("play", trigger("Play")),
        ("pause", trigger("Pause")),
        ("stop", trigger("Stop, and go back to the song's start")),
        ("go", trigger("Play a song that is ready, or start the next")),
        ("panic", trigger("Fade the sound, and ease every rig to neutral")),
        ("quit", trigger("Fade out and exit")),
        ("seek", seek.clone()),
        ("seek/seconds", seek),
        ("seek/beat", setting("Position in beats", "f", json!([beat]), json!([beats]))),
        (
            "song",
            setting(
                "The song's number",
                "i",
                json!([view.song + 1]),
                json!([{ "MIN": 1, "MAX": view.set.len() }]),
            ),
        ),
        ("section", choice("Seek to a section", section, sections)),
        ("loop", repeat.clone()),
        ("loop/beats", repeat),
        ("loop/release", trigger("Let the loop run out")),
        ("lead", lead("Added to every output's own lead", view.lead)),
        ("volume", setting("Gain", "f", json!([view.volume]), json!([range(&VOLUMES)]))),
        (
            "status",
            json!({ "DESCRIPTION": "Run, state, song, pip, tempo and seconds", "TYPE": "issiff", "ACCESS": READ, "VALUE": status }),
        ),
    ];
    methods.map(|(name, method)| (format!("/player/{name}"), method)).into()
}

fn rigs(view: &View) -> impl Iterator<Item = (String, Value)> {
    view.rigs.iter().flat_map(|rig| {
        let launch = choice("Start a clip on the next bar", None, rig.launchable.iter());
        let hold = choice("Put a stored pose over the dance", rig.held.as_ref(), rig.poses.iter());
        let holds = [("hold", hold), ("release", trigger("Let the stored pose go"))];
        let methods = holds.into_iter().filter(|_| !rig.poses.is_empty()).chain([("launch", launch)]);
        methods.map(|(name, method)| (format!("/rig/{}/{name}", rig.name), method))
    })
}

fn outputs(view: &View) -> impl Iterator<Item = (String, Value)> {
    view.outputs.iter().filter_map(|output| {
        Some((
            format!("/output/{}/lead", output.name.as_ref()?),
            lead("This output's own lead", output.own_lead),
        ))
    })
}

fn trigger(description: &str) -> Value {
    json!({ "DESCRIPTION": description, "TYPE": "N", "ACCESS": WRITE })
}

fn setting(description: &str, tags: &str, values: Value, ranges: Value) -> Value {
    json!({ "DESCRIPTION": description, "TYPE": tags, "ACCESS": READ | WRITE, "VALUE": values, "RANGE": ranges })
}

fn choice<'a>(description: &str, chosen: Option<&String>, names: impl Iterator<Item = &'a String>) -> Value {
    let ranges = json!([{ "VALS": names.collect::<Vec<_>>() }]);
    setting(description, "s", json!([chosen.map_or("", String::as_str)]), ranges)
}

fn lead(description: &str, lead: Seconds) -> Value {
    with_unit(setting(description, "f", json!([lead.0 * 1e3]), json!([range(&LEAD_MS)])), "time.ms")
}

fn with_unit(mut method: Value, unit: &str) -> Value {
    method["UNIT"] = json!([unit]);
    method
}

fn range(range: &RangeInclusive<f64>) -> Value {
    json!({ "MIN": range.start(), "MAX": range.end() })
}
