//! A song's beats as they were found, with what the user should know of them.

use std::ops::Range;
use std::path::PathBuf;

use player_documents::{Result, choice};
use player_motion::statistics::median;
use player_motion::{Anchor, Seconds};

use crate::{Correction, Hearing, Origin, SongBeats, Watching};

/// What the user says about how to read a tempo file, or to listen to a song.
#[derive(Clone, Debug, Default)]
pub struct TempoOptions {
    /// Which of its beats is beat 0. A beat map keeps its own.
    pub origin: Origin,
    /// Which song, chart or annotation, for a file that holds several.
    pub track: Option<String>,
    /// About how many beats a minute to listen for.
    pub tempo_hint: Option<f64>,
    /// BeatNet's wheel, its folder, or `none`. Without it the usual places are searched.
    pub model: Option<PathBuf>,
    /// Whether listening leaves the other cores to a song that is playing.
    pub on_one_core: bool,
    /// Made in order, once the beats have been found.
    pub corrections: Vec<Correction>,
}

/// Beats that have been found, with what was assumed and what looks wrong.
#[derive(Clone, Debug)]
pub struct FoundTempo {
    /// Its beats, counted from the chosen origin.
    pub beats: SongBeats,
    /// What kind of file it was.
    pub format: &'static str,
    /// Which beat became beat 0, in words: "the first marked downbeat".
    pub beat_zero: &'static str,
    /// Whatever had to be assumed, which the user must be told.
    pub warnings: Vec<String>,
    /// Beats that may be missing or doubled, in order.
    pub suspects: Vec<Suspect>,
    /// For beats that were found in a song's sound.
    pub hearing: Option<Hearing>,
    /// For beats that were found in a take's movement.
    pub watching: Option<Watching>,
}

impl FoundTempo {
    /// Looks for suspect beats, if the map has an anchor on every beat.
    pub fn new(
        beats: SongBeats,
        format: &'static str,
        beat_zero: &'static str,
        warnings: Vec<String>,
    ) -> Self {
        Self {
            suspects: suspects(beats.map.anchors()),
            beats,
            format,
            beat_zero,
            warnings,
            hearing: None,
            watching: None,
        }
    }

    /// With the user's corrections made.
    pub fn corrected(mut self, corrections: &[Correction]) -> Result<Self> {
        for correction in corrections {
            self.beats = self.beats.corrected(correction)?;
            if let Correction::Shift(_) = correction {
                self.beat_zero = "moved by --shift";
            } else {
                self.hearing.iter_mut().for_each(|it| it.rival_rate = None);
                self.watching.iter_mut().for_each(|it| it.rival_rate = None);
            }
        }
        Ok(self)
    }

    /// One warning that stands for the doubts, for a command that does not list them.
    pub fn doubt_warning(&self) -> Option<String> {
        if self.hearing.as_ref().is_some_and(|it| it.confidence < Hearing::UNSURE) {
            return Some(
                "its beat is hard to hear, so check it with the click; `player beats` shows where".into(),
            );
        }
        if let Some(Range { start, end }) = self.hearing.as_ref().and_then(Hearing::missed_music) {
            return Some(format!(
                "no beat is heard from {start} to {end}, so check that part with the click"
            ));
        }
        if self.watching.as_ref().and_then(|it| it.confidence).is_some_and(|it| it < Hearing::UNSURE) {
            return Some("its beat is hard to see; if you know its tempo, give --tempo-hint".into());
        }
        let (Suspect { seconds, .. }, others) = self.suspects.split_first()?;
        let more =
            if others.is_empty() { String::new() } else { format!(", and in {} more places", others.len()) };
        Some(format!("a beat may be missing or doubled near {seconds}{more}; `player beats` shows where"))
    }
}

/// A place where a list's tempo jumps as it does when a tap or a detection went wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Suspect {
    /// The fault lies between the beat at this time and the next.
    pub seconds: Seconds,
    /// Whether the gap is too long or too short.
    pub kind: SuspectKind,
    /// The length of this beat over that of its neighbours.
    pub ratio: f64,
}

choice! {
    /// What seems to have gone wrong with a beat.
    pub enum SuspectKind {
        /// The gap is long enough for another.
        Missing = "missing",
        /// One was listed twice, or an off-beat has crept in.
        Doubled = "doubled",
    }
}

/// Finds the beats that are far longer or shorter than their neighbours, in a map with an anchor on every beat.
fn suspects(anchors: &[Anchor]) -> Vec<Suspect> {
    const NEIGHBOURS: usize = 4;
    let points: Vec<_> =
        anchors.iter().map(|anchor| (anchor.beat.to_f64(), anchor.seconds.to_f64())).collect();
    if points.len() < 4 || points.windows(2).any(|pair| pair[1].0 - pair[0].0 != 1.0) {
        return Vec::new();
    }
    let gaps: Vec<_> = points.windows(2).map(|pair| pair[1].1 - pair[0].1).collect();
    let mut found = Vec::<Suspect>::new();
    for (index, (&gap, &(_, seconds))) in gaps.iter().zip(&points).enumerate() {
        let near = &gaps[index.saturating_sub(NEIGHBOURS)..gaps.len().min(index + NEIGHBOURS + 1)];
        let ratio = gap / median(near.iter().copied());
        // An extra beat makes two short gaps, and is one fault.
        let continues = found
            .last()
            .is_some_and(|last| last.kind == SuspectKind::Doubled && last.seconds.0 == points[index - 1].1);
        let kind = match ratio {
            1.7.. => SuspectKind::Missing,
            ..0.6 if !continues => SuspectKind::Doubled,
            _ => continue,
        };
        found.push(Suspect { seconds: Seconds(seconds), kind, ratio });
    }
    found
}
