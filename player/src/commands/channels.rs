//! A profile's channels as CSV.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use player_authoring::{channel_table, outputs};

use crate::report;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A profile, a motion or capture that holds one, or a model from `player catalogue`
    profile: PathBuf,
    /// List only what moves in a motion, joints too, and how far
    #[arg(long)]
    moving: bool,
    /// Which of a package's motions, or of a pack's patterns
    #[arg(long, value_name = "ID", requires = "moving")]
    clip: Option<String>,
    /// Write here, instead of printing
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the output if it exists
    #[arg(long)]
    overwrite: bool,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let bytes = match args.moving {
        true => player_show::moving_table(&args.profile, args.clip.as_deref())?,
        false => channel_table::csv(&args.profile)?,
    };
    let Some(path) = &args.output else {
        return Ok(report::ignore_closed_pipe(io::stdout().write_all(&bytes))?);
    };
    outputs::keep_apart(path, [&*args.profile])?;
    outputs::bytes(path, args.overwrite, &bytes)
}
