//! The beat timeline that StemLab's editor saves.

use player_documents::json::Value;
use player_documents::{Result, Within, require};
use player_motion::{Anchor, BeatMap, Exact, PhaseStatus};

use crate::{FoundTempo, Origin};

pub(super) fn read(document: Value, origin: Origin) -> Result<FoundTempo> {
    let mut fields = document.into_fields()?;
    let rate = fields.read("source_audio", |audio| {
        audio.into_fields()?.read("sample_rate", |rate| rate.into_integer_in(1..=i32::MAX))
    })?;
    let mut anchors = fields.read("beats", |beats| {
        let beats = beats.into_list()?;
        BeatMap::check_room(beats.len())?;
        Value::List(beats).into_each("beat", |entry| {
            let mut fields = entry.into_fields()?;
            let seconds = Exact::ratio(fields.read("frame", Value::into_integer)?, rate.into());
            Ok(Anchor { seconds, beat: fields.read("beat", Value::into_integer)?.into() })
        })
    })?;
    require!(!anchors.is_empty(), "it lists no beats");
    let (zero, beat_zero) = match origin {
        Origin::Downbeat => {
            (fields.read("origin_beat", Value::into_integer)?.into(), "the file's origin_beat")
        }
        Origin::First => (anchors[0].beat.clone(), "the first beat"),
    };
    anchors.iter_mut().for_each(|anchor| anchor.beat = &anchor.beat - &zero);
    let mut map = BeatMap::new(anchors, "StemLab beat timeline").within(|| "beats")?;
    map.phase_status = PhaseStatus::Supplied;
    Ok(FoundTempo::new(map.into(), "StemLab timeline", beat_zero, Vec::new()))
}
