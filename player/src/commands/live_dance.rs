//! `player dance --follow`.

use anyhow::Result;
use player_choreography::{DanceRequest, LiveDance};
use player_console::ConsoleStyle;
use player_show::Plan;

use super::performance::{Opening, perform};
use super::stage;
use crate::{progress, report};

pub(super) fn run(request: &DanceRequest, playing: stage::Args) -> Result<()> {
    let mut plan = Plan::of_one_stream()?;
    playing.fit(&mut plan)?;
    let (mut dance, takes) = progress::show("loading", |progress| LiveDance::new(request, progress))?;
    report::line(format_args!("{}\n", takes.lines.join("\n")))?;
    takes.warnings.iter().for_each(report::warning);
    player_engine::sharpen_timers();
    let (ports, device) =
        (playing.listen(playing.open_page()?)?, playing.open(false, 0).map_err(stage::with_alternatives)?);
    let (body, rate) = (dance.body(), device.format().0);
    let programme = player_show::improvised(plan, &mut dance, body, rate)?;
    playing.announce(&device);
    let opening = Opening { improviser: Some(Box::new(dance)), ..Opening::AT_ONCE };
    perform(programme, device, ports, ConsoleStyle::Screen.available(), opening)
}
