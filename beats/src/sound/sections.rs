//! Divides a song's bars into sections, and finds which of them repeat.

use std::ops::Range;

use player_motion::statistics::median;

use super::evidence::{Evidence, mean_of};
use super::grid::FittedGrid;
use super::metre::bars;
use super::onsets::ONSET_RATE;
use crate::SectionSound;

const MOST_BARS: usize = 32;
/// Seconds. Slower music has sections of half as many bars.
const SLOW_BAR: f64 = 2.7;
/// A section is compared with at most this many earlier kinds, so that a long mix takes no longer for each bar.
const REMEMBERED: usize = 26;

/// How a bar sounds.
struct BarSound {
    /// Logarithms of the levels, from the bass up.
    timbre: [f32; 12],
    /// The notes of each half, as a unit vector.
    harmony: [[f32; 12]; 2],
}

impl BarSound {
    fn new(evidence: &Evidence, during: Range<f64>, floor: f32) -> Self {
        let middle = during.start.midpoint(during.end);
        let harmony = [(during.start, middle), (middle, during.end)].map(|(from, to)| {
            let notes = mean_of(evidence.textures_between(from, to), |it| &it.chroma);
            let length = notes.iter().map(|it| it * it).sum::<f32>().sqrt();
            notes.map(|it| it / (length + 1e-3))
        });
        let levels = mean_of(evidence.textures_between(during.start, during.end), |it| &it.timbre);
        Self { timbre: levels.map(|level| (level + floor).ln()), harmony }
    }

    /// About 1 between a verse and a chorus.
    fn distance(&self, other: &Self) -> f64 {
        let apart = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt();
        let harmony = apart(self.harmony.as_flattened(), other.harmony.as_flattened());
        f64::from(0.5 * apart(&self.timbre, &other.timbre).min(4.0) + 0.6 * harmony)
    }
}

/// Each section's first beat, its name and its sound. Sections that are alike share a letter.
pub(super) fn divide(
    evidence: &Evidence,
    grid: &FittedGrid,
    places: &[u16],
) -> Vec<(usize, String, SectionSound)> {
    let bars = bars(places);
    let during = |run: &Range<usize>| grid.time(bars[run.start].start)..grid.time(bars[run.end - 1].end);
    let floor = evidence.quiet_level();
    let sounds =
        Vec::from_iter((0..bars.len()).map(|bar| BarSound::new(evidence, during(&(bar..bar + 1)), floor)));
    // A pickup, or a last chord, is too short to be a section, and joins its neighbour.
    let first = bars.iter().position(|bar| bar.end > grid.tracked.start + 1).unwrap_or(0);
    let first = first.max(usize::from(places[0] != 1)).min(bars.len() - 1);
    let end =
        bars.iter().rposition(|bar| bar.start < grid.tracked.end).map_or(0, |bar| bar + 1).max(first + 1);
    let bar_seconds = median((first..end).map(|bar| during(&(bar..bar + 1))).map(|it| it.end - it.start));
    let worth = if bar_seconds > SLOW_BAR { 2 } else { 1 };
    let mut runs = Vec::from_iter(
        boundaries(&sounds[first..end], worth).windows(2).map(|it| first + it[0]..first + it[1]),
    );
    let mut kinds = name(&sounds, &runs);
    let is_long = |run: &Range<usize>| run.len() > 1 && during(run).end - during(run).start > 4.0;
    if is_long(&(end..bars.len())) {
        runs.push(end..bars.len());
        kinds.push(("outro".into(), None));
    }
    if is_long(&(0..first)) {
        runs.insert(0, 0..first);
        kinds.iter_mut().for_each(|(_, repeats)| *repeats = repeats.map(|index| index + 1));
        kinds.insert(0, ("intro".into(), None));
    }
    let strengths = Vec::from_iter(runs.iter().map(|run| strength(evidence, during(run))));
    let most = strengths.iter().fold(f64::MIN_POSITIVE, |most, it| it.max(most));
    let section = |((run, (name, repeats)), strength): ((&Range<usize>, _), f64)| {
        // The first section starts on a bar line too, so that it can be launched and looped.
        let start = if run.start == 0 { places.iter().position(|&it| it == 1) } else { None };
        (start.unwrap_or(bars[run.start].start), name, SectionSound { energy: strength / most, repeats })
    };
    runs.iter().zip(kinds).zip(strengths).map(section).collect()
}

