//! The tempo envelope, time signatures, markers and regions of a REAPER project.

use std::collections::HashSet;

use player_documents::{Result, Within, lines, number, require};
use player_motion::{Beat, BeatMap};
use player_transport::Section;

use super::tempo_track::{TempoTrack, checked_bpm, finite, quarter_notes};
use crate::{FoundTempo, Origin};

/// A ramp is followed with straight lines of this many beats.
const RAMP_STEP: f64 = 0.125;
const LINEAR: f64 = 0.0;
const SQUARE: f64 = 1.0;

/// A tempo marker.
#[derive(Clone, Copy)]
struct TempoPoint {
    seconds: f64,
    bpm: f64,
    /// How the tempo goes on to the next point's.
    shape: f64,
    /// The quarter notes in a bar, if it sets the time signature.
    bar: Option<f64>,
}

#[derive(Default)]
struct Project<'a> {
    /// The tempo holds only if there are no points.
    header: Option<TempoPoint>,
    points: Vec<TempoPoint>,
    markers: Vec<(f64, String)>,
    /// A region is two lines with one number, of which the second is its end.
    open_regions: HashSet<&'a str>,
    item_start: f64,
    /// The time at which the last item ends.
    end: f64,
    warnings: Vec<String>,
}

pub(super) fn read(text: &str, origin: Origin) -> Result<FoundTempo> {
    let (mut project, mut blocks) = (Project::default(), Vec::new());
    for (line, text) in lines(text) {
        let mut words = words(text);
        match words.next().unwrap_or("") {
            ">" => drop(blocks.pop()),
            name if name.starts_with('<') => blocks.push(name),
            key => project
                .take(blocks.get(1..).unwrap_or_default(), key, words)
                .within(|| format!("line {line}"))?,
        }
        BeatMap::check_room(blocks.len().max(project.points.len()).max(project.markers.len()))?;
    }
    require!(blocks.is_empty(), "this REAPER project ends too soon; it may have been cut short");
    project.into_tempo(origin)
}

/// REAPER quotes a word with whichever of three marks is not in it.
fn words(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let word;
        (word, rest) = match rest.chars().next()? {
            quote @ ('"' | '\'' | '`') => rest[1..].split_once(quote).unwrap_or((&rest[1..], "")),
            _ => rest.split_once(char::is_whitespace).unwrap_or((rest, "")),
        };
        Some(word)
    })
}

impl<'a> Project<'a> {
    fn take(&mut self, blocks: &[&str], key: &str, mut words: impl Iterator<Item = &'a str>) -> Result<()> {
        let mut next = |default: &'a str| words.next().unwrap_or(default);
        match (blocks, key) {
            ([], "TEMPO") => {
                let bpm = checked_bpm(finite(next(""))?)?;
                let bar = Some(quarter_notes(finite(next("4"))?, finite(next("4"))?)?);
                self.header = Some(TempoPoint { seconds: 0.0, bpm, shape: SQUARE, bar });
            }
            (["<TEMPOENVEX" | "<TEMPOENV"], "PT") => {
                let (seconds, bpm) = (finite(next(""))?, checked_bpm(finite(next(""))?)?);
                let (shape, signature) = (finite(next("1"))?, finite(next("0"))?);
                let bar = (signature > 0.0)
                    .then(|| quarter_notes(signature % 65536.0, (signature / 65536.0).floor()));
                let before = self.points.last().map_or(0.0, |point| point.seconds);
                require!(seconds >= before, "time runs backwards, from {before} s to {seconds} s");
                self.points.push(TempoPoint { seconds, bpm, shape, bar: bar.transpose()? });
            }
            ([], "MARKER") => {
                let (id, seconds, name) = (next(""), finite(next(""))?, next(""));
                let is_region = next("0").parse().is_ok_and(|flags: u32| flags & 1 == 1);
                if !(is_region && self.open_regions.remove(id)) {
                    self.open_regions.extend(is_region.then_some(id));
                    let kind = if is_region { "Region" } else { "Marker" };
                    self.markers
                        .push((seconds, if name.is_empty() { format!("{kind} {id}") } else { name.into() }));
                }
            }
            ([], "PLAYRATE") => {
                let rate = finite(next("1"))?;
                let warning = || {
                    format!(
                        "its play rate of {} is not applied; render the song at a rate of 1",
                        number(rate)
                    )
                };
                self.warnings = Vec::from_iter((rate != 1.0).then(warning));
            }
            ([.., "<ITEM"], "POSITION") => self.item_start = finite(next("")).unwrap_or(0.0),
            ([.., "<ITEM"], "LENGTH") => {
                self.end = self.end.max(self.item_start + finite(next("")).unwrap_or(0.0))
            }
            _ => {}
        }
        Ok(())
    }

