//! Splitting text into rows and cells, whichever separator and decimal mark it was saved with.

use std::borrow::Cow;
use std::io::{Cursor, SeekFrom};

use player_documents::{Result, at_line, lines};
use player_motion::BeatMap;

use super::numbers::number;
use super::separator::separator;

const SEPARATORS: [char; 4] = ['\t', ';', '|', ','];
/// The most lines that one quoted cell may run over.
const LONGEST_NOTE: usize = 32;
const MAX_COLUMNS: usize = 64;

pub(super) struct Row {
    pub(super) line: usize,
    /// The cells, with line feeds between. A string for each would take 28 times the memory of a file of short cells.
    cells: String,
}

impl Row {
    /// Empty past the end of the row.
    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells().nth(column).unwrap_or("")
    }

    pub(super) fn width(&self) -> usize {
        self.cells().count()
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.split_terminator('\n')
    }
}

/// One column of some rows.
pub(super) fn cells<'a>(rows: &[&'a Row], column: usize) -> Vec<&'a str> {
    rows.iter().map(|row| row.cell(column)).collect()
}

/// The rows of a file, without its comments and empty rows.
pub(super) fn rows(text: &str) -> Result<Vec<Row>> {
    (1..)
        .zip(lines(text).filter(|(_, line)| is_data(line)))
        .try_for_each(|(count, _)| BeatMap::check_room(count))?;
    let (mut rest, mut records) = (lines(text), Vec::new());
    while let Some((line, text)) = rest.next() {
        if is_data(text) {
            let text = without_remark(text);
            let more = continuation(text, rest.clone().map(|(_, text)| text));
            let joined = rest.by_ref().take(more).fold(Cow::from(text), |all, (_, text)| all + " " + text);
            records.push((line, joined));
        }
    }
    let separator = separator(&Vec::from_iter(records.iter().map(|(line, text)| (*line, &**text))))?;
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).delimiter(separator.unwrap_or(b' '));
    let (mut reader, mut record) = (reader.from_reader(Cursor::new(&[][..])), csv::StringRecord::new());
    let mut rows = Vec::new();
    for (line, text) in &records {
        let cells = if is_spaced(text, separator) {
            // A narrow space groups thousands.
            let parts = |c: char| c.is_whitespace() && !matches!(c, '\u{202f}' | '\u{2009}');
            join(text.split(parts).filter(|cell| !cell.is_empty()))
        } else {
            // The reader starts afresh on each record, so that a stray quote cannot swallow the beats after it.
            *reader.get_mut() = Cursor::new(&text.as_bytes()[..end_of_cells(text)]);
            let read = reader
                .seek_raw(SeekFrom::Start(0), csv::Position::new())
                .and_then(|()| reader.read_record(&mut record));
            read.map_err(|error| at_line(*line, error.to_string()))?;
            join(record.iter())
        };
        rows.extend((!cells.is_empty()).then_some(Row { line: *line, cells }));
    }
    Ok(rows)
}

/// The reader keeps eight bytes for each cell, so it is not given an endless line.
fn end_of_cells(text: &str) -> usize {
    text.char_indices().nth(1 << 16).map_or(text.len(), |(end, _)| end)
}

fn is_data(line: &str) -> bool {
    // Audacity starts a line of frequencies with a backslash, and Excel names its separator.
    const NOT_DATA: [&str; 6] = ["#", "\"#", "//", "%", "\\", "sep="];
    let line = line.trim_start();
    let after_sign = line.strip_prefix('#').or(line.strip_prefix("\"#\""));
    let is_header = after_sign.is_some_and(|rest| {
        rest.starts_with([',', ';']) || rest.starts_with('\t') && rest[1..].contains('\t')
    });
    let is_header = is_header && !line.contains(|c: char| c.is_ascii_digit());
    is_header || is_spreadsheet_error(line) || !NOT_DATA.iter().any(|mark| line.starts_with(mark))
}

/// In quotes, before a digit and at the end of a cell, # is a number sign and starts no remark.
fn without_remark(line: &str) -> &str {
    let mut is_quoted = false;
    let is_remark = |&(at, c): &(usize, char)| {
        is_quoted ^= c == '"';
        let rest = &line[at..];
        let is_sign =
            |after: &str| after.starts_with(|c: char| c.is_ascii_digit() || SEPARATORS.contains(&c));
        let starts = rest.starts_with("//") || rest.strip_prefix('#').is_some_and(|after| !is_sign(after));
        starts && !is_quoted && line[..at].ends_with([' ', '\t']) && !is_spreadsheet_error(rest)
    };
    line.char_indices().find(is_remark).map_or(line, |(at, _)| &line[..at - 1])
}

/// How many more lines belong to a record that ends inside quotes. None do if they look like beats, as they
/// do after a ditto mark or a quote that was never closed.
fn continuation<'a>(line: &str, following: impl Iterator<Item = &'a str>) -> usize {
    let has_odd_quotes = |line: &str| line.matches('"').count() % 2 == 1;
    if !has_odd_quotes(line) {
        return 0;
    }
    let is_number = |cell: &str| number(cell.trim()).is_some();
    let first_number = line.split(SEPARATORS).position(is_number);
    for (next, count) in following.take(LONGEST_NOTE).zip(1..) {
        let inside = next.split('"').next().unwrap_or("");
        let cell = first_number.and_then(|column| inside.split(SEPARATORS).nth(column));
        let is_as_wide = next.split(SEPARATORS).count() == line.split(SEPARATORS).count();
        if cell.is_some_and(|cell| is_number(cell) && (is_as_wide || cell.contains('.'))) {
            return 0;
        }
        if has_odd_quotes(next) {
            return count;
        }
    }
    0
}

/// Enough of the rows with a number in them to judge the layout by.
pub(super) fn sample(rows: &[Row]) -> Vec<&Row> {
    rows.iter().take(256).filter(|row| row.cells().any(|cell| number(cell).is_some())).collect()
}

/// Whether a cell is an error such as `#N/A`. It starts as a comment does, but stands for a lost beat.
pub(super) fn is_spreadsheet_error(text: &str) -> bool {
    const ERRORS: [&str; 7] = ["#N/A", "#VALUE!", "#DIV/0!", "#REF!", "#NUM!", "#NAME?", "#NULL!"];
    ERRORS.iter().any(|error| text.starts_with(error))
}

/// Whether a line's cells are parted by white space. Tabs and spaces get mixed in one file.
fn is_spaced(line: &str, separator: Option<u8>) -> bool {
    let has_several_numbers = |cell: &str| {
        let words = || cell.split_whitespace();
        words().count() > 1 && words().all(|word| number(word).is_some()) && number(cell.trim()).is_none()
    };
    separator
        .is_none_or(|it| it == b'\t' && (!line.contains('\t') || line.split('\t').any(has_several_numbers)))
}

/// Joins cells with line feeds, and drops their quotes and any empty cells at the end.
fn join<'a>(cells: impl Iterator<Item = &'a str>) -> String {
    let mut joined = String::new();
    for cell in cells.take(MAX_COLUMNS) {
        joined.push_str(cell.trim().trim_matches(['"', '\'']).trim());
        joined.push('\n');
    }
    joined.truncate(joined.trim_end().len());
    joined
}
