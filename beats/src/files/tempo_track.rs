//! What a project or a chart says of its song: tempi, metres and markers along one line of beats.

use std::collections::HashMap;

use player_documents::{Error, Result, quoted, require};
use player_motion::typed::{TEMPI, TIMES};
use player_motion::{Anchor, Bars, Beat, BeatMap, BpmStatus, Exact, Metre, PhaseStatus};
use player_transport::Section;

use crate::song_beats::rounded;
use crate::{FoundTempo, Origin, SongBeats};

const MAX_SECTIONS: usize = 1000;
/// In beats, as in a show file.
const FURTHEST_SECTION: f64 = 1e6;
const LONGEST_NAME: usize = 100;

/// Beats count from the start of the file.
#[derive(Default)]
pub(super) struct TempoTrack {
    pub(super) anchors: Vec<Anchor>,
    /// In order, each with the quarter notes in its bar. The first is at the first downbeat.
    pub(super) metres: Vec<(Exact, f64)>,
    /// In any order. Their names may be empty or repeat.
    pub(super) markers: Vec<Section>,
    pub(super) warnings: Vec<String>,
    /// Whether a short first bar has been taken out of the metres.
    pub(super) has_pickup: bool,
}

impl TempoTrack {
    /// Adds an anchor, unless it is too near the last to tell from it.
    pub(super) fn anchor(&mut self, beat: f64, seconds: f64) -> Result<()> {
        require!(TIMES.contains(&seconds), "it has a beat more than a day from the start of the song");
        let anchor = Anchor { seconds: rounded(seconds)?, beat: rounded(tidy(beat))? };
        if self.anchors.last().is_none_or(|last| last.seconds < anchor.seconds && last.beat < anchor.beat) {
            self.anchors.push(anchor);
        }
        BeatMap::check_room(self.anchors.len())
    }

    /// Starts bars of so many quarter notes, in place of any that start there or later.
    pub(super) fn metre(&mut self, beat: f64, bar: f64) -> Result<()> {
        let beat = rounded(tidy(beat))?;
        while self.metres.pop_if(|last| last.0 >= beat).is_some() {}
        self.metres.push((beat, bar));
        Ok(())
    }

    /// Adds the last anchor, which gives the tempo that continues. It is at the song's `end`, if that beat is known.
    pub(super) fn end_at_tempo(&mut self, bpm: f64, end: f64) -> Result<()> {
        let Some(last) = self.anchors.last() else { return Ok(()) };
        let (beat, seconds) = (last.beat.to_f64(), last.seconds.to_f64());
        let time = |end: f64| seconds + (end - beat) * 60.0 / bpm;
        let ends = self.markers.iter().map(|marker| marker.beat.0).chain([end]);
        let end = ends
            .filter(|&end| TIMES.contains(&time(end)))
            .fold(beat.ceil() + 1.0, |last, end| last.max(tidy(end).floor()));
        self.anchor(end, time(end))
    }

    /// Scores and projects write a pickup as a first bar that is shorter than the next.
    pub(super) fn drop_pickup(&mut self) {
        let [(_, first), (end, second), ..] = &self.metres[..] else { return };
        self.has_pickup = end.to_f64() <= *first && end.to_f64() < *second;
        self.metres.drain(..usize::from(self.has_pickup));
    }

    /// `source` is what the beat map says of where it came from.
    pub(super) fn into_tempo(self, format: &'static str, source: &str, origin: Origin) -> Result<FoundTempo> {
        let Self { anchors, metres, markers, mut warnings, has_pickup } = self;
        let mut map = BeatMap::new(anchors, source)?;
        (map.bpm_status, map.phase_status) = (BpmStatus::Confirmed, PhaseStatus::Supplied);
        let (zero, beat_zero) = match metres.first().filter(|_| origin == Origin::Downbeat) {
            Some((beat, _)) if has_pickup => (beat.clone(), "the end of the short first bar"),
            Some((beat, _)) if *beat != 0.into() => (beat.clone(), "the first downbeat"),
            _ => (0.into(), "the start of the file"),
        };
        let bars =
            Bars::new(metres.iter().map(|(from, beats)| Metre { from: Beat(from.to_f64()), beats: *beats }));
        let beats =
            SongBeats { map, bars, sections: sections(markers, &mut warnings) }.counted_from(&zero)?;
        Ok(FoundTempo {
            beats,
            format,
            beat_zero,
            warnings,
            suspects: Vec::new(),
            hearing: None,
            watching: None,
        })
    }
}

/// A beat that is worked out from rounded times comes to 7.999999, where the file means 8.
fn tidy(beat: f64) -> f64 {
    let nearest = (beat * 8.0).round() / 8.0;
    if (beat - nearest).abs() < 1e-5 { nearest + 0.0 } else { beat }
}

/// A number as a program writes it.
pub(super) fn finite(text: &str) -> Result<f64> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| Error::malformed(format!("{} is not a number such as 1.5", quoted(text.trim()))))
}

pub(super) fn checked_bpm(bpm: f64) -> Result<f64> {
    require!(
        TEMPI.contains(&bpm),
        "a tempo of {:?} BPM is not from {} to {}",
        bpm as f32,
        TEMPI.start(),
        TEMPI.end()
    );
    Ok(bpm)
}

/// The length of a bar in a time signature.
pub(super) fn quarter_notes(count: f64, unit: f64) -> Result<f64> {
    let is_part = |part: f64| (1.0..=1000.0).contains(&part) && part.fract() == 0.0;
    require!(is_part(count) && is_part(unit), "{}/{} is not a time signature", count as i32, unit as i32);
    Ok(4.0 * count / unit)
}

/// Puts markers in order, and gives each a name that an operator can ask for: a second "Chorus" is "Chorus 2".
pub(super) fn sections(mut markers: Vec<Section>, warnings: &mut Vec<String>) -> Vec<Section> {
    markers.iter_mut().for_each(|marker| marker.beat.0 = tidy(marker.beat.0));
    markers.retain(|marker| marker.beat.0.abs() <= FURTHEST_SECTION);
    markers.sort_by(|a, b| a.beat.0.total_cmp(&b.beat.0));
    markers.dedup_by(|next, kept| next.beat == kept.beat && next.name == kept.name);
    if markers.len() > MAX_SECTIONS {
        warnings.push(format!("only the first {MAX_SECTIONS} of its {} markers are sections", markers.len()));
        markers.truncate(MAX_SECTIONS);
    }
    for Section { name, .. } in &mut markers {
        let words = name.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
        let tidy: String = words.flat_map(|word| word.chars().chain([' '])).take(LONGEST_NAME).collect();
        *name = if tidy.is_empty() { "Marker" } else { tidy.trim_end() }.into();
    }
    let mut uses: HashMap<_, usize> = markers.iter().map(|it| (it.name.to_lowercase(), 0)).collect();
    for Section { name, .. } in &mut markers {
        let count = uses.entry(name.to_lowercase()).or_default();
        *count += 1;
        if *count > 1 {
            let mut numbered = (2..).map(|number| format!("{name} {number}"));
            *name = numbered.find(|it| !uses.contains_key(&it.to_lowercase())).unwrap_or_default();
            uses.insert(name.to_lowercase(), 1);
        }
    }
    markers
}
