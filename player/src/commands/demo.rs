//! `player demo`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use player_animation::{Clip, PoseTable, Track};
use player_authoring::demo;
use player_choreography::DanceRequest;
use player_motion::{BeatMap, Seconds, TempoCurve};
use player_show::{PreparedSong, SongLoader, TempoSource, describe_tempo};
use player_transport::{BeatGrid, Click, Song, Sound};

use super::{dance, playback, show, stage};
use crate::report;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Instead of playing, write the music, its beat map, the dance's moves and a show that uses them
    #[arg(long, value_name = "FOLDER", exclusive = true)]
    export: Option<PathBuf>,
    /// Instead of playing, write an example of a band's show, with stems, a click, vamps and lights
    #[arg(long, value_name = "FOLDER", exclusive = true)]
    band: Option<PathBuf>,
    #[command(flatten)]
    playback: playback::Args,
}

pub(crate) fn run(Args { export, band, playback }: Args) -> Result<()> {
    let map = demo::beat_map()?;
    let tempo = TempoCurve::new(&map, Seconds(0.0)).context("the demo has no tempo")?;
    let tell = |path: &Path, is_kept| {
        report::note(format_args!("{} {}", if is_kept { "kept" } else { "wrote" }, path.display()));
    };
    if let Some(folder) = export {
        return demo::export(&folder, &map, &tempo, tell);
    } else if let Some(folder) = band {
        return demo::export_band(&folder, &map, &tempo, &player_choreography::example_moves()?, tell);
    }
    ensure!(
        playback.stage.follow.is_none(),
        "the demo has its own music; `player dance --follow` dances to another's"
    );
    if playback.stage.web.is_some() {
        return on_the_page(playback, &map, &tempo);
    }
    player_engine::sharpen_timers();
    let output = match playback.stage.open(true, 0) {
        Err(error) if playback.stage.device.is_none() => {
            report::note(format_args!("no sound card to play on ({error}), so the demo runs without sound"));
            playback.stage.open(false, 0)
        }
        opened => opened,
    };
    let device = output.map_err(stage::with_alternatives)?;
    let (rate, dance) = (device.format().0, demo::dance()?);
    report::note(format_args!("tempo: {}, from the demo's beat map", describe_tempo(&tempo)));
    let sound = Sound::in_memory(rate, 1, demo::music(&tempo, rate.0));
    let song = Song {
        click: playback.click.then(Click::default),
        ..Song::new("demo", sound, BeatGrid::new(tempo, rate))
    };
    let clip = Clip::throughout(PoseTable::new(dance.profile(), [dance.recording()]).into());
    let song = PreparedSong::new(song, vec![Track::new(vec![clip], Vec::new())]);
    let loader = SongLoader::new(playback.destinations.plan(Vec::new())?);
    playback.play(loader.start_with(song, dance.profile().clone().into())?.0, device)
}

/// The mannequin dances to the same music, in a show that lasts as long as the demo.
fn on_the_page(playback: playback::Args, map: &BeatMap, tempo: &TempoCurve) -> Result<()> {
    let folder = player_documents::partial::make(|names| names.tempdir())?;
    demo::export(folder.path(), map, tempo, |_, _| {})?;
    let beats =
        TempoSource { beat_map: Some(folder.path().join("demo.beats.json")), ..TempoSource::default() };
    let request = DanceRequest { output: Some(folder.path().join("dance")), ..DanceRequest::default() };
    let written =
        player_choreography::dance(&[folder.path().join("demo.wav")], &beats, &request, &mut |_, _| {})?;
    let mut plan = show::read(&written.show)?;
    (plan.outputs, plan.songs[0].click) = (playback.destinations.plan(Vec::new())?.outputs, playback.click);
    dance::play_with_page(plan, playback.stage)
}
