//! What `player --motion` and `player demo` share: their flags for the outputs, and playing a set of one song.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use player_audio::Output;
use player_motion::Seconds;
use player_osc::RigName;
use player_profiles::Profile;
use player_transport::Song;

use super::stage;
use crate::console::Style;
use crate::endpoint::{self, Endpoint};
use crate::engine::{self, AudioLoss, Destination, Entry, Live, Programme};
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
    /// Where to send the poses; give it once for each destination
    #[arg(long, value_name = "HOST:PORT", default_value = endpoint::POSE_STREAM)]
    osc: Vec<Endpoint>,
    /// Send each pose this long before it is heard, to cancel a display's delay; negative is later
    #[arg(long, value_name = "MS", default_value = "0", value_parser = values::milliseconds, allow_negative_numbers = true)]
    lead: Seconds,
    /// Send at most this many poses a second [default: every pip]
    #[arg(long, value_name = "HZ", value_parser = values::send_rate)]
    send_rate: Option<f64>,
    #[command(flatten)]
    pub stage: stage::Args,
}

impl Args {
    pub(super) fn play(&self, output: Output, song: Song, profile: Profile) -> Result<()> {
        let position = self.start.map_or(song.start, |start| output.rate().frame_at(start));
        let (start, end) = (song.seconds_at(position), song.seconds_at(song.end));
        ensure!(
            position < song.end,
            "the start, {start}, is past the end of {}, which is at {end}",
            song.name
        );
        let control = self.stage.listen()?;
        self.stage.announce(&output);
        let mut destinations: Vec<Destination> = Vec::new();
        for endpoint in self.osc.iter().cloned() {
            let destination =
                Destination { name: None, rig: 0, endpoint, lead: self.lead, rate: self.send_rate };
            // Two streams to one port would look like duplicates to its receiver.
            if !destinations.contains(&destination) {
                destinations.push(destination);
            }
        }
        let endpoints: Vec<_> = destinations.iter().map(|it| it.endpoint.to_string()).collect();
        let (channels, model) = (profile.channels().len(), profile.model());
        report::note(format_args!("poses: {channels} channels of {model} to {}", endpoints.join(", ")));
        let programme = Programme {
            entries: vec![Entry { name: song.name.clone(), continues: false }],
            rigs: vec![(RigName::default(), Arc::new(profile))],
            destinations,
            first_song: song,
            first_position: position,
            load: Box::new(|_| bail!("there is only one song")),
            on_audio_loss: AudioLoss::Hold,
        };
        engine::perform(programme, Live { output, control, starts_at_once: true, style: Style::StatusLine })
    }
}
