//! The keys of a song, of its clips, and of a rig.

use std::num::NonZeroU16;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use player_authoring::character::MANNEQUIN;
use player_motion::{Beat, PIPS_PER_BEAT, Pip, Seconds};
use player_osc::RigName;
use player_skeleton::Stage;
use player_transport::{MAX_RIGS, Section};
use toml::de::DeValue;

use super::cursor::Cursor;
use super::value::{POSITIONS, boolean, choice, number, rig_name, text, whole};
use super::{mix, outputs, tempo, vamps};
use crate::{At, BusPlan, CharacterPlan, ClipPlan, Plan, RegistryPlan, SongPlan, StagePlan};

const HOLD_FADE_MS: f64 = 300.0;
const HOLD_FADES_MS: RangeInclusive<f64> = 0.0..=60_000.0;
const LENGTHS: RangeInclusive<f64> = 1.0 / PIPS_PER_BEAT as f64..=1e6;
const JOINS: RangeInclusive<f64> = 0.0..=8.0;
/// How wide or deep a stage may be, in metres.
pub const STAGE_SIZES: RangeInclusive<f64> = 0.1..=1000.0;

pub(super) struct SongReader<'a> {
    /// Paths are relative to this.
    pub folder: &'a Path,
    pub buses: Vec<BusPlan>,
    /// In the order of their first clips.
    pub rigs: Vec<RigName>,
    pub rig_lines: Vec<usize>,
}

impl SongReader<'_> {
    pub(super) fn song(&mut self, song: &Cursor, number_in_set: usize) -> SongPlan {
        let (name, audio) = (song.get("name", text), song.get_at("audio", |value| self.path(value)));
        let mix = mix::song(song, &self.buses, |value| self.path(value));
        let first_sound = audio.as_ref().or(mix.stems.first().map(|stem| &stem.audio));
        let untitled = || {
            audio.as_ref().and_then(|it| it.value.file_stem()).map(|stem| stem.to_string_lossy().into_owned())
        };
        let length = song.get_at("beats", |value| pips(value, &LENGTHS));
        if let Some(length) = length.as_ref().filter(|_| first_sound.is_some()) {
            song.fault(
                length.line,
                "beats is the length of a song without audio; is a [[songs.clips]] line missing above it?",
            );
        }
        let mut plan = SongPlan {
            line: song.line,
            name: name.or_else(untitled).unwrap_or_else(|| format!("Song {number_in_set}")),
            length: length.map(|length| length.value),
            tempo: tempo::source(song, audio.as_ref(), |value| self.path(value)),
            audio,
            mix,
            vamps: vamps::read(song),
            timecode: song.get_at("timecode", |value| value.as_str().unwrap_or_default().parse()),
            beats_per_bar: song.get("beats_per_bar", beats_per_bar),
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

    fn clip(&mut self, clip: &Cursor, earlier: &[ClipPlan]) -> Option<ClipPlan> {
        let (name, rig) = (clip.get("name", text), clip.get("rig", rig_name));
        let motion = clip.need("motion", "\"groove.motion.json\"", |value| self.path(value));
        let (id, at) = (clip.get("clip", text), clip.get("at", |value| pips(value, &POSITIONS)));
        let (length, looped) = (clip.get("beats", |value| pips(value, &LENGTHS)), clip.get("loop", boolean));
        let fade =
            clip.get("fade", |value| pips(value, &(0.0..=1e6))).map_or(0, |fade| fade.0.unsigned_abs());
        let join = clip.get("join", |value| pips(value, &JOINS)).map_or(0, |join| join.0.unsigned_abs());
        let is_pinned = clip.get("pin", boolean).unwrap_or(false);
        clip.finish("a clip");
        if fade > 0 && join > 0 {
            clip.fault(clip.line, "a clip has either fade or join; remove one");
        }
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
            looped,
            fade,
            join,
            is_pinned,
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

    pub(super) fn rig(&self, table: &Cursor, plan: &mut Plan) {
        let name = table.need("name", "\"dancer\"", rig_name);
        let character = table.get_at("character", |value| match value.as_str() {
            Some(MANNEQUIN) => Ok(MANNEQUIN.into()),
            _ => self.path(value),
        });
        let bone_map = table.get_at("character_map", |value| self.path(value));
        let poses = table.get_at("poses", |value| self.path(value));
        let fade = table.get("hold_fade_ms", |value| number(value, &HOLD_FADES_MS)).unwrap_or(HOLD_FADE_MS);
        let stage = table.get_at("stage", stage);
        table.finish("a rig");
        if !table.has_fault() && character.is_none() && bone_map.is_some() {
            table.fault(table.line, format_args!("character_map needs a character"));
        } else if !table.has_fault() && character.is_none() && poses.is_none() && stage.is_none() {
            let fix = "add a line such as poses = \"poses.json\" or character = \"me.vrm\"";
            table.fault(table.line, format_args!("poses is missing; {fix}"));
        }
        let Some(rig) = name.and_then(|name| outputs::find_rig(&self.rigs, &name, table)) else { return };
        let refuse = |what: &str, line: usize| {
            table.fault(table.line, format_args!("line {line} gives this rig its {what} already"));
        };
        if let Some(path) = character {
            plan.characters
                .iter()
                .filter(|it| it.rig == rig)
                .take(1)
                .for_each(|it| refuse("character", it.path.line));
            plan.characters.push(CharacterPlan { rig, path, bone_map });
        }
        if let Some(stage) = stage {
            if let Some(other) = plan.stages.iter().find(|it| it.rig == rig) {
                refuse("stage", other.stage.line);
            }
            plan.stages.push(StagePlan { rig, stage });
        }
        if let Some(path) = poses {
            plan.registries
                .iter()
                .filter(|it| it.rig == rig)
                .take(1)
                .for_each(|it| refuse("poses", it.path.line));
            plan.registries.push(RegistryPlan { rig, path, fade: Seconds(fade / 1e3) });
        }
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

fn stage(value: &DeValue) -> Result<Stage, String> {
    let Some([width, depth]) = value.as_array().map(|sizes| &sizes[..]) else {
        return Err("write its width and its depth in metres, as [4, 3]".into());
    };
    Ok(Stage { width: number(width.get_ref(), &STAGE_SIZES)?, depth: number(depth.get_ref(), &STAGE_SIZES)? })
}

/// Beats, to the nearest pip.
fn pips(value: &DeValue, range: &RangeInclusive<f64>) -> Result<Pip, String> {
    number(value, range).map(|beats| Pip((beats * f64::from(PIPS_PER_BEAT)).round() as i32))
}

fn beats_per_bar(value: &DeValue) -> Result<NonZeroU16, String> {
    whole(value, 1..=1000).map(|beats| NonZeroU16::new(beats).unwrap_or(NonZeroU16::MIN))
}
