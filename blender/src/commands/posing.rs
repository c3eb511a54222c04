//! The options of `pose`.

use std::path::PathBuf;

use serde::Serialize;

use super::values;

#[derive(clap::Subcommand, Serialize)]
#[serde(tag = "command", rename_all = "kebab-case")]
pub(super) enum PosingCommand {
    /// Solve the arms and fingers to hold a prop, and store the pose as plain rotations
    #[command(
        after_help = "TARGET is grip, foregrip, elbow or support-elbow. Directions are the character's own."
    )]
    Pose {
        /// The character, as a GLB, glTF, VRM or FBX file
        #[arg(long, value_name = "FILE", required_unless_present = "blend", conflicts_with = "blend")]
        character: Option<PathBuf>,
        /// A .blend file that has the character; a Rigify rig needs this
        #[arg(long, value_name = "FILE")]
        blend: Option<PathBuf>,
        /// The armature object in that file [default: the active or only rig]
        #[arg(long, value_name = "NAME", conflicts_with = "character")]
        armature: Option<String>,
        /// What it holds: a GLB or FBX file with a Socket_Grip empty, and for two hands Socket_Foregrip
        #[arg(long, value_name = "FILE")]
        prop: PathBuf,
        /// Add grip or foregrip to the prop: on a handle, or at metres and degrees; may be repeated
        #[arg(long, value_name = "NAME[=X,Y,Z[,RX,RY,RZ]]")]
        socket: Vec<String>,
        /// How far fingers close: open, closed or 0 to 1, as in 0.5 or right-index=open [default: closed]
        #[arg(long, value_name = "[WHICH=]AMOUNT")]
        fingers: Vec<String>,
        /// The JSON file of poses, which need not exist yet
        #[arg(long, value_name = "FILE")]
        registry: PathBuf,
        /// What to call the pose
        #[arg(long)]
        name: String,
        /// What the pose is for
        #[arg(long, value_name = "TEXT")]
        description: Option<String>,
        /// The hand that takes Socket_Grip
        #[arg(long, value_parser = ["right", "left"], default_value = "right")]
        hand: String,
        /// A pose in the registry to take before solving
        #[arg(long, value_name = "NAME")]
        pre_pose: Option<String>,
        /// Turn a bone before solving, in XYZ Euler degrees; may be repeated
        #[arg(long, value_name = "BONE=X,Y,Z", value_parser = named_vector)]
        rotate: Vec<(String, [f64; 3])>,
        /// Move a target, in metres; may be repeated
        #[arg(long, value_name = "TARGET=RIGHT,FORWARD,UP", value_parser = named_vector)]
        nudge: Vec<(String, [f64; 3])>,
        /// Turn a target about those directions, in degrees; may be repeated
        #[arg(long, value_name = "TARGET=RIGHT,FORWARD,UP", value_parser = named_vector)]
        turn: Vec<(String, [f64; 3])>,
        /// The PNG to look at, which every run replaces [default: the registry's name, with .still.png]
        #[arg(long, value_name = "FILE")]
        still: Option<PathBuf>,
        /// Store the pose. Without this, only the still is written
        #[arg(long)]
        approve: bool,
        /// On approval, also write the character as a GLB file, with its Actions and the pose as clips
        #[arg(long, value_name = "FILE")]
        export: Option<PathBuf>,
        /// On approval, also write the prop as a GLB file with its sockets, and name that in the registry
        #[arg(long, value_name = "FILE")]
        export_prop: Option<PathBuf>,
        /// Replace a pose of that name, and the exported files
        #[arg(long)]
        overwrite: bool,
    },
}

fn named_vector(text: &str) -> Result<(String, [f64; 3]), String> {
    const FORM: &str = "write a name and three numbers, as in grip=0,0.05,-0.1";
    let (name, numbers) = text.rsplit_once('=').ok_or(FORM)?;
    let numbers =
        numbers.split(',').map(|number| values::finite(number.trim())).collect::<Result<Vec<_>, _>>()?;
    Ok((name.into(), numbers.try_into().map_err(|_| FORM)?))
}
