//! `player compile`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use player_authoring::{Length, Retiming, Saved, compile, inputs, outputs, take_beats, tempo_inputs};
use player_beats::movement::Movement;
use player_beats::{FoundTempo, TempoOptions, summary};
use player_documents::json::Value;
use player_documents::number;
use player_motion::package::OutputPath;
use player_motion::{BeatMap, BpmStatus, Capture, Clock, Exact, PIPS_PER_BEAT, PhaseStatus, Pip, Seconds};
use player_profiles::Name;

use super::beat_flags::CountFlags;
use crate::{progress, report, values};

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("source").required(true).args(["source_bpm", "source_beat_map", "find_beats"])))]
#[command(group(clap::ArgGroup::new("counted").args(["track", "half", "double", "shift"]).multiple(true).conflicts_with("source_bpm")))]
pub(crate) struct Args {
    capture: PathBuf,
    /// The motion to write. It becomes a package if it is too long for one file, or ends in / or .zip
    output: PathBuf,
    /// The motion's name
    #[arg(long, default_value = "rig_motion", value_parser = values::name)]
    name: Name,
    /// The steady tempo that the capture was danced to
    #[arg(long, value_name = "N", value_parser = values::positive, requires = "source_beat_zero")]
    source_bpm: Option<Exact>,
    /// The time of beat 0 in the capture, with --source-bpm
    #[arg(long, value_name = "SECONDS", value_parser = values::exact_time, allow_hyphen_values = true)]
    source_beat_zero: Option<Exact>,
    /// Where the capture's beats are: a beat list, a MIDI file or a beat map
    #[arg(long, value_name = "FILE", conflicts_with = "source_beat_zero")]
    source_beat_map: Option<PathBuf>,
    /// Find the capture's beats in its movement, unless a tempo file beside it or its name gives them
    #[arg(long, conflicts_with = "source_beat_zero")]
    find_beats: bool,
    /// About what tempo to look for, from 40 to 240
    #[arg(long, value_name = "BPM", value_parser = values::tempo_hint, requires = "find_beats")]
    tempo_hint: Option<f64>,
    #[command(flatten)]
    count: CountFlags,
    /// A note of where --source-bpm came from
    #[arg(long, value_name = "TEXT", default_value = "user-supplied source timing")]
    source_label: String,
    /// How far the tempi can be trusted
    #[arg(long, value_name = "STATUS", default_value = "estimated", value_parser = values::choice::<BpmStatus>())]
    bpm_status: BpmStatus,
    /// How far --source-beat-zero can be trusted
    #[arg(long, value_name = "STATUS", default_value = "supplied", value_parser = values::choice::<PhaseStatus>())]
    phase_status: PhaseStatus,
    /// The tempo to play at when no other is given [default: the one that keeps the capture's speed]
    #[arg(long, value_name = "N", value_parser = values::positive)]
    bpm: Option<Exact>,
    /// The time of beat 0 at that tempo
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = values::time, allow_hyphen_values = true)]
    beat_zero: Seconds,
    /// The pip of the first row, at 64 to a beat; negative for a pickup
    #[arg(long, value_name = "PIP", default_value_t = 0, allow_negative_numbers = true)]
    start_pip: i32,
    /// How many rows, at 64 to a beat [default: all that fit]
    #[arg(long, value_name = "N")]
    samples: Option<usize>,
    /// How many beats, instead of --samples
    #[arg(long, value_name = "N", value_parser = values::pips_in_beats, conflicts_with = "samples")]
    beats: Option<usize>,
    /// The capture's beat that pip 0 shows, such as 8 or 4/3
    #[arg(long, value_name = "BEATS", default_value = "0", value_parser = values::exact, allow_hyphen_values = true)]
    source_beat_offset: Exact,
    /// The capture's beats to each beat of the motion: 1/2 is half speed
    #[arg(long, value_name = "RATIO", default_value = "1", value_parser = values::positive)]
    motion_rate: Exact,
    /// Replace the output if it exists
    #[arg(long)]
    overwrite: bool,
}

pub(crate) fn run(args: Args) -> Result<()> {
    outputs::keep_apart(&args.output, [&*args.capture].into_iter().chain(args.source_beat_map.as_deref()))?;
    let given = (!args.find_beats).then(|| source_map(&args)).transpose()?;
    let capture = inputs::document(&args.capture, Capture::from_json)?;
    let map = given.map_or_else(|| found_map(&args, &capture), Ok)?;
    let length = args.samples.or(args.beats).map_or(Length::AllThatFits, Length::Rows);
    let start_pip = Pip(args.start_pip);
    let retiming = Retiming::new(&capture, map, args.source_beat_offset, args.motion_rate, start_pip, length);
    let retiming = inputs::named(&args.capture, retiming)?;
    let (bpm, bpm_source) = match args.bpm {
        Some(bpm) => (bpm.to_f64(), "user-supplied nominal playback tempo"),
        None => (retiming.natural_bpm(), "the mean tempo at which the capture keeps its speed"),
    };
    let (bpm_status, phase_status, beat_zero) = (args.bpm_status, PhaseStatus::Supplied, args.beat_zero);
    let clock = Clock { bpm, bpm_source: bpm_source.into(), bpm_status, beat_zero, phase_status, start_pip };

    let destination = OutputPath { path: &args.output, overwrite: args.overwrite };
    let saved = progress::show("compiling", |progress| {
        inputs::named(&args.output, compile(&capture, &retiming, args.name, clock, destination, progress))
    })?;
    let beats = number(saved.samples as f64 / f64::from(PIPS_PER_BEAT));
    report::note(format_args!("{beats} beats from pip {start_pip}, nominally at {} BPM", number(bpm)));
    note_chunks(&args.output, &saved);
    Ok(report::json(&saved)?)
}

pub(super) fn note_chunks(output: &Path, saved: &Saved) {
    if let (path, Some(chunks @ 2..)) = (output.display(), saved.chunks) {
        report::note(format_args!("{path} is a package of {chunks} chunks, which --motion plays as one"));
    }
}

fn found_map(Args { capture: path, count, tempo_hint, .. }: &Args, capture: &Capture) -> Result<BeatMap> {
    let options = TempoOptions { tempo_hint: *tempo_hint, ..count.options() };
    let tempo = take_beats::find(path, "", &inputs::named(path, Movement::of_capture(capture))?, &options)?;
    summary(&tempo).iter().for_each(report::note);
    Ok(map_of(path, tempo))
}

fn map_of(path: &Path, tempo: FoundTempo) -> BeatMap {
    let (beats, warnings) = tempo_inputs::for_playing(path, tempo);
    warnings.iter().for_each(report::warning);
    beats.map
}

fn source_map(args: &Args) -> Result<BeatMap> {
    if let Some(path) = &args.source_beat_map {
        return Ok(map_of(path, tempo_inputs::read(path, &args.count.options())?));
    }
    let (bpm, zero) =
        args.source_bpm.as_ref().zip(args.source_beat_zero.as_ref()).context("give the capture's tempo")?;
    ensure!(
        Value::from(args.source_label.as_str()).into_nonblank_text().is_ok(),
        "--source-label must not be blank"
    );
    let mut map = BeatMap::constant(bpm, zero, &args.source_label).context("--source-bpm")?;
    (map.bpm_status, map.phase_status) = (args.bpm_status, args.phase_status);
    Ok(map)
}
