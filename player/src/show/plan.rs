//! What a show file asks for.

use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

use player_mapping::{DmxProtocol, MessageRule, Packing, SlotRule};
use player_motion::{Pip, Seconds};
use player_osc::RigName;
use player_transport::Section;

use super::findings::At;
use crate::engine::AudioLoss;
use crate::net::{Endpoint, Multicast, Route};
use crate::tempo_source::TempoSource;

#[derive(Debug)]
pub(crate) struct Plan {
    pub path: PathBuf,
    pub on_audio_loss: AudioLoss,
    /// Each has a clip in some song.
    pub rigs: Vec<RigName>,
    pub registries: Vec<RegistryPlan>,
    pub outputs: Vec<OutputPlan>,
    pub songs: Vec<SongPlan>,
}

impl Plan {
    pub(crate) fn has_sound(&self) -> bool {
        self.songs.iter().any(|song| song.audio.is_some() || song.click)
    }
}

#[derive(Debug)]
pub(crate) struct RegistryPlan {
    pub rig: usize,
    pub path: At<PathBuf>,
    pub fade: Seconds,
}

#[derive(Debug)]
pub(crate) struct OutputPlan {
    /// Of its address.
    pub line: usize,
    pub name: Option<String>,
    pub rig: usize,
    pub lead: Seconds,
    pub rate: Option<f64>,
    pub kind: OutputKind,
}

#[derive(Debug)]
pub(crate) enum OutputKind {
    Poses(Route),
    Messages(Route, Packing, Vec<At<MessageRule>>),
    Dmx(DmxPlan),
}

#[derive(Debug)]
pub(crate) struct DmxPlan {
    pub protocol: DmxProtocol,
    /// `None` for each universe's own sACN group.
    pub endpoint: Option<Endpoint>,
    pub multicast: Multicast,
    /// Each with its universe.
    pub rules: Vec<At<(u16, SlotRule)>>,
}

#[derive(Debug)]
pub(crate) struct SongPlan {
    pub line: usize,
    pub name: String,
    pub audio: Option<At<PathBuf>>,
    /// Where a song without audio ends, if not with its last clip.
    pub length: Option<Pip>,
    pub tempo: At<TempoSource>,
    pub beats_per_bar: NonZeroU16,
    pub click: bool,
    pub sections: Vec<At<Section>>,
    pub continues: bool,
    pub clips: Vec<ClipPlan>,
}

impl SongPlan {
    /// Each file that the song names, with its line.
    pub(crate) fn files(&self) -> impl Iterator<Item = (usize, &Path)> {
        let beat_map = self.tempo.value.beat_map.as_deref().map(|path| (self.tempo.line, path));
        let others = self.audio.iter().chain(self.clips.iter().map(|clip| &clip.motion));
        others.map(|file| (file.line, file.value.as_path())).chain(beat_map)
    }
}

#[derive(Debug)]
pub(crate) struct ClipPlan {
    pub line: usize,
    pub name: Option<String>,
    pub rig: usize,
    pub motion: At<PathBuf>,
    /// Which of a package's motions.
    pub id: Option<String>,
    pub at: Option<Pip>,
    pub length: Option<Pip>,
    /// Unless told, only a pattern repeats.
    pub looped: Option<bool>,
    pub fade: u32,
}
