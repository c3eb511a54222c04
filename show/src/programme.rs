//! A show in the form that the engine plays.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use player_animation::{Arrangement, PoseMixer, PoseRegistry, Track};
use player_authoring::character::Character;
use player_documents::Fingerprint;
use player_mapping::{Avatar, DmxProtocol, Messages, Patch, Trackers};
use player_motion::Seconds;
use player_net::Route;
use player_osc::RigName;
use player_profiles::Profile;
use player_sync::Timecode;
use player_transport::{Frame, Song};

use crate::{AudioLoss, Prop, StageSettings, SyncPlan};

/// Loads the song with this number, from 0, and gives its warnings too. It may take seconds.
pub type Load = Arc<dyn Fn(usize) -> Result<(PreparedSong, Vec<String>)> + Send + Sync>;

/// All that is to be played, and where it goes.
pub struct Programme {
    /// Which show this is.
    pub identity: ShowIdentity,
    /// The set list.
    pub entries: Vec<SetEntry>,
    /// Each song has a track for each of these, in this order.
    pub rigs: Vec<Rig>,
    /// In the order of the outputs, which is the order in which those that are due together are sent.
    pub destinations: Vec<Destination>,
    /// The song to start with, which is loaded already.
    pub first: PreparedSong,
    /// Where in the first song to start.
    pub first_position: Frame,
    /// The gain to start with.
    pub first_volume: f32,
    /// Whether the lights start blacked out.
    pub starts_dark: bool,
    /// How many outputs its buses need.
    pub least_outputs: usize,
    /// Whether GO lets a live loop run out.
    pub go_releases: bool,
    /// What it follows, and its MIDI ports.
    pub sync: SyncPlan,
    /// For the other songs.
    pub load: Load,
    /// What the song does while its audio output is gone.
    pub on_audio_loss: AudioLoss,
}

/// What other equipment knows a show by.
#[derive(Clone, Debug, Default)]
pub struct ShowIdentity {
    /// The show file's `name`, or else the file's own. Without a file, it is the song's.
    pub name: String,
    /// The show file's whole path.
    pub file: Option<PathBuf>,
    /// What its file has in place of flags.
    pub settings: StageSettings,
    /// The fingerprint of the text that was read from it.
    pub content: Option<Fingerprint>,
    /// Those that it names, in its order.
    pub files: Vec<PathBuf>,
}

/// A line of the set list.
#[derive(Clone, Debug, Default)]
pub struct SetEntry {
    /// What the operator calls the song.
    pub name: String,
    /// Whether the next song follows without a GO.
    pub continues: bool,
    /// That of its time 0.
    pub timecode: Option<Timecode>,
}

/// A song in memory.
#[derive(Clone)]
pub struct PreparedSong {
    /// Its sound and its beats, for the playhead.
    pub song: Arc<Song>,
    /// Its clips, for the sender.
    pub arrangement: Arc<Arrangement>,
}

impl PreparedSong {
    /// There is a track for each rig.
    pub fn new(song: Song, tracks: Vec<Track>) -> Self {
        Self {
            arrangement: Arrangement { song: song.number, revision: song.revision, tracks }.into(),
            song: song.into(),
        }
    }
}

/// One animated body of a show, with what all its outputs share.
#[derive(Clone)]
pub struct Rig {
    /// What addresses and controls call it.
    pub name: RigName,
    /// Its channels, which stay the same through the show.
    pub profile: Arc<Profile>,
    /// The body that its clips are put on.
    pub character: Option<Arc<Character>>,
    /// The poses that the operator can hold.
    pub registry: Arc<PoseRegistry>,
    /// The prop of each of those poses.
    pub props: Arc<[Option<Prop>]>,
    /// Blends its poses.
    pub mixer: Arc<PoseMixer>,
    /// The profile as the pose stream carries it.
    pub profile_datagrams: Arc<[Vec<u8>]>,
}

impl Rig {
    /// Packing a large profile takes some tens of milliseconds.
    pub fn new(name: RigName, profile: Arc<Profile>, registry: PoseRegistry) -> Self {
        let profile_datagrams = player_osc::profile_datagrams(&name, &profile).into();
        Self {
            mixer: PoseMixer::new(&profile).into(),
            profile_datagrams,
            character: None,
            props: Arc::default(),
            name,
            profile,
            registry: registry.into(),
        }
    }
}

/// Somewhere that a rig is sent. A DMX output has one for each of its universes.
#[derive(Clone, Debug)]
pub struct Destination {
    /// Its output's name, by which the operator can change its lead.
    pub name: Option<String>,
    /// The place of its output in the show file, from 0.
    pub output: usize,
    /// Its place in [`Programme::rigs`].
    pub rig: usize,
    /// The way there.
    pub route: Route,
    /// How long before it is heard each pose is sent.
    pub lead: Seconds,
    /// At most this many frames a second.
    pub rate: Option<f64>,
    /// What is sent.
    pub payload: Payload,
}

/// What a destination is sent.
#[derive(Clone, Debug)]
pub enum Payload {
    /// The pose stream.
    Poses,
    /// Mapped OSC.
    Messages(Messages),
    /// The Virtual Motion Capture protocol.
    Vmc(Arc<Avatar>),
    /// PosiStageNet.
    Psn(Trackers),
    /// Some or all of a universe's slots.
    Dmx {
        /// Art-Net or sACN.
        protocol: DmxProtocol,
        /// As it goes on the wire.
        universe: u16,
        /// This destination's slots.
        patch: Patch,
        /// Of the destinations that share a universe, only the last sends it.
        sends: bool,
    },
    /// The list of the universes that go to sACN's own multicast groups.
    Discovery(Vec<u16>),
}

/// Where it goes, for the operator.
impl fmt::Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.payload {
            Payload::Dmx { protocol, universe, .. } => {
                write!(f, "{} {universe} at {}", protocol.name(), self.route)
            }
            Payload::Vmc(_) => write!(f, "VMC at {}", self.route),
            Payload::Psn(_) => write!(f, "PosiStageNet at {}", self.route),
            Payload::Discovery(_) => write!(f, "sACN discovery at {}", self.route),
            Payload::Poses | Payload::Messages(_) => self.route.fmt(f),
        }
    }
}
