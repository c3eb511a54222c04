//! `player recording`.

use std::path::PathBuf;

use anyhow::Result;
use player_authoring::{inputs, outputs};

#[derive(clap::Args)]
pub(crate) struct Args {
    motion: PathBuf,
    output: PathBuf,
    /// Replace the output if it exists
    #[arg(long)]
    overwrite: bool,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    outputs::keep_apart(&args.output, [&*args.motion])?;
    outputs::document(&args.output, args.overwrite, &inputs::rig_motion(&args.motion)?.recording().to_json())
}
