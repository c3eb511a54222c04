//! The flags that put one motion on a song's beats.

use std::path::{Path, PathBuf};

use clap::ArgGroup;
use player_show::{At, ClipPlan, SongPlan};

use super::tempo_flags::TempoFlags;

#[derive(clap::Args)]
#[command(group = ArgGroup::new("heard").arg("find_beats").requires("audio"))]
#[command(group = ArgGroup::new("listening").args(["tempo_hint", "model"]).multiple(true).requires("find_beats"))]
#[command(group = ArgGroup::new("corrections").args(["half", "double", "shift"]).multiple(true).requires("found"))]
pub(crate) struct SongFlags {
    /// The song: WAV, AIFF, FLAC, MP3, M4A or Ogg Vorbis [default: no sound]
    #[arg(long, value_name = "FILE")]
    audio: Option<PathBuf>,
    #[command(flatten)]
    tempo: TempoFlags,
    /// Repeat the motion through the song, or without audio until stopped
    #[arg(long = "loop")]
    looped: bool,
}

impl SongFlags {
    pub(super) fn any_given(&self) -> bool {
        self.audio.is_some() || self.tempo.any_given() || self.looped
    }

    /// What sets the tempo, in words.
    pub(super) fn tempo_from(&self) -> String {
        match (&self.tempo.beat_map, &self.tempo.bpm) {
            (Some(path), _) => path.display().to_string(),
            (None, Some(_)) => "--bpm".into(),
            (None, None) if self.tempo.find_beats => "the song's sound".into(),
            (None, None) if self.audio.is_some() => {
                "the motion's nominal clock (--find-beats hears the song's; --bpm or --beat-map sets another)"
                    .into()
            }
            (None, None) => "the motion's nominal clock (--bpm or --beat-map sets another)".into(),
        }
    }

    /// `clip` picks from a package or a pack of patterns.
    pub(super) fn plan(self, motion: PathBuf, clip: Option<String>) -> SongPlan {
        let Self { audio, tempo, looped } = self;
        let name = audio.as_deref().and_then(Path::file_stem).unwrap_or_default().to_string_lossy().into();
        let clip = ClipPlan {
            motion: At::unplaced(motion),
            id: clip,
            looped: looped.then_some(true),
            ..ClipPlan::default()
        };
        let tempo = tempo.source(audio.as_deref());
        SongPlan { name, ..SongPlan::of_one_clip(clip, audio, tempo) }
    }
}
