//! Chooses the peaks that are beats.
//!
//! Many guesses run side by side. Each predicts its next beat, and either takes a peak
//! near that time or coasts. Of the guesses that agree on a beat and roughly on the tempo, only the likeliest goes
//! on. A guess may also start afresh from an earlier one, at a price, which follows steps in tempo and pauses.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::rc::Rc;

use super::estimate::{Estimate, LOOSENESSES, TempoLooseness};
use super::evidence::Evidence;
use super::peaks::Peak;

/// Seconds from beat to beat: 240 to 40 BPM.
pub(super) const PERIODS: RangeInclusive<f64> = 0.25..=1.5;
/// Periods within this ratio of each other count as one tempo.
const TEMPO_STEP: f64 = 1.04;
const TEMPI: usize = 47;
/// Beats within this many seconds count as one.
const SLOT: f64 = 0.03;
/// Seconds by which a peak usually misses its beat.
const PEAK_ERROR: f64 = 0.01;
/// The degrees of freedom of its distribution.
const TAIL: f64 = 4.0;
/// Log odds against a beat with no peak: in silence, and further where much is heard.
const SILENT_MISS: f64 = 0.1;
const MISS: f64 = 1.5;
/// Log odds against starting afresh, and further for each unit of change in the tempo's logarithm.
const RESTART: f64 = 30.0;
const TEMPO_CHANGE: f64 = 50.0;
/// A guess that is this far behind the best is dropped.
const BEAM: f64 = 70.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct TrackedBeat {
    pub seconds: f64,
    /// That of its peak, or 0 if it has none.
    pub height: f64,
    pub period: f64,
    /// Whether it starts a passage, and does not follow from the beat before it.
    pub is_fresh: bool,
}

/// A beat, and those before it.
struct BeatChain {
    beat: TrackedBeat,
    earlier: Option<Rc<BeatChain>>,
}

impl Drop for BeatChain {
    /// A long song's chain would overflow the stack if each beat dropped the next.
    fn drop(&mut self) {
        let mut next = self.earlier.take();
        while let Some(mut chain) = next.and_then(Rc::into_inner) {
            next = chain.earlier.take();
        }
    }
}

#[derive(Clone)]
struct Hypothesis {
    /// Log odds against there being no beats.
    score: f64,
    estimate: Estimate,
    beat: TrackedBeat,
    earlier: Option<Rc<BeatChain>>,
}

/// The best way to have come this far at one tempo.
#[derive(Clone, Default)]
struct Ending {
    score: f64,
    chain: Option<Rc<BeatChain>>,
}

struct Search<'a> {
    peaks: &'a [Peak],
    /// The log odds of each peak.
    odds: &'a [f64],
    /// The most that is heard around each second.
    liveliness: &'a [f64],
    /// Log odds for a beat of a period.
    preference: &'a dyn Fn(f64) -> f64,
    looseness: TempoLooseness,
    /// By slot and tempo.
    waiting: BTreeMap<(usize, usize), Hypothesis>,
    endings: [Ending; TEMPI],
}

/// The likeliest beats, with their log odds. They may leave out the start, the end and pauses.
pub(super) fn track(
    evidence: &Evidence,
    peaks: &[Peak],
    preference: &dyn Fn(f64) -> f64,
) -> (Vec<TrackedBeat>, f64) {
    // The accent decides which beats are kept when only every second one is.
    let odds = |peak: &Peak| 0.9 + 1.3 * (peak.height / (1.1 - peak.height)).ln() + 0.6 * peak.accent;
    let odds = &Vec::from_iter(peaks.iter().map(odds));
    let around = |second: usize| evidence.near(second as f64 + 0.5, 1.2).beat.into();
    let liveliness = &Vec::from_iter((0..=evidence.length as usize).map(around));
    let search = |looseness| {
        let endings = std::array::from_fn(|_| Ending::default());
        Search { peaks, odds, liveliness, preference, looseness, waiting: BTreeMap::new(), endings }.run()
    };
    let best = LOOSENESSES.map(search).into_iter().max_by(by_score).unwrap_or_default();
    let links = std::iter::successors(best.chain.as_deref(), |chain| chain.earlier.as_deref());
    let mut beats = Vec::from_iter(links.map(|chain| chain.beat));
    beats.reverse();
    (beats, best.score)
}

fn by_score(a: &Ending, b: &Ending) -> Ordering {
    a.score.total_cmp(&b.score)
}

