//! A phrase as a motion, with a row for each pip.

use std::sync::Arc;

use player_authoring::retargeting::physical_rows;
use player_beats::movement::PATH_RATE;
use player_documents::Result;
use player_documents::json::{Table, Value};
use player_motion::{BpmStatus, Clock, Motion, PIPS_PER_BEAT, Pip, Recording};
use player_profiles::Name;
use player_skeleton::{Mirror, PoseSolver, Take};

use super::phrase::Phrase;
use crate::dance_takes::DanceTake;
use crate::dancer::Dancer;

/// Values are rounded to one part in this many, which halves a file and cannot be seen.
const STEPS: f64 = 1e6;

impl Phrase {
    /// It has up to a beat more at each end, from which the joins are made.
    pub(crate) fn to_motion(&self, name: Name, take: &DanceTake, dancer: &Dancer) -> Result<Motion> {
        let (width, end) = (dancer.body.width(), self.beats() as i32 * PIPS_PER_BEAT);
        let frame_at = |pip: i32| {
            let place = Pip(pip).beat().0 + 1.0;
            // The pace changes smoothly from one beat to the next.
            spline(place, 0..self.frames.len())
                .into_iter()
                .map(|(beat, weight)| weight * self.frames[beat])
                .sum::<f64>()
        };
        let is_shown = |pip: &i32| {
            (0..=end).contains(pip)
                || (self.usable.start as f64..(self.usable.end - 1) as f64).contains(&frame_at(*pip))
        };
        let pips = Vec::from_iter((-PIPS_PER_BEAT..end + PIPS_PER_BEAT).filter(is_shown));
        let mut rows = vec![0.0; pips.len() * width];
        for (row, &pip) in rows.chunks_exact_mut(width).zip(&pips) {
            for (frame, weight) in spline(frame_at(pip), self.usable.clone()) {
                row.iter_mut()
                    .zip(&take.rows[frame * width..])
                    .for_each(|(sum, value)| *sum += value * weight as f32);
            }
            dancer.body.normalise(row);
            dancer.body.place(row, self.centring);
        }
        let cells = if self.is_mirrored {
            mirrored(&rows, dancer)?
        } else {
            rows.into_iter().map(f64::from).collect()
        };
        let mut samples =
            Table::new(width, cells.into_iter().map(|it| (it * STEPS).round() / STEPS).collect());
        samples.rows_mut().try_for_each(|row| dancer.profile.encode(row))?;

        let bpm = (self.bpm() * 100.0).round() / 100.0;
        let clock = Clock::exact(bpm, "the tempo at which the phrase moves as it was danced");
        let clock = Clock { start_pip: Pip(pips[0]), bpm_status: BpmStatus::Estimated, ..clock };
        let seconds = [self.span().start, self.span().end].map(|it| (1e3 * it / PATH_RATE).round() / 1e3);
        let provenance = Value::object([
            ("producer", "player.dance".into()),
            ("source_take", take.name.as_str().into()),
            ("source_time_range_seconds", Value::list(seconds)),
            ("mirrored", self.is_mirrored.into()),
        ]);
        let recording =
            Recording::new(name, dancer.profile.dimensions().cloned().collect(), clock, provenance, samples)?;
        Motion::new(Arc::clone(&dancer.profile), recording)
    }
}

/// The four items that a Catmull-Rom spline reads at a place among `items`, each with its weight. Past an end it
/// runs straight on for a little, and then stops.
fn spline(place: f64, items: std::ops::Range<usize>) -> [(usize, f64); 4] {
    const RUN_ON: f64 = 4.0;
    let (first, last) = (items.start, items.end - 1);
    let from = (place as usize).min(last.max(1) - 1).max(first);
    let (t, to) = ((place - from as f64).clamp(-RUN_ON, 1.0 + RUN_ON), last.min(from + 1));
    if from == first || to == last {
        return [(from, 1.0 - t), (to, t), (to, 0.0), (to, 0.0)];
    }
    let (before, after) = (-0.5 * t * (1.0 - t) * (1.0 - t), -0.5 * t * t * (1.0 - t));
    let share = t * t * (3.0 - 2.0 * t);
    [(from - 1, before), (from, 1.0 - share - after), (to, share - before), (to + 1, after)]
}

fn mirrored(rows: &[f32], dancer: &Dancer) -> Result<Vec<f64>> {
    let mut solver = PoseSolver::new(&dancer.profile)?;
    let (mirror, skeleton) = (Mirror::new(solver.skeleton())?, solver.skeleton().clone());
    let reflected = |row: &[f32]| {
        solver.solve(row);
        let mut pose = solver.pose().clone();
        mirror.reflect(&mut pose);
        pose
    };
    let poses = rows.chunks_exact(dancer.body.width()).map(reflected).collect();
    physical_rows(Take { skeleton, times: Vec::new(), poses }, &dancer.profile)
}
