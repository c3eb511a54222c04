//! The costs by which the search compares phrases. A cost of 1 is about that of an ordinary join between two takes.

use glam::Vec3;
use player_skeleton::{Placement, Stage};

use crate::phrases::{Phrase, PhraseEnd};
use crate::slots::Slot;

/// How much it matters that each of the followed parts meets. The feet cannot be blended while they are down.
const PART_WEIGHTS: [f32; 12] = [3.0, 1.5, 1.0, 1.0, 0.6, 0.6, 0.4, 0.4, 1.0, 1.0, 2.0, 2.0];
/// A phrase is forgotten after this many others.
pub(crate) const REMEMBERED: usize = 64;

/// What a phrase costs in any slot. `leg` is the dancer's length of leg.
pub(crate) fn of_phrase(phrase: &Phrase, is_flat: bool, stage: Stage, leg: f64) -> f64 {
    let overflow = (-phrase.footprint.room(stage, 0.0, leg).min_element() / leg).max(0.0);
    // A join holds the feet, and not the hands or knees of a dancer who is on the floor.
    let lows =
        [&phrase.entry, &phrase.exit].into_iter().filter(|it| it.points[0].z < 0.7 || it.points[1].z < 1.1);
    let too_large = if overflow > 0.0 { 30.0 + 50.0 * overflow } else { 0.0 };
    too_large + 2.0 * lows.count() as f64 + 2.0 * phrase.turning + 2.5 * f64::from(is_flat)
        - 1.6 * phrase.accent
        + 0.012 * phrase.harshness
        + 50.0 * phrase.tremble
}

/// What it costs in this slot. `intensity` is the share of the phrases that are calmer.
pub(crate) fn in_slot(phrase: &Phrase, intensity: f64, slot: &Slot) -> f64 {
    let stretch = (slot.bpm / phrase.bpm()).ln();
    // Too fast looks comic sooner than too slow looks wrong.
    stretch * stretch * if stretch > 0.0 { 24.0 } else { 16.0 } + 9.0 * (intensity - slot.energy).powi(2)
}

/// The cost of joining two ends: how far their poses, speeds and contacts differ.
pub(crate) fn of_join(exit: &PhraseEnd, entry: &PhraseEnd) -> f64 {
    let apart = |one: &[Vec3; 12], other: &[Vec3; 12]| {
        one.iter()
            .zip(other)
            .zip(PART_WEIGHTS)
            .map(|((a, b), weight)| weight * a.distance_squared(*b))
            .sum::<f32>()
    };
    let contacts = exit.feet_down.iter().zip(entry.feet_down).map(|(a, b)| (a - b).abs()).sum::<f32>();
    f64::from(
        0.9 * apart(&exit.points, &entry.points)
            + 0.07 * apart(&exit.velocities, &entry.velocities)
            + 0.5 * contacts,
    )
}

/// The cost of the steps that bring the dancer back onto the stage, and round to the audience.
pub(crate) fn of_placement(placement: &Placement) -> f64 {
    25.0 * placement.missed.powi(2) + 2.0 * placement.missed + 4.0 * placement.missed_turn.powi(2)
}

/// The cost of showing it again. `before` has the phrases that have been danced, the latest first.
pub(crate) fn of_repeating<'a>(phrase: &Phrase, before: impl Iterator<Item = &'a Phrase>) -> f64 {
    let span = phrase.span();
    let cost = |(other, age): (&Phrase, u32)| {
        let shared = (other.span().end.min(span.end) - other.span().start.max(span.start)).max(0.0)
            / (span.end - span.start);
        let likeness = if other.is_mirrored == phrase.is_mirrored { shared } else { 0.75 * shared };
        0.12 + likeness * (1.5 + 7.0 / (1.0 + f64::from(age) / 3.0))
    };
    before.zip(0..).take(REMEMBERED).filter(|(it, _)| it.take == phrase.take).map(cost).sum()
}
