//! The options of the commands that put a motion on a rig, to keep or to look at.

use std::path::PathBuf;

use player_beats::Origin;
use serde::Serialize;

use super::bridge::SaveFlags;
use super::values;

/// The song that a motion is put on, or a song of a show in place of both.
#[derive(clap::Args, Serialize)]
pub(super) struct DanceFlags {
    /// Which of a package's motions
    #[arg(long, value_name = "ID", requires = "motion")]
    clip: Option<String>,
    /// A show file, in place of a motion: one of its songs, with its own clips, tempo and sound
    #[arg(long, value_name = "FILE", conflicts_with_all = ["motion", "clip", "looped", "audio", "tempo", "origin", "beat_zero"])]
    show: Option<PathBuf>,
    /// Which of the show's songs, by its number or its name [default: 1]
    #[arg(long, value_name = "N|NAME")]
    song: Option<String>,
    /// Which of the show's rigs [default: the song's only one]
    #[arg(long, value_name = "NAME")]
    rig: Option<String>,
    /// Repeat the motion to the end of the audio, or else of the scene or the tempo file
    #[arg(long = "loop")]
    looped: bool,
    /// The song [default: no sound]
    #[arg(long, value_name = "FILE")]
    audio: Option<PathBuf>,
    /// Which of a tempo file's beats is beat 0 [default: downbeat]
    #[arg(long, value_parser = values::word::<Origin>())]
    origin: Option<String>,
    /// The song's tempo, if it is steady
    #[arg(long, value_name = "N", value_parser = values::rate, group = "tempo")]
    bpm: Option<f64>,
    /// The time of beat 0 in a song of steady tempo [default: 0 with --bpm]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds, allow_hyphen_values = true)]
    beat_zero: Option<f64>,
    /// Where to start [default: where the song does]
    #[arg(long, value_name = "BEAT", value_parser = values::finite, allow_negative_numbers = true)]
    from_beat: Option<f64>,
    /// Where to end [default: where the dance does]
    #[arg(long, value_name = "BEAT", value_parser = values::finite, allow_negative_numbers = true)]
    to_beat: Option<f64>,
}

#[derive(clap::Subcommand, Serialize)]
#[serde(tag = "command", rename_all = "kebab-case")]
pub(super) enum BakingCommand {
    /// Put one pip of a motion on an armature, as a new Action
    Apply {
        /// A rig motion, or anything else that `player --motion` plays
        #[arg(long, value_name = "FILE")]
        motion: PathBuf,
        /// Which of a package's motions
        #[arg(long, value_name = "ID")]
        clip: Option<String>,
        /// The pip, at 64 to a beat
        #[arg(long, allow_negative_numbers = true)]
        pip: i32,
        #[command(flatten)]
        #[serde(flatten)]
        save: SaveFlags,
    },
    /// Put a whole motion, or a song of a show, on an armature and its scene, as new Actions
    Bake {
        /// A rig motion, or anything else that `player --motion` plays
        #[arg(long, value_name = "FILE", required_unless_present = "show")]
        motion: Option<PathBuf>,
        #[command(flatten)]
        #[serde(flatten)]
        save: SaveFlags,
        /// What to call the Action [default: the motion's name, or the song's]
        #[arg(long, value_name = "NAME")]
        action_name: Option<String>,
        /// Where the motion's first pip falls, or the start of a song with sound [default: 1]
        #[arg(long, value_name = "FRAME", value_parser = values::finite, allow_negative_numbers = true)]
        frame_start: Option<f64>,
        /// The tempo to bake at [default: the motion's nominal one]
        #[arg(
            long,
            visible_alias = "beat-map",
            value_name = "FILE",
            group = "tempo",
            conflicts_with = "beat_zero"
        )]
        target_beat_map: Option<PathBuf>,
        #[command(flatten)]
        #[serde(flatten)]
        song: DanceFlags,
        /// Write few, smooth keys, and a marker on each beat
        #[arg(long)]
        editable: bool,
        /// How far an editable bake may turn a bone from the motion [default: 1]
        #[arg(long, value_name = "N", value_parser = values::finite, requires = "editable")]
        error_degrees: Option<f64>,
        /// How far it may move one [default: 0.2]
        #[arg(long, value_name = "N", value_parser = values::finite, requires = "editable")]
        error_cm: Option<f64>,
        /// How far off a scale may be, or any other value as a share of its swing [default: 1]
        #[arg(long, value_name = "N", value_parser = values::finite, requires = "editable")]
        error_percent: Option<f64>,
    },
    /// Render stills and an MP4 of a motion, of a song of a show, or of a file's own animation
    Preview {
        /// Where to write the stills and preview.mp4
        #[arg(long, value_name = "FOLDER")]
        output_dir: PathBuf,
        /// A rig motion, or anything else that `player --motion` plays [default: the file's own animation]
        #[arg(long, value_name = "FILE", required_unless_present_any = ["blend", "show"])]
        motion: Option<PathBuf>,
        /// The file that has the rig and the camera [default: build the rig, with a mannequin]
        #[arg(long, value_name = "FILE")]
        blend: Option<PathBuf>,
        /// The armature object [default: the active or only rig]
        #[arg(long, value_name = "NAME")]
        armature: Option<String>,
        /// Where the song's beats are [default: the motion's own tempo, or else 120 BPM]
        #[arg(long, value_name = "FILE", group = "tempo", conflicts_with = "beat_zero")]
        beat_map: Option<PathBuf>,
        #[command(flatten)]
        #[serde(flatten)]
        song: DanceFlags,
        /// The beats to take stills at, as in 0,4,7.5 [default: the first, and contacts and extremes]
        #[arg(long, value_delimiter = ',', value_parser = values::finite, allow_hyphen_values = true)]
        beats: Vec<f64>,
        /// Add no floor to a scene that lacks one
        #[arg(long)]
        no_floor: bool,
        /// Render only the stills
        #[arg(long)]
        no_video: bool,
        /// In pixels; the height follows the scene's shape
        #[arg(long, value_name = "N", default_value_t = 640, value_parser = clap::value_parser!(u16).range(16..=8192))]
        width: u16,
        /// Render with the scene's own engine and lights, in place of the quick Workbench
        #[arg(long)]
        scene_look: bool,
        /// Replace files that exist
        #[arg(long)]
        overwrite: bool,
    },
}
