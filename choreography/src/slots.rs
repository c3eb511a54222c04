//! Dividing a song into the places that phrases fill.

use std::ops::Range;

use anyhow::{Result, ensure};
use player_motion::statistics::{median, quantile};
use player_motion::{Beat, Seconds};

use crate::music::Music;
use crate::phrases::SongPace;

/// A phrase lasts about this long.
const PHRASE_SECONDS: f64 = 4.0;
/// In beats. No slot is longer, and one that is shorter than the least is added to its neighbour.
pub(crate) const LONGEST_SLOT: f64 = 20.0;
const SHORTEST_SLOT: f64 = 2.5;
/// A song with more bars is refused.
const MOST_BARS: i64 = 5000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SlotUse {
    /// No beat is heard.
    Idle,
    Dance,
    /// The last pose is struck and held.
    Finish,
    /// It belongs to the pinned clip with this index.
    Pinned(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Slot {
    pub beats: Range<f64>,
    pub used_for: SlotUse,
    /// The index of its section, unless it comes before them all.
    pub section: Option<usize>,
    pub bpm: f64,
    /// How wild it should be, from 0 to 1.
    pub energy: f64,
    /// The earlier slot whose music it repeats.
    pub repeats: Option<usize>,
}

impl Slot {
    /// The length of the phrase that fills it.
    pub(crate) fn whole_beats(&self) -> usize {
        (self.beats.end - self.beats.start - 1e-6).ceil().max(1.0) as usize
    }
}

/// The numbers of the bars that the song is heard in.
fn bars(music: &Music) -> Range<i64> {
    let [first, last] = [Seconds(0.0), music.sound.length].map(|it| music.bar_at(music.tempo.beat_at(it)));
    first..last + 1
}

fn bar_beats(music: &Music, bars: Range<i64>) -> Range<f64> {
    music.bars.start_of(bars.start).0..music.bars.start_of(bars.end).0
}

/// The song's pace, and how many bars a phrase should have.
pub(crate) fn pace(music: &Music) -> Result<(SongPace, i64)> {
    let count = bars(music).end - bars(music).start;
    ensure!(count <= MOST_BARS, "it has {count} bars, and the limit is {MOST_BARS}; cut it into songs");
    let each = || bars(music).map(|it| bar_beats(music, it..it + 1));
    let (length, tempi) =
        (median(each().map(|it| it.end - it.start)), Vec::from_iter(each().map(|it| music.bpm(it))));
    let [slow, usual_bpm, fast] =
        [0.05, 0.5, 0.95].map(|it| quantile(tempi.iter().copied(), it).unwrap_or(120.0));
    ensure!(
        (20.0..=400.0).contains(&usual_bpm),
        "nobody can dance at {usual_bpm:.0} BPM; give a tempo from 20 to 400"
    );
    let misfit = |bars: &i64| {
        let beats = *bars as f64 * length;
        (beats * 60.0 / usual_bpm / PHRASE_SECONDS).ln().abs() + f64::from(!(4.0..=16.0).contains(&beats))
    };
    let phrase = [1, 2, 4, 8].into_iter().min_by(|a, b| misfit(a).total_cmp(&misfit(b))).unwrap_or(2);
    Ok((SongPace { usual_bpm, tempi: slow..=fast, is_triple: length % 3.0 == 0.0 }, phrase))
}

/// The slots of the whole song, in order. `pins` are the beats of the clips that stay.
pub(crate) fn divide(music: &Music, phrase_bars: i64, pins: &[Range<f64>]) -> Vec<Slot> {
    let (all, beat_at) = (bars(music), |time: Seconds| music.tempo.beat_at(time));
    let (start, end) = (beat_at(Seconds(0.0)).0, beat_at(music.sound.length).0);
    // The last pose needs a little time to be seen. It is struck where the beat stops, if that is near the end.
    let last_bar = music.bar_at(Beat(end - 2.5)).max(all.start + 1);
    let stop = music.nearest_bar(beat_at(music.sound.with_beat.end)).clamp(all.start + 1, last_bar);
    let finish = if end - music.bars.start_of(stop).0 <= 12.0 { stop } else { last_bar };
    let mut begin = music
        .nearest_bar(beat_at(music.sound.with_beat.start))
        .max(music.bar_at(Beat(start + 1.0)))
        .min(stop);
    if music.bars.start_of(begin).0 < start - 1.0 && begin < stop {
        begin += 1;
    }
    let section_bars = Vec::from_iter(music.sections.iter().map(|it| music.nearest_bar(it.beat)));
    let mut marks =
        [all.start, begin, stop, finish].into_iter().chain(section_bars.iter().copied()).collect::<Vec<_>>();
    marks.retain(|it| (all.start..=finish).contains(it));
    marks.sort_unstable();
    marks.dedup();

    let mut spans = Vec::new();
    for ends in marks.windows(2) {
        let used_for = if (begin..stop).contains(&ends[0]) { SlotUse::Dance } else { SlotUse::Idle };
        for bar in (ends[0]..ends[1]).step_by(phrase_bars as usize) {
            let Range { start, end } = bar_beats(music, bar..ends[1].min(bar + phrase_bars));
            let parts = ((end - start) / (LONGEST_SLOT - SHORTEST_SLOT)).ceil();
            let edge =
                |part: f64| if part == parts { end } else { start + ((end - start) * part / parts).round() };
            spans.extend((0..parts as u32).map(f64::from).map(|it| (edge(it)..edge(it + 1.0), used_for)));
        }
    }
    let last = music.bars.start_of(finish).0;
    spans.push((last..end.ceil().max(last + 4.0), SlotUse::Finish));
    // What is heard of the first bar may be too short for a join, so the next slot starts early in its place.
    if spans.len() > 1 && spans[0].0.end - start < 2.0 {
        spans.remove(0);
    }
    let slot = |(beats, used_for): (Range<f64>, SlotUse)| Slot {
        section: section_bars.iter().rposition(|&it| it <= music.bar_at(Beat(beats.start))),
        energy: music.sound.energy_at(music.tempo.seconds_at(Beat(beats.start.midpoint(beats.end)))),
        bpm: music.bpm(beats.clone()),
        repeats: None,
        beats,
        used_for,
    };
    let mut slots = Vec::from_iter(without_slivers(around(spans, pins)).into_iter().map(slot));
    find_repeats(&mut slots, music);
    slots
}

type Span = (Range<f64>, SlotUse);

fn around(mut spans: Vec<Span>, pins: &[Range<f64>]) -> Vec<Span> {
    for (index, pin) in pins.iter().enumerate() {
        let rest = |(it, used_for): Span| {
            [(it.start..it.end.min(pin.start), used_for), (it.start.max(pin.end)..it.end, used_for)]
        };
        spans = spans.into_iter().flat_map(rest).filter(|(it, _)| !it.is_empty()).collect();
        spans.push((pin.clone(), SlotUse::Pinned(index)));
    }
    spans.sort_by(|a, b| a.0.start.total_cmp(&b.0.start));
    spans
}

fn without_slivers(mut spans: Vec<Span>) -> Vec<Span> {
    spans.dedup_by(|(next, next_use), (kept, used_for)| {
        let is_sliver = (next.end - next.start).min(kept.end - kept.start) < SHORTEST_SLOT;
        let merges = is_sliver
            && next_use == used_for
            && kept.end == next.start
            && next.end - kept.start <= LONGEST_SLOT;
        kept.end = if merges { next.end } else { kept.end };
        merges
    });
    spans
}

/// Sections are alike if their names are, but for a number. Those that follow each other count as one, so that a song
/// which never changes is not danced the same all through.
fn find_repeats(slots: &mut [Slot], music: &Music) {
    let kind = |slot: &Slot| {
        let name = slot.section.map_or("", |it| &music.sections[it].name);
        name.trim_end_matches(|it: char| !it.is_alphabetic()).to_lowercase()
    };
    let (mut firsts, mut done) = (Vec::<(String, usize, Vec<Slot>)>::new(), 0);
    for run in slots.chunk_by_mut(|a, b| kind(a) == kind(b)) {
        let (kind, start) = (kind(&run[0]), run[0].beats.start);
        match firsts.iter().find(|it| it.0 == kind) {
            None => firsts.push((kind, done, run.to_vec())),
            Some((_, first, earlier)) => {
                for slot in run.iter_mut() {
                    let is_twin = |it: &Slot| {
                        it.beats.start - earlier[0].beats.start == slot.beats.start - start
                            && (it.whole_beats(), it.used_for) == (slot.whole_beats(), slot.used_for)
                    };
                    slot.repeats = earlier.iter().position(is_twin).map(|it| first + it);
                }
            }
        }
        done += run.len();
    }
}
