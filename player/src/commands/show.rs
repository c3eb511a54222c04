use std::path::PathBuf;

use anyhow::Result;

use super::stage;
use crate::console::Style;
use crate::engine::{self, Live};
use crate::report;
use crate::show::{self, Findings, Library};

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
    let mut findings = Findings::new(&file);
    let plan = show::read(&file, &mut findings)?;
    findings.verdict()?.iter().for_each(report::warning);
    let ports = stage.listen()?;
    let output = stage.open(plan.has_sound()).map_err(stage::with_alternatives)?;
    let waits = !go || plan.songs.iter().rev().skip(1).any(|song| !song.continues);
    let programme = Library::new(plan, output.rate(), output.channels()).into_programme()?;
    stage.announce(&output);
    if waits && ports.control.is_none() && Style::Screen.available() != Style::Screen {
        report::warning("the show will wait for a GO, but has no terminal to take it; give --control PORT");
    }
    engine::perform(programme, Live { output, ports, starts_at_once: go, style: Style::Screen })
}
