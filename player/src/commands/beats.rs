//! `player beats`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use player_authoring::takes::TakeOptions;
use player_authoring::{inputs, outputs, take_beats, tempo_inputs};
use player_beats::{listing, picture, summary};

use super::beat_flags::BeatFlags;
use crate::{progress, report};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("written").multiple(true))]
pub(crate) struct Args {
    /// A song to listen to, a take or a capture to watch, or a tempo file, such as a beat list, MIDI or a DAW's project
    file: PathBuf,
    #[command(flatten)]
    beats: BeatFlags,
    /// Which of a take's clips, by name or number [default: the first that moves]
    #[arg(long, value_name = "NAME")]
    clip: Option<String>,
    /// Write it as a beat map, which has no bars
    #[arg(long, value_name = "FILE", group = "written")]
    output: Option<PathBuf>,
    /// Write a line for each beat, with its seconds and its position in its bar
    #[arg(long, value_name = "FILE", group = "written")]
    list: Option<PathBuf>,
    /// Draw the waveform, beats, tempo and sections in a PNG file
    #[arg(long, value_name = "FILE", group = "written")]
    picture: Option<PathBuf>,
    /// Replace an output that exists
    #[arg(long, requires = "written")]
    overwrite: bool,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let Args { file, beats, clip, output, list, picture: drawing, overwrite } = args;
    let written = Vec::from_iter([&output, &list, &drawing].into_iter().flatten());
    for (index, path) in written.iter().enumerate() {
        ensure!(
            !written[..index].contains(path),
            "{}: two of the outputs name the same file",
            path.display()
        );
        outputs::check(path, overwrite, &file)?;
    }
    let take = TakeOptions { clip, ..TakeOptions::default() };
    let tempo = if player_audio::container_in(&file).is_some() {
        progress::show("listening", |progress| tempo_inputs::hear(&file, &beats.options(), progress))?
    } else if take_beats::is_take(&file) {
        progress::show("watching", |progress| take_beats::watch(&file, &take, &beats.options(), progress))?
    } else {
        let is_for_listening = beats.is_for_listening();
        let tempo = tempo_inputs::read(&file, &beats.options())?;
        ensure!(
            !is_for_listening,
            "{}: this is a tempo file; --tempo-hint and --model are for a song",
            file.display()
        );
        tempo
    };
    tempo.warnings.iter().for_each(|it| report::warning(format_args!("{}: {it}", file.display())));
    if let Some(path) = &list {
        let list = inputs::named(&file, listing(&tempo.beats))?;
        outputs::bytes(path, overwrite, list.text.as_bytes())?;
        list.warnings.iter().for_each(|it| report::warning(format_args!("{}: {it}", path.display())));
    }
    if let Some(path) = &output {
        outputs::document(path, overwrite, &tempo.beats.map.to_json())?;
    }
    if let Some(path) = &drawing {
        let title = file.file_name().unwrap_or_default().to_string_lossy();
        outputs::bytes(path, overwrite, &inputs::named(&file, picture(&tempo, &title))?)?;
    }
    Ok(report::line(summary(&tempo).join("\n"))?)
}
