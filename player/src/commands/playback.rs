//! What `player --motion` and `player demo` share: their flags, and playing a show of one song.

use anyhow::{Result, ensure};
use player_console::ConsoleStyle;
use player_engine::DeviceSupervisor;
use player_motion::Seconds;
use player_show::{Payload, Programme};

use super::performance::{Opening, perform};
use super::{destinations, stage};
use crate::{report, values};

#[derive(clap::Args)]
#[group(id = "playback")]
pub(crate) struct Args {
    /// Start this far into the song, as 62.5 or 1:02.5; a negative time counts in with silence
    #[arg(long, value_name = "SECONDS", value_parser = values::time, allow_hyphen_values = true)]
    pub start: Option<Seconds>,
    /// Mix in a metronome, to check the beats by ear
    #[arg(long)]
    pub click: bool,
    #[command(flatten)]
    pub destinations: destinations::Args,
    #[command(flatten)]
    pub stage: stage::Args,
}

impl Args {
    pub(super) fn play(&self, mut programme: Programme, device: DeviceSupervisor) -> Result<()> {
        let (song, profile) = (&programme.first.song, &programme.rigs[0].profile);
        programme.first_position = self.start.map_or(song.start, |start| song.grid.rate.frame_at(start));
        let [start, end] = [programme.first_position, song.end].map(|frame| song.grid.seconds_at(frame));
        ensure!(start < end, "the start, {start}, is past the end of {}, which is at {end}", song.name);
        player_show::uncovered(&programme.first, programme.first_position).iter().for_each(report::warning);
        let ports = self.stage.listen(None)?;
        self.stage.announce(&device);
        let streams = programme.destinations.iter().filter(|it| matches!(it.payload, Payload::Poses));
        let (streams, channels) =
            (Vec::from_iter(streams.map(ToString::to_string)).join(", "), profile.channels().len());
        report::note(format_args!("poses: {channels} channels of {} to {streams}", profile.model()));
        for destination in &programme.destinations {
            match &destination.payload {
                Payload::Messages(messages) => {
                    report::note(format_args!("mapped: {messages} to {destination}"))
                }
                Payload::Vmc(avatar) => report::note(format_args!("VMC: {avatar} to {}", destination.route)),
                _ => {}
            }
        }
        // Taps and corrections of the beat need the screen's keys.
        let has_keys = self.stage.follow.as_ref().is_some_and(|it| !it.is_timecode());
        let style = if has_keys { ConsoleStyle::Screen } else { ConsoleStyle::StatusLine };
        perform(programme, device, ports, style.available(), Opening::AT_ONCE)
    }
}
