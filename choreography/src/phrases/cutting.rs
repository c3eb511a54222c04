//! Cutting a take into phrases, and measuring each.

use std::ops::Range;

use glam::{DVec3, Vec3};
use player_motion::statistics::between;
use player_skeleton::{Footprint, Stance, Transform, ramp};

use super::counting::Count;
use super::phrase::{Phrase, PhraseEnd, Points};
use crate::dance_takes::DanceTake;
use crate::dancer::Dancer;

/// A beat may lie this many frames outside the dancing, since a take is often cut right on one.
const OVERHANG: f64 = 4.0;
/// A speed at an end is taken over this many frames each way.
const SPEED_REACH: usize = 4;

/// The body in one frame of a take.
struct Figure {
    stance: Stance,
    /// In metres.
    points: Points,
}

struct Cutter<'a> {
    take: &'a DanceTake,
    index: usize,
    dancer: &'a Dancer,
    figures: Vec<Figure>,
}

/// Each phrase of any of these lengths in beats, and its mirror image. `index` is the take's.
pub(crate) fn cut(
    take: &DanceTake,
    index: usize,
    counts: &[Count],
    lengths: &[usize],
    dancer: &Dancer,
) -> Vec<Phrase> {
    let (cutter, mut phrases) = (Cutter::new(take, index, dancer), Vec::new());
    for Count { frames, starts } in counts {
        for (&start, &length) in starts.iter().flat_map(|start| lengths.iter().map(move |it| (start, it))) {
            let Some([first, .., last]) = frames.get(start..=start + length) else { continue };
            let holds =
                |it: &&Range<usize>| it.start as f64 - OVERHANG <= *first && *last < it.end as f64 + OVERHANG;
            if let Some(usable) = take.dancing.iter().find(holds) {
                let phrase = cutter.phrase(frames, start, length, usable.clone());
                phrases.extend([phrase.mirrored(), phrase].into_iter().rev());
            }
        }
    }
    phrases
}

/// The phrase that starts at the take's first downbeat. Where the take runs out, its last pose is held.
pub(crate) fn cut_whole(take: &DanceTake, index: usize, length: usize, dancer: &Dancer) -> Phrase {
    let (beats, whole) = (take.beats.as_ref().filter(|it| it.frames.len() > 1), [0.0, take.frames() as f64]);
    let start = beats.and_then(|it| it.downbeats.first().copied()).unwrap_or(0);
    Cutter::new(take, index, dancer).phrase(
        beats.map_or(&whole[..], |it| &it.frames),
        start,
        length,
        0..take.frames(),
    )
}

impl<'a> Cutter<'a> {
    fn new(take: &'a DanceTake, index: usize, dancer: &'a Dancer) -> Self {
        let mut world = Vec::new();
        let figure = |row: &[f32]| {
            let stance = dancer.body.solve(row, &mut world);
            Figure { stance, points: dancer.points.map(|it| world[it].translation.as_vec3()) }
        };
        Self {
            take,
            index,
            dancer,
            figures: take.rows.chunks_exact(dancer.body.width()).map(figure).collect(),
        }
    }

    fn phrase(&self, beats: &[f64], start: usize, length: usize, usable: Range<usize>) -> Phrase {
        // Beyond its ends a count goes on at the pace that it had there.
        let frame_of = |beat: isize| {
            let known = beat.clamp(0, beats.len() as isize - 2);
            let (from, to) = (beats[known as usize], beats[known as usize + 1]);
            from + (beat - known) as f64 * (to - from)
        };
        let frames = Vec::from_iter((start as isize - 1..=(start + length + 1) as isize).map(frame_of));
        let nearest = |frame: f64| (frame.round() as usize).clamp(usable.start, usable.end - 1);
        let (first, last, leg) =
            (nearest(frames[1]), nearest(frames[length + 1]), self.dancer.body.leg_length);
        let (figures, period) =
            (&self.figures[first..=last], (frames[length + 1] - frames[1]) / length as f64);

        let some = || figures.iter().step_by(4);
        let places = some().flat_map(|it| it.points.map(DVec3::from));
        let footprint = Footprint::new(some().map(|it| it.stance.heading()), places);
        let centring = footprint.centre.inverse();
        let steps = some().zip(some().skip(1)).map(|(from, to)| mean_distance(&from.points, &to.points));
        let away = some().map(|it| 1.0 - it.stance.moved(centring).heading().cos());
        let near_ends =
            [first, last].map(|it| nearest(it as f64 - 0.7 * period)..nearest(it as f64 + 0.7 * period));
        let hardest = near_ends.into_iter().flat_map(|it| self.figures[it].windows(3)).map(jolt);
        Phrase {
            take: self.index,
            centring,
            is_mirrored: false,
            entry: self.end(first, &usable, period, centring),
            exit: self.end(last, &usable, period, centring),
            footprint: Footprint { centre: Transform::IDENTITY, ..footprint },
            travel: steps.sum::<f64>() / leg / length as f64,
            accent: frames[1..=length].iter().map(|&it| between(&self.take.rests, it)).sum::<f64>()
                / length as f64,
            turning: away.sum::<f64>() / some().count() as f64,
            harshness: hardest.fold(0.0, f64::max) * period * period / leg,
            tremble: figures.windows(3).map(jolt).sum::<f64>() / figures.len() as f64 / leg,
            frames,
            usable,
        }
    }

    fn end(&self, frame: usize, usable: &Range<usize>, period: f64, centring: Transform) -> PhraseEnd {
        let (body, Figure { stance, points }) = (&self.dancer.body, &self.figures[frame]);
        let seen = Transform::on_floor(stance.hips.translation, stance.heading()).inverse();
        let see = |point: Vec3| (seen.point(point.into()) / body.leg_length).as_vec3();
        let (before, after) =
            (frame.saturating_sub(SPEED_REACH).max(usable.start), (frame + SPEED_REACH).min(usable.end - 1));
        let velocity = |point: usize| {
            let moved = see(self.figures[after].points[point]) - see(self.figures[before].points[point]);
            moved * period as f32 / (after - before).max(1) as f32
        };
        PhraseEnd {
            stance: stance.moved(centring),
            points: points.map(see),
            velocities: std::array::from_fn(velocity),
            feet_down: body.clearances(stance).map(|it| ramp(it / body.leg_length, 0.12, 0.02) as f32),
        }
    }
}

fn jolt(three: &[Figure]) -> f64 {
    let bend = |it: usize| (three[0].points[it] + three[2].points[it] - 2.0 * three[1].points[it]).length();
    (0..three[0].points.len()).map(bend).fold(0.0, f32::max).into()
}

fn mean_distance(one: &Points, other: &Points) -> f64 {
    f64::from(one.iter().zip(other).map(|(one, other)| one.distance(*other)).sum::<f32>()) / one.len() as f64
}
