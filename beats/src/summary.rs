//! A song's beats in words, with a chart of its tempo.

use player_documents::json::Choice;
use player_documents::{number, printable};
use player_motion::{Bars, Beat, BeatMap, Exact, Metre, PIPS_PER_BEAT, Pip, Seconds};

use crate::{Doubt, FoundTempo, Hearing, SectionSound, SongBeats, Suspect, Watching, verdict};

const COLUMNS: usize = 64;
const ROWS: usize = 8;
const MOST_LINES: usize = 20;

/// A stretch of steady tempo.
struct TempoStretch {
    seconds: std::ops::Range<f64>,
    bpm: f64,
}

/// The lines that `player beats` prints.
pub fn summary(tempo: &FoundTempo) -> Vec<String> {
    let SongBeats { map, bars, sections } = &tempo.beats;
    let anchors = map.anchors();
    let span = |from: usize, to: usize| {
        let (from, to) = (&anchors[from], &anchors[to]);
        let bpm = 60.0 * (&(&to.beat - &from.beat) / &(&to.seconds - &from.seconds)).to_f64();
        TempoStretch { seconds: from.seconds.to_f64()..to.seconds.to_f64(), bpm }
    };
    let last = anchors.len() - 1;
    let (whole, spans) = (span(0, last), (0..last).map(|index| span(index, index + 1)).collect::<Vec<_>>());
    let (slowest, fastest) = bpm_range(spans.iter());
    let [mean, slowest, fastest] = [whole.bpm, slowest, fastest].map(number);
    let (first_beat, last_beat) = (number(anchors[0].beat.to_f64()), number(anchors[last].beat.to_f64()));
    let zero = map
        .seconds_at(&0.into())
        .map_or("outside the map".into(), |time| format!("at {:.3}", Seconds(time.to_f64())));
    let (start, end) = (Seconds(whole.seconds.start), Seconds(whole.seconds.end));
    let outside = if map.extrapolate { "the end tempi continue" } else { "there are no beats" };
    let mut lines = vec![
        format!("format   {}", tempo.format),
        format!("range    beats {first_beat} to {last_beat}, from {start:.3} to {end:.3}"),
        format!("outside  {outside}"),
        format!("beat 0   {zero}: {}", tempo.beat_zero),
    ];
    lines.extend(bar_lines(bars.as_ref()));
    lines.extend(first_few(sections.iter().enumerate().map(|(index, section)| {
        let time = Exact::from_float(section.beat.0).ok().and_then(|beat| map.seconds_at(&beat));
        let time = time.map(|time| format!(", at {:.3}", Seconds(time.to_f64()))).unwrap_or_default();
        let sound =
            tempo.hearing.as_ref().map(|it| &it.sections[index]).map(|SectionSound { energy, repeats }| {
                let repeats =
                    repeats.map(|first| format!(", repeats {}", sections[first].name)).unwrap_or_default();
                format!(", energy {energy:.2}{repeats}")
            });
        let (name, beat) = (printable(&section.name), number(section.beat.0));
        format!("section  {name}: beat {beat}{time}{}", sound.unwrap_or_default())
    })));
    if slowest == fastest {
        lines.push(format!("tempo    {mean} BPM, steady"));
    } else {
        lines.push(format!("tempo    {mean} BPM on average, from {slowest} to {fastest}"));
        lines.push(String::new());
        lines.extend(curve(&spans, &whole));
    }
    if !tempo.suspects.is_empty() {
        lines.push(String::new());
    }
    lines.extend(first_few(tempo.suspects.iter().map(|suspect| describe(suspect, map))));
    lines.extend(tempo.hearing.iter().flat_map(|hearing| hearing_lines(hearing, &tempo.beats)));
    lines.extend(tempo.watching.iter().flat_map(watching_lines));
    lines
}

fn watching_lines(Watching { confidence, rival_rate, dancing, .. }: &Watching) -> Vec<String> {
    let found = confidence.map(|it| format!("{} ({it:.2})", verdict(it)));
    let mut lines =
        vec![String::new(), format!("verdict  {}", found.unwrap_or("its name gives the tempo".into()))];
    lines.extend(rival_rate.map(rival_line));
    lines.extend(first_few(dancing.iter().map(|it| format!("dances   from {} to {}", it.start, it.end))));
    lines
}

fn rival_line(rate: f64) -> String {
    match rate > 1.0 {
        true => "rival    twice the tempo fits too; --double chooses it".into(),
        false => "rival    half the tempo fits too; --half chooses it".into(),
    }
}

