//! The control addresses, with their types, ranges and current values.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use player_engine::{Argument, CONTROLS, Quantity, ShowState};
use serde::Serialize;
use serde_json::{Value, json};

const READ: u8 = 1;
const WRITE: u8 = 2;

/// One level of an address.
#[derive(Default, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub(crate) struct QueryNode {
    full_path: String,
    access: u8,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    contents: BTreeMap<String, QueryNode>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<&'static str>,
    /// TYPE and, where it has them, VALUE, RANGE and UNIT.
    #[serde(flatten)]
    pub method: Option<Value>,
}

impl QueryNode {
    pub(crate) fn root(state: &ShowState) -> Self {
        let mut root = Self { full_path: "/".into(), ..Self::default() };
        for control in CONTROLS {
            let access = if matches!(control.argument, Argument::Button(_)) { WRITE } else { READ | WRITE };
            for (address, target) in control.addresses(state) {
                root.add(&address, access, control.description, method(&control.argument, state, target));
            }
        }
        let (status, song) = (&state.status, &state.set[state.song].name);
        let value =
            json!([state.run.0, status.state.word(), song, status.pip.0, status.bpm, status.seconds.0]);
        let description = "Run, state, song, pip, tempo and seconds";
        root.add("/player/status", READ, description, json!({ "TYPE": "issiff", "VALUE": value }));
        root
    }

    pub(crate) fn find(&self, path: &str) -> Option<&Self> {
        path.split('/')
            .filter(|level| !level.is_empty())
            .try_fold(self, |node, level| node.contents.get(level))
    }

    fn add(&mut self, address: &str, access: u8, description: &'static str, method: Value) {
        let node = address.split('/').skip(1).fold(self, |parent, level| {
            let full_path = format!("{}/{level}", parent.full_path.trim_end_matches('/'));
            parent.contents.entry(level.into()).or_insert(Self { full_path, ..Self::default() })
        });
        (node.access, node.description, node.method) = (access, Some(description), Some(method));
    }
}

fn method(argument: &Argument, state: &ShowState, target: usize) -> Value {
    match argument {
        Argument::Button(_) => json!({ "TYPE": "N" }),
        Argument::Switch(_, is_on) => {
            json!({ "TYPE": "i", "VALUE": [i32::from(is_on(state))], "RANGE": [{ "MIN": 0, "MAX": 1 }] })
        }
        Argument::Number(quantity, _, current) => {
            let (value, limits) = current(state, target);
            let mut method = json!({ "TYPE": "f", "VALUE": [value], "RANGE": [range(&limits)] });
            if *quantity != Quantity::Plain {
                method["UNIT"] = json!([if *quantity == Quantity::Time { "time.second" } else { "time.ms" }]);
            }
            method
        }
        Argument::Name(_, current) => {
            let (name, names) = current(state, target);
            json!({ "TYPE": "s", "VALUE": [name.unwrap_or_default()], "RANGE": [{ "VALS": names }] })
        }
        Argument::Song => {
            json!({ "TYPE": "i", "VALUE": [state.song + 1], "RANGE": [{ "MIN": 1, "MAX": state.set.len() }] })
        }
        Argument::Loop => {
            let beats = state.repeat.as_ref().map_or([0.0; 2], |beats| [beats.start.0, beats.end.0]);
            json!({ "TYPE": "ff", "VALUE": beats, "RANGE": [range(&state.beats), range(&state.beats)] })
        }
    }
}

fn range(range: &RangeInclusive<f64>) -> Value {
    let ends = [("MIN", *range.start()), ("MAX", *range.end())];
    ends.into_iter().filter(|(_, end)| end.is_finite()).collect()
}
