//! From beats that are right within a frame to exact ones. Wherever the tempo is steady they are put on one line,
//! which is then slid onto the fine onsets.

use std::ops::Range;

use player_motion::statistics::median;

use super::onsets::strength_at;
use super::tracking::TrackedBeat;

/// The fewest beats that make a steady passage in a song whose tempo changes.
const SHORTEST_RUN: usize = 24;
/// Seconds by which the beats of a steady song, and of a steady passage, may stray from their line for a while.
const SONG_TOLERANCE: f64 = 0.022;
const RUN_TOLERANCE: f64 = 0.007;
/// Seconds by which strings or a voice may seem to be off the beat.
const SOFT_ATTACK: f64 = 0.06;
/// The networks place a beat within this many seconds of its onset.
const REACH: f64 = 0.025;

/// The strength of an onset that is an attack.
const CLEAR: f64 = 12.0;

/// The time of every beat from the song's start to its end.
pub(super) struct FittedGrid {
    pub times: Vec<f64>,
    /// The beats between which the tempo is steady, the first and the last included.
    pub corners: Vec<usize>,
    /// From the first beat that is heard to the last. The others carry the grid back and on.
    pub tracked: Range<usize>,
    length: f64,
}

/// A steady tempo.
#[derive(Clone, Copy, Debug)]
struct SteadyTempo {
    zero: f64,
    period: f64,
}

impl FittedGrid {
    /// When a beat starts, or the song's end for one that is past it.
    pub(super) fn time(&self, beat: usize) -> f64 {
        self.times.get(beat).map_or(self.length, |time| time.min(self.length))
    }
}

impl SteadyTempo {
    fn at(self, beat: usize) -> f64 {
        self.zero + self.period * beat as f64
    }

    /// By least squares, again and again, with ever less weight on the beats that are far off.
    fn through(beats: &[TrackedBeat]) -> Self {
        let last = beats.len() - 1;
        let mut steady =
            Self { zero: beats[0].seconds, period: (beats[last].seconds - beats[0].seconds) / last as f64 };
        for scale in [1.0, 0.05, 0.02, 0.01] {
            let mut sums = [0.0; 5];
            for (index, beat) in beats.iter().enumerate() {
                let (x, error) = (index as f64, beat.seconds - steady.at(index));
                let weight = (beat.height + 1e-3) / (1.0 + (error / scale).powi(2));
                sums.iter_mut()
                    .zip([1.0, x, x * x, error, x * error])
                    .for_each(|(sum, it)| *sum += weight * it);
            }
            let [total, x, xx, error, x_error] = sums;
            let slope = (total * x_error - x * error) / (total * xx - x * x);
            steady = Self { zero: steady.zero + (error - slope * x) / total, period: steady.period + slope };
        }
        steady
    }

    /// How far the clear beats are off. `None` if there are too few to tell.
    fn residuals(self, beats: &[TrackedBeat]) -> Option<Residuals> {
        let clear = beats.iter().enumerate().filter(|(_, beat)| beat.height > 0.25);
        let each = Vec::from_iter(clear.map(|(index, beat)| beat.seconds - self.at(index)));
        let lasting =
            each.windows(each.len().clamp(1, 7)).map(|few| median(few.iter().copied()).abs()).collect();
        (each.len() >= 4).then_some(Residuals { each, lasting })
    }

    /// Moves the first and the last of `count` beats to where the onsets under all of them add up to most.
    fn on_onsets(self, count: usize, onsets: &[u8]) -> Self {
        let last = (count - 1) as f64;
        let moved = |shift: f64, tilt: f64| Self {
            zero: self.zero + shift - tilt,
            period: self.period + 2.0 * tilt / last,
        };
        let sum = |steady: Self| (0..count).map(|beat| strength_at(onsets, steady.at(beat))).sum::<f64>();
        let mut best = (sum(self), 0.0, 0.0);
        for (step, shifts, tilts) in [(0.001, (REACH * 1000.0) as i32, 8), (0.0002, 5, 5)] {
            let (_, shift, tilt) = best;
            for (across, along) in
                (-shifts..=shifts).flat_map(|it| (-tilts..=tilts).map(move |along| (it, along)))
            {
                let (shift, tilt) = (shift + f64::from(across) * step, tilt + f64::from(along) * step);
                let total = sum(moved(shift, tilt)) * (1.0 - 0.3 * (shift / REACH).powi(2));
                best = if total > best.0 { (total, shift, tilt) } else { best };
            }
        }
        let found = moved(best.1, best.2);
        // Machines play whole tempi, so one is taken if it makes no difference that could be measured.
        let whole = 60.0 / ((120.0 / found.period).round() / 2.0);
        let tilt = (whole - found.period) * last / 2.0;
        if tilt.abs() < 0.0015 { Self { zero: found.zero - tilt, period: whole } } else { found }
    }
}

/// Seconds by which beats are off a steady tempo.
struct Residuals {
    each: Vec<f64>,
    /// The median of each few in a row.
    lasting: Vec<f64>,
}

impl Residuals {
    fn of(beats: &[TrackedBeat]) -> Option<Self> {
        SteadyTempo::through(beats).residuals(beats)
    }

    /// Whether no few in a row are further off than `tolerance`, and hardly any is far off.
    fn are_within(&self, tolerance: f64) -> bool {
        self.lasting.iter().all(|&it| it < tolerance)
            && self.each.iter().filter(|error| error.abs() > 2.0 * tolerance).count() * 10 <= self.each.len()
    }