fn hearing_lines(hearing: &Hearing, beats: &SongBeats) -> Vec<String> {
    let model = hearing.model.as_ref().map(|path| printable(&path.display().to_string()).to_string());
    let model =
        model.map_or("the built-in network alone".into(), |path| format!("the built-in network and {path}"));
    let mut lines = vec![
        String::new(),
        format!("heard by {model}"),
        format!("verdict  {} ({:.2})", verdict(hearing.confidence), hearing.confidence),
    ];
    lines.extend(hearing.rival_rate.map(rival_line));
    let bars = beats.bars.clone().unwrap_or_default();
    // Bars are numbered as on the screen, from 1.
    let bar_at = |seconds: f64| {
        let beat = Exact::from_float(seconds).ok().and_then(|time| beats.map.beat_at(&time));
        bars.at(Pip((beat.map_or(0.0, |it| it.to_f64()) * f64::from(PIPS_PER_BEAT)) as i32)).number + 1
    };
    lines.extend(first_few(hearing.doubts.iter().map(|Doubt { during, cause }| {
        let (first, last) = (bar_at(during.start.0 + 0.05), bar_at(during.end.0 - 0.05));
        let bars = if first >= last { format!("bar {first}") } else { format!("bars {first} to {last}") };
        format!("listen   to {bars}, from {} to {}: {}", during.start, during.end, cause.word())
    })));
    lines
}

fn first_few(mut lines: impl ExactSizeIterator<Item = String>) -> Vec<String> {
    let mut few: Vec<_> = lines.by_ref().take(MOST_LINES).collect();
    few.extend((lines.len() > 0).then(|| format!("and {} more like these", lines.len())));
    few
}

fn bar_lines(bars: Option<&Bars>) -> Vec<String> {
    let Some(bars) = bars else { return vec!["bars     not marked, so they have 4 beats".into()] };
    first_few(bars.metres().map(|Metre { from: Beat(from), beats }| {
        format!("bars     of {} beats from beat {}", number(beats), number(from))
    }))
}

fn bpm_range<'a>(spans: impl Iterator<Item = &'a TempoStretch>) -> (f64, f64) {
    spans.fold((f64::INFINITY, 0.0), |(low, high), span| (low.min(span.bpm), high.max(span.bpm)))
}

/// Each column shows every tempo in its stretch of the song, so that one odd beat stands out.
fn curve(spans: &[TempoStretch], whole: &TempoStretch) -> Vec<String> {
    let (slowest, fastest) = bpm_range(spans.iter());
    let (start, end) = (whole.seconds.start, whole.seconds.end);
    let edge = |column: usize| start + (end - start) * column as f64 / COLUMNS as f64;
    // Half blocks give each line of text two levels.
    let level = |bpm: f64| ((bpm - slowest) / (fastest - slowest) * (2 * ROWS - 1) as f64).round() as usize;
    let levels: Vec<_> = (0..COLUMNS)
        .map(|column| {
            let first = spans.partition_point(|span| span.seconds.end <= edge(column));
            let (low, high) =
                bpm_range(spans[first..].iter().take_while(|span| span.seconds.start < edge(column + 1)));
            level(low)..=level(high)
        })
        .collect();
    let line = |row: usize| {
        let label = match row {
            0 => format!("{slowest:.1}"),
            _ if row == ROWS - 1 => format!("{fastest:.1}"),
            _ => String::new(),
        };
        let marks = levels.iter().map(|lit| match (lit.contains(&(2 * row + 1)), lit.contains(&(2 * row))) {
            (true, true) => '█',
            (true, false) => '▀',
            (false, true) => '▄',
            (false, false) => ' ',
        });
        format!("{label:>7} │{}", marks.collect::<String>().trim_end())
    };
    let half = COLUMNS / 2;
    let times = format!("{:9}{:half$}{:>half$}", "", Seconds(start).to_string(), Seconds(end).to_string());
    (0..ROWS).rev().map(line).chain([format!("{:>7} └{}", "BPM", "─".repeat(COLUMNS)), times]).collect()
}

fn describe(Suspect { seconds, kind, ratio }: &Suspect, map: &BeatMap) -> String {
    let beat = Exact::from_float(seconds.0).ok().and_then(|time| map.beat_at(&time));
    let beat = beat.map_or("?".into(), |beat| number(beat.to_f64()));
    let kind = kind.word();
    format!("{kind}? beat {beat}, at {seconds:.3}, is {ratio:.2} times as long as those around it")
}
