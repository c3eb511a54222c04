//! The keys of a show file.

use std::num::NonZeroU16;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::Result;
use player_authoring::tempo::Origin;
use player_motion::{Beat, Exact, PIPS_PER_BEAT, Pip, Seconds};
use player_osc::RigName;
use player_profiles::json::{self, Choice};
use player_profiles::{Error, file};
use player_transport::{MAX_RIGS, Section};
use toml::de::DeValue;

use super::cursor::{Cursor, Source, boolean, choice, nearest, number, text};
use super::plan::{At, ClipPlan, Findings, Plan, SongPlan};
use crate::engine::{AudioLoss, Destination};
use crate::inputs;
use crate::tempo_source::TempoSource;
use crate::values::{self, LEAD_MS, SEND_RATES, TEMPI, TIMES};

const VERSION: f64 = 1.0;
const MAX_BYTES: u64 = 1 << 20;
const MAX_OUTPUTS: usize = 256;
const POSITIONS: RangeInclusive<f64> = -1e6..=1e6;
const LENGTHS: RangeInclusive<f64> = 1.0 / PIPS_PER_BEAT as f64..=1e6;

/// As much of the show as is sound, with its faults among the findings. An unreadable file is an error.
pub(crate) fn read(path: &Path, findings: &mut Findings) -> Result<Plan> {
    let text = inputs::named(path, file::read_at_most(path, MAX_BYTES).and_then(|bytes| to_text(&bytes)))?;
    let source = Source::new(&text, findings);
    let mut reader =
        Reader { folder: path.parent().unwrap_or(Path::new("")), rigs: Vec::new(), rig_lines: Vec::new() };
    let mut plan = Plan {
        path: path.into(),
        on_audio_loss: AudioLoss::Hold,
        rigs: Vec::new(),
        outputs: Vec::new(),
        songs: Vec::new(),
    };
    let Some(table) = source.parse() else { return Ok(plan) };
    let show = Cursor::new(&source, &table, 1);
    let version = show.need("version", "1", |value| number(value, &(0.0..=1e9)));
    if let Some(At { line, value }) = version.filter(|version| version.value != VERSION) {
        show.fault(
            line,
            format_args!("version {value} is not supported; this player reads version {VERSION}"),
        );
        return Ok(plan);
    }
    let losses = [(AudioLoss::Hold, "hold"), (AudioLoss::Freewheel, "freewheel")];
    plan.on_audio_loss = show.get("on_audio_loss", |value| choice(value, &losses)).unwrap_or_default();
    let (songs, outputs) = (show.tables("songs"), show.tables("outputs"));
    show.finish("a show");
    for (tables, key) in [(&songs, "songs"), (&outputs, "outputs")] {
        if tables.is_empty() && !show.has_fault() {
            source.fault(1, format_args!("a show needs at least one [[{key}]] table"));
        }
    }
    plan.songs = songs.iter().zip(1..).map(|(song, number)| reader.song(song, number)).collect();
    for output in outputs.iter().take(MAX_OUTPUTS) {
        let read = reader.output(output, &plan.outputs);
        plan.outputs.extend(read);
    }
    if let Some(extra) = outputs.get(MAX_OUTPUTS) {
        extra.fault(extra.line, format_args!("a show may have {MAX_OUTPUTS} outputs"));
    }
    for (rig, (name, &line)) in reader.rigs.iter().zip(&reader.rig_lines).enumerate() {
        if plan.outputs.iter().all(|output| output.value.rig != rig) && !outputs.iter().any(Cursor::has_fault)
        {
            source.findings.borrow_mut().warn(line, format_args!("no output sends the rig {name}"));
        }
    }
    Ok(Plan { rigs: reader.rigs, ..plan })
}

fn to_text(bytes: &[u8]) -> Result<String, Error> {
    let bytes = json::to_utf8(bytes)?;
    player_profiles::require!(
        !bytes.trim_ascii_start().starts_with(b"{"),
        "this is JSON, not a show file; `player --motion FILE` plays one motion"
    );
    String::from_utf8(bytes.into_owned()).map_err(|error| {
        let line = 1 + error.as_bytes()[..error.utf8_error().valid_up_to()]
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count();
        Error::malformed("not valid UTF-8; save the file in that encoding").within(format!("line {line}"))
    })
}

