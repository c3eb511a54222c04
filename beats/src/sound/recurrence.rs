//! After how many beats the music comes round again, which tells its metre where the accents do not.

use std::array;

use super::evidence::{Evidence, mean_of};

/// Four bars of seven.
const LAGS: usize = 28;
/// Beats on each side that are taken into account.
const REACH: usize = 32;

/// A loop that repeats exactly must not outweigh clear accents.
const MOST: f64 = 0.2;

/// For each beat, how much more alike than usual the beats around it are to those so many beats earlier.
pub(super) struct Recurrence(Vec<[f32; LAGS]>);

impl Recurrence {
    pub(super) fn new(evidence: &Evidence, times: &[f64]) -> Self {
        let floor = evidence.quiet_level();
        let sound = |pair: &[f64]| {
            let textures = evidence.textures_between(pair[0], pair[1]);
            let notes = mean_of(textures, |it| &it.chroma);
            let length = notes.iter().map(|it| it * it).sum::<f32>().sqrt() + 1e-3;
            [
                mean_of(textures, |it| &it.timbre).map(|level| (level + floor).ln()),
                notes.map(|it| 2.0 * it / length),
            ]
        };
        let sounds = Vec::from_iter(times.windows(2).map(sound));
        let apart = |a: usize, b: usize| {
            let pairs = sounds[a].as_flattened().iter().zip(sounds[b].as_flattened());
            pairs.map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt()
        };
        // Every lag is measured from the same beats, forwards, or backwards near the end.
        let other = |beat: usize, lag: usize| {
            Some(beat + lag).filter(|&it| it < sounds.len()).or(beat.checked_sub(lag))
        };
        let row =
            |beat: usize| array::from_fn::<_, LAGS, _>(|lag| other(beat, lag + 1).map(|it| apart(beat, it)));
        let rows = Vec::from_iter((0..sounds.len()).map(row));
        let likeness = |beat: usize| {
            let around = &rows[beat.saturating_sub(REACH).min(rows.len())..rows.len().min(beat + REACH)];
            let means: [f32; LAGS] = array::from_fn(|lag| {
                let known = around.iter().filter_map(|row| row[lag]);
                known.clone().sum::<f32>() / known.count() as f32
            });
            // Against its neighbours, since beats that are close together are alike in any metre.
            let dip = |lag: usize| {
                1.0 - 2.0 * means[lag] / (means[lag.saturating_sub(1)] + means[(lag + 1).min(LAGS - 1)])
            };
            array::from_fn(|lag| Some(dip(lag)).filter(|it| it.is_finite()).unwrap_or(0.0))
        };
        Self((0..times.len()).map(likeness).collect())
    }

    /// How well one, two and four bars of this many beats recur around a beat.
    pub(super) fn of_bars(&self, beat: usize, beats_per_bar: u16) -> f64 {
        // Whatever recurs in bars of three does in bars of six, so only accents can tell those apart.
        let bar = match beats_per_bar {
            2 => 4,
            6 => 3,
            beats => usize::from(beats),
        };
        let at = |bars: usize| f64::from(self.0[beat][bars * bar - 1]);
        ((at(1) + at(2) + at(4)) / 3.0).clamp(-MOST, MOST)
    }
}
