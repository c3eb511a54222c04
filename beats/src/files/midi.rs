//! The tempi, metres and markers of a Standard MIDI file, with an anchor at every change of tempo.

use std::collections::BTreeMap;

use player_documents::{Result, require};
use player_motion::{Anchor, Beat, BeatMap, BpmStatus, Exact};
use player_transport::Section;

use super::midi_events::{damaged, scan};
use super::tempo_track::TempoTrack;
use crate::{FoundTempo, Origin};

/// Microseconds to a quarter note, until a file says otherwise.
const DEFAULT_TEMPO: i64 = 500_000;
const MARKER: u8 = 0x06;
const TEMPO: u8 = 0x51;
const TIME_SIGNATURE: u8 = 0x58;

pub(super) fn read(bytes: &[u8], origin: Origin) -> Result<FoundTempo> {
    // By tick. Of several events at one tick, the last holds.
    let (mut tempi, mut metres, mut markers) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
    let (per_beat, end) = scan(bytes, |tick, kind, data| {
        match (kind, data) {
            (TEMPO, &[high, middle, low, ..]) => {
                let tempo = i64::from(u32::from_be_bytes([0, high, middle, low]));
                require!(tempo > 0, "a tempo gives a beat no length; export it again");
                tempi.insert(tick, tempo);
            }
            (TEMPO, _) => return Err(damaged("a tempo is incomplete")),
            (TIME_SIGNATURE, &[count @ 1..=255, power @ 0..=8, ..]) => {
                metres.insert(tick, 4.0 * f64::from(count) / f64::from(1 << power));
            }
            (MARKER, name) => markers.push((tick, name)),
            _ => {}
        }
        BeatMap::check_room(tempi.len().max(metres.len()).max(markers.len()))
    })?;
    let beats = |tick: i64| tick as f64 / per_beat as f64;
    let first_tempo = tempi.keys().next().copied();
    let warning = match first_tempo {
        Some(0) => None,
        Some(tick) => Some(format!(
            "the first tempo comes {:.2} beats in, so MIDI's default of 120 BPM holds until then",
            beats(tick)
        )),
        None => Some("it states no tempo, so MIDI's default of 120 BPM is used".into()),
    };
    tempi.entry(0).or_insert(DEFAULT_TEMPO);
    metres.entry(0).or_insert(4.0);
    // The last segment continues for ever, so it must have the last tempo.
    let last_change = tempi.keys().next_back().copied().unwrap_or(0);
    tempi.insert(end.max(last_change + per_beat), DEFAULT_TEMPO);
    let (mut elapsed, mut before) = (0, (0, 0));
    let anchor = |(tick, tempo): (i64, i64)| {
        elapsed += (tick - before.0) * before.1;
        before = (tick, tempo);
        Anchor { seconds: Exact::ratio(elapsed, per_beat * 1_000_000), beat: Exact::ratio(tick, per_beat) }
    };
    let marker =
        |(tick, name)| Section { name: String::from_utf8_lossy(name).into(), beat: Beat(beats(tick)) };
    let mut track = TempoTrack {
        anchors: tempi.into_iter().map(anchor).collect(),
        metres: metres.into_iter().map(|(tick, beats)| (Exact::ratio(tick, per_beat), beats)).collect(),
        markers: markers.into_iter().map(marker).collect(),
        warnings: Vec::from_iter(warning),
        has_pickup: false,
    };
    track.drop_pickup();
    let mut found = track.into_tempo("MIDI file", "MIDI tempo map", origin)?;
    if first_tempo.is_none() {
        found.beats.map.bpm_status = BpmStatus::Estimated;
    }
    Ok(found)
}