/// Loudness as the ear hears it, and more for a passage with many attacks.
fn strength(evidence: &Evidence, during: Range<f64>) -> f64 {
    let textures = evidence.textures_between(during.start, during.end);
    let loudness =
        mean_of(textures, |it| &it.timbre).iter().map(|level| f64::from(*level).powf(0.6)).sum::<f64>();
    let step = |seconds: f64| ((seconds * ONSET_RATE) as usize).min(evidence.onsets.len());
    let attacks =
        evidence.onsets[step(during.start)..step(during.end)].iter().map(|&it| f64::from(it)).sum::<f64>();
    loudness * (20.0 + attacks / (during.end - during.start).max(0.1)).powf(0.25)
}

/// The bars at which sections start, and then the count of bars. Changes are rewarded and odd lengths are not.
/// Each bar counts as `worth` bars.
fn boundaries(sounds: &[BarSound], worth: usize) -> Vec<usize> {
    let novelties = Vec::from_iter((0..sounds.len()).map(|bar| novelty(sounds, bar, 4 / worth)));
    let usual = median(novelties.iter().copied());
    let mut best = vec![(0.0, 0)];
    for end in 1..=sounds.len() {
        let from = |start: usize| {
            let price = match (end - start) * worth {
                _ if start == 0 && end == sounds.len() => 0.0,
                // A count-in or a last chord is unlike anything, and still no section.
                _ if end - start == 1 => f64::INFINITY,
                2 | 3 if start == 0 => 1.0,
                2 | 3 => 3.0,
                _ if end == sounds.len() => 0.2,
                8 | 16 => 0.0,
                24 | 32 => 0.15,
                4 | 12 | 20 | 28 => 0.4,
                _ => 0.9,
            };
            let reward = if start == 0 { 0.0 } else { (novelties[start] / (usual + 0.05)).min(3.0) - 1.15 };
            (best[start].0 + reward - price, start)
        };
        best.extend(
            (end.saturating_sub(MOST_BARS / worth)..end).map(from).max_by(|a, b| a.0.total_cmp(&b.0)),
        );
    }
    let mut starts =
        Vec::from_iter(std::iter::successors(Some(sounds.len()), |&end| (end > 0).then(|| best[end].1)));
    starts.reverse();
    starts
}

/// How unlike the bars from this one on are to those before it. A chord sequence that goes round is no change.
fn novelty(sounds: &[BarSound], bar: usize, phrase: usize) -> f64 {
    let across = |reach: usize| {
        let (before, after) =
            (&sounds[bar.saturating_sub(reach)..bar], &sounds[bar..sounds.len().min(bar + reach)]);
        strangeness(before, after).midpoint(strangeness(after, before))
    };
    if bar == 0 { 0.0 } else { across(phrase).midpoint(across(2 * phrase)) }
}

/// The mean distance from each of `these` to the nearest of `those`.
fn strangeness(these: &[BarSound], those: &[BarSound]) -> f64 {
    let nearest = |bar: &BarSound| those.iter().map(|it| bar.distance(it)).fold(f64::INFINITY, f64::min);
    these.iter().map(nearest).sum::<f64>() / these.len() as f64
}

/// Each run's name, such as `B2`, and the first run that it repeats.
fn name(sounds: &[BarSound], runs: &[Range<usize>]) -> Vec<(String, Option<usize>)> {
    let apart = |a: usize, b: usize| {
        let (a, b) = (&sounds[runs[a].clone()], &sounds[runs[b].clone()]);
        let in_step = a.iter().zip(b).map(|(a, b)| a.distance(b)).sum::<f64>() / a.len().min(b.len()) as f64;
        in_step.midpoint(strangeness(a, b).midpoint(strangeness(b, a)))
    };
    let neighbours = median((1..runs.len()).map(|run| apart(run - 1, run)));
    let alike = (0.75 * neighbours).clamp(0.3, 0.8);
    let mut kinds = Vec::<Vec<usize>>::new();
    let named = |run: usize| {
        let distance = |kind: usize| {
            kinds[kind].iter().rev().take(4).map(|&it| apart(run, it)).fold(f64::INFINITY, f64::min)
        };
        let recent = (kinds.len().saturating_sub(REMEMBERED)..kinds.len()).map(|kind| (distance(kind), kind));
        let nearest = recent.filter(|&(distance, _)| distance < alike).min_by(|a, b| a.0.total_cmp(&b.0));
        let kind = nearest.map_or(kinds.len(), |(_, kind)| kind);
        kinds.resize(kinds.len().max(kind + 1), Vec::new());
        kinds[kind].push(run);
        (format!("{}{}", letters(kind), kinds[kind].len()), nearest.map(|_| kinds[kind][0]))
    };
    (0..runs.len()).map(named).collect()
}

/// A to Z, and then AA, as a spreadsheet names its columns.
fn letters(index: usize) -> String {
    let earlier = if index < 26 { String::new() } else { letters(index / 26 - 1) };
    format!("{earlier}{}", char::from(b'A' + (index % 26) as u8))
}
