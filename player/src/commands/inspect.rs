//! `player inspect`.

use std::path::PathBuf;

use anyhow::Result;
use player_authoring::inspection;

use crate::report;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A rig motion, or a pack of patterns
    motion: PathBuf,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    Ok(report::json(&inspection::inspect(&args.motion)?)?)
}
