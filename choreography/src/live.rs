//! Choreographs as the music goes, a phrase at a time and a few bars ahead.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result};
use player_animation::{Clip, PoseTable, Track};
use player_authoring::character::Character;
use player_motion::{OnProgress, PIPS_PER_BEAT, Pip};
use player_profiles::{Name, Profile};
use player_show::{FOLLOWING_BPM, Improviser, MusicNow};
use player_skeleton::{Piece, Placement, Stage, join_on};

use crate::choreographer::{Choreographer, SongDance};
use crate::dance_takes::DanceTake;
use crate::dancer::Dancer;
use crate::phrases::{Phrase, SongPace};
use crate::search::{Candidate, PLACED, RANDOM_COST, cheapest};
use crate::slots::{Slot, SlotUse};
use crate::{DanceReport, DanceRequest, costs, dance_takes};

/// In pips, as are the next three.
const BAR: i32 = 4 * PIPS_PER_BEAT;
/// This much is always decided. A new bar line can skip three beats of it.
const AHEAD: i32 = 2 * BAR;
/// A join changes this much of the dance before it.
const REWORKED: i32 = 3 * PIPS_PER_BEAT;
const JOIN: u32 = 2 * PIPS_PER_BEAT as u32;
/// The takes are cut again when the tempo is this many times faster or slower.
const NEW_TEMPO: f64 = 1.15;

/// A dance with no end. Its bars have four beats.
pub struct LiveDance {
    dancer: Dancer,
    takes: Vec<DanceTake>,
    stage: Stage,
    random: fastrand::Rng,
    repertoire: Repertoire,
    /// What has been danced since the takes were cut, the latest first.
    danced: VecDeque<Phrase>,
    /// Joined poses, from the first of `phrases` on.
    rows: Vec<f32>,
    /// The pips and the name of each.
    phrases: VecDeque<(Range<i32>, String)>,
    is_idle: bool,
}

/// The phrases that suit one tempo.
#[derive(Default)]
struct Repertoire {
    bpm: f64,
    built_in: Vec<DanceTake>,
    candidates: Vec<Candidate>,
    /// The candidates for dancing, and those for idling.
    choices: Vec<Range<usize>>,
}

impl LiveDance {
    /// Puts the takes on the character.
    pub fn new(request: &DanceRequest, progress: OnProgress) -> Result<(Self, DanceReport)> {
        let dancer = Dancer::open(request.character.as_deref(), request.character_map.as_deref())?;
        let mut report =
            DanceReport { warnings: dancer.character.warnings.clone(), ..DanceReport::default() };
        let files = dance_takes::load(&request.takes, &dancer, progress)?;
        report.add_takes(&files)?;
        let mut dance = Self {
            takes: files.into_iter().flat_map(|it| it.takes).collect(),
            stage: request.stage.unwrap_or(dancer.usual_stage()),
            dancer,
            random: fastrand::Rng::with_seed(request.seed),
            repertoire: Repertoire::default(),
            danced: VecDeque::new(),
            rows: Vec::new(),
            phrases: VecDeque::new(),
            is_idle: true,
        };
        let unusable = dance.cut_for(FOLLOWING_BPM.into())?;
        let reasons = dance.takes.iter().zip(unusable);
        report.warnings.extend(
            reasons.filter_map(|(take, why)| Some(format!("{} may not be used: {}", take.name, why?))),
        );
        Ok((dance, report))
    }

    /// The body that dances, and its channels.
    pub fn body(&self) -> (Arc<Character>, Arc<Profile>) {
        (Arc::clone(&self.dancer.character), Arc::clone(&self.dancer.profile))
    }

