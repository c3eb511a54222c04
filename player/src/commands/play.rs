//! `player --motion`: one motion over one song.

use std::num::NonZeroU16;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use player_audio::{Notice, Output};
use player_authoring::tempo::Origin;
use player_motion::{BeatMap, Clock, Exact, Pip, Seconds};
use player_transport::{Clip, Frame, Poses, Song, Sound, TempoCurve, Track};

use super::playback;
use crate::report::{self, number};
use crate::{inputs, progress, values};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The rig motion, bare recording or package to play
    #[arg(long, value_name = "FILE", required = true)]
    motion: Option<PathBuf>,
    /// Which of a package's motions
    #[arg(long, value_name = "ID")]
    clip: Option<String>,
    /// The song: WAV, AIFF, FLAC, MP3, M4A or Ogg Vorbis [default: no sound]
    #[arg(long, value_name = "FILE")]
    audio: Option<PathBuf>,
    /// Where the song's beats are: a beat list, a MIDI file or a beat map [default: the motion's own tempo]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["bpm", "beat_zero"])]
    beat_map: Option<PathBuf>,
    /// Which of a tempo file's beats is beat 0
    #[arg(long, default_value = "downbeat", value_parser = values::choice::<Origin>())]
    origin: Origin,
    /// The song's tempo, if it is steady
    #[arg(long, value_name = "N", value_parser = values::bpm)]
    bpm: Option<Exact>,
    /// The time of beat 0 in a song of steady tempo [default: 0 with --bpm]
    #[arg(long, value_name = "SECONDS", value_parser = values::exact_time, allow_hyphen_values = true)]
    beat_zero: Option<Exact>,
    /// Move every beat this much later, for a file that starts with its encoder's delay
    #[arg(long, value_name = "MS", default_value = "0", value_parser = values::milliseconds, allow_negative_numbers = true)]
    beat_offset: Seconds,
    /// For the click's accent and the status line; bars count from beat 0
    #[arg(long, value_name = "N", default_value = "4")]
    beats_per_bar: NonZeroU16,
    /// Repeat the motion through the song, or without audio until stopped
    #[arg(long = "loop")]
    looped: bool,
    #[command(flatten)]
    playback: playback::Args,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let motion_path = args.motion.as_deref().context("--motion is required")?;
    let decoding = args.audio.clone().map(|path| std::thread::spawn(move || player_audio::decode(&path)));
    let chunks = progress::show("loading", |progress| {
        inputs::motion_chunks(motion_path, args.clip.as_deref(), progress)
    })?;
    let (profile, first) = (chunks[0].profile().clone(), chunks[0].recording());
    let (tempo, tempo_source) = tempo(&args, first.clock())?;
    let name = args.audio.as_deref().map_or_else(|| first.name().to_string(), playback::title);
    let poses = Arc::new(Poses::new(&profile, chunks.iter().map(|chunk| chunk.recording())));
    drop(chunks);

    let audio_name = || args.audio.as_deref().unwrap_or(motion_path).display().to_string();
    let decoded =
        decoding.map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
    let decoded = decoded.transpose().with_context(audio_name)?;
    let has_sound = decoded.is_some() || args.playback.click;
    let device = args.playback.device.as_deref().or((!has_sound).then_some(Output::SILENT));
    let output = args.playback.open(device).map_err(playback::with_alternatives)?;
    let (sound, notices) = match decoded {
        Some(decoded) => decoded.conform(output.rate(), output.channels()).with_context(audio_name)?,
        None => (Sound::silence(output.rate()), Vec::new()),
    };

    let pips = poses.pips();
    let clip = if args.looped { Clip::throughout(poses) } else { Clip::once(poses, Pip(0)) };
    let (beats_per_bar, click, tracks) =
        (args.beats_per_bar, args.playback.click, vec![Track::new(vec![clip])]);
    let mut song = Song { name, end: sound.length(), sound, tempo, beats_per_bar, click, tracks };
    let mut start = Seconds(0.0);
    if args.audio.is_none() {
        // With no song to set the bounds the motion does, pickup and all.
        let last_pip = pips.end.min(Pip(song.mapped_pips().end().0.saturating_add(1)));
        song.end = if args.looped { Frame::NEVER } else { song.frame_of(last_pip.beat()) };
        start.0 = song.tempo.seconds_at(pips.start.max(*song.mapped_pips().start()).beat()).0.min(0.0);
    }
    let start = args.playback.start.unwrap_or(start);

    report::note(format_args!("tempo: {}, from {tempo_source}", describe(&song.tempo)));
    for notice in notices {
        let way_out = match notice {
            Notice::UnknownDelay(_) => "check with --click, and correct with --beat-offset MS",
            Notice::MixedDown { .. } => "--device-channels N opens more of them",
        };
        report::warning(format_args!("{}: {notice}; {way_out}", audio_name()));
    }
    warn_of_gaps(&song, start, (!args.looped).then_some(pips));
    args.playback.play(output, song, &profile, start)
}