struct Reader<'a> {
    folder: &'a Path,
    /// In the order of their first clips.
    rigs: Vec<RigName>,
    rig_lines: Vec<usize>,
}

impl Reader<'_> {
    fn song(&mut self, song: &Cursor, number_in_set: usize) -> SongPlan {
        let (name, audio) = (song.get("name", text), song.get_at("audio", |value| self.path(value)));
        let untitled = || {
            audio.as_ref().and_then(|it| it.value.file_stem()).map(|stem| stem.to_string_lossy().into_owned())
        };
        let length = song.get_at("beats", |value| pips(value, &LENGTHS));
        if let Some(length) = length.as_ref().filter(|_| audio.is_some()) {
            song.fault(
                length.line,
                "beats is the length of a song without audio; is a [[songs.clips]] line missing above it?",
            );
        }
        let mut plan = SongPlan {
            line: song.line,
            name: name.or_else(untitled).unwrap_or_else(|| format!("Song {number_in_set}")),
            audio,
            length: length.map(|length| length.value),
            tempo: self.tempo(song),
            beats_per_bar: song.get("beats_per_bar", beats_per_bar).unwrap_or(values::BEATS_PER_BAR),
            click: song.get("click", boolean).unwrap_or(false),
            sections: song.tables("sections").iter().flat_map(sections).collect(),
            continues: song
                .get("then", |value| choice(value, &[(false, "wait"), (true, "continue")]))
                .unwrap_or(false),
            clips: Vec::new(),
        };
        plan.sections.sort_by(|a, b| a.value.beat.0.total_cmp(&b.value.beat.0));
        for clip in song.tables("clips") {
            let read = self.clip(&clip, &plan.clips);
            plan.clips.extend(read);
        }
        song.finish("a song");
        plan
    }

    fn tempo(&self, song: &Cursor) -> At<TempoSource> {
        let beat_map = song.get_at("beat_map", |value| self.path(value));
        let bpm = song.get_at("bpm", |value| exact(value, &TEMPI));
        let beat_zero = song.get_at("beat_zero", |value| {
            value.as_str().map_or_else(|| exact(value, &TIMES), values::exact_time)
        });
        if let Some(steady) = bpm.as_ref().or(beat_zero.as_ref()).filter(|_| beat_map.is_some()) {
            song.fault(steady.line, "a song has either beat_map, or bpm and beat_zero; remove one");
        }
        let line = beat_map.as_ref().map_or(song.line, |map| map.line);
        let value = TempoSource {
            beat_map: beat_map.map(|map| map.value),
            origin: song.get("origin", |value| choice(value, Origin::WORDS)).unwrap_or(Origin::Downbeat),
            bpm: bpm.map(|bpm| bpm.value),
            beat_zero: beat_zero.map(|zero| zero.value),
            offset: song.get("beat_offset_ms", milliseconds).unwrap_or_default(),
        };
        At { line, value }
    }

    fn clip(&mut self, clip: &Cursor, earlier: &[ClipPlan]) -> Option<ClipPlan> {
        let (name, rig) = (clip.get("name", text), clip.get("rig", rig_name));
        let motion = clip.need("motion", "\"groove.motion.json\"", |value| self.path(value));
        let (id, at) = (clip.get("clip", text), clip.get("at", |value| pips(value, &POSITIONS)));
        let (length, looped) = (clip.get("beats", |value| pips(value, &LENGTHS)), clip.get("loop", boolean));
        let fade =
            clip.get("fade", |value| pips(value, &(0.0..=1e6))).map_or(0, |fade| fade.0.unsigned_abs());
        clip.finish("a clip");
        let rig = self.admit_rig(rig.unwrap_or_default(), clip)?;
        let mut siblings = earlier.iter().filter(|other| other.rig == rig);
        if name.is_none() && at.is_none() && !clip.has_fault() {
            clip.fault(clip.line, "this clip can never play; give it `at`, or a `name` to launch it by");
        } else if let Some(other) = siblings.clone().find(|other| at.is_some() && other.at == at) {
            clip.fault(
                clip.line,
                format_args!("the clip at line {} has the same rig and `at`; change one", other.line),
            );
        } else if let Some(other) =
            siblings.find(|other| at.is_none() && other.at.is_none() && other.name == name)
        {
            clip.fault(
                clip.line,
                format_args!("the clip at line {} waits for the same rig and name; rename one", other.line),
            );
        }
        Some(ClipPlan {
            line: clip.line,
            name,
            rig,
            motion: motion?,
            id,
            at,
            length,
            looped: looped.unwrap_or(false),
            fade,
        })
    }

    fn admit_rig(&mut self, name: RigName, clip: &Cursor) -> Option<usize> {
        if !self.rigs.contains(&name) {
            if self.rigs.len() == MAX_RIGS {
                clip.fault(clip.line, format_args!("a show may have {MAX_RIGS} rigs"));
                return None;
            }
            self.rigs.push(name.clone());
            self.rig_lines.push(clip.line);
        }
        self.rigs.iter().position(|known| *known == name)
    }

    fn output(&self, output: &Cursor, earlier: &[At<Destination>]) -> Option<At<Destination>> {
        let (name, rig) = (output.get_at("name", rig_name), output.get_at("rig", rig_name));
        let endpoint = output.need("osc", "\"127.0.0.1:9640\"", |value| match value {
            DeValue::Integer(port) => port.as_str().parse(),
            _ => text(value)?.parse(),
        });
        let (lead, rate) =
            (output.get("lead_ms", milliseconds), output.get("rate_hz", |value| number(value, &SEND_RATES)));
        output.finish("an output");
        let rig = rig
            .or_else(|| (!output.has_fault()).then(|| At { line: output.line, value: RigName::default() }))?;
        let Some(index) = self.rigs.iter().position(|known| *known == rig.value) else {
            let known = self.rigs.iter().map(RigName::as_str);
            let likely = nearest(rig.value.as_str(), known.clone()).or(known.clone().next());
            let fix = likely
                .map_or("add a [[songs.clips]] table".into(), |name| format!("did you mean rig = {name:?}?"));
            output.fault(rig.line, format_args!("no clip has the rig {}; {fix}", rig.value));
            return None;
        };
        let At { line, value: endpoint } = endpoint?;
        let value = Destination {
            name: name.map(|it| it.value.to_string()),
            rig: index,
            endpoint,
            lead: lead.unwrap_or_default(),
            rate,
        };
        for At { line: other_line, value: other } in earlier {
            if value.name.is_some() && other.name == value.name {
                output.fault(
                    output.line,
                    format_args!("the output at line {other_line} has the same name; rename one"),
                );
            } else if (other.rig, &other.endpoint) == (value.rig, &value.endpoint) {
                output.fault(
                    line,
                    format_args!("line {other_line} sends the same rig to the same port; change one"),
                );
            }
        }
        Some(At { line, value })
    }

    fn path(&self, value: &DeValue) -> Result<PathBuf, String> {
        let text = text(value)?;
        if text.contains(char::is_control) {
            return Err(
                "a backslash in double quotes is an escape; write the path with / between its folders".into(),
            );
        }
        // A show is often written on one system and run on another.
        Ok(self.folder.join(text.replace('\\', "/")))
    }
}

