use std::num::NonZeroU16;
use std::sync::Arc;

use anyhow::{Context, Result};
use player_audio::Output;
use player_motion::Seconds;
use player_transport::{Clip, Poses, Song, TempoCurve, Track};

use super::{play, playback};
use crate::{demo, report};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    playback: playback::Args,
}

pub(crate) fn run(Args { playback }: Args) -> Result<()> {
    let output = match playback.open(playback.device.as_deref()) {
        Err(error) if playback.device.is_none() => {
            report::note(format_args!("no sound card to play on ({error}), so the demo runs without sound"));
            playback.open(Some(Output::SILENT))
        }
        opened => opened,
    };
    let output = output.map_err(playback::with_alternatives)?;
    let tempo = TempoCurve::new(&demo::beat_map()?, Seconds(0.0)).context("the demo has no tempo")?;
    let sound = demo::music(&tempo, output.rate());
    let dance = demo::dance()?;
    let clip = Clip::throughout(Arc::new(Poses::new(dance.profile(), [dance.recording()])));
    report::note(format_args!("tempo: {}, from the demo's beat map", play::describe(&tempo)));
    let song = Song {
        name: "demo".into(),
        end: sound.length(),
        sound,
        tempo,
        beats_per_bar: NonZeroU16::new(4).context("a bar has beats")?,
        click: playback.click,
        tracks: vec![Track::new(vec![clip])],
    };
    playback.play(output, song, dance.profile(), playback.start.unwrap_or_default())
}
