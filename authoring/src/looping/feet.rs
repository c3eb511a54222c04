//! Keeping a looping body's feet planted, where closing the loop would drag them.

use player_motion::Pip;
use player_skeleton::{BodySolver, keep_feet_planted};

use super::chunks::BEAT;

/// The loop is run for this many rows before the lap that is kept, so that each foot comes in as it will go out,
const RUN_UP: usize = 32 * BEAT;
/// and for this many after it.
const RUN_OUT: usize = 8 * BEAT;

/// The `length` rows of the loop, and the one that follows them. `danced` gives a row as it was, and `closed` as the
/// loop has it.
pub(super) fn planted(
    body: &BodySolver,
    length: usize,
    bpm: f64,
    danced: impl Fn(usize) -> Vec<f64>,
    closed: impl Fn(usize) -> Vec<f64>,
) -> Vec<Vec<f64>> {
    let frames = 0..RUN_UP + length + RUN_OUT;
    let laps = |pose: &dyn Fn(usize) -> Vec<f64>| {
        let rows =
            frames.clone().map(|it| (it as isize - RUN_UP as isize).rem_euclid(length as isize) as usize);
        Vec::from_iter(rows.flat_map(pose).map(|value| value as f32))
    };
    let (own, mut changed, width) = (laps(&danced), laps(&closed), body.width());
    let times = Vec::from_iter(frames.clone().map(|it| Pip(it as i32).beat().0 * 60.0 / bpm));
    let mut rows = Vec::from_iter(changed.chunks_exact_mut(width));
    keep_feet_planted(body, &Vec::from_iter(own.chunks_exact(width)), &mut rows, &times);
    rows[RUN_UP..=RUN_UP + length].iter().map(|row| row.iter().map(|&it| it.into()).collect()).collect()
}
