//! The options of `txa`.

use std::path::PathBuf;

use serde::Serialize;

use super::values;

#[derive(clap::Subcommand, Serialize)]
#[serde(tag = "command", rename_all = "kebab-case")]
pub(super) enum DayzCommand {
    /// Check an Action against DayZ's rules, and have the DayzAnimationTools add-on write it as a .txa
    Txa {
        /// The file that has the DayZ rig
        #[arg(long, value_name = "FILE")]
        blend: PathBuf,
        /// The add-on's folder, or a download of its repository; its code is run
        #[arg(long, value_name = "FOLDER")]
        plugin: PathBuf,
        /// FB is an emote, IK1H and IK2H are grips, and ADD is an action such as a reload
        #[arg(long = "type", value_name = "TYPE", value_parser = ["FB", "IK1H", "IK2H", "ADD"])]
        #[arg(ignore_case = true)]
        kind: String,
        /// The .txa file to write
        #[arg(long, value_name = "FILE")]
        output: PathBuf,
        /// The armature object [default: the DayZ rig]
        #[arg(long, value_name = "NAME")]
        armature: Option<String>,
        /// The Action [default: the armature's]
        #[arg(long, value_name = "NAME")]
        action: Option<String>,
        /// The first frame, or the frame that has a grip's pose [default: the Action's first]
        #[arg(long, value_name = "FRAME", allow_negative_numbers = true)]
        frame_start: Option<i32>,
        /// The last frame [default: the Action's last]
        #[arg(long, value_name = "FRAME", allow_negative_numbers = true)]
        frame_end: Option<i32>,
        /// The frame of the LoopStart mark [default: a marker of that name]
        #[arg(long, value_name = "FRAME", allow_negative_numbers = true)]
        loop_start: Option<i32>,
        /// The frame of the LoopEnd mark [default: a marker of that name]
        #[arg(long, value_name = "FRAME", allow_negative_numbers = true)]
        loop_end: Option<i32>,
        /// How long the game holds the action, such as 5 for an unjam; without marks, all of it is the loop
        #[arg(long, value_name = "SECONDS", value_parser = values::finite)]
        hold: Option<f64>,
        /// Leave out the bones and scale keys that a rule forbids, in place of refusing
        #[arg(long)]
        drop_forbidden: bool,
        /// Replace the output if it exists
        #[arg(long)]
        overwrite: bool,
    },
}
