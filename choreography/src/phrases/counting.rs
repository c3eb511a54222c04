//! Which frame of a take falls on each beat of a song.

use std::ops::RangeInclusive;

use player_beats::movement::{PATH_RATE, Stiffness, on_rests};
use player_motion::statistics::{between, typical_gap};

use crate::dance_takes::{DanceTake, TakeBeats};

/// A beat that was found may move by this share of a beat, to meet a rest.
const MOST_NUDGE: f64 = 0.12;
/// What it costs to make a beat a tenth longer than the grid has it, where a clear rest gains about 1.5.
const NUDGE_COST: f64 = 0.3;
const UNMETRED: Stiffness = Stiffness { change: 0.15, stray: 0.3 };

/// What a song asks of a take.
#[derive(Clone, Debug)]
pub(crate) struct SongPace {
    pub usual_bpm: f64,
    pub tempi: RangeInclusive<f64>,
    /// Whether most of its bars are counted in threes.
    pub is_triple: bool,
}

/// One way to count a take in a song's beats.
pub(crate) struct Count {
    /// Of each beat, with fractions.
    pub frames: Vec<f64>,
    /// The beats at which a phrase may start.
    pub starts: Vec<usize>,
}

impl Count {
    /// One for each rate that suits some part of the song.
    pub(crate) fn all(take: &DanceTake, pace: &SongPace) -> Vec<Self> {
        let (tempi, step) =
            ([pace.usual_bpm, *pace.tempi.start(), *pace.tempi.end()], 2 + usize::from(pace.is_triple));
        let mut periods = Vec::from_iter(tempi.map(|bpm| 60.0 * PATH_RATE / bpm.clamp(20.0, 400.0)));
        let Some(beats) = take.beats.as_ref().filter(|it| it.frames.len() > 1) else {
            let usual = periods[0];
            periods.retain(|&it| it == usual || (it / usual).ln().abs() > 0.15);
            periods.dedup();
            let count = |period: f64| {
                let frames = on_rests(&take.rests, period, UNMETRED);
                Self { starts: (0..frames.len()).step_by(step).collect(), frames }
            };
            return periods.into_iter().map(count).collect();
        };
        // A rate is the take's beats to one of the song's.
        let rates = [0.25, 1.0 / step as f64, 1.0, 2.0];
        let stretch = |rate: f64, period: f64| (rate * typical_gap(&beats.frames) / period).ln().abs();
        let nearest = |period: f64| {
            rates.into_iter().min_by(|&a, &b| stretch(a, period).total_cmp(&stretch(b, period)))
        };
        let chosen = Vec::from_iter(periods.into_iter().filter_map(nearest));
        rates
            .into_iter()
            .filter(|it| chosen.contains(it))
            .map(|it| Self::at_rate(take, beats, it, step))
            .collect()
    }

    fn at_rate(take: &DanceTake, beats: &TakeBeats, rate: f64, step: usize) -> Self {
        let first = beats.downbeats.first().map_or(0.0, |&it| it as f64 % rate.max(1.0));
        let own = (0..)
            .map(|it| first + rate * f64::from(it))
            .take_while(|it| *it <= (beats.frames.len() - 1) as f64);
        let frames = Vec::from_iter(own.map(|it| between(&beats.frames, it)));
        let starts = match &beats.downbeats[..] {
            [] => (0..frames.len()).step_by(step.max((1.0 / rate).round() as usize)).collect(),
            known => known.iter().map(|&it| ((it as f64 - first) / rate).round() as usize).collect(),
        };
        Self { frames: if beats.is_exact { frames } else { nudged(&frames, &take.rests) }, starts }
    }
}

/// A dancer is a little early or late on each step. This moves each beat towards the nearest rest.
fn nudged(frames: &[f64], rests: &[f64]) -> Vec<f64> {
    const CHOICES: usize = 9;
    let (period, choices) = (typical_gap(frames), || 0..CHOICES);
    let share = |choice: usize| MOST_NUDGE * (2.0 * choice as f64 / (CHOICES - 1) as f64 - 1.0);
    // For each beat and each choice: the best score so far, and the choice for the beat before.
    let mut best = vec![[(0.0, 0); CHOICES]];
    for frame in frames {
        let before = best[best.len() - 1];
        best.push(std::array::from_fn(|choice| {
            let score =
                |other: usize| before[other].0 - NUDGE_COST * (10.0 * (share(choice) - share(other))).powi(2);
            let other = choices().max_by(|&a, &b| score(a).total_cmp(&score(b))).unwrap_or(choice);
            (score(other) + between(rests, frame + share(choice) * period), other)
        }));
    }
    let last = best[frames.len()];
    let mut choice = choices().max_by(|&a, &b| last[a].0.total_cmp(&last[b].0)).unwrap_or_default();
    let mut moved = frames.to_vec();
    for (frame, best) in moved.iter_mut().zip(&best[1..]).rev() {
        *frame += share(choice) * period;
        choice = best[choice].1;
    }
    moved
}