    fn into_tempo(self, origin: Origin) -> Result<FoundTempo> {
        let Self { header, mut points, markers, end, warnings, .. } = self;
        let first = points.first().or(header.as_ref()).map(|point| point.bpm);
        require!(first.is_some(), "this REAPER project states no tempo; save it again from REAPER");
        let bar = header.and_then(|header| header.bar).or(Some(4.0));
        points.insert(0, TempoPoint { seconds: 0.0, bpm: first.unwrap_or_default(), shape: SQUARE, bar });
        let mut track = TempoTrack { warnings, ..TempoTrack::default() };
        let (mut beat, mut stretches) = (0.0, Vec::new());
        for (index, point) in points.iter().enumerate() {
            track.anchor(beat, point.seconds)?;
            point.bar.map(|bar| track.metre(beat, bar)).transpose()?;
            let next = points.get(index + 1).filter(|next| next.seconds > point.seconds);
            let slope = next
                .filter(|_| point.shape != SQUARE)
                .map(|next| (next.bpm - point.bpm) / (next.seconds - point.seconds));
            let ramp = Ramp {
                beat,
                seconds: point.seconds,
                speed: point.bpm / 60.0,
                gain: slope.unwrap_or(0.0) / 60.0,
            };
            beat = next.map_or(beat, |next| ramp.beat_at(next.seconds));
            if ramp.gain != 0.0 {
                let steps = (((ramp.beat + 1e-3) / RAMP_STEP).floor() as i64).saturating_add(1)..;
                for beat in steps.map(|step| step as f64 * RAMP_STEP).take_while(|&step| step < beat - 1e-3) {
                    track.anchor(beat, ramp.seconds_at(beat))?;
                }
            }
            stretches.push(ramp);
        }
        let is_curved =
            |pair: &&[TempoPoint]| ![LINEAR, SQUARE].contains(&pair[0].shape) && pair[0].bpm != pair[1].bpm;
        track.warnings.extend(points.windows(2).find(is_curved).map(|pair| {
            format!(
                "the curve of tempo at {} s is taken as straight; export the tempo map as MIDI to keep it",
                number(pair[0].seconds)
            )
        }));
        let beat_at = |seconds: f64| {
            stretches[stretches.partition_point(|it| it.seconds <= seconds).max(1) - 1].beat_at(seconds)
        };
        track.markers = markers
            .into_iter()
            .map(|(seconds, name)| Section { name, beat: Beat(beat_at(seconds)) })
            .collect();
        track.end_at_tempo(points[points.len() - 1].bpm, beat_at(end))?;
        track.drop_pickup();
        track.into_tempo("REAPER project", "REAPER project", origin)
    }
}

/// A tempo that changes evenly with time, or not at all.
struct Ramp {
    beat: f64,
    seconds: f64,
    /// Beats a second, at its start.
    speed: f64,
    /// What the speed gains each second.
    gain: f64,
}

impl Ramp {
    fn beat_at(&self, seconds: f64) -> f64 {
        let time = seconds - self.seconds;
        self.beat + time * (self.speed + self.gain * time / 2.0)
    }

    fn seconds_at(&self, beat: f64) -> f64 {
        let beats = beat - self.beat;
        self.seconds + 2.0 * beats / (self.speed + (self.speed.powi(2) + 2.0 * self.gain * beats).sqrt())
    }
}
