//! Beat grids as DJs and rhythm games keep them: points in time, each on a beat, with a tempo from there on.

use player_documents::{Result, Within};

use super::tempo_track::TempoTrack;

/// A point that comes less than this share of a beat after one of the old grid's beats takes that beat's place.
const LATE: f64 = 0.2;
/// Files round their times to a millisecond and their tempi to a hundredth.
const TIME_ROUNDING: f64 = 0.0015;
const BPM_ROUNDING: f64 = 0.005;

pub(super) struct GridPoint {
    pub(super) line: usize,
    pub(super) seconds: f64,
    pub(super) bpm: f64,
    /// Beats to a bar.
    pub(super) bar: f64,
    /// This beat's place in its bar, from 1.
    pub(super) position: f64,
}

/// Numbers the beats from the first point. There must be one. `end` is the song's length in seconds, or 0.
pub(super) fn to_track(mut points: Vec<GridPoint>, end: f64) -> Result<TempoTrack> {
    points.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    let (mut track, mut beat) = (TempoTrack::default(), 0.0);
    for (index, point) in points.iter().enumerate() {
        let beats_until = |seconds: f64| (seconds - point.seconds) * point.bpm / 60.0;
        let exact = points.get(index + 1).map(|next| beats_until(next.seconds));
        let whole = exact.map_or(1.0, |exact| (exact - LATE).ceil());
        let mut add = || {
            track.anchor(beat, point.seconds)?;
            track.metre(beat + (1.0 - point.position).rem_euclid(point.bar), point.bar)?;
            let rounding = TIME_ROUNDING * point.bpm / 60.0 + whole * BPM_ROUNDING / point.bpm;
            match exact {
                // The next point is off this grid, so only the beat before it changes its length.
                Some(exact) if (exact - whole).abs() > rounding => {
                    track.anchor(beat + whole - 1.0, point.seconds + (whole - 1.0) * 60.0 / point.bpm)
                }
                Some(_) => Ok(()),
                None => track.end_at_tempo(point.bpm, beat + beats_until(end)),
            }
        };
        if whole > 0.0 {
            add().within(|| format!("line {}", point.line))?;
            beat += whole;
        }
    }
    Ok(track)
}
