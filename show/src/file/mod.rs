//! Reads a show file into a plan.

mod cursor;
mod lights;
mod mix;
mod outputs;
mod rules;
mod settings;
mod songs;
mod sync;
mod tempo;
mod text;
mod value;
mod vamps;

use std::path::Path;

use anyhow::Result;
use player_authoring::inputs;
use player_documents::{Fingerprint, file, nearest};

use self::cursor::Cursor;
pub use self::songs::STAGE_SIZES;
use self::songs::SongReader;
use self::text::{ShowText, to_text};
use self::value::{boolean, choice, number};
use crate::timeout::read_with_timeout;
use crate::{At, AudioLoss, Findings, Plan, WrittenIn};

/// The name of the show file in a folder that stands for it.
pub const SHOW_FILE: &str = "show.toml";
const VERSION: f64 = 1.0;
pub(crate) const MAX_BYTES: u64 = 1 << 20;

/// As much of the show as is valid, with its faults among the findings. Only an unreadable file is an error.
pub fn read(path: &Path) -> Result<(Plan, Findings)> {
    Ok(from_text(&read_with_timeout(path, &mut |_, _| {}, |path, _| read_text(path))?, path))
}

/// The fingerprint of what a show file holds now, as in [`Plan::content`]. `None` if it cannot be read.
pub fn content_of(path: &Path) -> Option<Fingerprint> {
    read_text(path).ok().map(|text| Fingerprint::of_bytes(text.as_bytes()))
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    inputs::named(path, file::read_at_most(path, MAX_BYTES).and_then(|bytes| to_text(&bytes)))
}

pub(crate) fn from_text(text: &str, path: &Path) -> (Plan, Findings) {
    let content = Some(Fingerprint::of_bytes(text.as_bytes()));
    let mut plan = Plan { written_in: WrittenIn::File(path.into()), content, ..Plan::default() };
    let mut findings = Findings::new(&plan.written_in);
    let text = ShowText::new(text, &mut findings);
    if let Some(table) = text.parse() {
        fill(&mut plan, &Cursor::new(&text, &table, 1), path.parent().unwrap_or(Path::new("")));
    }
    (plan, findings)
}

fn fill(plan: &mut Plan, show: &Cursor, folder: &Path) {
    let version = show.need("version", "1", |value| number(value, &(0.0..=1e9)));
    if let Some(At { line, value }) = version.filter(|version| version.value != VERSION) {
        return show.fault(
            line,
            format_args!("version {value} is not supported; this player reads version {VERSION}"),
        );
    }
    plan.name = show.get("name", value::text);
    let losses = [(AudioLoss::Hold, "hold"), (AudioLoss::Freewheel, "freewheel")];
    plan.on_audio_loss = show.get("on_audio_loss", |value| choice(value, &losses)).unwrap_or_default();
    plan.go_releases = show.get("go_releases", boolean).unwrap_or(false);
    (plan.settings, plan.buses) = (settings::read(show), mix::buses(show));
    let (songs, outputs, rigs) = (show.tables("songs"), show.tables("outputs"), show.tables("rigs"));
    let (midi_outputs, outputs): (Vec<_>, Vec<_>) = outputs.into_iter().partition(|it| it.has("midi"));
    (plan.timecode, plan.sync) = (sync::timecode(show, &plan.buses), sync::read(show, &midi_outputs));
    show.finish("a show");
    for (count, key) in [(songs.len(), "songs"), (outputs.len() + midi_outputs.len(), "outputs")] {
        if count == 0 && !show.has_fault() {
            show.text.fault(1, format_args!("a show needs at least one [[{key}]] table"));
        }
    }
    let mut reader =
        SongReader { folder, buses: plan.buses.clone(), rigs: Vec::new(), rig_lines: Vec::new() };
    plan.songs = songs.iter().zip(1..).map(|(song, number)| reader.song(song, number)).collect();
    sync::settle_timecodes(plan, show);
    warn_of_doubled_names(plan, &mut show.text.findings.borrow_mut());
    plan.outputs = outputs::read(&outputs, &reader.rigs, &plan.songs);
    for rig in &rigs {
        reader.rig(rig, plan);
    }
    for (rig, (name, &line)) in reader.rigs.iter().zip(&reader.rig_lines).enumerate() {
        if plan.outputs.iter().all(|output| output.rig != rig) && !outputs.iter().any(Cursor::has_fault) {
            let sent = plan.outputs.iter().map(|output| reader.rigs[output.rig].as_str());
            let fix = nearest(name.as_str(), sent).map(|it| format!("; did you mean rig = {it:?}?"));
            let cause = format!("no output sends the rig {name}{}", fix.unwrap_or_default());
            show.text.findings.borrow_mut().warn(line, cause);
        }
    }
    plan.rigs = reader.rigs;
}

/// A reprise may well have its song's name, so this is no fault.
fn warn_of_doubled_names(plan: &Plan, findings: &mut Findings) {
    let mut first_lines = std::collections::HashMap::new();
    for song in &plan.songs {
        let first = *first_lines.entry(song.name.to_lowercase()).or_insert(song.line);
        if first != song.line {
            let cause =
                "has the same name, and choosing a song by name finds that one; give each its own name";
            findings.warn(song.line, format_args!("{}: the song at line {first} {cause}", song.name));
        }
    }
}
