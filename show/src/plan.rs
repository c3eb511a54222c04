//! What a show asks for, before any of its files is opened.

use std::num::NonZeroU16;
use std::ops::Range;
use std::path::{Path, PathBuf};

use player_documents::Fingerprint;
use player_mapping::{
    Behaviour, DmxProtocol, MessageRule, Packing, Selection, SlotContent, SlotRule, TrackerRule,
};
use player_motion::{Beat, Pip, Seconds};
use player_net::{Endpoint, Multicast, Route};
use player_osc::RigName;
use player_skeleton::Stage;
use player_sync::{FrameRate, Timecode};
use player_transport::{Bus, Section};

use crate::{At, BusPlan, ClockChoice, Findings, MixPlan, StemPlan, SyncPlan, TempoSource, WrittenIn};

/// Each DMX universe counts as one.
pub(crate) const MAX_OUTPUTS: usize = 256;

/// A show, as its file or the flags give it. Rigs are named by their place in `rigs`.
#[derive(Debug, Default)]
pub struct Plan {
    /// What its line numbers count.
    pub written_in: WrittenIn,
    /// Stands for the text of its file.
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
    /// If not, the silent clock will do.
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

/// An `[[outputs]]` table.
#[derive(Debug)]
pub struct OutputPlan {
    /// Of its address.
    pub line: usize,
    /// For changing its lead while playing.
    pub name: Option<String>,
    /// The rig that it sends.
    pub rig: usize,
    /// How long before it is heard each pose is sent.
    pub lead: Seconds,
    /// At most this many frames a second.
    pub rate: Option<f64>,
    /// What it sends, and where.
    pub kind: OutputKind,
}

impl OutputPlan {
    /// The entries of its DMX map, each with its line.
    pub(crate) fn slot_rules(&self) -> impl Iterator<Item = (usize, &SlotRule)> {
        let rules = if let OutputKind::Dmx(dmx) = &self.kind { &dmx.rules[..] } else { &[] };
        rules.iter().map(|At { line, value: (_, rule) }| (*line, rule))
    }

    /// The values that its map chooses, each with its entry's line.
    pub(crate) fn selections(&self) -> impl Iterator<Item = (usize, &Selection)> {
        self.entries().into_iter().filter_map(|(line, selection, _)| Some((line, selection?)))
    }

    pub(crate) fn behaviours(&self) -> impl Iterator<Item = (usize, &Behaviour)> {
        self.entries().into_iter().map(|(line, _, behaviour)| (line, behaviour))
    }

    fn entries(&self) -> Vec<(usize, Option<&Selection>, &Behaviour)> {
        match &self.kind {
            OutputKind::Messages(_, _, rules) => rules
                .iter()
                .map(|At { line, value }| (*line, Some(&value.selection), &value.behaviour))
                .collect(),
            _ => Vec::from_iter(self.slot_rules().map(|(line, rule)| {
                let selection = if let SlotContent::Selection(it) = &rule.content { Some(it) } else { None };
                (line, selection, &rule.behaviour)
            })),
        }
    }
}

/// What an output sends, and where.
#[derive(Debug)]
pub enum OutputKind {
    /// The pose stream.
    Poses(Route),
    /// Mapped OSC.
    Messages(Route, Packing, Vec<At<MessageRule>>),
    /// The Virtual Motion Capture protocol.
    Vmc(Route),
    /// Art-Net or sACN.
    Dmx(DmxPlan),
    /// PosiStageNet.
    Psn(Route, TrackerRule),
}

/// An output of one or more DMX universes.
#[derive(Debug)]
pub struct DmxPlan {
    pub(crate) protocol: DmxProtocol,
    /// `None` for each universe's own sACN group.
    pub(crate) endpoint: Option<Endpoint>,
    pub(crate) multicast: Multicast,
    /// Each with its universe.
    pub(crate) rules: Vec<At<(u16, SlotRule)>>,
}

/// A `[[songs]]` table.
#[derive(Debug)]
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

/// An entry of a song's `vamps`.
#[derive(Debug)]
pub struct VampPlan {
    pub(crate) beats: Range<Beat>,
    pub(crate) leaves_at_bar: bool,
}

impl SongPlan {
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
