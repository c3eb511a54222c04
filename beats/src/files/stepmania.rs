//! The timing of a StepMania song, in a `.sm` or a `.ssc` file.

use player_documents::{Error, Result, Within, lines, quoted, require};
use player_motion::{Beat, BeatMap, PIPS_PER_BEAT};
use player_transport::Section;

use super::choice::{Candidate, TrackChoice};
use super::tempo_track::{TempoTrack, checked_bpm, finite, quarter_notes};
use crate::{FoundTempo, Origin};

const MAX_CHARTS: usize = 1000;
/// Beats must move on, so a pause is one long pip.
const PIP: f64 = 1.0 / PIPS_PER_BEAT as f64;
const TIMING: [&str; 6] = ["OFFSET", "BPMS", "STOPS", "DELAYS", "WARPS", "TIMESIGNATURES"];
const NAMING: [&str; 4] = ["STEPSTYPE", "DIFFICULTY", "METER", "CHARTNAME"];

/// The tags of the song or of one chart, each with its line. Only those that are used are kept.
#[derive(Clone, Default)]
struct Tags<'a>(Vec<(&'static str, usize, &'a str)>);

pub(super) fn is_chart(text: &str) -> bool {
    let is_tempi = |tag: &str| tag.get(..5).is_some_and(|name| name.eq_ignore_ascii_case("BPMS:"));
    text.split('#').skip(1).any(|tag| is_tempi(tag) && tag.contains(['=', ';']))
}

pub(super) fn read(text: &str, origin: Origin, choice: &TrackChoice) -> Result<FoundTempo> {
    let (mut plain, mut last) = (String::new(), 1);
    for (line, text) in lines(text) {
        plain.extend(std::iter::repeat_n('\n', line - std::mem::replace(&mut last, line)));
        let text = text.split("//").next().unwrap_or("").trim();
        // A line that starts a tag ends the one before it, even if that lacks its semicolon.
        plain.extend([if text.starts_with('#') { ";" } else { "" }, text]);
    }
    let (mut parts, mut line, mut bars) = (vec![Tags::default()], 1, 0);
    for tag in plain.split(';') {
        let (name, value) =
            tag.trim().strip_prefix('#').and_then(|it| it.split_once(':')).unwrap_or_default();
        let is = |known: &&str| name.trim().eq_ignore_ascii_case(known);
        let known =
            TIMING.into_iter().chain(NAMING).chain(["LABELS"]).find(is).or(is(&"FREEZES").then_some("STOPS"));
        if is(&"NOTEDATA") {
            require!(parts.len() <= MAX_CHARTS => TooLarge, "more than the {MAX_CHARTS} charts that a song may have");
            parts.push(Tags::default());
        } else if is(&"NOTES") {
            bars = bars.max(value.rsplit(':').next().unwrap_or("").split(',').count());
        } else if let Some((name, Tags(tags))) =
            known.zip(parts.last_mut()).filter(|_| !value.trim().is_empty())
        {
            tags.retain(|tag| tag.0 != name);
            tags.push((name, line, value));
        }
        line += tag.matches('\n').count();
    }
    let mut track = chosen(parts, choice)?.into_track(4.0 * bars as f64)?;
    track.markers.retain(|marker| marker.name != "Song Start");
    track.into_tempo("StepMania song", "StepMania timing", origin)
}

/// A chart that has timing of its own replaces the song's, so the user chooses if the charts differ.
fn chosen<'a>(mut charts: Vec<Tags<'a>>, choice: &TrackChoice) -> Result<Tags<'a>> {
    let song = charts.remove(0);
    for chart in &mut charts {
        let is_timed = TIMING[1..].iter().any(|name| chart.get(name).is_some());
        let inherits = |name: &str| !is_timed || ["OFFSET", "BPMS", "LABELS"].contains(&name);
        chart.0.extend(song.0.iter().filter(|tag| inherits(tag.0)));
    }
    let Some(first) = charts.first() else { return Ok(song) };
    let numbers = |chart: &Tags<'a>, name: &str| {
        let value = chart.get(name).map_or("", |(_, value)| value);
        (value, value.split([',', '=']).filter_map(|number| finite(number).ok()))
    };
    let agrees = |chart: &Tags<'a>| {
        TIMING[..5]
            .iter()
            .map(|name| (numbers(chart, name), numbers(first, name)))
            .all(|((a, ours), (b, theirs))| std::ptr::eq(a, b) || ours.eq(theirs))
    };
    if !choice.is_given() && charts.iter().all(agrees) {
        return Ok(charts.swap_remove(0));
    }
    let candidate = |(chart, number): (&Tags, usize)| {
        let [kind, difficulty, level, name] =
            NAMING.map(|name| chart.get(name).map_or("", |(_, value)| value.trim()));
        let names =
            vec![format!("{kind} {difficulty} {level}").trim().into(), difficulty.into(), name.into()];
        Candidate { number: number.to_string(), names }
    };
    let place = choice
        .among(&Vec::from_iter(charts.iter().zip(1..).map(candidate)), "charts with their own timing")?;
    Ok(charts.swap_remove(place))
}