    /// Gives for each take why none of it could be used. Short takes get phrases of one bar.
    fn cut_for(&mut self, bpm: f64) -> Result<Vec<Option<&'static str>>> {
        let choreographer = Choreographer {
            dancer: &self.dancer,
            takes: self.takes.iter().collect(),
            stage: self.stage,
            seed: 0,
        };
        let (pace, mut beats) = (SongPace { usual_bpm: bpm, tempi: bpm..=bpm, is_triple: false }, 8.0);
        loop {
            let slots = [slot(beats, SlotUse::Dance, bpm, 0.5), slot(8.0, SlotUse::Idle, bpm, 0.0)];
            let mut dance = SongDance::new(&choreographer.takes, Vec::new());
            let (candidates, choices) = choreographer.candidates(&slots, &pace, &mut dance)?;
            if beats == 4.0 || 2 * dance.unusable.iter().flatten().count() <= self.takes.len() {
                self.repertoire = Repertoire { bpm, built_in: dance.added, candidates, choices };
                self.danced.clear();
                return Ok(dance.unusable);
            }
            beats = 4.0;
        }
    }

    fn decided(&self) -> Range<i32> {
        self.phrases.front().zip(self.phrases.back()).map_or(0..0, |(first, last)| first.0.start..last.0.end)
    }

    /// Where a pip's row starts.
    fn offset(&self, pip: i32) -> usize {
        (pip - self.decided().start) as usize * self.dancer.body.width()
    }

    fn forget_from(&mut self, pip: i32) {
        self.rows.truncate(self.offset(pip));
        self.phrases.retain(|(pips, _)| pips.start < pip);
        self.phrases.iter_mut().for_each(|(pips, _)| pips.end = pips.end.min(pip));
    }

    fn choose(&mut self, bpm: f64, energy: Option<f64>) -> Option<Phrase> {
        let (Repertoire { candidates, choices, .. }, body) = (&self.repertoire, &self.dancer.body);
        let slot = slot(8.0, SlotUse::Dance, bpm, energy.unwrap_or(0.0));
        let cost = |it: &Candidate| {
            it.cost
                + costs::in_slot(&it.phrase, it.intensity, &slot)
                + costs::of_repeating(&it.phrase, self.danced.iter())
                + self.danced.front().map_or(0.0, |last| costs::of_join(&last.exit, &it.phrase.entry))
        };
        let choices = candidates[choices[usize::from(energy.is_none())].clone()].iter();
        let costs = choices.map(|it| (cost(it) + RANDOM_COST * self.random.f64(), &it.phrase)).collect();
        let exit = self.rows.rchunks(body.width()).next().map(|row| body.solve(row, &mut Vec::new()));
        let placed = |(cost, it): (f64, &'_ Phrase)| {
            let placement = exit
                .map(|exit| Placement::new(body, &exit, &it.entry.stance, &it.footprint, Some(self.stage)));
            (cost + placement.as_ref().map_or(0.0, costs::of_placement), it.clone())
        };
        cheapest(cheapest(costs, PLACED).into_iter().map(placed).collect(), 1).pop().map(|(_, it)| it)
    }

    /// `start` is the end of what is decided, if anything is.
    fn add(&mut self, phrase: Phrase, start: i32, bpm: f64) -> Result<()> {
        let take = self
            .takes
            .get(phrase.take)
            .unwrap_or_else(|| &self.repertoire.built_in[phrase.take - self.takes.len()]);
        let motion = phrase.to_motion(Name::new("phrase")?, take, &self.dancer)?;
        let (poses, end) = (
            PoseTable::new(motion.profile(), [motion.recording()]),
            start + phrase.beats() as i32 * PIPS_PER_BEAT,
        );
        let from = if self.rows.is_empty() { start } else { start - REWORKED };
        let before = if self.rows.is_empty() { Vec::new() } else { self.rows.split_off(self.offset(from)) };
        let piece = |rows, first: i32, span: Range<i32>| Piece {
            rows,
            first: first.into(),
            span: span.start.into()..span.end.into(),
            join: JOIN,
        };
        let pieces = [
            piece(&before, from, from..start),
            piece(poses.values(), start + poses.pips().start.0, start..end),
        ];
        let times = Vec::from_iter((0..end - from).map(|pip| Pip(pip).beat().0 * 60.0 / bpm));
        self.rows.extend(
            join_on(&self.dancer.body, &pieces[usize::from(before.is_empty())..], &times, self.stage)
                .concat(),
        );
        self.phrases.push_back((
            start..end,
            format!("{}{}", take.name, if phrase.is_mirrored { " mirrored" } else { "" }),
        ));
        self.danced.push_front(phrase);
        self.danced.truncate(costs::REMEMBERED);
        Ok(())
    }

    fn track(&self) -> Track {
        let poses = Arc::new(PoseTable::from_values(
            Pip(self.decided().start),
            self.dancer.body.width(),
            self.rows.clone(),
        ));
        let clip = |(pips, name): &(Range<i32>, String)| Clip {
            name: name.clone(),
            span: Pip(pips.start)..Pip(pips.end),
            ..Clip::once(Arc::clone(&poses), Pip(0))
        };
        Track::new(self.phrases.iter().map(clip).collect(), Vec::new())
    }
}

