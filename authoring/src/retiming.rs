//! From a motion's pips to a capture's frames, in exact arithmetic.

use std::ops::Range;

use player_documents::json::Value;
use player_documents::{Error, Result, Within, require};
use player_motion::{BeatMap, Capture, Exact, PIPS_PER_BEAT, Pip, Seconds};

/// How long a compiled motion is.
#[derive(Clone, Copy, Debug)]
pub enum Length {
    /// To the end of the capture.
    AllThatFits,
    /// This many pips.
    Rows(usize),
}

/// Which instant of a capture each pip shows.
#[derive(Clone, Debug)]
pub struct Retiming {
    map: BeatMap,
    beat_offset: Exact,
    rate: Exact,
    times: Vec<Exact>,
    pips: Range<Pip>,
}

impl Retiming {
    /// `map` gives the capture's own beats. A pip shows its own beat times `rate`, plus `beat_offset`.
    /// A range that is not inside the capture is refused, with the one that would be.
    pub fn new(
        capture: &Capture,
        map: BeatMap,
        beat_offset: Exact,
        rate: Exact,
        start: Pip,
        length: Length,
    ) -> Result<Self> {
        require!(rate > 0.into(), "--motion-rate must be above 0");
        let exact = |(time, number): (&Seconds, usize)| {
            Exact::from_float(time.0).within(|| format!("frame_times_seconds, frame {number}"))
        };
        let times = capture.times().iter().zip(1..).map(exact).collect::<Result<_>>()?;
        let mut retiming = Self { map, beat_offset, rate, times, pips: start..start };
        let (start, fitting) = (i64::from(start.0), retiming.fitting());
        let end = match length {
            Length::AllThatFits => fitting.end.max(start + 1),
            Length::Rows(rows) => start.saturating_add_unsigned(rows as u64),
        };
        require!(end > start, "a motion needs at least one sample");
        if start < fitting.start || end > fitting.end {
            return Err(retiming.does_not_fit(start..end, fitting));
        }
        retiming.pips.end = Pip(end as i32);
        Ok(retiming)
    }

    /// The mean tempo at which the motion moves as fast as it was captured.
    pub fn natural_bpm(&self) -> f64 {
        let (first, end) = (i64::from(self.pips.start.0), i64::from(self.pips.end.0));
        let mut map = self.map.clone();
        map.extrapolate = true;
        let time = |pip| map.seconds_at(&self.beat_at(pip)).expect("the map extrapolates");
        (&Exact::ratio(60 * (end - first), PIPS_PER_BEAT.into()) / &(&time(end) - &time(first))).to_f64()
    }

    pub(crate) fn start(&self) -> Pip {
        self.pips.start
    }

    pub(crate) fn provenance(&self) -> [(&'static str, Value); 4] {
        let seconds = [0, self.rows() - 1].map(|row| self.time_of_row(row).to_f64());
        [
            ("motion_rate", self.rate.to_string().into()),
            ("source_beat_map", self.map.to_json()),
            ("source_beat_offset", self.beat_offset.to_string().into()),
            ("source_time_range_seconds", Value::list(seconds)),
        ]
    }

    pub(crate) fn rows(&self) -> usize {
        self.pips.end.0.abs_diff(self.pips.start.0) as usize
    }

    fn beat_at(&self, pip: i64) -> Exact {
        &self.beat_offset + &(&self.rate * &Exact::ratio(pip, PIPS_PER_BEAT.into()))
    }

    fn time_of_row(&self, row: usize) -> Exact {
        let beat = self.beat_at(i64::from(self.pips.start.0) + row as i64);
        self.map.seconds_at(&beat).expect("every row's beat is inside the map")
    }

    /// The seconds that both the capture and the map cover. It may be empty.
    fn covered(&self) -> (&Exact, &Exact) {
        let (first, last, anchors) = (&self.times[0], &self.times[self.times.len() - 1], self.map.anchors());
        match self.map.extrapolate {
            true => (first, last),
            false => (first.max(&anchors[0].seconds), last.min(&anchors[anchors.len() - 1].seconds)),
        }
    }

    fn fitting(&self) -> Range<i64> {
        let (first, last) = self.covered();
        let (Some(from), Some(to)) = (self.map.beat_at(first), self.map.beat_at(last)) else { return 0..0 };
        let (least, most) = (Exact::from(i64::from(i32::MIN)), Exact::from(i64::from(i32::MAX)));
        let pip = |beat: &Exact| {
            let pip = &(&(beat - &self.beat_offset) / &self.rate) * &i64::from(PIPS_PER_BEAT).into();
            pip.clamp(&least - &1.into(), most.clone())
        };
        let floor = |pip: Exact| pip.floor().expect("it was clamped");
        let start = -floor(&Exact::from(0) - &pip(&from));
        start.max(i32::MIN.into())..(floor(pip(&to)) + 1).min(i32::MAX.into())
    }

    fn does_not_fit(&self, wanted: Range<i64>, fitting: Range<i64>) -> Error {
        let (first, last) = (self.times[0].to_f64(), self.times[self.times.len() - 1].to_f64());
        let limit = if self.map.extrapolate { "" } else { ", as far as its beat map reaches" };
        let capture = format!("the capture ({first:.3} to {last:.3} s{limit})");
        if fitting.is_empty() {
            return Error::malformed(format!(
                "no pip falls inside {capture}; check the source tempo and beat zero"
            ));
        }
        let start = if fitting.contains(&wanted.start) { wanted.start } else { fitting.start };
        let rows = fitting.end - start;
        let beats = match rows / i64::from(PIPS_PER_BEAT) {
            0 => String::new(),
            beats => format!(" or --beats {beats}"),
        };
        let wanted = match wanted.end - 1 {
            last if last == wanted.start => format!("pip {last} does"),
            last => format!("pips {} to {last} do", wanted.start),
        };
        Error::malformed(format!(
            "{wanted} not fit {capture}, which holds pips {} to {}; give --start-pip {start} and at most --samples {rows}{beats}",
            fitting.start,
            fitting.end - 1,
        ))
    }

    /// The last frame that is not after a row's instant, and how far on toward the next that is.
    pub(crate) fn frame_of_row(&self, row: usize) -> (usize, f64) {
        let time = self.time_of_row(row);
        let index = self.times.partition_point(|frame| *frame <= time) - 1;
        (index, self.times.get(index + 1).map_or(0.0, |next| time.share_between(&self.times[index], next)))
    }
}
