//! The options of `camera` and `simulate`. Their defaults and limits are checked in Python, as the buttons' are.

use std::path::PathBuf;

use player_beats::Origin;
use serde::Serialize;

use super::values;

/// A scene, the frames to work on, and where to save it.
#[derive(clap::Args, Serialize)]
pub(super) struct SceneFlags {
    /// The file that has the scene
    #[arg(long, value_name = "FILE")]
    blend: PathBuf,
    /// The new .blend file; one that exists is never replaced [default: only report]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// The first frame [default: the scene's]
    #[arg(long, value_name = "FRAME", allow_negative_numbers = true)]
    frame_start: Option<i32>,
    /// The last frame [default: the scene's]
    #[arg(long, value_name = "FRAME", allow_negative_numbers = true)]
    frame_end: Option<i32>,
}

#[derive(clap::Subcommand, Serialize)]
#[serde(tag = "command", rename_all = "kebab-case")]
pub(super) enum StagingCommand {
    /// Make a turntable, a tracking shot, a shake, or cuts on the bar
    Camera(Box<CameraFlags>),
    /// Bake the physics, turn rigid bodies into keys, and write cloth to Alembic
    Simulate {
        #[command(flatten)]
        #[serde(flatten)]
        scene: SceneFlags,
        /// Write the cloth and soft bodies to this .abc file
        #[arg(long, visible_alias = "output", value_name = "FILE")]
        alembic: Option<PathBuf>,
        /// Leave the rigid bodies simulated
        #[arg(long, requires = "alembic")]
        no_keys: bool,
        /// Replace the Alembic file if it exists
        #[arg(long)]
        overwrite: bool,
    },
}

#[derive(clap::Args, Serialize)]
#[command(allow_negative_numbers = true)]
pub(super) struct CameraFlags {
    /// What to make
    #[arg(long, value_parser = ["turntable", "track", "shake", "cuts"])]
    shot: String,
    #[command(flatten)]
    #[serde(flatten)]
    scene: SceneFlags,
    /// The object or collection to keep in the picture [default: the rig, or else the active object]
    #[arg(long, value_name = "NAME")]
    subject: Option<String>,
    /// What to call the new camera [default: Turntable, Track or Cut]
    #[arg(long)]
    name: Option<String>,
    /// Its focal length [default: 50]
    #[arg(long, value_name = "MM", value_parser = values::finite)]
    lens: Option<f64>,
    /// How far round it stands, from the subject's front towards the subject's left [default: 0]
    #[arg(long, value_name = "DEGREES", value_parser = values::finite)]
    angle: Option<f64>,
    /// How steeply it looks down [default: 10]
    #[arg(long, value_name = "DEGREES", value_parser = values::finite)]
    elevation: Option<f64>,
    /// How much of the picture stays free at each edge [default: 5]
    #[arg(long, value_name = "PERCENT", value_parser = values::finite)]
    margin: Option<f64>,
    /// How often a turntable goes round; negative is clockwise from above [default: 1]
    #[arg(long, value_name = "N")]
    turns: Option<i32>,
    /// A tracking camera ignores movements that are quicker than this [default: 0.5]
    #[arg(long, value_name = "SECONDS", value_parser = values::finite)]
    smoothing: Option<f64>,
    /// The camera to shake [default: the scene's]; or, repeated, those to cut between, in order
    #[arg(long = "camera", value_name = "NAME")]
    cameras: Vec<String>,
    /// The furthest that a shake turns the camera [default: 0.5]
    #[arg(long, value_name = "DEGREES", value_parser = values::finite)]
    strength: Option<f64>,
    /// The quickest swings of a shake, in a second [default: 3]
    #[arg(long, value_name = "HZ", value_parser = values::finite)]
    frequency: Option<f64>,
    /// The same number gives the same shake [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// The tempo file whose bars to cut on
    #[arg(long, value_name = "FILE", conflicts_with_all = ["bpm", "beat_zero"])]
    beat_map: Option<PathBuf>,
    /// Which of a tempo file's beats is beat 0 [default: downbeat]
    #[arg(long, value_parser = values::word::<Origin>(), requires = "beat_map")]
    origin: Option<String>,
    /// The song's tempo, if it is steady [default: 120]
    #[arg(long, value_name = "N", value_parser = values::rate)]
    bpm: Option<f64>,
    /// The time of beat 0 in a song of steady tempo [default: 0]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    beat_zero: Option<f64>,
    /// Count even bars from beat 0 [default: the tempo file's own bars, or else 4]
    #[arg(long, value_name = "N")]
    beats_per_bar: Option<std::num::NonZeroU16>,
    /// Bars from one cut to the next [default: 1]
    #[arg(long, value_name = "N")]
    bars: Option<u16>,
    /// The frame at which the song starts [default: the scene's first]
    #[arg(long, value_name = "FRAME", value_parser = values::finite)]
    song_start: Option<f64>,
    /// Replace the cuts that these frames already have
    #[arg(long)]
    overwrite: bool,
}
