//! A beat for every moment of a song, at one rate of counting.

use super::counting_rate::at_one_rate;
use super::evidence::Evidence;
use super::peaks::peaks;
use super::tracking::{TrackedBeat, track};

/// The period that is preferred a little, where two fit alike.
const USUAL_PERIOD: f64 = 0.48;
/// Log odds a second. A pulse as faint as this is followed on through passages that would not show it alone.
const FAINT: f64 = 2.0;

pub(super) struct Pulse {
    /// From the first that is heard to the last. There are at least four.
    pub beats: Vec<TrackedBeat>,
    /// Log odds for each second of them.
    pub strength: f64,
}

/// `hint` is a period in seconds.
pub(super) fn find(evidence: &Evidence, hint: Option<f64>) -> Option<Pulse> {
    let preference = |period: f64| match hint {
        Some(hint) => 1.0 - 60.0 * ((period / hint).ln().abs() - 0.12).max(0.0),
        None => -(period / USUAL_PERIOD).log2().powi(2) * period,
    };
    let peaks = peaks(&evidence.activations);
    let follow = |lenience: f64| {
        let (mut beats, odds) = track(evidence, &peaks, &|period| preference(period) + lenience * period);
        beats.retain(|beat| beat.seconds < evidence.length);
        (filled(&at_one_rate(&beats)), odds)
    };
    let span = |beats: &[TrackedBeat]| match beats {
        [first, _, _, .., last] => Some(last.seconds - first.seconds),
        _ => None,
    };
    let (mut beats, odds) = follow(0.0);
    // The longer that talk goes on, the likelier a few of its words are to fall in time.
    if odds < 5.0 + 1.3 * evidence.length.ln() {
        return None;
    }
    let heard = span(&beats)?;
    if odds / heard < FAINT && heard < 0.7 * evidence.length {
        beats = follow(FAINT).0;
    }
    Some(Pulse { strength: odds / span(&beats)?, beats })
}

/// Pauses get as many beats as best fit the tempo around them.
fn filled(beats: &[TrackedBeat]) -> Vec<TrackedBeat> {
    let mut all = Vec::from_iter(beats.first().copied());
    for (index, pair) in beats.windows(2).enumerate() {
        let (gap, later) = (pair[1].seconds - pair[0].seconds, beats[(index + 8).min(beats.len() - 1)]);
        let count = (gap / pair[0].period.midpoint(later.period)).round().max(1.0);
        let count = if gap < 1.45 * pair[0].period { 1.0 } else { count };
        let period = gap / count;
        let between = |step| TrackedBeat {
            seconds: pair[0].seconds + step as f64 * period,
            height: 0.0,
            period,
            is_fresh: false,
        };
        all.extend((1..count as usize).map(between).chain([pair[1]]));
    }
    all
}
