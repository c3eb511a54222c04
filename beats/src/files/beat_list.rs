//! From the time of every beat to a beat map, with the checks that such lists need.

use player_documents::{Error, Result, require};
use player_motion::statistics::typical_gap;
use player_motion::{Anchor, Bars, Beat, BeatMap, Exact, Metre, PhaseStatus, Seconds, TempoCurve};
use player_transport::Section;

use super::tempo_track::sections;
use crate::counting::{bar_lengths, commonest};
use crate::{FoundTempo, Origin, SongBeats};

/// A list whose tempo is outside this is refused: its times are not beats, or not in seconds.
pub(super) const PLAUSIBLE_BPM: std::ops::RangeInclusive<f64> = 10.0..=1200.0;

/// A list whose tempo is outside this gets a warning: its rows are more often bars or tempo changes than beats.
const USUAL_BPM: std::ops::RangeInclusive<f64> = 36.0..=400.0;

/// In a beat.
const SIXTEENTHS: i64 = 4;

pub(super) struct BeatList {
    pub(super) format: &'static str,
    /// What errors call a place in the file: "line".
    pub(super) noun: &'static str,
    /// Seconds, each with the number of its place.
    pub(super) times: Vec<(usize, Exact)>,
    /// Each beat's place in its bar, from 1, or 0 if that is not known. It may be empty.
    pub(super) positions: Vec<u16>,
    /// The quarter notes in a bar, on each row that states a time signature. It may be empty.
    pub(super) signatures: Vec<Option<f64>>,
    /// The seconds and the name of each section.
    pub(super) markers: Vec<(f64, String)>,
    pub(super) warnings: Vec<String>,
}

impl BeatList {
    pub(super) fn new(format: &'static str, noun: &'static str, times: Vec<(usize, Exact)>) -> Self {
        Self { format, noun, times, positions: vec![], signatures: vec![], markers: vec![], warnings: vec![] }
    }

    pub(super) fn into_tempo(mut self, origin: Origin) -> Result<FoundTempo> {
        let bpm = self.check()?;
        self.positions.resize(self.times.len(), 0);
        if !USUAL_BPM.contains(&bpm) {
            self.warnings
                .push(format!("{bpm:.0} BPM is unusual; check that every beat is listed, once, in seconds"));
        }
        let (zero, beat_zero) = match (origin, self.positions.iter().position(|&position| position == 1)) {
            (Origin::Downbeat, Some(index)) => (index, "the first marked downbeat"),
            (Origin::Downbeat, None) => (0, "the first beat, as no downbeat is marked"),
            (Origin::First, _) => (0, "the first beat"),
        };
        let bars = bar_lengths(&self.positions);
        let lengths = self.row_lengths(&bars);
        if let Some(&length) = lengths.iter().find(|&&length| length != SIXTEENTHS) {
            let beats = length as f64 / SIXTEENTHS as f64;
            self.warnings.push(format!(
                "a beat is a quarter note, so by its meter (time signature) a row is {beats} beats"
            ));
        }
        let mut next = -lengths[..zero].iter().sum::<i64>();
        let starts: Vec<_> = lengths
            .iter()
            .map(|length| {
                let start = next;
                next += length;
                start
            })
            .collect();
        let beats = |sixteenths: i64| sixteenths as f64 / SIXTEENTHS as f64;
        let metre = |(row, rows): (usize, usize)| Metre {
            from: Beat(beats(starts[row])),
            beats: beats(rows as i64 * lengths[row]),
        };
        let bars = Bars::new(bars.into_iter().map(metre));
        let anchor = |(&start, (_, seconds))| Anchor { seconds, beat: Exact::ratio(start, SIXTEENTHS) };
        let mut map = BeatMap::new(starts.iter().zip(self.times).map(anchor).collect(), "list of beats")?;
        map.phase_status = PhaseStatus::Supplied;
        let curve = (!self.markers.is_empty()).then(|| TempoCurve::new(&map, Seconds(0.0))).flatten();
        let marker =
            |(seconds, name)| Some(Section { name, beat: curve.as_ref()?.beat_at(Seconds(seconds)) });
        let sections = sections(self.markers.into_iter().filter_map(marker).collect(), &mut self.warnings);
        Ok(FoundTempo::new(SongBeats { map, bars, sections }, self.format, beat_zero, self.warnings))
    }

    /// The sixteenth notes in each row. A row is the beat that is felt, such as a dotted quarter in 6/8, and a
    /// stated time signature shows which that is.
    fn row_lengths(&self, bars: &[(usize, usize)]) -> Vec<i64> {
        let mut lengths = vec![SIXTEENTHS; self.times.len()];
        let stated =
            self.signatures.iter().zip(0..lengths.len()).filter_map(|(bar, row)| Some((row, (*bar)?)));
        let mut stated: Vec<_> = stated.collect();
        stated.dedup_by_key(|(_, bar)| *bar);
        // The length of the last bar is only a guess.
        let (whole_bars, mut length) = (&bars[..bars.len().saturating_sub(1)], SIXTEENTHS);
        for (index, &(start, bar)) in stated.iter().enumerate() {
            let rows = if index == 0 { 0 } else { start }
                ..stated.get(index + 1).map_or(lengths.len(), |next| next.0);
            let [first, end] =
                [rows.start, rows.end].map(|row| whole_bars.partition_point(|bar| bar.0 < row));
            let counted = commonest(whole_bars[first..end].iter().map(|bar| bar.1));
            let found = counted.map(|rows| bar * SIXTEENTHS as f64 / rows as f64);
            length = found.map_or(length, |it| {
                if [1.0, 2.0, 3.0, 6.0, 8.0, 12.0].contains(&it) { it as i64 } else { SIXTEENTHS }
            });
            lengths[rows].fill(length);
        }
        lengths
    }

    /// Gives the typical tempo.
    fn check(&self) -> Result<f64> {
        let Self { noun, times, .. } = self;
        require!(times.len() >= 2, "a tempo takes at least two beats, and this has {}", times.len());
        if let Some([(before, earlier), (place, later)]) =
            times.windows(2).find(|pair| pair[0].1 >= pair[1].1)
        {
            let (earlier, later) = (earlier.to_f64(), later.to_f64());
            let cause = match earlier == later {
                true => format!("{later} s is the time of {noun} {before} too; remove one of them"),
                false => format!(
                    "time runs backwards, from {earlier} s to {later} s; keep one track of beats, in order"
                ),
            };
            return Err(Error::malformed(cause).within(format!("{noun} {place}")));
        }
        let gap = typical_gap(&times.iter().map(|(_, time)| time.to_f64()).collect::<Vec<_>>());
        if !PLAUSIBLE_BPM.contains(&(60.0 / gap)) {
            let cause = format!(
                "these times are typically {gap:.3} s apart, so they are not beats in seconds; \
                 export every beat in seconds (not frames or timecode), or head a column of milliseconds \"ms\""
            );
            return Err(Error::malformed(cause).within(format!("{noun} {}", times[1].0)));
        }
        Ok(60.0 / gap)
    }
}
