//! The options of the commands that judge and mend an Action.

use std::path::PathBuf;

use serde::Serialize;

#[derive(clap::Subcommand, Serialize)]
#[serde(tag = "command", rename_all = "kebab-case")]
pub(crate) enum PassesCommand {
    /// Measure an Action and list its faults; exits 1 if a gate fails
    Audit {
        /// The file that has the rig
        #[arg(long, value_name = "FILE")]
        blend: PathBuf,
        /// The armature object [default: the active or only rig]
        #[arg(long, value_name = "NAME")]
        armature: Option<String>,
        /// The Action [default: the armature's]
        #[arg(long, value_name = "NAME")]
        action: Option<String>,
        /// How far the work has come, which decides what counts as a fault
        #[arg(long, value_parser = ["blocking", "spline", "polish"], default_value = "polish")]
        stage: String,
        /// Gate: a palm stays within 30 degrees of the character's forward, as in left:10-40; may be repeated
        #[arg(long, value_name = "HAND:FIRST-LAST")]
        palm_forward: Vec<String>,
        /// Gate: this bone has no keys; * matches any text; may be repeated
        #[arg(long, value_name = "BONE")]
        unkeyed: Vec<String>,
        /// Gate: nothing has scale keys
        #[arg(long)]
        no_scale_keys: bool,
    },
}
