//! What a show asks for, before any of its files is opened.

use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use player_documents::Fingerprint;
use player_motion::Seconds;
use player_net::Endpoint;
use player_osc::RigName;
use player_skeleton::Stage;
use player_sync::FrameRate;
use player_transport::Bus;

use crate::{At, BusPlan, ClockChoice, Findings, OutputPlan, SongPlan, SyncPlan, WrittenIn};

/// A show, as its file or the flags give it. Rigs are named by their place in `rigs`.
#[derive(Debug, Default)]
pub struct Plan {
    /// What its line numbers count.
    pub written_in: WrittenIn,
    /// The fingerprint of its file's text.
    pub content: Option<Fingerprint>,
    /// What the file calls the show.
    pub name: Option<String>,
    /// What the song does while its audio output is gone.
    pub on_audio_loss: AudioLoss,
    /// Whether GO lets a live loop run out, and does not start the next song.
    pub go_releases: bool,
    /// What it has in place of flags.
    pub settings: StageSettings,
    /// If there are any, one is `main`.
    pub buses: Vec<BusPlan>,
    /// How its timecode is sent.
    pub timecode: TimecodePlan,
    /// What it follows, and its MIDI ports.
    pub sync: SyncPlan,
    /// Each has a clip in some song.
    pub rigs: Vec<RigName>,
    /// At most one for each rig.
    pub registries: Vec<RegistryPlan>,
    /// At most one for each rig.
    pub characters: Vec<CharacterPlan>,
    /// At most one for each rig.
    pub stages: Vec<StagePlan>,
    /// In the file's order.
    pub outputs: Vec<OutputPlan>,
    /// The set list.
    pub songs: Vec<SongPlan>,
}

impl Plan {
    /// One song on one rig, with no outputs.
    pub fn of_one_song(song: SongPlan) -> Self {
        Self { rigs: vec![RigName::default()], songs: vec![song], ..Self::default() }
    }

    /// Whether anything is to be heard. If not, the silent clock will do.
    pub fn has_sound(&self) -> bool {
        self.songs.iter().any(|song| {
            song.has_audio() || song.has_click() || (song.timecode.is_some() && self.timecode.ltc.is_some())
        })
    }

    /// How many outputs the device must have for the buses.
    pub fn least_outputs(&self) -> usize {
        self.buses.iter().flat_map(|it| &it.bus.outputs).max().map_or(0, |last| last + 1)
    }

    /// Adds a fault for each bus that a device with so many outputs lacks.
    pub fn check_buses(&self, outputs: usize, findings: &mut Findings) {
        for BusPlan { line, name, bus } in &self.buses {
            if let Some(output) = bus.outputs.iter().find(|&&it| it >= outputs).map(|it| it + 1) {
                let fix = "choose a device with more, or change the bus";
                let cause = format!(
                    "the bus {name} is on output {output}, and the audio output has {outputs}; {fix}"
                );
                findings.fault(*line, cause);
            }
        }
    }

    /// `None` if the rig may go anywhere.
    pub fn stage(&self, rig: usize) -> Option<Stage> {
        self.stages.iter().find(|it| it.rig == rig).map(|it| it.stage.value)
    }

    /// The places of the rigs that have a clip at some beat of the song.
    pub fn dancing_rigs(&self, song: &SongPlan) -> Vec<usize> {
        // The one motion that flags give has no name, and is placed by the loader.
        let dances = |rig: &usize| {
            song.clips.iter().any(|it| it.rig == *rig && (it.at.is_some() || it.name.is_none()))
        };
        (0..self.rigs.len()).filter(dances).collect()
    }

    /// The place of the `wanted` rig, or else of the only one that dances in the song at this place.
    pub fn chosen_rig(&self, song: usize, wanted: Option<&str>) -> Result<usize> {
        let (number, count) = (song + 1, self.songs.len());
        let song = self
            .songs
            .get(song)
            .with_context(|| format!("there is no song {number}; the show has {count}"))?;
        let dancing = self.dancing_rigs(song);
        let names = Vec::from_iter(dancing.iter().map(|&rig| self.rigs[rig].as_str())).join(", ");
        match (wanted, &dancing[..]) {
            (_, []) => bail!("song {number} has no clip with an `at`, so nothing dances in it"),
            (None, &[only]) => Ok(only),
            (None, _) => bail!("song {number} has the rigs {names}; choose one with --rig"),
            (Some(name), _) => (dancing.iter().copied().find(|&rig| self.rigs[rig].as_str() == name))
                .with_context(|| format!("the rig {name} has no clip in song {number}; there is {names}")),
        }
    }

    /// Each file that it names, with its line.
    pub fn files(&self) -> impl Iterator<Item = (usize, &Path)> {
        let of_characters = self.characters.iter().flat_map(|it| [&it.path].into_iter().chain(&it.bone_map));
        let of_rigs = self.registries.iter().map(|it| &it.path).chain(of_characters);
        self.songs
            .iter()
            .flat_map(SongPlan::files)
            .chain(of_rigs.map(|file| (file.line, file.value.as_path())))
    }
}

/// The flags that a show file may stand in for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StageSettings {
    /// As `--device`.
    pub device: Option<String>,
    /// As `--device-channels`.
    pub device_channels: Option<NonZeroU16>,
    /// As `--control`.
    pub control: Option<Endpoint>,
    /// As `--oscquery`.
    pub oscquery: Option<Endpoint>,
    /// As `--web`, with its address or without.
    pub web: Option<Option<Endpoint>>,
    /// As `--follow`.
    pub follow: Option<ClockChoice>,
}

/// What all the songs' timecodes share.
#[derive(Debug, Default)]
pub struct TimecodePlan {
    pub(crate) rate: FrameRate,
    /// The bus that carries it as sound, with its level in dBFS.
    pub(crate) ltc: Option<(Bus, f64)>,
}

/// What the song does while its audio output is gone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AudioLoss {
    /// It stops at the last sample heard.
    #[default]
    Hold,
    /// It goes on by the computer's clock.
    Freewheel,
}

/// A `[[rigs]]` table: the poses that a rig can hold.
#[derive(Debug)]
pub struct RegistryPlan {
    pub(crate) rig: usize,
    pub(crate) path: At<PathBuf>,
    pub(crate) fade: Seconds,
}

/// The body on which a rig's clips are put as they load.
#[derive(Debug)]
pub struct CharacterPlan {
    /// Its place in [`Plan::rigs`].
    pub rig: usize,
    /// A character's file, or the word for the mannequin.
    pub path: At<PathBuf>,
    /// A bone map's file, which corrects the character's roles.
    pub bone_map: Option<At<PathBuf>>,
}

/// The floor that a rig's joined clips keep to.
#[derive(Debug)]
pub struct StagePlan {
    /// Its place in [`Plan::rigs`].
    pub rig: usize,
    /// Its size.
    pub stage: At<Stage>,
}
