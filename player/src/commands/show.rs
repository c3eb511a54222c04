//! `player show`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use player_console::ConsoleStyle;
use player_engine::SongTitle;
use player_motion::Seconds;
use player_net::Endpoint;
use player_server::PageHandle;
use player_show::{Plan, ResumePoint};

use super::performance::{Opening, perform};
use super::stage;
use crate::report;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The show file, or the folder that has it as show.toml
    #[arg(value_parser = crate::values::show_file())]
    file: PathBuf,
    /// Start the first song without waiting for GO
    #[arg(long)]
    go: bool,
    /// After a crash, wait for GO in the song and at the place where the show was
    #[arg(long)]
    resume: bool,
    /// Stay silent and follow the player whose --control port this is, and take over if it dies
    #[arg(long, value_name = "HOST:PORT", conflicts_with = "resume")]
    standby_for: Option<Endpoint>,
    #[command(flatten)]
    stage: stage::Args,
}

pub(crate) fn run(Args { file, go, resume, standby_for, stage }: Args) -> Result<()> {
    let plan = read(&file)?;
    let found = ResumePoint::find(&file, &plan).filter(|_| standby_for.is_none());
    let place = found.as_ref().map(|it| {
        let time = it.seconds.map_or("its start".into(), |seconds| Seconds(seconds).to_string());
        let name = &plan.songs[it.song].name;
        let change = if *name == it.name { String::new() } else { format!(", where {} was", it.name) };
        format!("{} at {time}{change}", SongTitle(it.song, name.clone()))
    });
    match (place, resume) {
        (Some(place), true) => report::note(format_args!("resuming {place}")),
        (Some(place), false) => {
            report::note(format_args!("the last run was cut off in {place}; --resume goes there"))
        }
        (None, true) => report::warning("no run of this show was cut off, so it starts from the top"),
        (None, false) => {}
    }
    let stage = stage.or_from(&plan.settings);
    play(
        plan,
        Opening { starts_at_once: go, resumed: found.filter(|_| resume), standby_for, improviser: None },
        stage,
        None,
    )
}

pub(super) fn read(file: &Path) -> Result<Plan> {
    let (plan, findings) = player_show::read(file)?;
    findings.verdict()?.iter().for_each(report::warning);
    Ok(plan)
}

/// A show that comes with its `page` has just been made, and is open for editing.
pub(super) fn play(plan: Plan, opening: Opening, stage: stage::Args, page: Option<PageHandle>) -> Result<()> {
    let waits = !opening.starts_at_once
        || plan.songs.iter().rev().skip(1).any(|song| !song.continues)
        || plan.songs.iter().any(|song| !song.vamps.is_empty());
    let is_locked = page.is_none();
    let (mut ports, style) = (stage.listen(page)?, ConsoleStyle::Screen.available());
    ports.is_locked = is_locked;
    let (mut programme, device) = stage.load(plan, opening.resumed.as_ref().map_or(0, |it| it.song))?;
    if let Some(ResumePoint { seconds, volume, is_blackout, .. }) = opening.resumed {
        let song = &programme.first.song;
        let position =
            seconds.map(|it| song.grid.rate.frame_at(Seconds(it))).filter(|&it| it < song.last_frame());
        (programme.first_position, programme.first_volume) = (position.unwrap_or(song.start), volume);
        programme.starts_dark = is_blackout;
    }
    stage.announce(&device);
    let is_moved =
        stage.follow.is_some() || opening.standby_for.is_some() || !programme.sync.midi_inputs.is_empty();
    if waits && !is_moved && ports.control.is_none() && ports.page.is_none() && style != ConsoleStyle::Screen
    {
        report::warning("the show will wait for a GO, but has no terminal to take it; give --control PORT");
    }
    perform(programme, device, ports, style, opening)
}
