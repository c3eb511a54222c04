//! `player show`.

use std::path::PathBuf;

use anyhow::Result;

use super::stage;
use crate::console::ConsoleStyle;
use crate::report;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The show file
    pub file: PathBuf,
    /// Start the first song without waiting for GO
    #[arg(long)]
    pub go: bool,
    #[command(flatten)]
    pub stage: stage::Args,
}

pub(crate) fn run(Args { file, go, stage }: Args) -> Result<()> {
    let (plan, findings) = player_show::read(&file)?;
    findings.verdict()?.iter().for_each(report::warning);
    let waits = !go || plan.songs.iter().rev().skip(1).any(|song| !song.continues);
    let (ports, style) = (stage.listen()?, ConsoleStyle::Screen.available());
    let (programme, device) = stage.load(plan)?;
    stage.announce(&device);
    if waits && ports.control.is_none() && style != ConsoleStyle::Screen {
        report::warning("the show will wait for a GO, but has no terminal to take it; give --control PORT");
    }
    stage::perform(programme, device, ports, style, go)
}
