//! A song's dance as the clips of a show, with a file for each phrase.

use std::thread;

use anyhow::Result;
use player_authoring::inputs::named;
use player_authoring::outputs;
use player_documents::printable;
use player_motion::{Beat, OnProgress, Seconds};
use player_profiles::Name;
use toml_edit::{Item, Table, value};

use super::files::DanceFolder;
use crate::choreographer::SongDance;
use crate::dancer::Dancer;
use crate::music::Music;
use crate::phrases::Phrase;
use crate::slots::SlotUse;

/// A join lasts about this long.
const JOIN_SECONDS: f64 = 0.9;
/// A song's first clip fades in from the song before over this many beats.
const FIRST_FADE: f64 = 2.0;

/// A number as a person would type it.
pub(crate) fn decimal(number: f64) -> Item {
    if number.fract() == 0.0 { value(number as i64) } else { value(number) }
}

/// Writes the phrases. Gives the beat and the table of each clip that is not pinned.
pub(crate) fn clip_tables(
    dance: &SongDance,
    music: &Music,
    follows_a_song: bool,
    dancer: &Dancer,
    folder: &mut DanceFolder,
    progress: OnProgress,
) -> Result<Vec<(f64, Table)>> {
    let (mut files, mut tables, mut section) = (Vec::<(&Phrase, Name, String)>::new(), Vec::new(), None);
    for (index, (slot, phrase)) in dance.steps.iter().enumerate() {
        if let SlotUse::Pinned(_) = slot.used_for {
            continue;
        }
        let is_same = |it: &Phrase| {
            (it.take, it.is_mirrored, &it.frames) == (phrase.take, phrase.is_mirrored, &phrase.frames)
        };
        let known = files.iter().position(|(it, ..)| is_same(it)).unwrap_or(files.len());
        if known == files.len() {
            let name = plain_name(&dance.name(phrase))?;
            let file = folder.claim(&format!("phrases/{name}"), ".motion.json");
            files.push((phrase, name, file));
        }
        let mut table = Table::new();
        table["name"] = value(dance.name(phrase));
        table["motion"] = value(&files[known].2);
        table["at"] = decimal(slot.beats.start);
        table["beats"] = decimal(slot.beats.end - slot.beats.start);
        if index > 0 {
            table["join"] = decimal(((JOIN_SECONDS * slot.bpm / 30.0).round() / 2.0).clamp(1.0, 4.0));
        } else if follows_a_song {
            table["fade"] = decimal(
                ((music.tempo.beat_at(Seconds(0.0)).0 - slot.beats.start).max(0.0) + FIRST_FADE).round(),
            );
        }
        if let Some(new) = slot.section.filter(|&it| section.replace(it) != Some(it)) {
            let time = Seconds(music.tempo.seconds_at(Beat(slot.beats.start)).0.max(0.0));
            table
                .decor_mut()
                .set_prefix(format!("\n# {}, from {time}\n", printable(&music.sections[new].name)));
        }
        tables.push((slot.beats.start, table));
    }

    let write = |(phrase, name, file): &(&Phrase, Name, String)| {
        let path = folder.path.join(file);
        let motion = named(&path, phrase.to_motion(name.clone(), dance.take(phrase), dancer))?;
        outputs::document(&path, true, &motion.to_json())
    };
    let (ours, theirs) = files.split_at(files.len() / 2);
    thread::scope(|scope| {
        let other = scope.spawn(|| theirs.iter().try_for_each(write));
        let written =
            ours.iter().zip(1..).try_for_each(|(it, done)| write(it).map(|()| progress(done, ours.len())));
        written.and(other.join().unwrap_or_else(|cause| std::panic::resume_unwind(cause)))
    })?;
    Ok(tables)
}

/// The same words, as a motion may be named.
fn plain_name(words: &str) -> Result<Name> {
    const LONGEST: usize = 90;
    let words =
        Vec::from_iter(words.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty()))
            .join("_");
    let words = words[words.len().saturating_sub(LONGEST)..].to_ascii_lowercase();
    Ok(Name::new(if words.starts_with(|it: char| it.is_ascii_lowercase()) {
        words
    } else {
        format!("take_{words}")
    })?)
}
