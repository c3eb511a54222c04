//! How a beat list's other columns mark its downbeats.

use std::collections::HashSet;

/// The index of the first label that marks a downbeat, if this column marks them at all.
pub(super) fn first_downbeat(labels: &[&str]) -> Option<usize> {
    if let Some(index) = labels.iter().position(|label| is_downbeat_word(label)) {
        return Some(index);
    }
    if let Some(places) = bars_and_beats(labels) {
        return places.iter().position(|&(_, beat)| beat == 1);
    }
    let numbers: Vec<_> = labels.iter().filter_map(|label| whole(label)).collect();
    // A few may name a part of the song instead.
    if 4 * numbers.len() < 3 * labels.iter().filter(|label| !label.is_empty()).count() {
        return None;
    }
    let is_flag = numbers.iter().copied().collect::<HashSet<_>>() == HashSet::from([0, 1]);
    // People label the first beat of each bar, with 1 or with the bar's number, and leave the rest blank.
    if 2 * numbers.len() <= labels.len() + 1 {
        return labels.iter().position(|label| whole(label).is_some());
    }
    let first = if is_flag { 1 } else { is_cycle(&numbers).then(|| numbers.iter().copied().min())?? };
    labels.iter().position(|label| whole(label) == Some(first))
}

/// Whether the numbers count up through a bar and start again, give or take a slip.
pub(super) fn is_cycle(numbers: &[i64]) -> bool {
    let Some(first @ (0 | 1)) = numbers.iter().copied().min() else { return false };
    let restarts = |pair: &[i64]| pair[1] == first && pair[0] > first;
    numbers.windows(2).any(restarts) && mostly(numbers, |pair| pair[1] - 1 == pair[0] || restarts(pair))
}

/// Whether the labels say where each beat is in the music, and so are not times.
pub(super) fn is_count(labels: &[&str]) -> bool {
    let numbers: Option<Vec<_>> = labels.iter().map(|label| whole(label)).collect();
    let is_running = |numbers: &[i64]| mostly(numbers, |pair| pair[1].checked_sub(pair[0]) == Some(1));
    numbers.is_some_and(|numbers| is_cycle(&numbers) || is_running(&numbers))
        || bars_and_beats(labels).is_some()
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
    ["downbeat", "down beat", "down", "db", "bar", "true", "yes"]
        .iter()
        .any(|known| word.eq_ignore_ascii_case(known))
}

/// Spreadsheets write 1 as 1.0, and people as "Beat 1".
pub(super) fn whole(label: &str) -> Option<i64> {
    let label = label.split_whitespace().rfind(|word| !word.starts_with(char::is_alphabetic))?;
    let (whole, fraction) = label.split_once(['.', ',']).unwrap_or((label, ""));
    whole.parse().ok().filter(|_| fraction.bytes().all(|digit| digit == b'0'))
}

fn mostly<T>(items: &[T], holds: impl Fn(&[T]) -> bool) -> bool {
    4 * items.windows(2).filter(|pair| holds(pair)).count() >= 3 * items.len().saturating_sub(1)
}
