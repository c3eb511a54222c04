//! `player sample`.

use std::path::PathBuf;

use anyhow::Result;
use player_authoring::inspection;
use player_motion::Pip;

use crate::{progress, report};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A rig motion, a package or a pack of patterns
    motion: PathBuf,
    /// Which of a package's motions, or of a pack's patterns
    #[arg(long, value_name = "ID")]
    clip: Option<String>,
    /// The pip, at 64 to a beat
    #[arg(long, allow_negative_numbers = true)]
    pip: i32,
    /// Only this channel, counted from 1
    #[arg(long, value_name = "NUMBER")]
    channel: Option<usize>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let pose = progress::show("loading", |progress| {
        inspection::sample(&args.motion, args.clip.as_deref(), Pip(args.pip), args.channel, progress)
    });
    Ok(report::json(&pose?)?)
}