impl<'a> Tags<'a> {
    fn get(&self, name: &str) -> Option<(usize, &'a str)> {
        self.0.iter().find(|tag| tag.0 == name).map(|&(_, line, value)| (line, value))
    }

    /// The entries of a tag such as `0=120,8=150`, in the order of their beats.
    fn entries<T>(&self, name: &str, read: impl Fn(&'a str) -> Result<T>) -> Result<Vec<(f64, T)>> {
        let (line, value) = self.get(name).unwrap_or_default();
        BeatMap::check_room(value.split(',').count())?;
        let entry = |entry: &'a str| {
            let missing = || Error::malformed(format!("{} is not a beat, = and a value", quoted(entry)));
            let (beat, value) = entry.split_once('=').ok_or_else(missing)?;
            Ok((finite(beat)?, read(value)?))
        };
        let entries = value.split(',').map(str::trim).filter(|entry| !entry.is_empty()).map(entry);
        let mut entries: Vec<_> =
            entries.collect::<Result<_>>().within(|| format!("line {line}, #{name}"))?;
        entries.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(entries)
    }

    fn into_track(self, end: f64) -> Result<TempoTrack> {
        const SKIPS: &str = "a warp, a negative tempo or a negative stop skips beats, and the player cannot; \
                             choose a chart without one, or list the beats";
        let forwards = |text: &str| {
            finite(text).and_then(|it| if it < 0.0 { Err(Error::malformed(SKIPS)) } else { Ok(it) })
        };
        self.entries("WARPS", |length| forwards(&format!("-{}", length.trim())))?;
        let tempi = self.entries("BPMS", |bpm| checked_bpm(forwards(bpm)?))?;
        require!(!tempi.is_empty(), "its #BPMS states no tempo");
        // Each is a beat, a new tempo, and a pause that ends there.
        let mut events = Vec::from_iter(tempi.iter().map(|&(beat, bpm)| (beat.max(0.0), Some(bpm), 0.0)));
        for (name, lead) in [("STOPS", 0.0), ("DELAYS", PIP)] {
            for (beat, pause) in
                self.entries(name, forwards)?.into_iter().filter(|it| it.0 >= 0.0 && it.1 > 0.0)
            {
                events.extend([(beat - lead, None, 0.0), (beat - lead + PIP, None, pause)]);
            }
        }
        events.push((0.0, None, 0.0));
        events.sort_by(|a, b| a.0.total_cmp(&b.0));
        let offset =
            self.get("OFFSET").map(|(line, text)| finite(text).within(|| format!("line {line}, #OFFSET")));
        let (mut track, mut beat, mut bpm) = (TempoTrack::default(), 0.0, tempi[0].1);
        let mut seconds = -offset.transpose()?.unwrap_or(0.0);
        for together in events.chunk_by(|a, b| a.0 == b.0) {
            seconds += (together[0].0 - beat) * 60.0 / bpm + together.iter().map(|it| it.2).sum::<f64>();
            (beat, bpm) = (together[0].0, together.iter().rev().find_map(|it| it.1).unwrap_or(bpm));
            track.anchor(beat, seconds)?;
        }
        track.metre(0.0, 4.0)?;
        let signature = |text: &str| {
            let (count, unit) = text.split_once('=').unwrap_or((text, "4"));
            quarter_notes(finite(count)?, finite(unit)?)
        };
        for (beat, bar) in self.entries("TIMESIGNATURES", signature)? {
            track.metre(beat.max(0.0), bar)?;
        }
        let labels = self.entries("LABELS", Ok).unwrap_or_default();
        track.markers =
            labels.into_iter().map(|(beat, name)| Section { name: name.into(), beat: Beat(beat) }).collect();
        track.end_at_tempo(bpm, end)?;
        Ok(track)
    }
}