impl Search<'_> {
    fn run(mut self) -> Ending {
        for (index, peak) in self.peaks.iter().enumerate().filter(|(_, peak)| peak.height > 0.15) {
            self.advance_to(peak.seconds - PERIODS.start());
            self.start_at(index);
        }
        self.advance_to(self.liveliness.len() as f64);
        self.endings.into_iter().max_by(by_score).unwrap_or_default()
    }

    fn advance_to(&mut self, seconds: f64) {
        let mut best = self.endings.iter().fold(0.0, |best, it| it.score.max(best));
        while let Some(entry) = self.waiting.first_entry().filter(|it| it.get().beat.seconds < seconds) {
            let ((_, tempo), Hypothesis { score, estimate, beat, earlier }) = entry.remove_entry();
            let ending = &mut self.endings[tempo];
            if score < (ending.score - RESTART - 8.0).max(best - BEAM) {
                continue;
            }
            let chain = Some(Rc::new(BeatChain { beat, earlier }));
            if score > ending.score {
                (*ending, best) = (Ending { score, chain: chain.clone() }, best.max(score));
            }
            self.branch(score, estimate.next(self.looseness), chain);
        }
    }

    fn branch(&mut self, score: f64, due: Estimate, earlier: Option<Rc<BeatChain>>) {
        let Some(liveliness) = self.liveliness.get(due.seconds as usize) else { return };
        let score = score + (self.preference)(due.period);
        // Otherwise a fast tempo would win by having more beats.
        let weight = (due.period * 2.0).powf(0.3);
        let coasted = TrackedBeat { seconds: due.seconds, height: 0.0, period: due.period, is_fresh: false };
        let miss = (SILENT_MISS + MISS * liveliness) * weight;
        self.offer(Hypothesis {
            score: score - miss,
            estimate: due,
            beat: coasted,
            earlier: earlier.clone(),
        });
        let variance = due.time_variance + PEAK_ERROR.powi(2);
        let reach = (4.0 * variance.sqrt()).min(0.4 * due.period);
        let vagueness = 0.35 * (variance / PEAK_ERROR.powi(2)).ln();
        let first = self.peaks.partition_point(|peak| peak.seconds < due.seconds - reach);
        for (index, peak) in
            (first..).zip(&self.peaks[first..]).take_while(|(_, it)| it.seconds < due.seconds + reach)
        {
            let error = peak.seconds - due.seconds;
            // Student's t, since players now and then stray far.
            let surprise = (TAIL + 1.0) / 2.0 * (error * error / variance / TAIL).ln_1p();
            let estimate = due.corrected(error, variance);
            self.offer(Hypothesis {
                score: score + self.odds[index] * weight - surprise - vagueness,
                estimate,
                beat: TrackedBeat {
                    seconds: peak.seconds,
                    height: peak.height,
                    period: estimate.period,
                    is_fresh: false,
                },
                earlier: earlier.clone(),
            });
        }
    }

    /// Guesses of every tempo, each after the ending that suits it best.
    fn start_at(&mut self, peak: usize) {
        let Peak { seconds, height, .. } = self.peaks[peak];
        for tempo in 0..TEMPI {
            let after = |(from, ending): (usize, &Ending)| {
                let price = RESTART + TEMPO_CHANGE * TEMPO_STEP.ln() * from.abs_diff(tempo) as f64;
                (ending.score - price, from)
            };
            let best = self.endings.iter().enumerate().map(after).max_by(|a, b| a.0.total_cmp(&b.0));
            let best = best.filter(|(score, _)| *score > 0.0);
            let period = PERIODS.start() * TEMPO_STEP.powf(tempo as f64 + 0.5);
            let estimate = Estimate::new((seconds, PEAK_ERROR), (period, period * (TEMPO_STEP - 1.0) / 2.0));
            self.offer(Hypothesis {
                score: best.map_or(0.0, |(score, _)| score) + self.odds[peak],
                estimate,
                beat: TrackedBeat { seconds, height, period, is_fresh: true },
                earlier: best.and_then(|(_, from)| self.endings[from].chain.clone()),
            });
        }
    }

    fn offer(&mut self, guess: Hypothesis) {
        if !PERIODS.contains(&guess.estimate.period) {
            return;
        }
        let tempo = (guess.estimate.period / PERIODS.start()).log(TEMPO_STEP) as usize;
        let place = ((guess.beat.seconds / SLOT) as usize, tempo);
        if self.waiting.get(&place).is_none_or(|rival| rival.score < guess.score) {
            self.waiting.insert(place, guess);
        }
    }
}