impl Improviser for LiveDance {
    fn advance(&mut self, MusicNow { pip: Pip(pip), bpm, energy }: MusicNow) -> Result<Option<Track>> {
        let (bpm, bar_line) = (bpm.clamp(40.0, 300.0), pip.div_euclid(BAR) * BAR);
        let first_free = (pip + REWORKED + PIPS_PER_BEAT).div_euclid(BAR) * BAR + BAR;
        if !(self.decided().start..self.decided().end - REWORKED).contains(&pip) {
            self.forget_from(self.decided().start);
        } else if self.is_idle != energy.is_none() {
            self.forget_from(first_free);
        } else if pip + AHEAD < self.decided().end {
            return Ok(None);
        }
        self.is_idle = energy.is_none();
        while self.phrases.is_empty() || self.decided().end <= pip + AHEAD {
            let phrase = self.choose(bpm, energy).context("there is no phrase to dance")?;
            self.add(phrase, self.phrases.back().map_or(bar_line, |(pips, _)| pips.end), bpm)?;
        }
        while let Some(end) = self.phrases.front().map(|(pips, _)| pips.end).filter(|end| end + AHEAD < pip) {
            self.rows.drain(..self.offset(end));
            self.phrases.pop_front();
        }
        // This is slow, so it is done when the most is decided.
        if (bpm / self.repertoire.bpm).ln().abs() > NEW_TEMPO.ln() {
            self.cut_for(bpm)?;
        }
        Ok(Some(self.track()))
    }
}

fn slot(beats: f64, used_for: SlotUse, bpm: f64, energy: f64) -> Slot {
    Slot { beats: 0.0..beats, used_for, section: None, bpm, energy, repeats: None }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;

    #[test]
    fn it_idles_without_a_beat_dances_by_the_energy_and_never_jumps_or_leaves_the_stage() {
        let (mut dance, _) = LiveDance::new(&DanceRequest::default(), &mut |_, _| {}).unwrap();
        let moods = [(None, 120.0), (Some(0.05), 120.0), (Some(1.0), 124.0), (Some(0.5), 90.0), (None, 90.0)];
        let (mut track, mut last, mut travels) = (Track::default(), Vec::<DVec3>::new(), [0.0; 5]);
        for pip in 0..5 * 20 * BAR {
            let mood = (pip / (20 * BAR)) as usize;
            if pip % 16 == 0 {
                let (energy, bpm) = moods[mood];
                track = dance.advance(MusicNow { pip: Pip(pip), bpm, energy }).unwrap().unwrap_or(track);
            }
            let (clip, mut world) =
                (track.clips().iter().find(|it| it.span.contains(&Pip(pip))).unwrap(), Vec::new());
            dance.dancer.body.solve(clip.pose(Pip(pip)), &mut world);
            let points = Vec::from_iter(dance.dancer.points.map(|it| world[it].translation));
            let step =
                points.iter().zip(&last).map(|(now, before)| now.distance(*before)).fold(0.0, f64::max);
            assert!(
                step < 0.12 && points[0].x.abs() < 2.0 && points[0].y.abs() < 1.5,
                "{pip}: {step} {}",
                points[0]
            );
            travels[mood] += if pip % (20 * BAR) >= 4 * BAR { step } else { 0.0 };
            last = points;
        }
        let [idle, calm, wild, _, idle_again] = travels;
        assert!(0.0 < idle && idle.max(idle_again) < calm && 1.3 * calm < wild, "{travels:?}");
        assert!(dance.rows.len() < 12 * BAR as usize * dance.dancer.body.width());
    }
}
