//! The flags that put one motion on a song's beats.

use std::path::{Path, PathBuf};

use clap::ArgGroup;
use player_motion::{Exact, Seconds};
use player_show::{At, ClipPlan, SongPlan, TempoSource};

use super::beat_flags::BeatFlags;
use crate::values;

#[derive(clap::Args)]
#[command(group = ArgGroup::new("tracks").arg("track").requires("beat_map"))]
#[command(group = ArgGroup::new("listening").args(["tempo_hint", "model"]).multiple(true).requires("find_beats"))]
#[command(group = ArgGroup::new("corrections").args(["half", "double", "shift"]).multiple(true).requires("found"))]
pub(crate) struct SongFlags {
    /// The song: WAV, AIFF, FLAC, MP3, M4A or Ogg Vorbis [default: no sound]
    #[arg(long, value_name = "FILE")]
    audio: Option<PathBuf>,
    /// Where the song's beats are: a tempo file, such as a beat list, MIDI or a DAW's project [default: the motion's own tempo]
    #[arg(long, value_name = "FILE", group = "found", conflicts_with_all = ["bpm", "beat_zero"])]
    beat_map: Option<PathBuf>,
    /// Listen to the song for its beats, bars and sections
    #[arg(long, group = "found", requires = "audio", conflicts_with_all = ["bpm", "beat_zero"])]
    find_beats: bool,
    #[command(flatten)]
    beats: BeatFlags,
    /// The song's tempo, if it is steady
    #[arg(long, value_name = "N", value_parser = values::bpm)]
    bpm: Option<Exact>,
    /// The time of beat 0 in a song of steady tempo [default: 0 with --bpm]
    #[arg(long, value_name = "SECONDS", value_parser = values::exact_time, allow_hyphen_values = true)]
    beat_zero: Option<Exact>,
    /// Move every beat this much later, for a file that starts with its encoder's delay
    #[arg(long, value_name = "MS", default_value = "0", value_parser = values::milliseconds, allow_negative_numbers = true)]
    beat_offset: Seconds,
    /// Repeat the motion through the song, or without audio until stopped
    #[arg(long = "loop")]
    looped: bool,
}

impl SongFlags {
    pub(super) fn any_given(&self) -> bool {
        let has_file = self.audio.is_some() || self.beat_map.is_some();
        has_file || self.bpm.is_some() || self.beat_zero.is_some() || self.beat_offset.0 != 0.0 || self.looped
    }

    /// What sets the tempo, in words.
    pub(super) fn tempo_from(&self) -> String {
        match (&self.beat_map, &self.bpm) {
            (Some(path), _) => path.display().to_string(),
            (None, Some(_)) => "--bpm".into(),
            (None, None) if self.find_beats => "the song's sound".into(),
            (None, None) if self.audio.is_some() => {
                "the motion's nominal clock (--find-beats hears the song's; --bpm or --beat-map sets another)"
                    .into()
            }
            (None, None) => "the motion's nominal clock (--bpm or --beat-map sets another)".into(),
        }
    }

    /// `clip` picks from a package or a pack of patterns.
    pub(super) fn plan(self, motion: PathBuf, clip: Option<String>) -> SongPlan {
        let Self { audio, beat_map, find_beats, beats, bpm, beat_zero, beat_offset: offset, looped } = self;
        let (heard_in, options) = (audio.clone().filter(|_| find_beats), beats.options());
        let motion = At { line: 0, value: motion };
        SongPlan {
            line: 0,
            name: audio.as_deref().and_then(Path::file_stem).unwrap_or_default().to_string_lossy().into(),
            audio: audio.map(|value| At { line: 0, value }),
            length: None,
            tempo: At { line: 0, value: TempoSource { beat_map, heard_in, options, bpm, beat_zero, offset } },
            beats_per_bar: None,
            click: false,
            sections: Vec::new(),
            continues: false,
            clips: vec![ClipPlan { motion, id: clip, looped: looped.then_some(true), ..ClipPlan::default() }],
        }
    }
}
