//! What the user is told of a dance.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use player_documents::{Faults, printable};
use player_motion::{Beat, Seconds};
use player_show::describe_tempo;

use crate::choreographer::{Choreographer, SongDance};
use crate::dance_takes::TakeFile;
use crate::music::Music;
use crate::slots::SlotUse;

/// A phrase that is played this many times as fast or as slow as it was danced is worth a warning.
const MUCH_STRETCH: f64 = 1.25;

/// A dance that has been written.
#[derive(Debug, Default)]
pub struct DanceReport {
    /// Its show file.
    pub show: PathBuf,
    /// What was chosen, as lines that are safe for a terminal.
    pub lines: Vec<String>,
    /// What is in doubt.
    pub warnings: Vec<String>,
}

impl DanceReport {
    /// Refuses the files if not one of them holds a take.
    pub(crate) fn add_takes(&mut self, files: &[TakeFile]) -> Result<()> {
        let (takes, faults) =
            (|| files.iter().flat_map(|it| &it.takes), files.iter().flat_map(|it| it.faults.clone()));
        let details =
            vec!["No take is left to dance. Without --takes, the built-in moves are danced.".into()];
        ensure!(files.is_empty() || takes().next().is_some(), Faults { each: faults.collect(), details });
        self.warnings.extend(faults.map(|it| format!("left out {it}")));
        let width = takes().map(|it| printable(&it.name).chars().count()).max().unwrap_or(0);
        self.lines.push(if files.is_empty() { "takes: the built-in moves" } else { "takes" }.into());
        for take in takes() {
            let seconds = |frames: usize| frames as f64 / player_beats::movement::PATH_RATE;
            let (used, whole) =
                (seconds(take.dancing.iter().map(|it| it.len()).sum()), seconds(take.frames()));
            let trimmed =
                if whole - used > 0.3 { format!("; {:.1} s trimmed", whole - used) } else { String::new() };
            self.lines.push(format!(
                "  {:width$}  {used:5.1} s  {}{trimmed}",
                printable(&take.name),
                take.about
            ));
        }
        // A folder of takes from one source has the same doubt many times over.
        let mut doubts = Vec::<(&String, Vec<&str>)>::new();
        for (take, doubt) in takes().flat_map(|take| take.warnings.iter().map(move |it| (take, it))) {
            match doubts.iter_mut().find(|it| it.0 == doubt) {
                Some((_, names)) => names.push(&take.name),
                None => doubts.push((doubt, vec![&take.name])),
            }
        }
        self.warnings.extend(doubts.iter().map(|(doubt, names)| format!("{}: {doubt}", some_of(names))));
        Ok(())
    }

    pub(crate) fn add_song(
        &mut self,
        name: &str,
        music: &Music,
        dance: &SongDance,
        choreographer: &Choreographer,
    ) {
        self.lines.extend([String::new(), format!("{}: {}", printable(name), describe_tempo(&music.tempo))]);
        let width = music.sections.iter().map(|it| printable(&it.name).chars().count()).max().unwrap_or(0);
        let (mut section, mut stretched, mut is_filled, mut overflows) = (None, Vec::new(), false, false);
        for (slot, phrase) in &dance.steps {
            let heading = slot
                .section
                .filter(|&it| section.replace(it) != Some(it))
                .map_or("", |it| &music.sections[it].name);
            let time = Seconds(music.tempo.seconds_at(Beat(slot.beats.start)).0.max(0.0)).to_string();
            let (speed, is_own) = (slot.bpm / phrase.bpm(), dance.is_from_own_take(phrase));
            let is_repeat =
                slot.repeats.is_some_and(|it| dance.name(&dance.steps[it].1) == dance.name(phrase));
            let notes = [
                matches!(slot.used_for, SlotUse::Pinned(_)).then(|| "pinned".into()),
                (is_own && (speed - 1.0).abs() >= 0.05)
                    .then(|| format!("at {:.0}% of its speed", 100.0 * speed)),
                is_repeat.then(|| "as before".into()),
            ];
            let words = Vec::from_iter([dance.name(phrase)].into_iter().chain(notes.into_iter().flatten()))
                .join(", ");
            self.lines.push(format!("  {time:>7}  {:width$}  {}", printable(heading), printable(&words)));
            let take = dance.take(phrase).name.as_str();
            if is_own && speed.max(1.0 / speed) > MUCH_STRETCH && !stretched.contains(&take) {
                stretched.push(take);
            }
            is_filled |= slot.used_for == SlotUse::Dance && !is_own && !choreographer.takes.is_empty();
            overflows |= phrase
                .footprint
                .room(choreographer.stage, 0.0, choreographer.dancer.body.leg_length)
                .min_element()
                < 0.0;
        }
        for (take, reason) in choreographer.takes.iter().zip(&dance.unusable) {
            self.warnings.extend(reason.map(|it| format!("{name}: left out {}: {it}", take.name)));
        }
        let doubts = [
            (
                !stretched.is_empty(),
                format!(
                    "the tempo is far from that of {}, which may look hurried or slow",
                    some_of(&stretched)
                ),
            ),
            (is_filled, "built-in moves fill the bars that no take could".into()),
            (overflows, "even the smallest steps may leave this stage; give a larger --stage".into()),
        ];
        self.warnings
            .extend(doubts.into_iter().filter(|it| it.0).map(|(_, doubt)| format!("{name}: {doubt}")));
    }
}

fn some_of(names: &[&str]) -> String {
    match names {
        [first, others @ ..] if others.len() > 2 => format!("{first} and {} other takes", others.len()),
        _ => names.join(", "),
    }
}
