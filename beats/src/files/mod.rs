//! Tempo files as people have them, recognised by their content.

mod ableton;
mod beat_list;
mod choice;
mod grid_points;
mod jams;
mod json;
mod list;
mod midi;
mod midi_events;
mod osu;
mod reaper;
mod refusal;
mod rekordbox;
mod stemlab;
mod stepmania;
mod tempo_track;
mod xml;

#[cfg(test)]
mod tests;

use std::io::{BufRead, BufReader, Read};

use flate2::bufread::GzDecoder;
use player_documents::file::MAX_DOCUMENT_BYTES;
use player_documents::json::{Value, parse};
use player_documents::{Error, Kind, Result, lines, require};
use player_motion::BeatMap;

use self::choice::TrackChoice;
use self::refusal::EXPECTED;
use crate::{FoundTempo, Origin, TempoOptions};

/// Reads any tempo file.
pub fn read(bytes: &[u8], options: &TempoOptions) -> Result<FoundTempo> {
    let choice = TrackChoice::new(options.track.as_deref());
    let mut found = match bytes {
        [0x1f, 0x8b, ..] => from_gzip(bytes, options.origin, &choice)?,
        _ => from_plain(bytes, options.origin, &choice)?,
    };
    found.warnings.extend(choice.unused());
    Ok(found)
}

fn from_gzip(bytes: &[u8], origin: Origin, choice: &TrackChoice) -> Result<FoundTempo> {
    let damaged = |error| Error::malformed(format!("its gzip data is damaged or cut short ({error})"));
    let mut unpacked = BufReader::with_capacity(1 << 16, GzDecoder::new(bytes));
    if unpacked.fill_buf().map_err(damaged)?.trim_ascii_start().starts_with(b"<?xml") {
        return from_xml(unpacked, origin, choice);
    }
    let mut plain = Vec::new();
    let size = unpacked.take(MAX_DOCUMENT_BYTES + 1).read_to_end(&mut plain).map_err(damaged)? as u64;
    require!(size <= MAX_DOCUMENT_BYTES => TooLarge, "it unpacks to more than {} MiB", MAX_DOCUMENT_BYTES >> 20);
    from_plain(&plain, origin, choice)
}

fn from_plain(bytes: &[u8], origin: Origin, choice: &TrackChoice) -> Result<FoundTempo> {
    if let Some(bytes) = midi_events::unwrapped(bytes) {
        return midi::read(bytes, origin);
    }
    refusal::check_signature(bytes)?;
    let Some(text) = player_documents::text(bytes).ok().filter(|text| !text.contains('\0')) else {
        // JSON comes in more encodings than other text.
        let cause = format!("not a tempo file: {EXPECTED}. If it is a list, save the file as UTF-8");
        return from_json(parse(bytes).map_err(|_| Error::malformed(cause))?, origin, choice);
    };
    require!(!text.trim().is_empty(), "the file is empty");
    let start = text.trim_start();
    let opens_with = |mark: &str| lines(&text).take(4).any(|(_, line)| line.trim_start().starts_with(mark));
    // A title in brackets is not JSON.
    let opens_list =
        |rest: &str| rest.trim_start().starts_with(|c: char| c.is_ascii_digit() || "-{[]\"".contains(c));
    if opens_with("<REAPER_PROJECT") {
        reaper::read(&text, origin)
    } else if start.starts_with('<') {
        from_xml(text.as_bytes(), origin, choice)
    } else if opens_with("osu file format") || opens_with("[TimingPoints]") {
        osu::read(&text, origin)
    } else if stepmania::is_chart(&text) {
        stepmania::read(&text, origin, choice)
    } else {
        refusal::check_lines(&text)?;
        match opens_with("{") || start.strip_prefix('[').is_some_and(opens_list) {
            true => from_json(parse(bytes)?, origin, choice),
            false => list::read(&text, choice)?.into_tempo(origin),
        }
    }
}

fn from_xml(input: impl BufRead, origin: Origin, choice: &TrackChoice) -> Result<FoundTempo> {
    let (mut set, mut collection) = (None::<ableton::LiveSet>, rekordbox::Collection::default());
    xml::walk(input, |element| match element.root() {
        "Ableton" => set.get_or_insert_default().take(element),
        "DJ_PLAYLISTS" => collection.take(element),
        other => Err(refusal::of_xml(other)),
    })?;
    set.map_or_else(|| collection.into_tempo(origin, choice), |set| set.into_tempo(origin))
}

fn from_json(document: Value, origin: Origin, choice: &TrackChoice) -> Result<FoundTempo> {
    if Kind::of(&document).is_some() || document.get("anchors").is_some() {
        let map = BeatMap::from_json(document)?;
        Ok(FoundTempo::new(map.into(), "beat map", "the map's own", Vec::new()))
    } else if document.get("schema") == Some(&"stemlab.beat-timeline.v1".into()) {
        stemlab::read(document, origin)
    } else if jams::is_jams(&document) {
        jams::read(&document, choice)?.into_tempo(origin)
    } else {
        json::read(&document, choice)?.into_tempo(origin)
    }
}
