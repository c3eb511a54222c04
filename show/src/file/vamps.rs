//! The keys of a song's vamps.

use player_motion::Beat;

use super::cursor::Cursor;
use super::value::{POSITIONS, choice, number};
use crate::{At, VampPlan};

const MAX_VAMPS: usize = 256;

/// In the order of their beats.
pub(super) fn read(song: &Cursor) -> Vec<At<VampPlan>> {
    let tables = song.tables("vamps");
    if let Some(extra) = tables.get(MAX_VAMPS) {
        song.fault(extra.line, format_args!("a song may have {MAX_VAMPS} vamps"));
    }
    let mut vamps = Vec::from_iter(tables.iter().take(MAX_VAMPS).filter_map(vamp));
    vamps.sort_by(|a, b| a.value.beats.start.0.total_cmp(&b.value.beats.start.0));
    for pair in vamps.windows(2).filter(|pair| pair[0].value.beats.end > pair[1].value.beats.start) {
        song.fault(pair[1].line, format_args!("this vamp starts inside the one at line {}", pair[0].line));
    }
    vamps
}

fn vamp(table: &Cursor) -> Option<At<VampPlan>> {
    let [from, to] = [("from", "32"), ("to", "40")].map(|(key, example)| {
        table.need(key, example, |value| number(value, &POSITIONS)).map(|it| Beat(it.value))
    });
    let leaves_at_bar =
        table.get("leave", |value| choice(value, &[(false, "end"), (true, "bar")])).unwrap_or(false);
    table.finish("a vamp");
    let beats = from?..to?;
    if beats.is_empty() {
        table
            .fault(table.line, "a vamp's `to` is the beat after its last, so it must be greater than `from`");
        return None;
    }
    Some(At { line: table.line, value: VampPlan { beats, leaves_at_bar } })
}
