//! What a show file asks for, and what is found wrong with it.

use std::fmt::Display;
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use player_mapping::{DmxProtocol, MessageRule, Packing, SlotRule};
use player_motion::{Pip, Seconds};
use player_osc::RigName;
use player_transport::Section;

use crate::engine::AudioLoss;
use crate::net::{Endpoint, Multicast, Route};
use crate::tempo_source::TempoSource;

/// A value, and the line of the show file that it is on.
#[derive(Clone, Debug)]
pub(crate) struct At<T> {
    pub line: usize,
    pub value: T,
}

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

/// Faults and warnings, each at its line.
#[derive(Debug)]
pub(crate) struct Findings {
    path: PathBuf,
    faults: Vec<At<String>>,
    warnings: Vec<At<String>>,
}

impl Findings {
    pub(crate) fn new(path: &Path) -> Self {
        Self { path: path.into(), faults: Vec::new(), warnings: Vec::new() }
    }

    pub(crate) fn fault(&mut self, line: usize, cause: impl Display) {
        self.faults.push(At { line, value: format!("{cause:#}") });
    }

    pub(crate) fn warn(&mut self, line: usize, cause: impl Display) {
        self.warnings.push(At { line, value: cause.to_string() });
    }

    /// Keeps an error as a fault, so that the search for others can go on.
    pub(crate) fn check<T>(&mut self, line: usize, result: Result<T, impl Display>) -> Option<T> {
        result.map_err(|error| self.fault(line, error)).ok()
    }

    pub(crate) fn faults(&self) -> Vec<String> {
        self.in_order(&self.faults)
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        self.in_order(&self.warnings)
    }

    /// All the faults as one error, or else the warnings.
    pub(crate) fn verdict(&self) -> Result<Vec<String>> {
        if self.faults.is_empty() {
            Ok(self.warnings())
        } else {
            Err(anyhow!(self.faults().join("\nerror: ")))
        }
    }

    fn in_order(&self, findings: &[At<String>]) -> Vec<String> {
        let mut findings: Vec<_> = findings.iter().collect();
        findings.sort_by_key(|finding| finding.line);
        findings.dedup_by_key(|finding| (finding.line, finding.value.clone()));
        findings
            .iter()
            .map(|At { line, value }| format!("{}: line {line}: {value}", self.path.display()))
            .collect()
    }
}
