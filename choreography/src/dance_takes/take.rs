//! A take on the character, at an even rate.

use std::ops::Range;

use player_authoring::retargeting::physical_rows;
use player_beats::movement::{Movement, PATH_RATE};
use player_documents::Result;
use player_documents::json::MAX_CELLS;
use player_motion::{PIPS_PER_BEAT, Pip, Seconds, TempoCurve};
use player_skeleton::{Take, retarget};
use serde::{Deserialize, Serialize};

use crate::dancer::Dancer;

/// A longer take is refused, as it would fill the memory.
const LONGEST: Seconds = Seconds(1800.0);

/// Its frames come at [`PATH_RATE`], from the take's first.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct DanceTake {
    pub name: String,
    /// Physical values of the character's profile, one row after another.
    pub rows: Vec<f32>,
    /// As [`Movement::rests`] gives them.
    pub rests: Vec<f64>,
    /// The frames that may be used.
    pub dancing: Vec<Range<usize>>,
    /// `None` if it keeps no clear pulse, so that it can be given any.
    pub beats: Option<TakeBeats>,
    /// Whether it has no depth.
    pub is_flat: bool,
    /// Its tempo and how that is known, in words.
    pub about: String,
    pub warnings: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct TakeBeats {
    /// Of each beat, with fractions.
    pub frames: Vec<f64>,
    /// The beats at which a phrase may start. It is empty if the bars are not known.
    pub downbeats: Vec<usize>,
    /// Whether somebody has stated them, so that they must not be moved.
    pub is_exact: bool,
}

impl TakeBeats {
    /// Every whole beat of a take that lasts over these `times`, or that just misses it.
    pub(crate) fn new(tempo: &TempoCurve, bars: Option<&player_motion::Bars>, times: Range<Seconds>) -> Self {
        let furthest = f64::from(i32::MAX / PIPS_PER_BEAT - 1);
        let [first, last] = [times.start, times.end].map(|it| tempo.beat_at(it).0.clamp(-furthest, furthest));
        // No dancer keeps more than a beat to a frame.
        let most = ((times.end.0 - times.start.0) * PATH_RATE) as usize;
        let pips = ((first - 0.1).ceil() as i32..=(last + 0.1).floor() as i32)
            .take(most)
            .map(|it| Pip(it * PIPS_PER_BEAT));
        let is_downbeat = |pip: Pip| bars.is_some_and(|bars| bars.at(pip).beat_of(pip) == 0);
        Self {
            frames: pips
                .clone()
                .map(|it| (tempo.seconds_at(it.beat()).0 - times.start.0) * PATH_RATE)
                .collect(),
            downbeats: pips.zip(0..).filter(|(pip, _)| is_downbeat(*pip)).map(|(_, index)| index).collect(),
            is_exact: true,
        }
    }
}

impl DanceTake {
    /// All of it may be used, and it has no beats yet.
    pub(crate) fn new(name: String, mut take: Take, dancer: &Dancer) -> Result<Self> {
        let length = take.times[take.times.len() - 1].0 - take.times[0].0;
        player_documents::require!(length <= LONGEST.0 => TooLarge, "it lasts over {LONGEST}; cut it into parts");
        if (take.times.len() - 1) as f64 > 1.1 * PATH_RATE * length {
            take = take.at_rate(PATH_RATE, MAX_CELLS)?;
        }
        let (take, report) =
            retarget(&take, &dancer.character.skeleton, &dancer.character.retarget_options())?;
        let (rests, times) = (Movement::of_take(&take)?.rests(), take.times.clone());
        let rows = at_even_rate(&physical_rows(take, &dancer.profile)?, &times, rests.len(), dancer);
        let (dancing, warnings) = (std::iter::once(0..rests.len()).collect(), report.warnings());
        Ok(Self {
            name,
            rows,
            rests,
            dancing,
            beats: None,
            is_flat: report.is_flat,
            about: String::new(),
            warnings,
        })
    }

    pub(crate) fn frames(&self) -> usize {
        self.rests.len()
    }
}

/// Straight lines between a take's own frames would leave a jolt at each, so the frames get Gaussian weights.
fn at_even_rate(cells: &[f64], times: &[Seconds], frames: usize, dancer: &Dancer) -> Vec<f32> {
    let (width, last) = (dancer.body.width(), times.len() - 1);
    let mut rows = vec![0.0; frames * width];
    for (row, frame) in rows.chunks_exact_mut(width).zip(0..) {
        let time = times[0].0 + f64::from(frame) / PATH_RATE;
        let next = times.partition_point(|it| it.0 <= time).min(last);
        let gap = (times[next].0 - times[next.max(1) - 1].0).max(1.0 / PATH_RATE);
        let near = next.saturating_sub(3)..=last.min(next + 2);
        let weight = |own: usize| (-0.5 * ((times[own].0 - time) / (0.65 * gap)).powi(2)).exp();
        let sum: f64 = near.clone().map(weight).sum();
        for own in near {
            let share = weight(own) / sum;
            row.iter_mut()
                .zip(&cells[own * width..])
                .for_each(|(value, cell)| *value += (cell * share) as f32);
        }
        dancer.body.normalise(row);
    }
    rows
}
