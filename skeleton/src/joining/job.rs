//! The steps of joining a dance, in their order.

use glam::DVec3;
use player_motion::statistics::quantile;

use super::crossfade::Cut;
use super::footwork::Footwork;
use super::jolts::JoltLimits;
use super::piece::Piece;
use super::stage::{Footprint, Placement, Stage};
use crate::body_solver::{BodySolver, Stance};
use crate::smoothing::softened;
use crate::transform::Transform;

/// A piece's footprint is taken from one in this many of its poses.
const FOOTPRINT_STEP: usize = 4;
/// A shorter reach than this, in frames, leaves nothing to blend.
const LEAST_REACH: i64 = 3;

/// The rows of each piece's span, joined. The spans follow each other, and `times` has the seconds of each of
/// their frames. Without a stage the first piece stays where it is.
pub fn join(body: &BodySolver, pieces: &[Piece], times: &[f64], stage: Option<Stage>) -> Vec<Vec<f32>> {
    join_placed(body, pieces, times, &placements(body, pieces, stage, stage.is_some()))
}

/// As [`join`], for a dance that is under way: the first piece stays where it is on the stage.
pub fn join_on(body: &BodySolver, pieces: &[Piece], times: &[f64], stage: Stage) -> Vec<Vec<f32>> {
    join_placed(body, pieces, times, &placements(body, pieces, Some(stage), false))
}

fn join_placed(
    body: &BodySolver,
    pieces: &[Piece],
    times: &[f64],
    placements: &[Transform],
) -> Vec<Vec<f32>> {
    let (width, start) = (body.width(), pieces[0].span.start);
    let placed = |(piece, &by): (&Piece, &Transform)| {
        let mut values = vec![0.0; (piece.span.end - piece.span.start) as usize * width];
        for (row, frame) in values.chunks_exact_mut(width).zip(piece.span.clone()) {
            piece.pose(frame, row);
            body.place(row, by);
        }
        values
    };
    let mut tables = Vec::from_iter(pieces.iter().zip(placements).map(placed));
    let mut rows = Vec::from_iter(tables.iter_mut().flat_map(|it| it.chunks_exact_mut(width)));

    let cut = |next: usize| {
        let (pieces, placements) =
            ([&pieces[next - 1], &pieces[next]], [placements[next - 1], placements[next]]);
        let room = pieces.iter().map(|it| (it.span.end - it.span.start) / 2);
        let reach = room.fold(i64::from(pieces[1].join) * 3 / 4, i64::min);
        (reach >= LEAST_REACH).then_some(Cut { pieces, placements, frame: pieces[1].span.start, reach })
    };
    let cuts = Vec::from_iter((1..pieces.len()).filter_map(cut));
    let mut presence = vec![0.0; rows.len()];
    for cut in &cuts {
        cut.frames().for_each(|frame| presence[(frame - start) as usize] = cut.presence(frame));
    }
    let limits = JoltLimits::of(body, &rows, times, |frame| presence[frame] == 0.0);
    let own = stances(body, rows.iter().map(|it| &**it));
    let (mut changed, floor) = (own.clone(), floor(body, &own));
    let frames = |cut: &Cut| (cut.frames().start - start) as usize..(cut.frames().end - start) as usize;
    for cut in &cuts {
        for (frame, index) in cut.solve(body, floor, &times[frames(cut)], &limits).iter().zip(frames(cut)) {
            rows[index].copy_from_slice(&frame.row);
            changed[index] = frame.stance;
        }
    }
    plant(&Footwork { body, times, floor, own: &own, changed: &changed, presence: &presence }, &mut rows);
    for index in 1..rows.len() {
        let (before, row) = rows.split_at_mut(index);
        body.match_signs(row[0], before[index - 1]);
    }
    // Smoothing has lowered what is usual a little. What comes before time 0 is never seen.
    let limits = JoltLimits::of(body, &rows, times, |frame| presence[frame] < 1.0 && times[frame] >= 0.0);
    for cut in &cuts {
        limits.soften(body, &mut rows[frames(cut)], &times[frames(cut)], cut.crossfade());
    }
    tables
}

/// Changes `rows` so that no foot slides further than it does in `own`, from which they were made. There is one of
/// each for every time.
pub fn keep_feet_planted(body: &BodySolver, own: &[&[f32]], rows: &mut [&mut [f32]], times: &[f64]) {
    let (own, changed) = (stances(body, own.iter().copied()), stances(body, rows.iter().map(|it| &**it)));
    let (floor, presence) = (floor(body, &own), &vec![1.0; own.len()]);
    plant(&Footwork { body, times, floor, own: &own, changed: &changed, presence }, rows);
}

fn stances<'a>(body: &BodySolver, rows: impl Iterator<Item = &'a [f32]>) -> Vec<Stance> {
    let mut world = Vec::new();
    rows.map(|row| body.solve(row, &mut world)).collect()
}

fn plant(footwork: &Footwork, rows: &mut [&mut [f32]]) {
    let (times, feet) = (footwork.times, footwork.feet());
    // The hips go with the feet, which keeps the body over them.
    let follow = |axis: usize| {
        let moved = feet.iter().zip(footwork.changed).map(|(feet, changed)| {
            [0, 1].map(|it| (feet[it].translation - changed.feet[it].translation)[axis]).iter().sum::<f64>()
                / 2.0
        });
        softened(times, moved.collect(), 0.12)
    };
    let shifts = Vec::from_iter(follow(0).into_iter().zip(follow(1)).map(|(x, y)| DVec3::new(x, y, 0.0)));
    footwork.body.stand(rows, times, &shifts, &feet);
}

fn placements(body: &BodySolver, pieces: &[Piece], stage: Option<Stage>, is_centred: bool) -> Vec<Transform> {
    let (mut row, mut world) = (vec![0.0; body.width()], Vec::new());
    let mut solve = |piece: &Piece, frame: i64, places: &mut Vec<DVec3>| {
        piece.pose(frame, &mut row);
        let stance = body.solve(&row, &mut world);
        places.extend(body.parts.iter().map(|&it| world[it].translation));
        stance
    };
    let mut placed = Vec::<Transform>::new();
    for (index, piece) in pieces.iter().enumerate() {
        let (mut places, cut) = (Vec::new(), piece.span.start);
        let frames = piece.span.clone().step_by(FOOTPRINT_STEP);
        let headings = Vec::from_iter(frames.map(|frame| solve(piece, frame, &mut places).heading()));
        let footprint = Footprint::new(headings.into_iter(), places.drain(..));
        placed.push(match placed.last() {
            None if is_centred => footprint.centre.inverse(),
            None => Transform::IDENTITY,
            Some(&before) if piece.join == 0 => before,
            Some(&before) => {
                let exit = solve(&pieces[index - 1], cut, &mut places).moved(before);
                Placement::new(body, &exit, &solve(piece, cut, &mut places), &footprint, stage).by
            }
        });
    }
    placed
}

/// A motion that was not retargeted may have its floor anywhere.
fn floor(body: &BodySolver, stances: &[Stance]) -> f64 {
    let lowest = stances.iter().map(|it| body.clearances(it)).map(|[left, right]| left.min(right));
    quantile(lowest, 0.3).unwrap_or(0.0)
}
