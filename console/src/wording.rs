//! The state in words, for the screen and the status line.

use player_documents::number;
use player_engine::{RigState, ShowState};

/// `0:12.4 / 0:35.0  bar 6 [.#..]  110 BPM`
pub(crate) fn position(state: &ShowState) -> String {
    let (bar, beat) = state.bar_and_beat();
    let lamps: String = (0..state.bar().beats().ceil().min(16.0) as i32)
        .map(|lamp| if lamp == beat { '#' } else { '.' })
        .collect();
    let length = state.length.map(|length| format!(" / {length}")).unwrap_or_default();
    format!("{}{length}  bar {} [{lamps}]  {} BPM", state.status.seconds, bar + 1, number(state.status.bpm))
}

/// `groove (held) > solo  HOLD rifle`
pub(crate) fn activity(RigState { activity, held, .. }: &RigState) -> String {
    let is_held = if activity.is_holding { " (held)" } else { "" };
    let clip = activity.clip.as_ref().map_or("no clip yet".into(), |clip| format!("{clip}{is_held}"));
    let waiting = activity.waiting.as_ref().map(|clip| format!(" > {clip}")).unwrap_or_default();
    format!("{clip}{waiting}{}", held.as_ref().map(|pose| format!("  HOLD {pose}")).unwrap_or_default())
}
