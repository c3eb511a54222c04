//! What a beat list's header says of its columns.

use player_documents::{Result, at_line};

use super::cells::Row;
use super::marks::{Heading, is_one_of};

const TIME: [&str; 8] = ["time", "times", "timestamp", "start", "onset", "zeit", "temps", "tiempo"];
const SECONDS: [&str; 5] = ["s", "sec", "secs", "second", "seconds"];
const MILLISECONDS: [&str; 6] = ["ms", "msec", "millis", "milliseconds", "millisekunden", "millisecondes"];

/// The row that names the columns, if there is one.
pub(super) struct HeaderRow<'a>(Option<&'a Row>);

impl<'a> HeaderRow<'a> {
    /// Takes the nearest row of words above the beats, if that is as wide as they are.
    pub(super) fn find(titles: &'a [Row], first_beat: &Row) -> Self {
        let is_worded =
            |row: &&Row| row.cells().any(|cell| cell.chars().filter(|c| c.is_alphabetic()).count() > 1);
        Self(titles.iter().rev().find(is_worded).filter(|row| row.width() >= first_beat.width()))
    }

    /// Empty if there is no header.
    pub(super) fn name(&self, column: usize) -> &str {
        self.0.map_or("", |row| row.cell(column))
    }

    pub(super) fn names_times(&self, column: usize) -> bool {
        [&TIME[..], &SECONDS, &MILLISECONDS].iter().any(|words| self.says(column, words))
            && !self.names_signatures(column)
    }

    pub(super) fn names_signatures(&self, column: usize) -> bool {
        self.says(column, &["sig", "signature", "timesig", "meter", "metre", "taktart"])
    }

    pub(super) fn names_lengths(&self, column: usize) -> bool {
        self.says(column, &["length", "duration", "interval", "delta", "gap", "lap"])
    }

    pub(super) fn names_milliseconds(&self, column: usize) -> bool {
        self.has_unit(column, &MILLISECONDS)
    }

    pub(super) fn names_ends(&self, column: usize) -> bool {
        self.says(column, &["end", "ende", "stop", "to", "offset"])
    }

    pub(super) fn tempo_column(&self) -> Option<usize> {
        (0..self.0?.width()).find(|&column| self.says(column, &["bpm", "tempo"]))
    }

    pub(super) fn beat_column(&self) -> Option<usize> {
        (0..self.0?.width()).find(|&column| self.says(column, &["beat", "beats"]))
    }

    pub(super) fn heading(&self, column: usize) -> Heading {
        let says = |words: &[&str]| self.says(column, words);
        let general = ["label", "text", "name", "marker", "mark", "type", "value", "note", "annotation"];
        match self.name(column) {
            _ if says(&["downbeat", "downbeats", "down", "db", "isdownbeat", "accent"]) => Heading::Downbeat,
            _ if says(&["bar", "bars", "measure", "takt", "beat", "beats", "position", "count"]) => {
                Heading::Place
            }
            "" => Heading::Unsaid,
            _ if says(&general) => Heading::Unsaid,
            _ => Heading::Other,
        }
    }

    /// Words are parted by marks, or by a capital as in `startTime`.
    fn says(&self, column: usize, words: &[&str]) -> bool {
        let name = self.name(column).as_bytes();
        let is_one_word = |a: &u8, b: &u8| {
            let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
            is_letter(a) && is_letter(b) && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
        };
        name.chunk_by(is_one_word).any(|word| str::from_utf8(word).is_ok_and(|word| is_one_of(word, words)))
    }

    fn has_unit(&self, column: usize, units: &[&str]) -> bool {
        // White space splits "time (ms)" in two.
        self.says(column, units)
            || (self.name(column + 1).starts_with(['(', '[']) && self.says(column + 1, units))
    }

    /// Refuses frames. A title such as "Sample song" can pass for a header, so the `times` must be whole too.
    pub(super) fn check_unit(&self, column: usize, times: &[f64]) -> Result<()> {
        let is_counted = self.has_unit(column, &["frame", "frames", "sample", "samples", "tick", "ticks"])
            && !self.has_unit(column, &SECONDS)
            && times.iter().all(|time| time.fract() == 0.0);
        let cause = "the times are in frames or ticks, at an unknown rate; export them in seconds";
        self.0.filter(|_| is_counted).map_or(Ok(()), |row| Err(at_line(row.line, cause)))
    }

    pub(super) fn is_repeated_by(&self, row: &Row) -> bool {
        self.0.is_some_and(|header| header.cells().eq(row.cells()))
    }
}