fn sections(table: &Cursor) -> Vec<At<Section>> {
    let section = |(name, At { line, value }): (&str, At<&DeValue>)| {
        let beat = number(value, &POSITIONS)
            .map_err(|cause| table.fault(line, format_args!("section {name}: {cause}")));
        Some(At { line, value: Section { name: name.into(), beat: Beat(beat.ok()?) } })
    };
    table.entries().filter_map(section).collect()
}

/// Beats, to the nearest pip.
fn pips(value: &DeValue, range: &RangeInclusive<f64>) -> Result<Pip, String> {
    number(value, range).map(|beats| Pip((beats * f64::from(PIPS_PER_BEAT)).round() as i32))
}

fn exact(value: &DeValue, range: &RangeInclusive<f64>) -> Result<Exact, String> {
    Exact::from_float(number(value, range)?).map_err(|error| error.to_string())
}

fn milliseconds(value: &DeValue) -> Result<Seconds, String> {
    number(value, &LEAD_MS).map(|ms| Seconds(ms / 1e3))
}

fn beats_per_bar(value: &DeValue) -> Result<NonZeroU16, String> {
    let beats = number(value, &(1.0..=1000.0))?;
    NonZeroU16::new(beats as u16).filter(|_| beats.fract() == 0.0).ok_or("must be a whole number".into())
}

fn rig_name(value: &DeValue) -> Result<RigName, String> {
    text(value)?.parse().map_err(|error: player_osc::BadRigName| error.to_string())
}
