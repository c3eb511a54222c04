//! Finding where a motion most nearly repeats.

use std::ops::Range;

use player_beats::movement::{Movement, PATH_RATE};

use super::chunks::{BEAT, JoinedChunks};
use super::groups::ChannelGroups;
use crate::retargeting::whole_take;

/// A cut must move this much, compared with the liveliest. Standing still would match itself perfectly.
const LEAST_SHARE_OF_LIVELIEST: f64 = 0.2;
/// Comparing the poses this far on, or back, tells a limb on its way up from one on its way down.
const LOOK_ASIDE: usize = BEAT / 8;

/// Picks one of `starts`, which are beats with their rows, in order and one beat apart.
pub(super) fn best(
    source: &JoinedChunks,
    groups: &ChannelGroups,
    starts: &[(i32, usize)],
    length: usize,
) -> (i32, usize) {
    let apart = |one: usize, other: usize| groups.unlikeness(&source.physical(one), &source.physical(other));
    let in_beat = |row: usize| {
        (row..row + BEAT - LOOK_ASIDE).step_by(LOOK_ASIDE).map(|at| apart(at, at + LOOK_ASIDE).sqrt()).sum()
    };
    let movement: Vec<f64> =
        (starts[0].1..starts[starts.len() - 1].1 + length).step_by(BEAT).map(in_beat).collect();
    let liveliness: Vec<f64> = movement.windows(length / BEAT).map(|beats| beats.iter().sum()).collect();
    let least = LEAST_SHARE_OF_LIVELIEST * liveliness.iter().copied().fold(0.0, f64::max);

    let mismatch = |start: usize| {
        let at_seam = groups.unlikeness(&source.physical(start), &source.pose_after(start, length, groups));
        let aside = [Some(start + LOOK_ASIDE), start.checked_sub(LOOK_ASIDE)]
            .into_iter()
            .flatten()
            .find(|row| row + length < source.rows.len());
        at_seam + 0.5 * aside.map_or(at_seam, |row| apart(row, row + length))
    };
    let lively = starts.iter().zip(liveliness).filter(|&(_, liveliness)| liveliness >= least);
    let dancing = if starts.len() > 1 { dancing_rows(source) } else { Vec::new() };
    let leaves_the_dance =
        |start: usize| !dancing.iter().any(|it| it.start <= start && start + length <= it.end);
    let scored = lively.map(|(&start, _)| (start, (leaves_the_dance(start.1), mismatch(start.1))));
    scored
        .min_by(|a, b| a.1.0.cmp(&b.1.0).then(a.1.1.total_cmp(&b.1.1)))
        .map_or(starts[0], |(start, _)| start)
}

/// Those in which a body neither calibrates nor stands about. There are none for any other rig.
fn dancing_rows(source: &JoinedChunks) -> Vec<Range<usize>> {
    let take = whole_take(source.chunks).ok().filter(|it| it.skeleton.measures().is_ok());
    let dancing = take.and_then(|it| Movement::of_take(&it).ok()).map_or(Vec::new(), |it| it.dancing());
    let rows_in_a_frame = source.chunks[0].recording().clock().bpm / 60.0 * BEAT as f64 / PATH_RATE;
    let row = |frame: usize| (frame as f64 * rows_in_a_frame).ceil() as usize;
    dancing.into_iter().map(|it| row(it.start)..row(it.end) + 1).collect()
}
