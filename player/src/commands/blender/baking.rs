//! The options of the commands that put a motion on a rig, to keep or to look at.

use std::path::PathBuf;

use player_beats::Origin;
use serde::Serialize;

use super::animator::rate;
use super::bridge::SaveFlags;
use crate::values;

#[derive(clap::Subcommand, Serialize)]
#[serde(tag = "command", rename_all = "kebab-case")]
pub(crate) enum BakingCommand {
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
    /// Put a whole motion on an armature, as a new Action
    Bake {
        /// A rig motion, or anything else that `player --motion` plays
        #[arg(long, value_name = "FILE")]
        motion: PathBuf,
        /// Which of a package's motions
        #[arg(long, value_name = "ID")]
        clip: Option<String>,
        #[command(flatten)]
        #[serde(flatten)]
        save: SaveFlags,
        /// What to call the Action [default: the motion's name]
        #[arg(long, value_name = "NAME")]
        action_name: Option<String>,
        /// Where the motion's first pip falls [default: 1]
        #[arg(long, value_name = "FRAME", value_parser = values::finite, allow_negative_numbers = true)]
        frame_start: Option<f64>,
        /// The tempo to bake at [default: the motion's nominal one]
        #[arg(long, value_name = "FILE")]
        target_beat_map: Option<PathBuf>,
        /// Which of a tempo file's beats is beat 0 [default: downbeat]
        #[arg(long, value_parser = values::word::<Origin>())]
        origin: Option<String>,
    },
    /// Render stills and an MP4 of a motion on its rig
    Preview {
        /// Where to write the stills and preview.mp4
        #[arg(long, value_name = "FOLDER")]
        output_dir: PathBuf,
        /// A rig motion, or anything else that `player --motion` plays [default: the rig's own animation]
        #[arg(long, value_name = "FILE", required_unless_present = "blend")]
        motion: Option<PathBuf>,
        /// Which of a package's motions
        #[arg(long, value_name = "ID", requires = "motion")]
        clip: Option<String>,
        /// The file that has the rig and the camera [default: build the rig, with a mannequin]
        #[arg(long, value_name = "FILE")]
        blend: Option<PathBuf>,
        /// The armature object [default: the active or only rig]
        #[arg(long, value_name = "NAME")]
        armature: Option<String>,
        /// The song [default: no sound]
        #[arg(long, value_name = "FILE")]
        audio: Option<PathBuf>,
        /// Where the song's beats are [default: the motion's own tempo, or else 120 BPM]
        #[arg(long, value_name = "FILE", conflicts_with_all = ["bpm", "beat_zero"])]
        beat_map: Option<PathBuf>,
        /// Which of a tempo file's beats is beat 0 [default: downbeat]
        #[arg(long, value_parser = values::word::<Origin>())]
        origin: Option<String>,
        /// The song's tempo, if it is steady
        #[arg(long, value_name = "N", value_parser = rate)]
        bpm: Option<f64>,
        /// The time of beat 0 in a song of steady tempo [default: 0 with --bpm]
        #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_hyphen_values = true)]
        beat_zero: Option<f64>,
        /// The beats to take stills at, as in 0,4,7.5 [default: the first]
        #[arg(long, value_delimiter = ',', value_parser = values::finite, allow_hyphen_values = true)]
        beats: Vec<f64>,
        /// Where the MP4 starts [default: where the song does]
        #[arg(long, value_name = "BEAT", value_parser = values::finite, allow_negative_numbers = true)]
        from_beat: Option<f64>,
        /// Where the MP4 ends [default: where the motion does]
        #[arg(long, value_name = "BEAT", value_parser = values::finite, allow_negative_numbers = true)]
        to_beat: Option<f64>,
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

fn seconds(text: &str) -> Result<f64, String> {
    values::time(text).map(|time| time.0)
}
