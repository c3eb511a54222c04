//! The options of `preflight` and `retarget`.

use std::path::PathBuf;

use player_authoring::bvh::Axis;
use serde::Serialize;

use super::values;

#[derive(clap::Subcommand, Serialize)]
#[serde(tag = "command", rename_all = "kebab-case")]
pub(super) enum AnimatorCommand {
    /// Print what matters about a .blend file: its settings, armatures and Actions
    Preflight {
        /// The file to look at
        #[arg(long, value_name = "FILE")]
        blend: PathBuf,
        /// A profile, motion or capture to match the armatures against [default: the built-in profiles]
        #[arg(long, value_name = "FILE")]
        profile: Option<PathBuf>,
    },
    /// Put a humanoid take on a Rigify human's controls, or on any humanoid armature
    Retarget {
        /// The take: BVH, FBX, glTF, GLB, VRMA or VMD, or a capture with a skeleton
        #[arg(long, value_name = "FILE")]
        source: PathBuf,
        /// Which of the file's clips, by name or number [default: the first that moves]
        #[arg(long, value_name = "NAME")]
        clip: Option<String>,
        /// The new .blend file; one that exists is never replaced [default: only report]
        #[arg(long, value_name = "FILE")]
        save: Option<PathBuf>,
        /// The file that has the rig [default: build the basic human, with a mannequin, in a new scene]
        #[arg(long, value_name = "FILE")]
        blend: Option<PathBuf>,
        /// The armature object [default: the active or only rig]
        #[arg(long, value_name = "NAME")]
        armature: Option<String>,
        /// An edited copy of the bone map that this command prints
        #[arg(long, value_name = "FILE")]
        bone_map: Option<PathBuf>,
        /// What to call the Action [default: the take's file name]
        #[arg(long, value_name = "NAME")]
        action_name: Option<String>,
        /// The axis that points up in the take [default: worked out]
        #[arg(long, value_name = "AXIS", value_parser = values::word::<Axis>())]
        #[arg(ignore_case = true, allow_hyphen_values = true)]
        up: Option<String>,
        /// A BVH file's true frame rate, if its header is wrong
        #[arg(long, value_name = "N", value_parser = values::rate)]
        source_fps: Option<f64>,
        /// Turn the take so that it starts facing the way that the rig does
        #[arg(long)]
        face_front: bool,
    },
}
