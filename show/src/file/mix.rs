//! The keys for what is heard, and where: the buses, and a song's stems, click, start and end.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use player_documents::nearest;
use player_motion::{Beat, typed};
use player_transport::{Bus, Fader};
use toml::de::DeValue;

use super::cursor::Cursor;
use super::value::{POSITIONS, expected, list, number, text, whole};
use crate::{At, BusPlan, MixPlan, SongPoint, StemPlan};

const MAX_OUTPUT: u16 = 256;
const MAX_STEMS: usize = 64;
const GAINS_DB: RangeInclusive<f64> = -120.0..=24.0;

/// With any bus there is a `main` one, on the first two outputs unless it is given.
pub(super) fn buses(show: &Cursor) -> Vec<BusPlan> {
    let (tables, mut buses) = (show.tables("buses"), Vec::<BusPlan>::new());
    for (table, (name, At { line, value })) in
        tables.iter().flat_map(|it| it.entries().map(move |entry| (it, entry)))
    {
        let name = name.to_lowercase();
        let outputs = list(value, |it| whole(it, 1..=MAX_OUTPUT).map(|output| usize::from(output) - 1));
        let outputs =
            outputs.and_then(|all| match (1..all.len()).find(|&nth| all[..nth].contains(&all[nth])) {
                _ if buses.iter().any(|it| it.name == name) => {
                    Err("is set twice, in different letter case".into())
                }
                Some(twice) => Err(format!("has output {} twice", all[twice] + 1)),
                None => Ok(all),
            });
        let fix = "write the device's outputs from 1, as in [1, 2]";
        let outputs =
            outputs.map_err(|cause| table.fault(line, format_args!("the bus {name}: {cause}; {fix}")));
        let fader = match &*name {
            BusPlan::CLICK => Fader::Panic,
            BusPlan::TIMECODE => Fader::Fixed,
            _ => Fader::Master,
        };
        buses.push(BusPlan { line, name, bus: Bus { outputs: outputs.unwrap_or_default(), fader } });
    }
    if let Some(first) = buses.first().filter(|_| buses.iter().all(|it| it.name != BusPlan::MAIN)) {
        buses.push(BusPlan { line: first.line, name: BusPlan::MAIN.into(), bus: Bus::front(2) });
    }
    buses
}

pub(super) fn song(
    song: &Cursor,
    buses: &[BusPlan],
    path: impl Fn(&DeValue) -> Result<PathBuf, String>,
) -> MixPlan {
    let named = |name: &str| buses.iter().find(|it| it.name == name).map(|it| it.bus.clone());
    let bus_of = |table: &Cursor, key| table.get(key, |value| bus(value, buses));
    let gain_of = |table: &Cursor, key| table.get(key, |value| number(value, &GAINS_DB)).unwrap_or(0.0);
    let stem = |table: &Cursor| {
        let audio = table.need("audio", "\"drums.wav\"", &path);
        let (bus, gain_db) =
            (bus_of(table, "bus").unwrap_or(named(BusPlan::MAIN)), gain_of(table, "gain_db"));
        table.finish("a stem");
        Some(StemPlan { audio: audio?, bus, gain_db })
    };
    let stems = song.tables_like("stems", "tables, as in [{ audio = \"keys.wav\" }]");
    if let Some(extra) = stems.get(MAX_STEMS) {
        song.fault(extra.line, format_args!("a song may have {MAX_STEMS} stems"));
    }
    let main = named(BusPlan::MAIN);
    // A click on any bus but the main one is for the band, so the master volume leaves it alone.
    let for_the_band =
        |bus: Bus| if Some(&bus) == main.as_ref() { bus } else { Bus { fader: Fader::Panic, ..bus } };
    MixPlan {
        stems: stems.iter().take(MAX_STEMS).filter_map(stem).collect(),
        bus: bus_of(song, "bus").unwrap_or(main.clone()),
        gain_db: gain_of(song, "gain_db"),
        click_bus: bus_of(song, "click_bus")
            .unwrap_or(named(BusPlan::CLICK).or(main.clone()))
            .map(for_the_band),
        click_db: gain_of(song, "click_db"),
        count_in: song.get("count_in", |value| whole(value, 0..=16)).unwrap_or(0),
        start: song.get_at("start", point),
        end: song.get_at("end", point),
    }
}

/// `None` is the main bus of a show that names none.
fn bus(value: &DeValue, buses: &[BusPlan]) -> Result<Option<Bus>, String> {
    let name = text(value)?.trim().to_lowercase();
    let found = buses.iter().find(|it| it.name == name).map(|it| it.bus.clone());
    if found.is_some() || name == BusPlan::MAIN {
        return Ok(found);
    }
    Err(match nearest(&name, buses.iter().map(|it| it.name.as_str())) {
        Some(known) => format!("there is no bus {name:?}; did you mean {known:?}?"),
        None if buses.is_empty() => {
            format!("there is no bus {name:?}; give it its outputs under [buses], as in {name} = [3]")
        }
        None => format!(
            "there is no bus {name:?}; [buses] has {}",
            Vec::from_iter(buses.iter().map(|it| &*it.name)).join(", ")
        ),
    })
}

fn point(value: &DeValue) -> Result<SongPoint, String> {
    match value.as_str() {
        Some(time) if time.contains(':') => typed::time(time.trim()).map(SongPoint::Time),
        Some(_) => Err(expected("a beat, or a time such as \"1:02.5\"", value)),
        None => number(value, &POSITIONS).map(|beat| SongPoint::Beat(Beat(beat))),
    }
}