/// The tempo to play at, and where it came from.
fn tempo(args: &Args, nominal: &Clock) -> Result<(TempoCurve, String)> {
    let (map, source) = match (&args.beat_map, &args.bpm) {
        (Some(path), _) => {
            let (map, warnings) = inputs::beat_map(path, args.origin)?;
            warnings.iter().for_each(report::warning);
            (map, path.display().to_string())
        }
        (None, Some(bpm)) => {
            let beat_zero = args.beat_zero.clone().unwrap_or(0.into());
            (BeatMap::constant(bpm, &beat_zero, "the command line").context("--bpm")?, "--bpm".into())
        }
        (None, None) => {
            let beat_zero = args.beat_zero.clone().map_or_else(|| Exact::from_float(nominal.beat_zero.0), Ok);
            let map = beat_zero
                .and_then(|zero| BeatMap::constant(&Exact::from_float(nominal.bpm)?, &zero, "nominal"));
            let map = map.context("the motion's nominal clock cannot be played; give --bpm or --beat-map")?;
            (map, "the motion's nominal clock (--bpm or --beat-map sets another)".into())
        }
    };
    let curve = TempoCurve::new(&map, args.beat_offset);
    Ok((curve.with_context(|| format!("{source}: its beats are too close together to tell apart"))?, source))
}

pub(super) fn describe(tempo: &TempoCurve) -> String {
    let (slowest, fastest) = (number(*tempo.bpm_range().start()), number(*tempo.bpm_range().end()));
    let range = if slowest == fastest { slowest } else { format!("{slowest} to {fastest}") };
    format!("{range} BPM, beat 0 at {:.3}", tempo.seconds_at(Pip(0).beat()))
}

/// `motion` is `None` if it repeats through the whole song.
fn warn_of_gaps(song: &Song, start: Seconds, motion: Option<Range<Pip>>) {
    let (tempo, end) = (&song.tempo, song.seconds_at(song.end));
    let whole = if song.end == Frame::NEVER {
        "an endless loop".into()
    } else {
        format!("a song that ends at {end}")
    };
    let warn = |what: &str, first: player_motion::Beat, last: player_motion::Beat, way_out: &str| {
        // Nearly every song has a breath before its first beat and a tail after its last.
        if first.0 > tempo.beat_at(start).0 + 1.0 || last.0 < tempo.beat_at(end).0 - 1.0 {
            let (from, to) = (tempo.seconds_at(first), tempo.seconds_at(last));
            report::warning(format_args!(
                "{what} covers only {from} to {to} of {whole}; outside that the pose holds still{way_out}"
            ));
        }
    };
    if let Some(beats) = tempo.bounds() {
        warn("the beat map", *beats.start(), *beats.end(), "");
    }
    if let Some(pips) = motion {
        warn("the motion", pips.start.beat(), pips.end.beat(), " (--loop repeats the motion)");
    }
}
