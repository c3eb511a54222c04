//! The state in words, for the screen and the status line.

use player_documents::number;
use player_engine::{GoAction, RigState, ShowState};

/// `0:12.4 / 0:35.0  bar 6 [.#..]  110 BPM`
pub(crate) fn position(state: &ShowState) -> String {
    let (bar, beat) = state.bar_and_beat();
    let beat_marks: String = (0..state.bar().beats().ceil().min(16.0) as i32)
        .map(|place| if place == beat { '#' } else { '.' })
        .collect();
    let length = state.length.map(|length| format!(" / {length}")).unwrap_or_default();
    let timecode = state.timecode.map(|it| format!("  {it}")).unwrap_or_default();
    format!(
        "{}{length}{timecode}  bar {} [{beat_marks}]  {} BPM",
        state.status.seconds,
        bar + 1,
        number(state.status.bpm)
    )
}

/// `VAMP 32-40, pass 2, repeats in 3 beats; GO leaves it`. It is empty if nothing is armed.
pub(crate) fn form(state: &ShowState) -> String {
    let repeat = state.repeat.as_ref().map(|it| format!("LOOP {}-{}", number(it.start.0), number(it.end.0)));
    let go = if state.go == GoAction::Release { "; GO leaves it" } else { "" };
    state.armed.as_ref().map(ToString::to_string).or(repeat).map(|it| it + go).unwrap_or_default()
}

/// `groove (held) > solo  HOLD rifle`
pub(crate) fn activity(RigState { activity, held, .. }: &RigState) -> String {
    let is_held = if activity.is_holding { " (held)" } else { "" };
    let clip = activity.clip.as_ref().map_or("no clip yet".into(), |clip| format!("{clip}{is_held}"));
    let waiting = activity.waiting.as_ref().map(|clip| format!(" > {clip}")).unwrap_or_default();
    let waiting =
        if activity.is_leaving && waiting.is_empty() { " > the song's own".into() } else { waiting };
    format!("{clip}{waiting}{}", held.as_ref().map(|pose| format!("  HOLD {pose}")).unwrap_or_default())
}
