//! Keeps one count through a song. The networks may take a half-time bridge at half the rate, or a riff by its
//! off-beats. Such a passage lies on the same lattice as its neighbours, and is counted as most of them are.

use std::collections::BTreeMap;

use player_motion::statistics::median;

use super::tracking::TrackedBeat;

/// Steps of the lattice to a beat of a chain's first passage. It can be halved a few times.
const FIRST_STRIDE: i64 = 16;

/// A beat on a lattice.
struct LatticeBeat {
    place: i64,
    /// Steps to the next beat of its passage.
    stride: i64,
    beat: TrackedBeat,
}

pub(super) fn at_one_rate(beats: &[TrackedBeat]) -> Vec<TrackedBeat> {
    let mut chains = Vec::<Vec<LatticeBeat>>::new();
    for passage in beats.chunk_by(|_, next| !next.is_fresh) {
        let continued = chains.last().and_then(|chain| continuation(&chain[chain.len() - 1], passage));
        let (first, stride) = continued.unwrap_or((0, FIRST_STRIDE));
        let on_lattice = (0..).zip(passage).map(|(index, &beat)| LatticeBeat {
            place: first + index * stride,
            stride,
            beat,
        });
        match chains.last_mut().filter(|_| continued.is_some()) {
            Some(chain) => chain.extend(on_lattice),
            None => chains.push(on_lattice.collect()),
        }
    }
    chains.iter().flat_map(|chain| recounted(chain)).collect()
}

/// The place and the stride of a passage, if it goes on from `last` on the same lattice.
fn continuation(last: &LatticeBeat, passage: &[TrackedBeat]) -> Option<(i64, i64)> {
    // A fresh guess takes a few beats to learn its period.
    let period = median(passage.iter().skip(1).take(12).map(|beat| beat.period));
    let octaves = (period / last.beat.period).log2();
    let stride = (last.stride as f64 * octaves.round().exp2()) as i64;
    let half = stride.min(last.stride) / 2;
    let seconds_a_half = last.beat.period * half as f64 / last.stride as f64;
    let halves = (passage[0].seconds - last.beat.seconds) / seconds_a_half;
    let fits =
        (octaves - octaves.round()).abs() < 0.08 && (halves - halves.round()).abs() * seconds_a_half < 0.05;
    (fits && half > 0 && halves >= 0.5).then(|| (last.place + halves.round() as i64 * half, stride))
}

/// The stride that is heard for longest, on the places where most is heard.
fn recounted(chain: &[LatticeBeat]) -> Vec<TrackedBeat> {
    let stride = most_voted(chain.iter().map(|it| (it.stride, it.beat.height * it.beat.period)));
    let phase = most_voted(chain.iter().map(|it| (it.place % stride, it.beat.height)));
    let beat_at = |place: i64| {
        let after = chain.partition_point(|it| it.place < place);
        let (from, to) = (&chain[after.saturating_sub(1)], &chain[after]);
        let period = to.beat.period * stride as f64 / to.stride as f64;
        if to.place == place {
            return TrackedBeat { period, ..to.beat };
        }
        let share = (place - from.place) as f64 / (to.place - from.place) as f64;
        let seconds = from.beat.seconds + share * (to.beat.seconds - from.beat.seconds);
        TrackedBeat { seconds, height: 0.0, period, is_fresh: false }
    };
    (phase..=chain[chain.len() - 1].place).step_by(stride as usize).map(beat_at).collect()
}

fn most_voted(votes: impl Iterator<Item = (i64, f64)>) -> i64 {
    let mut tally = BTreeMap::<i64, f64>::new();
    votes.for_each(|(choice, weight)| *tally.entry(choice).or_default() += weight);
    tally.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(choice, _)| choice)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Passages by their first beat, period and count.
    fn counted(passages: &[(f64, f64, u8)]) -> Vec<f64> {
        let beats = passages.iter().flat_map(|&(first, period, count)| {
            let beat = move |it| TrackedBeat {
                seconds: first + f64::from(it) * period,
                height: 1.0,
                period,
                is_fresh: it == 0,
            };
            (0..count).map(beat)
        });
        at_one_rate(&Vec::from_iter(beats)).iter().map(|beat| beat.seconds).collect()
    }

    #[test]
    fn a_passage_on_the_off_beats_or_at_another_rate_is_counted_as_the_rest() {
        let even = Vec::from_iter((0..56).map(|beat| f64::from(beat) / 2.0));
        for bridge in [(8.25, 0.5, 23), (8.0, 1.0, 12), (8.0, 0.25, 48)] {
            assert_eq!(counted(&[(0.0, 0.5, 16), bridge, (20.0, 0.5, 16)]), even, "{bridge:?}");
        }
    }

    #[test]
    fn a_real_change_of_tempo_and_a_pause_of_no_even_length_are_kept() {
        assert_eq!(counted(&[(0.0, 0.5, 2), (1.0, 0.375, 3)]), [0.0, 0.5, 1.0, 1.375, 1.75]);
        assert_eq!(counted(&[(0.0, 0.5, 2), (1.125, 0.5, 3)]), [0.0, 0.5, 1.125, 1.625, 2.125]);
    }
}
