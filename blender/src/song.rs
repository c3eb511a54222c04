//! One rig's dance through one song, as the player would send it, for baking and previewing.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use player_animation::Poser;
use player_documents::json::Value;
use player_motion::{Beat, Exact, Pip};
use player_show::{At, ClipPlan, Plan, PreparedSong, Rig, SongLoader, SongPlan, TempoSource};
use player_transport::{Fader, Frame};
use serde::Deserialize;

use crate::tempo_file::TempoFile;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum SongSource {
    /// `song` is a name, or a number from 1.
    Show { path: OsString, song: Option<String>, rig: Option<String> },
    /// As the flags of `player --motion` give it.
    Motion {
        path: OsString,
        clip: Option<String>,
        looped: bool,
        audio: Option<OsString>,
        tempo: Option<TempoFile>,
        bpm: Option<f64>,
        beat_zero: Option<f64>,
    },
}

impl SongSource {
    /// With the places of the song and the rig in it.
    fn plan(self) -> Result<(Plan, usize, usize)> {
        match self {
            Self::Show { path, song, rig } => {
                let (plan, findings) = player_show::read(path.as_ref())?;
                findings.verdict()?;
                let named = || path.display().to_string();
                let song = chosen_song(&plan, song.as_deref().unwrap_or("1")).with_context(named)?;
                let rig = plan.chosen_rig(song, rig.as_deref()).with_context(named)?;
                Ok((plan, song, rig))
            }
            Self::Motion { path, clip, looped, audio, tempo, bpm, beat_zero } => {
                let tempo = TempoSource {
                    options: tempo.as_ref().map(TempoFile::options).transpose()?.unwrap_or_default(),
                    beat_map: tempo.map(|it| it.path.into()),
                    bpm: bpm.map(Exact::from_float).transpose()?,
                    beat_zero: beat_zero.map(Exact::from_float).transpose()?,
                    ..TempoSource::default()
                };
                let motion = At::unplaced(path.into());
                let clip = ClipPlan { motion, id: clip, looped: Some(looped), ..Default::default() };
                Ok((Plan::of_one_song(SongPlan::of_one_clip(clip, audio.map(PathBuf::from), tempo)), 0, 0))
            }
        }
    }
}

/// The songs of a show, each with the rigs that dance in it.
pub(crate) fn set_list(plan: &Plan) -> Value {
    Value::list(plan.songs.iter().map(|song| {
        let rigs = plan.dancing_rigs(song).into_iter().map(|rig| plan.rigs[rig].as_str());
        Value::object([("name", song.name.as_str().into()), ("rigs", Value::list(rigs))])
    }))
}

fn chosen_song(plan: &Plan, wanted: &str) -> Result<usize> {
    let numbered = wanted.trim().parse().ok().filter(|it| (1..=plan.songs.len()).contains(it));
    let is_named = |song: &SongPlan| song.name.to_lowercase() == wanted.trim().to_lowercase();
    numbered.map(|it: usize| it - 1).or(plan.songs.iter().position(is_named)).with_context(|| {
        let songs = plan.songs.iter().zip(1..).map(|(song, number)| format!("{number} {}", song.name));
        format!("there is no song {wanted}; give --song one of {}", Vec::from_iter(songs).join(", "))
    })
}

/// A song as it plays from its start if the operator does nothing.
pub(crate) struct LoadedSong {
    loader: SongLoader,
    prepared: PreparedSong,
    rig: Rig,
    track: usize,
}

impl LoadedSong {
    pub(crate) fn load(source: SongSource, warnings: &mut Vec<String>) -> Result<Self> {
        let (plan, number, track) = source.plan()?;
        let loader = SongLoader::new(plan);
        let (prepared, rig, found) = loader.load_offline(number, track, &mut |_, _| {})?;
        warnings.extend(found);
        Ok(Self { rig: rig.clone(), loader, prepared, track })
    }

    /// Times are in the song's seconds. A song that never ends has no `end`.
    pub(crate) fn outline(&self) -> Result<Value> {
        let (song, clips) = (&self.prepared.song, self.prepared.arrangement.tracks[self.track].clips());
        let (grid, plan) = (&song.grid, &self.loader.plan.songs[song.number]);
        let anchors = match &plan.tempo.value {
            steady if steady.file().is_none() => vec![0.0, 1.0],
            mapped => {
                mapped.load(None, &mut |_, _| {})?.1.map.anchors().iter().map(|it| it.beat.to_f64()).collect()
            }
        };
        let anchors =
            anchors.into_iter().map(|beat| Value::list([beat, grid.tempo.seconds_at(Beat(beat)).0]));
        // The click, the cues and the timecode are not for the audience.
        let music = plan.stems().zip(song.stems.iter()).filter(|(_, stem)| stem.bus.fader == Fader::Master);
        let stems = music.map(|(file, stem)| {
            let path = file.audio.value.as_os_str().as_encoded_bytes().iter().map(|&byte| i32::from(byte));
            Value::object([("path", Value::list(path)), ("gain", f64::from(stem.gain).into())])
        });
        let section =
            |it: &player_transport::Section| Value::List(vec![it.beat.0.into(), it.name.as_str().into()]);
        let time = |frame| if frame == Frame::NEVER { Value::Null } else { grid.seconds_at(frame).0.into() };
        Ok(Value::object([
            ("profile", self.rig.profile.to_json()),
            ("name", song.name.as_str().into()),
            ("anchors", Value::list(anchors)),
            ("is_bounded", grid.tempo.bounds().is_some().into()),
            ("start", time(song.start)),
            ("sound_from", time(song.sound_from)),
            ("end", time(song.end)),
            (
                "motion_pips",
                Value::list(
                    clips.iter().take(1).map(|it| it.poses.pips()).flat_map(|it| [it.start.0, it.end.0]),
                ),
            ),
            ("stems", Value::list(stems)),
            ("sections", Value::list(grid.sections.iter().map(section))),
        ]))
    }

    /// The number and the first beat of each bar, from the first of these pips to the last.
    pub(crate) fn bars(&self, pips: &[i32]) -> Value {
        let bars = &self.prepared.song.grid.bars;
        let ends = [pips.first(), pips.last()].map(|pip| pip.map_or(0, |&it| bars.at(Pip(it)).number));
        Value::list((ends[0]..=ends[1]).map(|number| Value::list([number as f64, bars.start_of(number).0])))
    }

    /// Gives `take` the physical values of each pip. Outside a bounded beat map they stay at its ends.
    pub(crate) fn poses(&self, pips: &[i32], mut take: impl FnMut(&[f32]) -> Result<()>) -> Result<()> {
        let (track, mapped) =
            (&self.prepared.arrangement.tracks[self.track], self.prepared.song.grid.mapped_pips());
        let mut poser = Poser::new(Arc::clone(&self.rig.mixer), Arc::default(), self.track);
        pips.iter().try_for_each(|&pip| {
            take(poser.written_pose(track, Pip(pip).clamp(*mapped.start(), *mapped.end())))
        })
    }
}