    /// Whether most are exact, as are both ends within `at_ends`. The rest are then soft attacks over a click track.
    fn are_soft_attacks(&self, at_ends: f64) -> bool {
        let lasting = &self.lasting;
        lasting.iter().all(|&it| it < SOFT_ATTACK)
            && lasting[0].max(lasting[lasting.len() - 1]) < at_ends
            && lasting.iter().filter(|&&it| it < 0.01).count() * 4 >= lasting.len() * 3
    }
}

/// `beats` has at least two.
pub(super) fn fit(beats: &[TrackedBeat], onsets: &[u8], length: f64) -> FittedGrid {
    let mut times = Vec::from_iter((0..beats.len()).map(|index| placed(beats, index, onsets)));
    let mut is_corner = vec![true; beats.len()];
    for run in steady_runs(beats) {
        let steady = SteadyTempo::through(&beats[run.clone()]).on_onsets(run.len(), onsets);
        times[run.clone()].iter_mut().enumerate().for_each(|(index, time)| *time = steady.at(index));
        is_corner[run.start + 1..run.end - 1].fill(false);
    }
    let (last, few) = (times.len() - 1, 8.min(times.len() - 1));
    let (opening, closing) =
        ((times[few] - times[0]) / few as f64, (times[last] - times[last - few]) / few as f64);
    // A song that was exported from its first beat has that beat at 0 exactly.
    let early = (times[0] / opening).round() * opening - times[0];
    if (0.0..0.004).contains(&early) {
        times.iter_mut().for_each(|time| *time += early);
    }
    let before = ((times[0] + 1e-6) / opening) as usize;
    let after = ((length - times[last]) / closing) as usize;
    let carried_back = (1..=before).rev().map(|count| times[0] - count as f64 * opening);
    let carried_on = (1..=after).map(|count| times[last] + count as f64 * closing);
    let mut all = Vec::from_iter(carried_back.chain(times.iter().copied()).chain(carried_on));
    // An end of the tracked beats is no corner if its steady tempo goes on.
    (is_corner[0], is_corner[last]) = (is_corner[1], is_corner[last - 1]);
    let inner = (0..=last).filter(|&index| is_corner[index]).map(|index| index + before);
    let mut corners = Vec::from_iter([0].into_iter().chain(inner).chain([all.len() - 1]));
    corners.dedup();
    all[0] = if all[0].abs() < 1e-6 { 0.0 } else { all[0] };
    // The networks hear a few beats coming, and count on after the last.
    let is_struck =
        |index: &usize| (-10..=10).any(|ms| strength_at(onsets, times[*index] + f64::from(ms) / 1e3) > CLEAR);
    let ends = 8.min(beats.len() / 4);
    let (first, last) =
        ((0..ends).find(is_struck).unwrap_or(0), (last + 1 - ends..=last).rfind(is_struck).unwrap_or(last));
    FittedGrid { times: all, corners, tracked: before + first..before + last + 1, length }
}

fn steady_runs(beats: &[TrackedBeat]) -> Vec<Range<usize>> {
    if Residuals::of(beats)
        .is_some_and(|it| it.are_within(SONG_TOLERANCE) || it.are_soft_attacks(2.0 * SONG_TOLERANCE))
    {
        return Vec::from_iter(Some(0..beats.len()));
    }
    let (mut runs, mut start) = (Vec::<Range<usize>>::new(), 0);
    while start + SHORTEST_RUN <= beats.len() {
        let holds = |end: usize| {
            beats.get(start..end).and_then(Residuals::of).is_some_and(|it| it.are_within(RUN_TOLERANCE))
        };
        let (mut end, mut step) = (start + SHORTEST_RUN, SHORTEST_RUN);
        if !holds(end) {
            start += 1;
            continue;
        }
        while step > 0 {
            (end, step) = if holds(end + step) { (end + step, step * 2) } else { (end, step / 2) };
        }
        // A few beats of the next tempo can pass for outliers, at either end.
        let steady = SteadyTempo::through(&beats[start..end]);
        let is_on = |index: &usize| (beats[*index].seconds - steady.at(index - start)).abs() < RUN_TOLERANCE;
        let (first, last) = ((start..end).find(is_on), (start..end).rfind(is_on));
        runs.extend(first.zip(last).map(|(first, last)| first..last + 1).filter(|run| run.len() > 2));
        start = end;
    }
    runs.dedup_by(|next, run| {
        let goes_on = Residuals::of(&beats[run.start..next.end])
            .is_some_and(|it| it.are_soft_attacks(2.0 * RUN_TOLERANCE));
        run.end = if goes_on { next.end } else { run.end };
        goes_on
    });
    runs
}

/// One beat on its own: on a clear onset if there is one, and otherwise drawn towards its neighbours' middle.
fn placed(beats: &[TrackedBeat], index: usize, onsets: &[u8]) -> f64 {
    let TrackedBeat { seconds, height, .. } = beats[index];
    let around = index.checked_sub(1).zip(beats.get(index + 1));
    let middle = around.map_or(seconds, |(before, after)| beats[before].seconds.midpoint(after.seconds));
    if height == 0.0 {
        return middle;
    }
    let expected = seconds + (0.4 * (middle - seconds)).clamp(-0.01, 0.01);
    let nearness = |shift: f64| strength_at(onsets, expected + shift) * (1.0 - (shift / REACH).powi(2));
    let shifts = (-40..=40).map(|step| f64::from(step) * REACH / 50.0);
    let best = shifts.max_by(|&a, &b| nearness(a).total_cmp(&nearness(b))).filter(|&it| nearness(it) > CLEAR);
    expected + best.unwrap_or(0.0)
}
