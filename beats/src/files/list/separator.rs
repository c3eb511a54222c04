//! Working out which character is between the cells of a list.

use player_documents::{Result, at_line};

use super::numbers::{is_timecode, number};
use crate::counting::is_cycle;

/// The character between cells, or `None` if that is white space.
pub(super) fn separator(lines: &[(usize, &str)]) -> Result<Option<u8>> {
    let numeric: Vec<_> =
        lines.iter().filter(|(_, line)| line.contains(|c: char| c.is_ascii_digit())).collect();
    let count = |test: &dyn Fn(&str) -> bool| numeric.iter().filter(|(_, line)| test(line)).count();
    for separator in *b"\t;|" {
        // Drop-frame timecode has semicolons of its own.
        let separates = |line: &str| {
            line.split([',', '"']).any(|part| {
                part.contains(char::from(separator)) && (separator != b';' || !is_timecode(part.trim()))
            })
        };
        if 2 * count(&separates) > numeric.len() {
            return Ok(Some(separator));
        }
    }
    // Titles may have commas of their own, so the rows that start with a number decide if they can.
    let starts_with_number =
        |line: &str| line.trim_start_matches([' ', '"', '-', ',']).starts_with(|c: char| c.is_ascii_digit());
    let plain = count(&starts_with_number);
    let (separated, of) = match 2 * plain > numeric.len() {
        true => (count(&|line| starts_with_number(line) && has_separating_comma(line)), plain),
        false => (count(&has_separating_comma), numeric.len()),
    };
    let above_rows = lines.iter().take_while(|(_, line)| !starts_with_number(line)).last();
    let has_comma_header = above_rows
        .is_some_and(|(_, line)| line.split(',').skip(1).any(|cell| cell.starts_with(char::is_alphabetic)));
    if 4 * separated > of || has_comma_header {
        return Ok(Some(b','));
    }
    let rows: Vec<_> = numeric.into_iter().copied().filter(|(_, line)| starts_with_number(line)).collect();
    Ok(is_whole_times_and_counts(&rows)?.then_some(b','))
}

/// `1,1`, `2,2` and `3,3` may be times with a decimal comma, or whole times and their counts.
fn is_whole_times_and_counts(rows: &[(usize, &str)]) -> Result<bool> {
    let pair = |&(line, text): &(usize, &str)| {
        let (time, count) =
            text.trim().split_once(',').filter(|(_, count)| *count == "0" || !count.starts_with('0'))?;
        Some((line, time.parse::<u32>().ok()?, count.parse::<i64>().ok()?))
    };
    let pairs: Vec<_> = rows.iter().filter_map(pair).collect();
    if pairs.len() < 2 || 4 * pairs.len() < 3 * rows.len() || !pairs.is_sorted_by(|a, b| a.1 < b.1) {
        return Ok(false);
    }
    let counts: Vec<_> = pairs.iter().map(|pair| pair.2).collect();
    if counts.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1])) {
        let (line, time, count) = pairs[0];
        let cause = "may be one time or a time and a count; write the times with a decimal point";
        return Err(at_line(line, format!("\"{time},{count}\" {cause}")));
    }
    // Tenths of a second also count up and start again, but they reach 9.
    Ok(is_cycle(&counts) && !counts.contains(&9))
}

fn has_separating_comma(line: &str) -> bool {
    let line = line.trim();
    if let Some(rest) = line.strip_prefix('"') {
        return rest.split_once('"').is_some_and(|(_, rest)| rest.trim_start().starts_with(','));
    }
    let mut words = line.split_whitespace();
    let first = words.next().unwrap_or("");
    (first.contains(',') && (first.ends_with(',') || first.contains('.') || number(first).is_none()))
        || words.next().is_some_and(|word| word.trim_start_matches('s').starts_with(','))
        || (!first.contains(|c: char| c.is_ascii_digit()) && line.contains(','))
}
