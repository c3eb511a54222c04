//! The keys for timecode, MIDI and Link.

use player_motion::Seconds;
use player_sync::{FrameRate, MidiKind, Timecode};
use toml::de::DeValue;

use super::cursor::Cursor;
use super::value::{boolean, choice, list, milliseconds, number, numbers, text, whole};
use crate::{At, BusPlan, MidiInputPlan, MidiOutputPlan, MidiRule, Plan, SyncPlan, TimecodePlan};

const LTC_DB: f64 = -12.0;
/// Of inputs, and as many again of outputs. Each has a thread.
const MAX_PORTS: usize = 16;

/// The keys at the top of the file. `outputs` are the tables that have `midi`.
pub(super) fn read<'a, 's>(show: &Cursor<'a, 's>, outputs: &[Cursor<'a, 's>]) -> SyncPlan {
    let (usual, inputs) = (SyncPlan::default(), show.tables("midi_inputs"));
    for extra in [outputs.get(MAX_PORTS), inputs.get(MAX_PORTS)].into_iter().flatten() {
        extra.fault(extra.line, format_args!("a show may have {MAX_PORTS} MIDI ports each way"));
    }
    let freewheel = |value: &DeValue| number(value, &(0.0..=3_600_000.0)).map(|ms| Seconds(ms / 1e3));
    SyncPlan {
        follow: None,
        offset: show.get("follow_offset_ms", milliseconds).unwrap_or(usual.offset),
        freewheel: show.get("freewheel_ms", freewheel).unwrap_or(usual.freewheel),
        ltc_lead: show.get("ltc_lead_ms", milliseconds).unwrap_or(usual.ltc_lead),
        leads_link: show.get("lead_link", boolean).unwrap_or(false),
        midi_outputs: outputs.iter().take(MAX_PORTS).filter_map(output).collect(),
        midi_inputs: inputs.iter().take(MAX_PORTS).filter_map(input).collect(),
    }
}

pub(super) fn timecode(show: &Cursor, buses: &[BusPlan]) -> TimecodePlan {
    let rate = |value: &DeValue| {
        let typed =
            value.as_str().map(String::from).or(number(value, &(0.0..=1e3)).ok().map(|it| it.to_string()));
        let word = typed.unwrap_or_default().to_lowercase().replace(' ', "").replace(',', ".");
        let found = FrameRate::ALL.iter().find(|it| it.1 == word).map(|it| it.0);
        found.ok_or("write 24, 25, \"29.97df\" for drop-frame, or 30".into())
    };
    let (rate, level) = (show.get("timecode_fps", rate), show.get("ltc_db", |it| number(it, &(-60.0..=0.0))));
    let bus = buses.iter().find(|it| it.name == BusPlan::TIMECODE).map(|it| it.bus.clone());
    TimecodePlan { rate: rate.unwrap_or_default(), ltc: bus.map(|bus| (bus, level.unwrap_or(LTC_DB))) }
}

/// Checks the songs' timecodes against each other. The only song of a show needs none.
pub(super) fn settle_timecodes(plan: &mut Plan, show: &Cursor) {
    if let [only] = &mut plan.songs[..] {
        only.timecode.get_or_insert(At { line: only.line, value: Timecode::default() });
    }
    let mut starts = std::collections::BTreeMap::new();
    for At { line, value: start } in plan.songs.iter().filter_map(|song| song.timecode.as_ref()) {
        let first = *starts.entry(*start).or_insert(*line);
        if !start.exists_at(plan.timecode.rate) {
            let (_, rate) = FrameRate::ALL[plan.timecode.rate as usize];
            show.fault(
                *line,
                format_args!("timecode: no frame is called {start} with timecode_fps at {rate}"),
            );
        } else if first != *line {
            show.fault(
                *line,
                format_args!("timecode: it overlaps the song of line {first}, which also starts at {start}"),
            );
        }
    }
}

fn output(table: &Cursor) -> Option<At<MidiOutputPlan>> {
    let port = table.get_at("midi", text);
    let is_clock = |value: &DeValue| choice(value, &[(true, "clock"), (false, "mtc")]);
    let send = table.need("send", "[\"clock\", \"mtc\"]", |value| list(value, is_clock));
    let lead = table.get("lead_ms", milliseconds).unwrap_or_default();
    // Every other output has these, and they do no harm here.
    let _ = (table.get("rig", text), table.get("name", text));
    table.finish("a MIDI output");
    let (At { line, value: port }, send) = (port?, send?.value);
    let value =
        MidiOutputPlan { port, sends_clock: send.contains(&true), sends_mtc: send.contains(&false), lead };
    Some(At { line, value })
}

fn input(table: &Cursor) -> Option<At<MidiInputPlan>> {
    let (port, msc) =
        (table.need("port", "\"nanoKONTROL\"", text), table.get("msc", |it| whole(it, 0..=127)));
    let rules = Vec::from_iter(table.tables("map").iter().filter_map(rule));
    table.finish("a MIDI input");
    if !table.has("msc") && !table.has("map") && !table.has_fault() {
        table.fault(table.line, "this MIDI input does nothing; give it a map, or a device id in msc");
    }
    port.map(|At { line, value: port }| At { line, value: MidiInputPlan { port, msc, rules } })
}

fn rule(table: &Cursor) -> Option<At<MidiRule>> {
    let number = |value: &DeValue| match value.as_str() {
        Some(_) => {
            choice(value, &[(None, "any")]).map_err(|_| "write a number from 0 to 127, or \"any\"".into())
        }
        None => whole(value, 0..=127).map(Some),
    };
    let kinds =
        [(MidiKind::Note, "note"), (MidiKind::Controller, "controller"), (MidiKind::Program, "program")];
    let given =
        Vec::from_iter(kinds.into_iter().filter_map(|(kind, key)| Some((kind, table.get(key, number)?))));
    let (channel, command) =
        (table.get("channel", |it| whole(it, 1..=16)), table.need("command", "\"go\"", text));
    let to = table.get("to", |value| numbers(value, &(-1e9..=1e9), "[0, 1]"));
    table.finish("an entry of a MIDI map");
    if given.len() != 1 && !table.has_fault() {
        table.fault(table.line, "an entry of a MIDI map has one of note, controller and program");
    }
    let (&(kind, number), At { line, value: command }) = (given.first()?, command?);
    // Songs count from 1.
    let usual = if kind == MidiKind::Program { [1.0, 128.0] } else { [0.0, 1.0] };
    Some(At { line, value: MidiRule { kind, number, channel, command, to: to.unwrap_or(usual) } })
}
