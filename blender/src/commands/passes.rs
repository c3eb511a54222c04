//! The options of the commands that judge and mend an Action.

use std::path::PathBuf;

use player_beats::Origin;
use serde::Serialize;

use super::values;

#[derive(clap::Args, Serialize)]
pub(super) struct SubjectFlags {
    /// The file that has the animation
    #[arg(long, value_name = "FILE")]
    blend: PathBuf,
    /// The armature object [default: the active or only rig]
    #[arg(long, value_name = "NAME")]
    armature: Option<String>,
    /// Any other object, such as a camera [default: the one that --action belongs to]
    #[arg(long, value_name = "NAME", conflicts_with = "armature")]
    object: Option<String>,
    /// The Action [default: the armature's or the object's]
    #[arg(long, value_name = "NAME")]
    action: Option<String>,
    /// The height of the floor [default: where the rig stands, or a flat mesh under the object]
    #[arg(long, value_name = "Z", value_parser = values::finite, allow_negative_numbers = true)]
    floor: Option<f64>,
}

#[expect(clippy::large_enum_variant, reason = "there is one, for the length of a command")]
#[derive(clap::Subcommand, Serialize)]
#[serde(tag = "command", rename_all = "kebab-case")]
pub(super) enum PassesCommand {
    /// Take an Action through an animation pass, as a new Action
    Refine {
        #[command(flatten)]
        #[serde(flatten)]
        subject: SubjectFlags,
        /// The pass, or several with commas between
        #[arg(long, required = true, value_delimiter = ',', value_parser = ["block", "spline", "stagger", "hold"])]
        step: Vec<String>,
        /// The new .blend file; one that exists is never replaced
        #[arg(long, value_name = "FILE")]
        save: PathBuf,
        /// What to call the new Action [default: the old name and the pass]
        #[arg(long, value_name = "NAME")]
        action_name: Option<String>,
        /// block: the frames of the story poses, as in 1,13,25 [default: found from the keys]
        #[arg(long, value_delimiter = ',', value_parser = values::finite, allow_hyphen_values = true)]
        frames: Vec<f64>,
        /// block: a CSV file of poses on beats, with the columns beat, pose, and optionally type and hold
        #[arg(long, value_name = "FILE", conflicts_with = "frames")]
        sheet: Option<PathBuf>,
        /// block: the pose registry that has the sheet's poses
        #[arg(long, value_name = "FILE", requires = "sheet")]
        registry: Option<PathBuf>,
        /// block: the sheet's tempo, if it is steady [default: 120]
        #[arg(long, value_name = "N", value_parser = values::rate, requires = "sheet")]
        bpm: Option<f64>,
        /// block: where the song's beats are
        #[arg(long, value_name = "FILE", requires = "sheet", conflicts_with = "bpm")]
        beat_map: Option<PathBuf>,
        /// block: which of a tempo file's beats is beat 0 [default: downbeat]
        #[arg(long, value_parser = values::word::<Origin>(), requires = "beat_map")]
        origin: Option<String>,
        /// spline: how far a move passes its pose before it settles, from 0 to 50 [default: none]
        #[arg(long, value_name = "PERCENT", value_parser = values::finite)]
        overshoot: Option<f64>,
        /// spline: overshoot only on this bone; * matches any text; may be repeated
        #[arg(long, value_name = "BONE")]
        overshoot_on: Vec<String>,
        /// spline: overshoot only at the poses on these frames, as in 13,25
        #[arg(long, value_name = "FRAMES", value_delimiter = ',', value_parser = values::finite, allow_hyphen_values = true)]
        overshoot_at: Vec<f64>,
        /// spline: how long an overshoot takes to settle, from 2 to 48 [default: 6]
        #[arg(long, value_name = "FRAMES", value_parser = values::finite)]
        settle: Option<f64>,
        /// spline: add no breakdowns for feet that slide, or for limbs that cross the floor or the body
        #[arg(long)]
        leave_limbs: bool,
        /// stagger: how late the end of a chain is, from 1 to 3 [default: 3]
        #[arg(long, value_name = "FRAMES", value_parser = values::finite)]
        lag: Option<f64>,
        /// stagger: how far the end of a chain swings past its pose, from 0 to 50 [default: 9]
        #[arg(long, value_name = "PERCENT", value_parser = values::finite)]
        follow_through: Option<f64>,
        /// hold: the drift as a share of the move, from 1 to 2 [default: 1.5]
        #[arg(long, value_name = "PERCENT", value_parser = values::finite)]
        drift: Option<f64>,
    },
    /// Measure an Action and list its faults; exits 1 if a gate fails
    Audit {
        #[command(flatten)]
        #[serde(flatten)]
        subject: SubjectFlags,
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
        /// Gate: there is no fault at this stage
        #[arg(long)]
        no_faults: bool,
    },
}
