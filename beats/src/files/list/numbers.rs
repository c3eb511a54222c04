//! What a cell holds: a number as people write one, or a place that is not in seconds.

use player_motion::Exact;

/// A plain number or a clock time such as `1:02.5`, with either decimal mark, and perhaps `s` or `ms` after it.
pub(super) fn number(cell: &str) -> Option<Exact> {
    if let Some(milliseconds) = cell.strip_suffix("ms").map(str::trim_end) {
        let ungrouped = is_grouped(milliseconds, ',').then(|| milliseconds.replace(',', ""));
        return Some(&plain(ungrouped.as_deref().unwrap_or(milliseconds))? / &1000.into());
    }
    plain(["sec", "s"].iter().find_map(|unit| cell.strip_suffix(unit)).map_or(cell, str::trim_end))
}

fn plain(cell: &str) -> Option<Exact> {
    let to_ascii = |c: char| match c {
        '\u{2212}' => '-',
        '\u{a0}' | '\u{202f}' | '\u{2009}' | '\'' | '\u{2019}' => ' ',
        // As Japanese and Chinese keyboards type them.
        '\u{ff0b}'..='\u{ff1a}' => char::from((u32::from(c) - 0xfee0) as u8),
        _ => c,
    };
    if !cell.chars().map(to_ascii).all(|c| c.is_ascii_digit() || "+-.,:eE ".contains(c)) {
        return None;
    }
    let mut cell: String = cell.chars().map(to_ascii).collect();
    // A space groups thousands, and so does a mark that comes before another.
    let mut marks = cell.chars().filter(|c| " .,".contains(*c));
    if let Some(mark) = marks.next().filter(|&mark| mark == ' ' || marks.next().is_some()) {
        let is_decimal = |c: char| c != mark && ".,".contains(c);
        cell = is_grouped(cell.split(is_decimal).next()?, mark).then(|| cell.replace(mark, ""))?;
    }
    let cell = cell.replace(',', ".");
    let mut parts = cell.rsplit(':');
    let mut total: Exact = parts.next()?.parse().ok()?;
    for (part, seconds) in parts.by_ref().take(2).zip([60, 3600]) {
        total = &total + &(i64::from(part.parse::<u32>().ok()?) * seconds).into();
    }
    parts.next().is_none().then_some(total)
}

/// Whether this is a whole number with `mark` between its thousands, if it has any.
pub(super) fn is_grouped(cell: &str, mark: char) -> bool {
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let mut groups = cell.trim_start_matches('-').split(mark);
    let is_first = |group: &str| {
        (1..=3).contains(&group.len()) && is_digits(group) && (cell == "0" || !group.starts_with('0'))
    };
    groups.next().is_some_and(is_first) && groups.all(|group| group.len() == 3 && is_digits(group))
}

/// Hours, minutes, seconds and frames, as in `01:00:02:12`. Drop-frame timecode has semicolons.
pub(super) fn is_timecode(cell: &str) -> bool {
    let parts = || cell.split([':', ';']);
    let is_part =
        |(index, part): (usize, &str)| (part.len() == 2 || index % 3 == 0) && part.parse::<f32>().is_ok();
    parts().count() == 4
        && parts().enumerate().all(is_part)
        && (cell.contains(':') || cell.starts_with('0') && !cell.starts_with("0;"))
}

/// A bar, a beat and parts of a beat, as in `2.1.00` or `2|1|000`.
pub(super) fn is_bar_position(cell: &str) -> bool {
    let parts = || cell.split(['.', '|', ' ']).filter(|part| !part.is_empty());
    let is_small = |part: &str| part.parse::<u16>().is_ok_and(|number| number < 1000);
    (3..=4).contains(&parts().count()) && parts().all(is_small) && number(cell).is_none()
}
