//! The steps of choreographing one song, in their order.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::Result;
use player_beats::movement::PATH_RATE;
use player_skeleton::Stage;

use crate::costs;
use crate::dance_takes::DanceTake;
use crate::dancer::Dancer;
use crate::moves::{self, MoveMaker};
use crate::music::Music;
use crate::phrases::{Count, Phrase, SongPace, cut, cut_whole};
use crate::search::{Candidate, Search};
use crate::slots::{self, Slot, SlotUse};

pub(crate) struct Choreographer<'a> {
    pub dancer: &'a Dancer,
    /// The user's own. With none, the built-in moves are danced.
    pub takes: Vec<&'a DanceTake>,
    pub stage: Stage,
    pub seed: u64,
}

/// A clip that stays where it is.
pub(crate) struct PinnedClip {
    pub beats: Range<f64>,
    pub take: DanceTake,
}

/// The dance of one song.
pub(crate) struct SongDance<'a> {
    pub steps: Vec<(Slot, Phrase)>,
    own: &'a [&'a DanceTake],
    /// The built-in moves and the pinned clips. A phrase counts these after the user's takes.
    pub added: Vec<DanceTake>,
    /// For each of the user's takes, why none of it could be used.
    pub unusable: Vec<Option<&'static str>>,
}

impl Choreographer<'_> {
    pub(crate) fn choreograph(&self, music: &Music, pins: Vec<PinnedClip>) -> Result<SongDance<'_>> {
        let (pace, mut phrase_bars) = slots::pace(music)?;
        let pinned_beats = Vec::from_iter(pins.iter().map(|it| it.beats.clone()));
        // Short takes get short phrases.
        let longest =
            |take: &&DanceTake| take.dancing.iter().map(|it| it.len()).max().unwrap_or(0) as f64 / PATH_RATE;
        let seconds =
            |bars: i64| 60.0 / pace.usual_bpm * (music.bars.start_of(bars).0 - music.bars.start_of(0).0);
        let holds = |bars: i64| {
            2 * self.takes.iter().filter(|it| longest(it) > 1.25 * seconds(bars)).count() >= self.takes.len()
        };
        while phrase_bars > 1 && !holds(phrase_bars) && seconds(phrase_bars) > 2.5 {
            phrase_bars /= 2;
        }
        let slots = slots::divide(music, phrase_bars, &pinned_beats);
        let added = pins.into_iter().map(|it| it.take).collect();
        let mut dance = SongDance::new(&self.takes, added);
        let (candidates, choices) = self.candidates(&slots, &pace, &mut dance)?;
        let search = Search {
            candidates: &candidates,
            slots: &slots,
            choices: &choices,
            body: &self.dancer.body,
            stage: self.stage,
        };
        let chosen = search.run(self.seed);
        dance.steps =
            slots.into_iter().zip(chosen).map(|(slot, it)| (slot, candidates[it].phrase.clone())).collect();
        Ok(dance)
    }

    /// All of them, and those that each slot may have.
    pub(crate) fn candidates(
        &self,
        slots: &[Slot],
        pace: &SongPace,
        dance: &mut SongDance,
    ) -> Result<(Vec<Candidate>, Vec<Range<usize>>)> {
        let lengths = |used_for: SlotUse| {
            let mut lengths =
                Vec::from_iter(slots.iter().filter(|it| it.used_for == used_for).map(Slot::whole_beats));
            lengths.sort_unstable();
            lengths.dedup();
            lengths
        };
        let (leg, danced) = (self.dancer.body.leg_length, lengths(SlotUse::Dance));
        let fits = |it: &Phrase| it.footprint.room(self.stage, 0.0, leg).min_element() >= 0.0;
        let mut phrases = Vec::new();
        for (index, take) in self.takes.iter().enumerate() {
            let cut = cut(take, index, &Count::all(take, pace), &danced, self.dancer);
            let reason = if cut.is_empty() {
                "it dances for less than a phrase at a time"
            } else {
                "it needs a larger --stage"
            };
            dance.unusable.push((!cut.iter().any(fits)).then_some(reason));
            phrases.extend(cut.into_iter().filter(fits).map(|it| (SlotUse::Dance, it)));
        }

        let lacking =
            Vec::from_iter(danced.into_iter().filter(|&it| phrases.iter().all(|(_, own)| own.beats() != it)));
        let wanted = (moves::dances().map(|it| (it, SlotUse::Dance, lacking.clone())))
            .chain(moves::IDLES.iter().map(|it| (it, SlotUse::Idle, lengths(SlotUse::Idle))))
            .chain(moves::FINISHES.iter().map(|it| (it, SlotUse::Finish, lengths(SlotUse::Finish))));
        let maker = MoveMaker::new()?;
        for (steps, used_for, lengths) in wanted.filter(|(_, _, lengths)| !lengths.is_empty()) {
            let (take, count) = maker.make(steps, pace, lengths[lengths.len() - 1], self.dancer)?;
            let cut = cut(&take, self.takes.len() + dance.added.len(), &[count], &lengths, self.dancer);
            phrases.extend(cut.into_iter().map(|it| (used_for, it)));
            dance.added.push(take);
        }
        for slot in slots {
            if let SlotUse::Pinned(pin) = slot.used_for {
                let (index, beats) = (self.takes.len() + pin, slot.whole_beats());
                phrases.push((slot.used_for, cut_whole(&dance.added[pin], index, beats, self.dancer)));
            }
        }
        Ok(self.grouped(phrases, slots, dance))
    }

    fn grouped(
        &self,
        phrases: Vec<(SlotUse, Phrase)>,
        slots: &[Slot],
        dance: &SongDance,
    ) -> (Vec<Candidate>, Vec<Range<usize>>) {
        let mut travels =
            Vec::from_iter(phrases.iter().filter(|it| it.0 == SlotUse::Dance).map(|(_, it)| it.travel));
        travels.sort_by(f64::total_cmp);
        let mut groups = HashMap::<_, Vec<Phrase>>::new();
        phrases
            .into_iter()
            .for_each(|(used_for, it)| groups.entry((used_for, it.beats())).or_default().push(it));
        let (mut candidates, mut places) = (Vec::new(), HashMap::new());
        let choices = |slot: &Slot| {
            let key = (slot.used_for, slot.whole_beats());
            let add = || {
                let start = candidates.len();
                candidates.extend(groups.remove(&key).into_iter().flatten().map(|phrase| Candidate {
                    cost: costs::of_phrase(
                        &phrase,
                        dance.take(&phrase).is_flat,
                        self.stage,
                        self.dancer.body.leg_length,
                    ),
                    intensity: travels.partition_point(|it| *it < phrase.travel) as f64
                        / travels.len().max(1) as f64,
                    loops: costs::of_join(&phrase.exit, &phrase.entry) < 0.05,
                    phrase,
                }));
                start..candidates.len()
            };
            places.entry(key).or_insert_with(add).clone()
        };
        let choices = slots.iter().map(choices).collect();
        (candidates, choices)
    }
}

impl<'a> SongDance<'a> {
    pub(crate) fn new(own: &'a [&'a DanceTake], added: Vec<DanceTake>) -> Self {
        Self { steps: Vec::new(), own, added, unusable: Vec::new() }
    }

    pub(crate) fn take(&self, phrase: &Phrase) -> &DanceTake {
        self.own.get(phrase.take).copied().unwrap_or_else(|| &self.added[phrase.take - self.own.len()])
    }

    pub(crate) fn is_from_own_take(&self, phrase: &Phrase) -> bool {
        phrase.take < self.own.len()
    }

    /// As in `salsa 12.4s mirrored`, with the time at which it starts in its take.
    pub(crate) fn name(&self, phrase: &Phrase) -> String {
        let seconds = (phrase.span().start / PATH_RATE).max(0.0);
        let time = if self.is_from_own_take(phrase) { format!(" {seconds:.1}s") } else { String::new() };
        format!("{}{time}{}", self.take(phrase).name, if phrase.is_mirrored { " mirrored" } else { "" })
    }
}
