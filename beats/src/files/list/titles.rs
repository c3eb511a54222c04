//! Telling the rows above a list's beats from beats that are damaged.

use player_documents::{Error, Result, at_line, quoted};

use super::cells::{Row, is_spreadsheet_error, sample};
use super::columns::check_other_units;
use super::marks::{is_one_of, whole};
use super::numbers::number;
use crate::files::refusal::EXPECTED;

const MAX_TITLE_ROWS: usize = 40;

pub(super) fn not_a_time(row: &Row, column: usize) -> Error {
    let cell = quoted(row.cell(column));
    at_line(row.line, format!("{cell} is not a time in seconds; correct it, or start the line with #"))
}

/// Whether a cell is a mistyped or missing time. If it passed for a title, every beat would shift by one.
pub(super) fn looks_like_time(cell: &str) -> bool {
    let is_mistyped = cell.starts_with(|c: char| c.is_ascii_digit())
        && cell.matches(['.', ',']).count() == 1
        && !cell.contains(' ');
    let stands_in = is_one_of(cell, &["nan", "inf", "-inf", "infinity", "n/a", "na", "null", "none", "?"]);
    is_mistyped || stands_in || is_spreadsheet_error(cell)
}

/// The row just above the beats may be the first of them, damaged. Gives a warning if it is hard to tell.
pub(super) fn check_title(row: &Row, column: usize) -> Result<Option<String>> {
    let cell = row.cell(column);
    let is_like_a_beat = |cell: &str| number(cell).is_some() || ["beat", "downbeat"].contains(&cell);
    if cell.is_empty() && row.cells().filter(|cell| !cell.is_empty()).all(is_like_a_beat) {
        return Err(not_a_time(row, column));
    }
    let has_fraction = row
        .cells()
        .flat_map(str::split_whitespace)
        .any(|word| number(word).is_some() && whole(word).is_none());
    Ok(has_fraction
        .then(|| format!("line {} is taken for a title, not a beat; start it with # to say so", row.line)))
}

/// Skips titles, even those with a number in them such as "120 BPM": their shape is not the beats'.
pub(super) fn first_beat_row(rows: &[Row]) -> Result<usize> {
    let is_numeric = |row: &Row, column: usize| number(row.cell(column)).is_some();
    let sample = sample(rows);
    let usually =
        |test: &dyn Fn(&Row) -> bool| 2 * sample.iter().filter(|row| test(row)).count() > sample.len();
    let width = sample.iter().map(|row| row.width()).max().unwrap_or(0);
    let numeric: Vec<_> = (0..width).filter(|&column| usually(&|row| is_numeric(row, column))).collect();
    let labelled = |column: usize| usually(&|row| !row.cell(column).is_empty() && !is_numeric(row, column));
    let Some(&first) = numeric.first() else {
        check_other_units(rows)?;
        let line = rows.first().map_or(1, |row| row.line);
        return Err(at_line(line, format!("there is no column of times; {EXPECTED}")));
    };
    for (index, row) in rows.iter().enumerate().take(MAX_TITLE_ROWS) {
        let has_odd_words = (0..row.width())
            .any(|column| !row.cell(column).is_empty() && !is_numeric(row, column) && !labelled(column));
        let is_numbered_title = labelled(first + 1)
            && (row.cell(first).len() == 2 && row.cell(first).starts_with('0')
                || rows.get(index + 1).is_some_and(|next| !is_numeric(next, first)));
        let is_fraction =
            row.cell(first).contains(['.', ',']) && !row.cell(first + 1).eq_ignore_ascii_case("bpm");
        // A count that leads on to the next row's is a beat's, whatever has become of its time.
        let leads_on = |&column: &usize| {
            let count = |row: &Row| whole(row.cell(column));
            count(row)
                .zip(rows.get(index + 1).and_then(count))
                .is_some_and(|(a, b)| a.checked_add(1) == Some(b))
        };
        let is_counted = (numeric.len() > 1 && !is_numbered_title && numeric.iter().any(leads_on))
            || numeric[1..].iter().any(|&column| looks_like_time(row.cell(column)));
        // A row whose time leads on to the next two is a beat, whatever else it says.
        let pace = |&column: &usize| {
            let time = |ahead: usize| Some(number(rows.get(index + ahead)?.cell(column))?.to_f64());
            time(0).zip(time(1)).zip(time(2)).map(|((a, b), c)| (b - a) / (c - b))
        };
        let is_in_step = numeric.iter().filter_map(pace).any(|pace| (0.8..1.25).contains(&pace))
            && numeric.iter().all(|&it| is_numeric(row, it));
        if (is_in_step && !is_numbered_title)
            || is_numeric(row, first)
                && (is_fraction || is_counted || !(has_odd_words || is_numbered_title))
                && (0..first).all(|c| row.cell(c).is_empty() || labelled(c))
        {
            return Ok(index);
        }
        if looks_like_time(row.cell(first)) && !is_numeric(row, first) {
            return Err(not_a_time(row, first));
        }
    }
    Err(at_line(rows[0].line, format!("no beats start within {MAX_TITLE_ROWS} rows of here; {EXPECTED}")))
}
