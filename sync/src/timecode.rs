//! SMPTE timecode: a label for each frame of a day.

use std::fmt;
use std::str::FromStr;

use player_motion::Seconds;

/// In the order in which MTC numbers them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FrameRate {
    /// 24 a second.
    Film,
    /// 25 a second.
    #[default]
    Ebu,
    /// 30000/1001 a second. Frames 0 and 1 of each minute have no label, except in every tenth minute.
    Drop2997,
    /// 30 a second.
    Smpte,
}

impl FrameRate {
    /// Each one, with what a show file calls it.
    pub const ALL: [(Self, &str); 4] =
        [(Self::Film, "24"), (Self::Ebu, "25"), (Self::Drop2997, "29.97df"), (Self::Smpte, "30")];

    /// Frames in a real second.
    pub fn per_second(self) -> f64 {
        if self == Self::Drop2997 { 30_000.0 / 1001.0 } else { self.labels() as f64 }
    }

    /// Frames in a second of its labels.
    fn labels(self) -> i64 {
        [24, 25, 30, 30][self as usize]
    }

    fn dropped(self) -> i64 {
        if self == Self::Drop2997 { 2 } else { 0 }
    }
}

/// The label of one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timecode {
    pub(crate) hours: u8,
    pub(crate) minutes: u8,
    pub(crate) seconds: u8,
    pub(crate) frames: u8,
}

impl Timecode {
    /// The label of a frame that is counted from midnight, round the clock in either direction.
    pub(crate) fn of_count(count: i64, rate: FrameRate) -> Self {
        let (second, minute) = (rate.labels(), 60 * rate.labels() - rate.dropped());
        let ten_minutes = 10 * minute + rate.dropped();
        let count = count.rem_euclid(144 * ten_minutes);
        let short_minutes =
            9 * (count / ten_minutes) + (count % ten_minutes - rate.dropped()).max(0) / minute;
        let label = count + rate.dropped() * short_minutes;
        let [hours, minutes, seconds, frames] =
            [label / second / 3600, label / second / 60 % 60, label / second % 60, label % second]
                .map(|it| it as u8);
        Self { hours, minutes, seconds, frames }
    }

    /// The label of the frame that holds a time of day.
    pub fn at(time: Seconds, rate: FrameRate) -> Self {
        Self::of_count((time.0 * rate.per_second() + 1e-6).floor() as i64, rate)
    }

    /// The frames since midnight.
    pub fn count(self, rate: FrameRate) -> i64 {
        let minutes = 60 * i64::from(self.hours) + i64::from(self.minutes);
        let label = (60 * minutes + i64::from(self.seconds)) * rate.labels() + i64::from(self.frames);
        label - rate.dropped() * (minutes - minutes / 10)
    }

    /// When its frame starts, from midnight.
    pub fn start(self, rate: FrameRate) -> Seconds {
        Seconds(self.count(rate) as f64 / rate.per_second())
    }

    /// Whether any frame has this label.
    pub fn exists_at(self, rate: FrameRate) -> bool {
        Self::of_count(self.count(rate), rate) == self
    }
}

impl FromStr for Timecode {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let fields: Option<Vec<u8>> = text.trim().split([':', ';', '.']).map(|it| it.parse().ok()).collect();
        match fields.as_deref() {
            Some(&[hours @ ..24, minutes @ ..60, seconds @ ..60, frames @ ..30]) => {
                Ok(Self { hours, minutes, seconds, frames })
            }
            _ => Err("write hours, minutes, seconds and frames, as in \"01:00:00:00\"".into()),
        }
    }
}

impl fmt::Display for Timecode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:02}:{:02}:{:02}:{:02}", self.hours, self.minutes, self.seconds, self.frames)
    }
}

/// What arriving timecode said at one instant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimecodeReading {
    /// The instant.
    pub at: Seconds,
    /// The time from the timecode's midnight.
    pub position: Seconds,
    /// The frame rate that the timecode has.
    pub rate: FrameRate,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_frame_of_a_day_has_a_label_of_its_own_in_order() {
        for (rate, day) in
            FrameRate::ALL.map(|it| it.0).into_iter().zip([2_073_600, 2_160_000, 2_589_408, 2_592_000])
        {
            let labels = Vec::from_iter((0..day).map(|count| Timecode::of_count(count, rate)));
            assert!(
                labels.is_sorted_by(|a, b| a < b)
                    && labels.iter().zip(0..).all(|(it, count)| it.count(rate) == count)
            );
            assert_eq!(
                (Timecode::of_count(day, rate), Timecode::of_count(-1, rate)),
                (labels[0], labels[day as usize - 1])
            );
        }
        let exists = |text: &str| text.parse::<Timecode>().unwrap().exists_at(FrameRate::Drop2997);
        assert_eq!(
            ["00:01:00;00", "00:01:00;01", "00:01:00;02", "00:10:00;00"].map(exists),
            [false, false, true, true]
        );
    }
}
