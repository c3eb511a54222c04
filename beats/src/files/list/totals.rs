//! The rows that a spreadsheet adds under its beats.

use player_motion::Exact;

use super::cells::Row;
use super::marks::is_one_of;
use super::titles::looks_like_time;

/// Whether a row sums the others up: it says so, or it has a word where the first beat has its number.
pub(super) fn is_total(row: &Row, first_beat: &Row) -> bool {
    let is_numbered = first_beat.width() > 1 && matches!(first_beat.cell(0), "0" | "1");
    is_headed_total(row)
        || (is_numbered && row.cell(0).starts_with(char::is_alphabetic) && !looks_like_time(row.cell(0)))
}

fn is_headed_total(row: &Row) -> bool {
    const TOTALS: [&str; 9] =
        ["total", "totals", "subtotal", "sum", "summe", "gesamt", "average", "avg", "mean"];
    const BESIDE: [&str; 8] = ["grand", "time", "length", "duration", "beats", "s", "ms", "seconds"];
    row.cells().any(|cell| {
        let mut words =
            cell.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty() && !is_one_of(it, &BESIDE));
        words.next().is_some_and(|word| is_one_of(word, &TOTALS)) && words.next().is_none()
    })
}

/// Whether the last time is the sum of the others, whatever its row is called. It is then far beyond them.
pub(super) fn ends_in_sum(times: &[(usize, Exact)]) -> bool {
    let [others @ .., (_, last)] = times else { return false };
    let sum: f64 = others.iter().map(|(_, time)| time.to_f64()).sum();
    others.len() > 4 && (sum - last.to_f64()).abs() < 0.01 && sum > 2.0 * others[others.len() - 1].1.to_f64()
}
