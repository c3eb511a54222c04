//! What a show asks of one song and its clips.

use std::num::NonZeroU16;
use std::ops::Range;
use std::path::{Path, PathBuf};

use player_beats::SongBeats;
use player_motion::{Bars, Beat, Pip};
use player_sync::Timecode;
use player_transport::Section;

use crate::{At, MixPlan, StemPlan, TempoSource};

/// A `[[songs]]` table.
#[derive(Debug, Default)]
pub struct SongPlan {
    /// Of its heading.
    pub line: usize,
    /// If it is empty, the song takes its first motion's name.
    pub name: String,
    /// Its mix, or its first stem.
    pub audio: Option<At<PathBuf>>,
    /// Its stems, and where all is heard.
    pub mix: MixPlan,
    /// In order, and apart.
    pub vamps: Vec<At<VampPlan>>,
    /// That of its time 0.
    pub timecode: Option<At<Timecode>>,
    /// Where a song without audio ends, if not with its last clip.
    pub length: Option<Pip>,
    /// Where its beats come from.
    pub tempo: At<TempoSource>,
    /// Even bars from beat 0, in place of those that come with its beats.
    pub beats_per_bar: Option<NonZeroU16>,
    /// Whether a metronome is mixed in.
    pub click: bool,
    /// In the order of their beats. If there are none, it has those that come with its beats.
    pub sections: Vec<At<Section>>,
    /// Whether the next song follows without a GO.
    pub continues: bool,
    /// Of all its rigs.
    pub clips: Vec<ClipPlan>,
}

impl SongPlan {
    /// The song that flags give: one clip, with or without audio.
    pub fn of_one_clip(clip: ClipPlan, audio: Option<PathBuf>, tempo: TempoSource) -> Self {
        Self {
            audio: audio.map(At::unplaced),
            tempo: At::unplaced(tempo),
            clips: vec![clip],
            ..Self::default()
        }
    }

    /// Those that are written here, or else those that came with its `beats`.
    pub fn bars_and_sections(&self, beats: SongBeats) -> (Bars, Vec<Section>) {
        let written = Vec::from_iter(self.sections.iter().map(|it| it.value.clone()));
        let bars = self.beats_per_bar.map(Bars::even).or(beats.bars).unwrap_or_default();
        (bars, if written.is_empty() { beats.sections } else { written })
    }

    /// Its `audio`, and then its stems.
    pub fn stems(&self) -> impl Iterator<Item = StemPlan> {
        let own = self.audio.clone().map(|audio| StemPlan { audio, bus: self.mix.bus.clone(), gain_db: 0.0 });
        own.into_iter().chain(self.mix.stems.iter().cloned())
    }

    pub(crate) fn has_audio(&self) -> bool {
        self.stems().next().is_some()
    }

    pub(crate) fn has_click(&self) -> bool {
        self.click || self.mix.count_in > 0
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = (usize, &Path)> {
        let beat_map = self.tempo.value.beat_map.as_deref().map(|path| (self.tempo.line, path));
        let stems = self.mix.stems.iter().map(|stem| &stem.audio);
        let others = self.audio.iter().chain(stems).chain(self.clips.iter().map(|clip| &clip.motion));
        others.map(|file| (file.line, file.value.as_path())).chain(beat_map)
    }
}

/// An entry of a song's `vamps`.
#[derive(Debug)]
pub struct VampPlan {
    pub(crate) beats: Range<Beat>,
    pub(crate) leaves_at_bar: bool,
}

/// A `[[songs.clips]]` table.
#[derive(Debug, Default)]
pub struct ClipPlan {
    /// Of its heading.
    pub line: usize,
    /// To launch it by.
    pub name: Option<String>,
    /// The rig that it moves.
    pub rig: usize,
    /// A motion, a recording, a package or a pack of patterns.
    pub motion: At<PathBuf>,
    /// Which of a package's motions.
    pub id: Option<String>,
    /// Where the motion's pip 0 falls. `None` waits to be launched.
    pub at: Option<Pip>,
    /// How long it plays from `at`, if not as long as the motion.
    pub length: Option<Pip>,
    /// Unless told, only a pattern repeats.
    pub looped: Option<bool>,
    /// Pips over which it blends in.
    pub fade: u32,
    /// Pips over which it is joined to what plays before it.
    pub join: u32,
    /// Whether it stays when the song is choreographed again.
    pub is_pinned: bool,
}
