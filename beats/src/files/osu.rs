//! The timing points of an osu! beatmap.

use player_documents::{Result, Within, lines, require};
use player_motion::BeatMap;

use super::grid_points::{GridPoint, to_track};
use super::tempo_track::{checked_bpm, finite, quarter_notes};
use crate::{FoundTempo, Origin};

pub(super) fn read(text: &str, origin: Origin) -> Result<FoundTempo> {
    let (mut part, mut points, mut end) = ("", Vec::new(), 0.0f64);
    for (line, text) in lines(text) {
        let text = text.split("//").next().unwrap_or("").trim();
        match part {
            _ if text.is_empty() => {}
            _ if text.starts_with('[') => part = text,
            "[TimingPoints]" => points.extend(point(line, text).within(|| format!("line {line}"))?),
            "[HitObjects]" => {
                end = end.max(text.split(',').nth(2).and_then(|ms| finite(ms).ok()).unwrap_or(0.0))
            }
            _ => {}
        }
        BeatMap::check_room(points.len())?;
    }
    require!(
        !points.is_empty(),
        "this osu! beatmap has no timing point that sets a tempo; time it in the editor"
    );
    to_track(points, end / 1e3)?.into_tempo("osu! beatmap", "osu! timing points", origin)
}

/// `None` for a point that only sets the speed of sliders. Old versions have fewer fields.
fn point(line: usize, text: &str) -> Result<Option<GridPoint>> {
    let field = |index: usize| text.split(',').nth(index).map_or("", str::trim);
    if field(6) == "0" || field(1).starts_with('-') {
        return Ok(None);
    }
    let bar = if matches!(field(2), "" | "0") { 4.0 } else { quarter_notes(finite(field(2))?, 4.0)? };
    let (seconds, bpm) = (finite(field(0))? / 1e3, checked_bpm(60_000.0 / finite(field(1))?)?);
    Ok(Some(GridPoint { line, seconds, bpm, bar, position: 1.0 }))
}
