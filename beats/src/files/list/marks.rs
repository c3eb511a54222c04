//! How a beat list's other columns mark its downbeats.

use std::collections::HashSet;

use crate::counting::{is_cycle, mostly};

/// What a column's name says of its marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Heading {
    Downbeat,
    /// A bar's or a beat's.
    Place,
    /// No name, or one as wide as "label".
    Unsaid,
    /// Such as a lighting cue.
    Other,
}

/// Each beat's place in its bar, if this column counts the beats or names them. 0 is an unknown place.
pub(super) fn counted_positions(labels: &[&str]) -> Option<Vec<u16>> {
    if let Some(positions) = marked(labels, is_downbeat_word) {
        return Some(positions);
    }
    if let Some(places) = bars_and_beats(labels) {
        let positions: Vec<_> = places.iter().map(|&(_, beat)| beat.try_into().unwrap_or(0)).collect();
        return positions.contains(&1).then_some(positions);
    }
    let numbers = counts(labels).filter(|numbers| !is_sparse(numbers, labels) && !is_flag(numbers))?;
    let first = numbers.iter().copied().min().filter(|_| is_cycle(&numbers))?;
    let position = |label: &str| u16::try_from(count(label)?.saturating_add(1 - first)).ok();
    Some(labels.iter().map(|label| position(label).unwrap_or(0)).collect())
}

/// As [`counted_positions`], if this column singles some beats out. That could be for any reason, so its
/// heading must not speak against it.
pub(super) fn flagged_positions(labels: &[&str], heading: Heading) -> Option<Vec<u16>> {
    let numbers = counts(labels).unwrap_or_default();
    match heading {
        Heading::Other => None,
        _ if is_flag(&numbers) && !is_sparse(&numbers, labels) => {
            marked(labels, |label| whole(label) == Some(1))
        }
        Heading::Downbeat => marked(labels, |label| !is_one_of(label, &["", "0", "no", "n", "false", "-"])),
        Heading::Place if !is_sparse(&numbers, labels) => numbered_bars(labels),
        // People label the first beat of each bar, with 1 or with the bar's number, and leave the rest blank.
        _ => marked(labels, |label| is_one_of(label, &["true", "yes"])).or_else(|| {
            marked(labels, |label| {
                !numbers.is_empty() && is_sparse(&numbers, labels) && count(label).is_some()
            })
        }),
    }
}

/// From a column that gives every beat its bar's number. A first bar that is shorter than the next is a pickup.
fn numbered_bars(labels: &[&str]) -> Option<Vec<u16>> {
    let numbers: Vec<_> = labels.iter().map(|label| count(label)).collect::<Option<_>>()?;
    let bars: Vec<_> = numbers.chunk_by(|a, b| a == b).collect();
    if bars.len() < 2
        || 2 * bars.len() > numbers.len() + 2
        || !mostly(&bars, |pair| pair[0][0].checked_add(1) == Some(pair[1][0]))
    {
        return None;
    }
    let mut positions: Vec<_> =
        bars.iter().flat_map(|bar| (1..=bar.len()).map(|it| it.try_into().unwrap_or(0))).collect();
    if bars[0].len() < bars[1].len() {
        positions[..bars[0].len()].fill(0);
    }
    Some(positions)
}

/// The quarter notes in a bar, if a label states a time signature. The ASAP data set puts it after a comma.
pub(super) fn signature(label: &str, is_headed_so: bool) -> Option<f64> {
    let (count, unit) = label.split(',').nth(usize::from(!is_headed_so))?.trim().split_once('/')?;
    let (count, unit) = (count.parse::<u8>().ok()?, unit.parse::<u8>().ok()?);
    (count > 0 && unit.is_power_of_two()).then(|| 4.0 * f64::from(count) / f64::from(unit))
}

fn marked(labels: &[&str], is_downbeat: impl Fn(&str) -> bool) -> Option<Vec<u16>> {
    Some(Vec::from_iter(labels.iter().map(|label| u16::from(is_downbeat(label)))))
        .filter(|it| it.contains(&1))
}

/// `None` unless most labels are counts. A few may name a part of the song instead.
fn counts(labels: &[&str]) -> Option<Vec<i64>> {
    let numbers: Vec<_> = labels.iter().filter_map(|label| count(label)).collect();
    (4 * numbers.len() >= 3 * labels.iter().filter(|label| !label.is_empty()).count()).then_some(numbers)
}

/// The number in a label that counts, such as "Beat 1". "Verse 1" does not count.
fn count(label: &str) -> Option<i64> {
    const UNITS: [&str; 5] = ["beat", "bar", "measure", "takt", "count"];
    let is_plain = |word: &str| !word.starts_with(char::is_alphabetic) || is_one_of(word, &UNITS);
    whole(label).filter(|_| label.split_whitespace().all(is_plain))
}

fn is_sparse(numbers: &[i64], labels: &[&str]) -> bool {
    2 * numbers.len() <= labels.len() + 1
}

fn is_flag(numbers: &[i64]) -> bool {
    numbers.iter().copied().collect::<HashSet<_>>() == HashSet::from([0, 1])
}

/// Whether the labels say where each beat is in the music, and so are not times.
pub(super) fn is_count(labels: &[&str]) -> bool {
    let numbers: Option<Vec<_>> = labels.iter().map(|label| whole(label)).collect();
    let is_running = |numbers: &[i64]| mostly(numbers, |pair| pair[1].checked_sub(pair[0]) == Some(1));
    numbers.is_some_and(|numbers| is_cycle(&numbers) || is_running(&numbers))
        || bars_and_beats(labels).is_some()
}

/// Whether the labels are such as `12.3`, and go on from one bar to the next.
pub(super) fn is_bars_and_beats(labels: &[&str]) -> bool {
    let starts_bar = |pair: &[(u32, u32)]| pair[0].0 < pair[1].0 && pair[0].1 < 9;
    bars_and_beats(labels).is_some_and(|places| places.len() > 4 && places.windows(2).any(starts_bar))
}

/// Reads labels such as `12.3`. They are text: 1.10 is not 1.1.
fn bars_and_beats(labels: &[&str]) -> Option<Vec<(u32, u32)>> {
    let place = |label: &&str| {
        let mut parts = label.split(['.', ',', ':', '|']);
        parts.next()?.parse().ok().zip(parts.next()?.parse().ok())
    };
    let places: Vec<(u32, u32)> = labels.iter().map(place).collect::<Option<_>>()?;
    let follows = |pair: &[(u32, u32)]| {
        let (bar, beat) = pair[0];
        [(bar, beat.wrapping_add(1)), (bar.wrapping_add(1), 1)].contains(&pair[1])
    };
    (mostly(&places, follows) && places.windows(2).any(|pair| pair[0].0 == pair[1].0)).then_some(places)
}

fn is_downbeat_word(label: &str) -> bool {
    // The ASAP data set follows the word with a meter and a key.
    let word =
        label.split(',').next().unwrap_or(label).trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
    is_one_of(word, &["downbeat", "down beat", "down", "db", "bar"])
}

/// Spreadsheets write 1 as 1.0, and people as "Beat 1".
pub(super) fn whole(label: &str) -> Option<i64> {
    let label = label.split_whitespace().rfind(|word| !word.starts_with(char::is_alphabetic))?;
    let (whole, fraction) = label.split_once(['.', ',']).unwrap_or((label, ""));
    whole.parse().ok().filter(|_| fraction.bytes().all(|digit| digit == b'0'))
}

/// Letter case is ignored.
pub(super) fn is_one_of(label: &str, words: &[&str]) -> bool {
    words.iter().any(|word| label.eq_ignore_ascii_case(word))
}
