//! `player show`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use player_console::ConsoleStyle;

use player_server::PageHandle;
use player_show::Plan;

use super::stage;
use crate::report;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The show file
    file: PathBuf,
    /// Start the first song without waiting for GO
    #[arg(long)]
    go: bool,
    #[command(flatten)]
    stage: stage::Args,
}

pub(crate) fn run(Args { file, go, stage }: Args) -> Result<()> {
    play(read(&file)?, go, &stage, None)
}

pub(super) fn read(file: &Path) -> Result<Plan> {
    let (plan, findings) = player_show::read(file)?;
    findings.verdict()?.iter().for_each(report::warning);
    Ok(plan)
}

/// A show that comes with its `page` has just been made, and is open for editing.
pub(super) fn play(plan: Plan, go: bool, stage: &stage::Args, page: Option<PageHandle>) -> Result<()> {
    let waits = !go || plan.songs.iter().rev().skip(1).any(|song| !song.continues);
    let is_locked = page.is_none();
    let (mut ports, style) = (stage.listen(page)?, ConsoleStyle::Screen.available());
    ports.is_locked = is_locked;
    let (programme, device) = stage.load(plan)?;
    stage.announce(&device);
    if waits && ports.control.is_none() && ports.page.is_none() && style != ConsoleStyle::Screen {
        report::warning("the show will wait for a GO, but has no terminal to take it; give --control PORT");
    }
    stage::perform(programme, device, ports, style, go)
}
