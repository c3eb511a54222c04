//! Choosing a phrase for each slot: a beam search, which carries the best few dances from one slot to the next.

use std::ops::Range;

use player_skeleton::{BodySolver, Placement, Stage, Transform};

use crate::costs;
use crate::phrases::Phrase;
use crate::slots::Slot;

/// How many dances are carried on.
const BEAM: usize = 32;
/// How many phrases are tried in a slot, beside those that carry on a take or bring back a chorus.
const SHORTLIST: usize = 240;
/// How many of those each dance tries on the stage.
pub(crate) const PLACED: usize = 12;
/// The seed adds up to this to the cost of each phrase in each slot.
pub(crate) const RANDOM_COST: f64 = 1.0;
/// What it is worth to dance repeated music as it was danced before.
const REPEAT_GAIN: f64 = 12.0;
/// What it costs to run on into a new section with the same take.
const SAME_TAKE_COST: f64 = 2.5;

/// A phrase that may be chosen.
pub(crate) struct Candidate {
    pub phrase: Phrase,
    /// As [`costs::of_phrase`] gives it.
    pub cost: f64,
    /// The share of the phrases that are calmer.
    pub intensity: f64,
    /// Whether its end meets its start, so that it can be danced twice.
    pub loops: bool,
}

/// One dance, as far as some slot.
#[derive(Clone, Default)]
struct PartialDance {
    chosen: Vec<usize>,
    cost: f64,
    /// From the last phrase's space to the floor's.
    placed: Transform,
}

pub(crate) struct Search<'a> {
    pub candidates: &'a [Candidate],
    pub slots: &'a [Slot],
    /// The candidates that each slot may have. None is empty.
    pub choices: &'a [Range<usize>],
    pub body: &'a BodySolver,
    pub stage: Stage,
}

impl Search<'_> {
    /// The index of a candidate for each slot.
    pub(crate) fn run(&self, seed: u64) -> Vec<usize> {
        let (mut dances, mut random) = (vec![PartialDance::default()], fastrand::Rng::with_seed(seed));
        for (slot, choices) in self.slots.iter().zip(self.choices) {
            let own = |Candidate { phrase, cost, intensity, .. }: &Candidate| {
                cost + costs::in_slot(phrase, *intensity, slot) + RANDOM_COST * random.f64()
            };
            let own = Vec::from_iter(self.candidates[choices.clone()].iter().map(own));
            let own = |candidate: usize| own[candidate - choices.start];
            let shortlist = cheapest(choices.clone().map(|it| (own(it), it)).collect(), SHORTLIST);
            let mut next = Vec::new();
            for dance in &dances {
                // What follows a phrase in its take was cut soon after it.
                let onward = dance.chosen.last().into_iter().flat_map(|&last| last..last + 20);
                let repeated = slot.repeats.map(|it| dance.chosen[it]);
                let mut tried = Vec::from_iter(shortlist.iter().map(|it| it.1).chain(onward).chain(repeated));
                tried.retain(|it| choices.contains(it));
                tried.sort_unstable();
                tried.dedup();
                let costs = tried.into_iter().map(|it| (own(it) + self.cost_after(dance, it, repeated), it));
                for (cost, candidate) in cheapest(costs.collect(), PLACED) {
                    let (placed, missed) = self.place(dance, &self.candidates[candidate].phrase);
                    next.push((dance.cost + cost + missed, (dance, candidate, placed)));
                }
            }
            // Dances that end alike have much the same future, so only two of them are kept.
            let mut kept = Vec::<PartialDance>::new();
            for (cost, (dance, candidate, placed)) in cheapest(next, usize::MAX) {
                if kept.len() < BEAM
                    && kept.iter().filter(|it| it.chosen.last() == Some(&candidate)).count() < 2
                {
                    kept.push(PartialDance {
                        chosen: [&dance.chosen[..], &[candidate]].concat(),
                        cost,
                        placed,
                    });
                }
            }
            dances = kept;
        }
        dances.swap_remove(0).chosen
    }

    fn cost_after(&self, dance: &PartialDance, index: usize, repeated: Option<usize>) -> f64 {
        let (Candidate { phrase, loops, .. }, slot) = (&self.candidates[index], dance.chosen.len());
        let before = || dance.chosen.iter().rev().map(|&it| &self.candidates[it].phrase);
        let Some(last) = before().next() else { return 0.0 };
        let is_new_section = self.slots[slot].section != self.slots[slot - 1].section;
        let goes_round_again =
            *loops && !is_new_section && before().take(2).filter(|it| it.take == phrase.take).count() == 1;
        let sameness = match repeated {
            Some(repeated) if repeated == index => -REPEAT_GAIN,
            // An audience needs to see a short step twice.
            _ if goes_round_again && dance.chosen.last() == Some(&index) => -1.0,
            _ => {
                costs::of_repeating(phrase, before())
                    + SAME_TAKE_COST * f64::from(is_new_section && last.take == phrase.take)
            }
        };
        costs::of_join(&last.exit, &phrase.entry) + sameness
    }

    /// Where the show will put a phrase, and what that costs.
    fn place(&self, dance: &PartialDance, phrase: &Phrase) -> (Transform, f64) {
        let Some(&last) = dance.chosen.last() else { return (Transform::IDENTITY, 0.0) };
        let exit = self.candidates[last].phrase.exit.stance.moved(dance.placed);
        let placement =
            Placement::new(self.body, &exit, &phrase.entry.stance, &phrase.footprint, Some(self.stage));
        (placement.by, costs::of_placement(&placement))
    }
}

/// In order of cost. Equal costs keep their order, so that a seed always gives the same dance.
pub(crate) fn cheapest<T>(mut items: Vec<(f64, T)>, most: usize) -> Vec<(f64, T)> {
    items.sort_by(|a, b| a.0.total_cmp(&b.0));
    items.truncate(most);
    items
}
