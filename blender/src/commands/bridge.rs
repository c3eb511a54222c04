//! The options of the commands that move animation between Blender and the motion formats.

use std::path::PathBuf;

use serde::Serialize;

use super::values;

/// An armature to read, and the document to write about it.
#[derive(clap::Args, Serialize)]
pub(super) struct ReadFlags {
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
pub(super) struct SaveFlags {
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

#[derive(clap::Subcommand, Serialize)]
#[serde(tag = "command", rename_all = "kebab-case")]
pub(super) enum BridgeCommand {
    /// Write the numbered channels of an armature, or of a whole scene
    ExportProfile {
        #[command(flatten)]
        #[serde(flatten)]
        read: ReadFlags,
        /// A lasting name for the rig; for a stock rig, its model in `player catalogue`
        #[arg(long)]
        model: String,
        #[arg(long, value_parser = ["metarig", "component", "custom"], default_value = "custom")]
        kind: String,
        /// An earlier profile of the rig, whose channel numbers are kept
        #[arg(long, value_name = "FILE")]
        previous: Option<PathBuf>,
        /// Also number what else is animated: objects, cameras, lights, materials, the world and shape keys
        #[arg(long)]
        scene: bool,
        /// Number only that, for a rig of its own beside the dancers of a show
        #[arg(long, conflicts_with = "armature")]
        scene_only: bool,
        /// How far a control may move each way; the default is widened for a rig in centimetres [default: 10]
        #[arg(long, value_name = "UNITS", value_parser = values::finite)]
        location_range: Option<f64>,
        /// How far an Euler or axis-angle control may turn each way [default: 4 pi]
        #[arg(long, value_name = "RADIANS", value_parser = values::finite)]
        rotation_range: Option<f64>,
        /// The largest scale of a control [default: 4]
        #[arg(long, value_name = "FACTOR", value_parser = values::finite)]
        scale_max: Option<f64>,
    },
    /// Write an armature's or a scene's animation as a capture, for `player compile`
    #[command(allow_negative_numbers = true)]
    CaptureAction {
        #[command(flatten)]
        #[serde(flatten)]
        read: ReadFlags,
        /// The rig's profile
        #[arg(long, value_name = "FILE", required_unless_present = "solved")]
        profile: Option<PathBuf>,
        /// The first frame, which may be fractional [default: the scene's]
        #[arg(long, value_name = "FRAME", value_parser = values::finite)]
        frame_start: Option<f64>,
        /// The last frame, which is always captured [default: the scene's, or a retargeted take's]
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
        /// Capture the deforming bones in place of the controls, so that the dance can go on any character
        #[arg(long, conflicts_with_all = ["profile", "visual"])]
        solved: bool,
    },
    /// Write the pose stream into a new Action
    Record {
        #[command(flatten)]
        #[serde(flatten)]
        save: SaveFlags,
        /// Where to listen [default: 127.0.0.1:9640]
        #[arg(long, value_name = "HOST:PORT")]
        listen: Option<String>,
        /// The rig's name in the stream [default: main]
        #[arg(long, value_name = "NAME")]
        rig: Option<String>,
        /// How long to record, from the first pose [default: until the player ends, or Ctrl-C]
        #[arg(long, value_parser = values::finite)]
        seconds: Option<f64>,
    },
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
