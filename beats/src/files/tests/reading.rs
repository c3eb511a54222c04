//! What the tests ask of a file.

use player_documents::Result;
use player_motion::Exact;

use crate::{FoundTempo, Origin, TempoOptions, files};

pub(super) fn read(bytes: &[u8], origin: Origin) -> Result<FoundTempo> {
    files::read(bytes, &TempoOptions { origin, ..TempoOptions::default() })
}

pub(super) fn read_track(text: &str, track: &str) -> Result<FoundTempo> {
    files::read(text.as_bytes(), &TempoOptions { track: Some(track.into()), ..TempoOptions::default() })
}

pub(super) fn found(bytes: impl AsRef<[u8]>) -> FoundTempo {
    let bytes = bytes.as_ref();
    read(bytes, Origin::Downbeat)
        .unwrap_or_else(|error| panic!("{error}\n{}", String::from_utf8_lossy(bytes)))
}

/// The seconds of some beats, to a tenth of a millisecond.
pub(super) fn times<const N: usize>(tempo: &FoundTempo, beats: [f64; N]) -> [f64; N] {
    let seconds = |beat| tempo.beats.map.seconds_at(&Exact::from_float(beat).unwrap()).unwrap().to_f64();
    beats.map(|beat| (seconds(beat) * 1e4).round() / 1e4)
}

/// The beat at which each metre starts, and the length of its bars.
pub(super) fn metres(tempo: &FoundTempo) -> Vec<(f64, f64)> {
    tempo.beats.bars.iter().flat_map(|bars| bars.metres()).map(|it| (it.from.0, it.beats)).collect()
}

pub(super) fn sections(tempo: &FoundTempo) -> Vec<(&str, f64)> {
    tempo.beats.sections.iter().map(|it| (&*it.name, it.beat.0)).collect()
}

/// Each anchor's beat and seconds.
pub(super) fn anchors(bytes: impl AsRef<[u8]>, origin: Origin) -> Vec<(f64, f64)> {
    let bytes = bytes.as_ref();
    let tempo =
        read(bytes, origin).unwrap_or_else(|error| panic!("{error}\n{}", String::from_utf8_lossy(bytes)));
    assert!(tempo.beats.map.extrapolate);
    tempo.beats.map.anchors().iter().map(|anchor| (anchor.beat.to_f64(), anchor.seconds.to_f64())).collect()
}

pub(super) fn refusal(bytes: impl AsRef<[u8]>) -> String {
    read(bytes.as_ref(), Origin::Downbeat).unwrap_err().to_string()
}
