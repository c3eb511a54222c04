//! What a page sends, over its WebSocket and to change the show.

use player_show::edit::Change;
use serde::Deserialize;
use serde_json::{Map, Value};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum PageMessage {
    /// With the page's own time, which comes back beside ours.
    Ping(f64),
    /// The page's lead, in milliseconds.
    Lead(f64),
    /// As it would be typed, and the page's estimate of our time when it was given.
    Command(String, f64),
    Lock(bool),
}

#[derive(Deserialize)]
pub(super) struct EditRequest {
    pub version: String,
    #[serde(flatten)]
    pub edit: Edit,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Edit {
    Changes(Vec<Change>),
    Undo {},
    Redo {},
    /// Each beat from beat 0, as its seconds and its position in its bar.
    Beats {
        song: usize,
        beats: Vec<(f64, u16)>,
        sections: Map<String, Value>,
    },
    Choreograph {
        song: usize,
        from: f64,
        to: f64,
    },
}
