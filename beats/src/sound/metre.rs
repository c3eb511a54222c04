//! Counts the beats into bars.

use std::ops::Range;

use super::evidence::Evidence;
use super::recurrence::Recurrence;

/// Beats to a bar, with the log odds against each beat of such a bar.
const METRES: [(u16, f64); 6] = [(2, 0.4), (3, 0.05), (4, 0.0), (5, 0.1), (6, 0.15), (7, 0.15)];
/// Log odds against a change of metre, against half a bar of four, and against any other short bar.
const CHANGE: f64 = 25.0;
const HALF_BAR: f64 = 18.0;
const SHORT_BAR: f64 = 27.0;
/// The log odds that a recurrence of 1 is worth on each beat.
const RECURRENCE: f64 = 4.0;

/// Each beat's place in its bar, from 1, by Viterbi's algorithm over metres and places.
pub(super) fn count(evidence: &Evidence, times: &[f64]) -> Vec<u16> {
    let states = Vec::from_iter(
        METRES.iter().flat_map(|&(beats, cost)| (1..=beats).map(move |place| (beats, place, cost))),
    );
    let (recurrence, mut scores, mut sources) =
        (Recurrence::new(evidence, times), vec![0.0; states.len()], Vec::new());
    for (beat, odds) in downbeat_odds(evidence, times).into_iter().enumerate() {
        let step = |&(beats, place, cost): &(u16, u16, f64)| {
            let own =
                RECURRENCE * recurrence.of_bars(beat, beats) - cost + if place == 1 { odds } else { 0.0 };
            let arrival = |from: usize| {
                (scores[from] + own - price((states[from].0, states[from].1), (beats, place)), from as u8)
            };
            (0..states.len()).map(arrival).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
        };
        let (next, from): (Vec<f64>, Vec<u8>) = states.iter().map(step).unzip();
        scores = next;
        sources.push(from);
    }
    let mut state = (0..states.len()).max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(0);
    let mut places = Vec::new();
    for from in sources.iter().rev() {
        places.push(states[state].1);
        state = from[state].into();
    }
    places.reverse();
    places
}

/// The log odds against going from one metre and place to the next.
fn price((old_beats, old_place): (u16, u16), (beats, place): (u16, u16)) -> f64 {
    let change = if old_beats == beats { 0.0 } else { CHANGE };
    match place {
        1 if old_place == old_beats => change,
        1 if (old_beats, old_place) == (4, 2) => change + HALF_BAR,
        1 => change + SHORT_BAR,
        _ if (old_beats, old_place + 1) == (beats, place) => 0.0,
        _ => f64::INFINITY,
    }
}

/// For each beat, the log odds that it starts a bar, against those of the beats around it.
pub(super) fn downbeat_odds(evidence: &Evidence, times: &[f64]) -> Vec<f64> {
    /// Chances below this say little.
    const FLOOR: f64 = 0.02;
    let odds = |&time: &f64| {
        let heard = evidence.near(time, 0.05);
        let (beat, downbeat) = (f64::from(heard.beat), f64::from(heard.downbeat));
        ((downbeat + FLOOR) / ((beat - downbeat).max(0.0) + 3.0 * FLOOR)).ln()
    };
    let raw = Vec::from_iter(times.iter().map(odds));
    let relative = |index: usize| {
        let around = &raw[index.saturating_sub(12)..raw.len().min(index + 13)];
        raw[index] - around.iter().sum::<f64>() / around.len() as f64
    };
    (0..raw.len()).map(relative).collect()
}

/// The beats of each bar. The first bar and the last may be incomplete.
pub(super) fn bars(places: &[u16]) -> Vec<Range<usize>> {
    let starts = Vec::from_iter(
        (0..=places.len()).filter(|&beat| beat == 0 || places.get(beat).is_none_or(|&it| it == 1)),
    );
    starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}
