//! Counts of beats through their bars, and the lengths of bar that they show.

use std::collections::BTreeMap;

/// Marks that are further apart than this, with no count between them, are those of phrases and not of bars.
const LONGEST_UNCOUNTED: usize = 12;

/// Each downbeat's index, with the number of beats in the bars from there to the next. A position is 1 on a
/// downbeat, and 0 if it is not known. Empty unless there is a whole bar to measure.
pub(crate) fn bar_lengths(positions: &[u16]) -> Vec<(usize, usize)> {
    let downbeats: Vec<_> = (0..positions.len()).filter(|&index| positions[index] == 1).collect();
    let [_, .., last] = downbeats[..] else { return Vec::new() };
    let is_counted = |start: usize, end: usize| usize::from(positions[end - 1]) == end - start;
    let spans = || downbeats.windows(2).map(|pair| (pair[0], pair[1]));
    let measured = spans().filter(|&(start, end)| end - start <= LONGEST_UNCOUNTED || is_counted(start, end));
    let usual = commonest(measured.map(|(start, end)| end - start)).unwrap_or(4);
    let bar = |(start, end): (usize, usize)| {
        let lacks_marks = end - start > LONGEST_UNCOUNTED || (end - start).is_multiple_of(usual);
        (start, if lacks_marks && !is_counted(start, end) { usual } else { end - start })
    };
    let mut bars: Vec<_> = spans().map(bar).collect();
    // The last metre goes on for ever, which one odd bar must not.
    let going_on = match bars[..] {
        [.., (_, before), (_, length)] if before == length => length,
        _ => usual,
    };
    let counted_tail = if is_counted(last, positions.len()) { positions.len() - last } else { 0 };
    bars.push((last, going_on.max(counted_tail)));
    bars
}

/// Of two that are as common, the larger.
pub(crate) fn commonest(lengths: impl Iterator<Item = usize>) -> Option<usize> {
    let mut tally = BTreeMap::<usize, usize>::new();
    lengths.for_each(|length| *tally.entry(length).or_default() += 1);
    tally.into_iter().max_by_key(|&(_, count)| count).map(|(length, _)| length)
}

/// Whether the numbers count up through a bar and start again, give or take a slip.
pub(crate) fn is_cycle(numbers: &[i64]) -> bool {
    let Some(first @ (0 | 1)) = numbers.iter().copied().min() else { return false };
    let restarts = |pair: &[i64]| pair[1] == first && pair[0] > first;
    numbers.windows(2).any(restarts) && mostly(numbers, |pair| pair[1] - 1 == pair[0] || restarts(pair))
}

/// Whether something holds for three in four of the neighbouring pairs.
pub(crate) fn mostly<T>(items: &[T], holds: impl Fn(&[T]) -> bool) -> bool {
    4 * items.windows(2).filter(|pair| holds(pair)).count() >= 3 * items.len().saturating_sub(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lengths(positions: &str) -> Vec<usize> {
        let positions: Vec<_> = positions.bytes().map(|digit| u16::from(digit - b'0')).collect();
        bar_lengths(&positions).into_iter().map(|(_, length)| length).collect()
    }

    #[test]
    fn counted_bars_are_as_long_as_their_counts() {
        assert_eq!(lengths("31231231"), [3, 3, 3]);
        assert_eq!(lengths("12341234121"), [4, 4, 2, 4]);
        assert_eq!(lengths("1212123412"), [2, 2, 4, 2]);
        assert_eq!(lengths("12312312345"), [3, 3, 5]);
        assert!(lengths("4123").is_empty());
    }

    #[test]
    fn a_lost_mark_or_marks_on_phrases_make_no_long_bar() {
        assert_eq!(lengths("1001000001001"), [3, 3, 3, 3]);
        assert_eq!(lengths("10000000000000001"), [4, 4]);
    }
}
