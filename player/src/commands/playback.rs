//! What `player --motion` and `player demo` share: their flags, and playing a set of one song.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use player_audio::Output;
use player_motion::Seconds;
use player_osc::RigName;
use player_profiles::Profile;
use player_transport::{Registry, Song};

use super::{destinations, stage};
use crate::console::Style;
use crate::engine::{self, AudioLoss, Cast, Entry, Live, Programme};
use crate::values;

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
    destinations: destinations::Args,
    #[command(flatten)]
    pub stage: stage::Args,
}

/// The one rig of a song that is played by itself.
pub(super) fn soloist(profile: Arc<Profile>) -> Cast {
    Cast::new(RigName::default(), profile, Registry::default())
}

impl Args {
    pub(super) fn play(&self, output: Output, song: Song, cast: Cast) -> Result<()> {
        let position = self.start.map_or(song.start, |start| output.rate().frame_at(start));
        let (start, end) = (song.seconds_at(position), song.seconds_at(song.end));
        ensure!(
            position < song.end,
            "the start, {start}, is past the end of {}, which is at {end}",
            song.name
        );
        let ports = self.stage.listen()?;
        self.stage.announce(&output);

        let programme = Programme {
            entries: vec![Entry { name: song.name.clone(), continues: false }],
            destinations: self.destinations.for_rig(&cast)?,
            rigs: vec![cast],
            first_song: song,
            first_position: position,
            load: Box::new(|_| bail!("there is only one song")),
            on_audio_loss: AudioLoss::Hold,
        };
        engine::perform(programme, Live { output, ports, starts_at_once: true, style: Style::StatusLine })
    }
}
