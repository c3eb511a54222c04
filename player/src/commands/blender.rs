//! The options of the bridge. Each reaches the Python function of its command under its own name.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use player_profiles::file;
use player_profiles::json::Value;
use serde::Serialize;

use crate::{blender, report, values};

#[derive(clap::Subcommand, Serialize)]
#[serde(tag = "command", rename_all = "kebab-case")]
pub(crate) enum Command {
    /// Write the extension as a zip, to install from Blender's preferences
    Extension {
        #[arg(long, value_name = "FILE", default_value = "player_receiver.zip")]
        output: PathBuf,
        /// Replace the output if it exists
        #[arg(long)]
        overwrite: bool,
    },
    /// Write the numbered channels of an armature
    ExportProfile(ExportProfile),
    /// Write an armature's animation as a capture, for `player compile`
    CaptureAction(CaptureAction),
    /// Put one pip of a motion on an armature, as a new Action
    Apply(Apply),
    /// Put a whole motion on an armature, as a new Action
    Bake(Bake),
    /// Write the pose stream into a new Action
    Record(Record),
    /// Import BVH, FBX or glTF motion with Blender's own importers
    ImportSource {
        /// A .bvh, .fbx, .glb or .gltf file
        path: PathBuf,
        /// The scene to import into [default: a new one]
        #[arg(long, value_name = "FILE")]
        blend: Option<PathBuf>,
        /// The new .blend file
        #[arg(long, value_name = "FILE")]
        save: PathBuf,
    },
    /// Generate the profile of every Rigify preset in this Blender
    Catalogue {
        /// Where to write them, with their index
        #[arg(long, value_name = "FOLDER")]
        output_dir: PathBuf,
        /// Replace files that exist
        #[arg(long)]
        overwrite: bool,
    },
}

/// An armature to read, and the document to write about it.
#[derive(clap::Args, Serialize)]
struct Reading {
    /// The file that has the rig
    #[arg(long, value_name = "FILE")]
    blend: PathBuf,
    /// The armature object [default: the active or only rig]
    #[arg(long, value_name = "NAME")]
    armature: Option<String>,
    /// The JSON file to write
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    /// Replace the output if it exists
    #[arg(long)]
    overwrite: bool,
}

/// An armature to animate, and where to save the scene.
#[derive(clap::Args, Serialize)]
struct Keying {
    /// The new .blend file; one that exists is never replaced
    #[arg(long, value_name = "FILE")]
    save: PathBuf,
    /// The file that has the rig [default: build the rig, with a mannequin, in a new scene]
    #[arg(long, value_name = "FILE")]
    blend: Option<PathBuf>,
    /// The armature object [default: the active or only rig]
    #[arg(long, value_name = "NAME")]
    armature: Option<String>,
}

#[derive(clap::Args, Serialize)]
pub(crate) struct ExportProfile {
    #[command(flatten)]
    #[serde(flatten)]
    reading: Reading,
    /// A lasting name for the rig; for a stock rig, its model in `player catalogue`
    #[arg(long)]
    model: String,
    #[arg(long, value_parser = ["metarig", "component", "custom"], default_value = "custom")]
    kind: String,
    /// An earlier profile of the rig, whose channel numbers are kept
    #[arg(long, value_name = "FILE")]
    previous: Option<PathBuf>,
    /// How far a control may move each way [default: 10]
    #[arg(long, value_name = "UNITS", value_parser = values::finite)]
    location_range: Option<f64>,
    /// How far an Euler or axis-angle control may turn each way [default: 4 pi]
    #[arg(long, value_name = "RADIANS", value_parser = values::finite)]
    rotation_range: Option<f64>,
    /// The largest scale of a control [default: 4]
    #[arg(long, value_name = "FACTOR", value_parser = values::finite)]
    scale_max: Option<f64>,
}

#[derive(clap::Args, Serialize)]
#[command(allow_negative_numbers = true)]
pub(crate) struct CaptureAction {
    #[command(flatten)]
    #[serde(flatten)]
    reading: Reading,
    /// The rig's profile
    #[arg(long, value_name = "FILE")]
    profile: PathBuf,
    /// The first frame, which may be fractional [default: the scene's]
    #[arg(long, value_name = "FRAME", value_parser = values::finite)]
    frame_start: Option<f64>,
    /// The last frame, which is always captured [default: the scene's]
    #[arg(long, value_name = "FRAME", value_parser = values::finite)]
    frame_end: Option<f64>,
    /// Frames between samples [default: 1]
    #[arg(long, value_name = "FRAMES", value_parser = values::finite)]
    frame_step: Option<f64>,
    /// Samples a second, in place of a step
    #[arg(long, value_name = "RATE", value_parser = values::finite, conflicts_with = "frame_step")]
    sample_fps: Option<f64>,
    /// Capture what constraints and physics make of the controls
    #[arg(long)]
    visual: bool,
}

#[derive(clap::Args, Serialize)]
pub(crate) struct Apply {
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
    keying: Keying,
}

#[derive(clap::Args, Serialize)]
pub(crate) struct Bake {
    /// A rig motion, or anything else that `player --motion` plays
    #[arg(long, value_name = "FILE")]
    motion: PathBuf,
    /// Which of a package's motions
    #[arg(long, value_name = "ID")]
    clip: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    keying: Keying,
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
    #[arg(long, value_parser = ["downbeat", "first"])]
    origin: Option<String>,
}

#[derive(clap::Args, Serialize)]
pub(crate) struct Record {
    #[command(flatten)]
    #[serde(flatten)]
    keying: Keying,
    /// Where to listen [default: 127.0.0.1:9640]
    #[arg(long, value_name = "HOST:PORT")]
    listen: Option<String>,
    /// The rig's name in the stream [default: main]
    #[arg(long, value_name = "NAME")]
    rig: Option<String>,
    /// How long to record, from the first pose [default: until the player ends, or Ctrl-C]
    #[arg(long, value_parser = values::finite)]
    seconds: Option<f64>,
}

#[derive(Serialize)]
struct Request<'a> {
    #[serde(flatten)]
    command: &'a Command,
    /// `apply` and `bake` run it again for their values.
    player: PathBuf,
}

pub(crate) fn run(command: &Command) -> Result<()> {
    let result = match command {
        Command::Extension { output, overwrite } => write_extension(output, *overwrite)?,
        _ => {
            let player = std::env::current_exe().context("cannot tell where this program is")?;
            let request =
                serde_json::to_vec(&Request { command, player }).context("Blender cannot be given that")?;
            blender::run(&request, matches!(command, Command::Record(_)))?
        }
    };
    Ok(report::json(&result)?)
}

fn write_extension(output: &Path, overwrite: bool) -> Result<Value> {
    let path = output.display().to_string();
    file::write(output, overwrite, |out| Ok(out.write_all(blender::EXTENSION)?)).context(path.clone())?;
    report::note(
        "to install it, drag it into Blender, or use Preferences > Get Extensions > Install from Disk",
    );
    Ok(Value::object([("path", path.into())]))
}
