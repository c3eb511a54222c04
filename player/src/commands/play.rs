//! `player --motion`: one motion over one song.

use std::num::NonZeroU16;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{JoinHandle, spawn};

use anyhow::{Context, Result};
use player_audio::Notice;
use player_authoring::tempo::Origin;
use player_motion::{Exact, Pip, Seconds};
use player_transport::{Clip, Frame, SampleRate, Song, Sound, Track};

use super::{playback, stage};
use crate::inputs::{self, Packs, Playable};
use crate::tempo_source::{self, TempoSource};
use crate::{progress, report, values};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The rig motion, bare recording, package or pack of patterns to play
    #[arg(long, value_name = "FILE", required = true)]
    motion: Option<PathBuf>,
    /// Which of a package's motions, or of a pack's patterns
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
    #[arg(long, value_name = "N", default_value_t = values::BEATS_PER_BAR)]
    beats_per_bar: NonZeroU16,
    /// Repeat the motion through the song, or without audio until stopped
    #[arg(long = "loop")]
    looped: bool,
    #[command(flatten)]
    playback: playback::Args,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let motion_path = args.motion.as_deref().context("--motion is required")?;
    // The motion loads, and the device settles, while the song is decoded.
    let (path, clip) = (motion_path.to_owned(), args.clip);
    let loading = spawn(move || {
        let motion = progress::show("loading", |progress| {
            inputs::playable(&mut Packs::new(), &path, clip.as_deref(), progress)
        })?;
        anyhow::Ok((playback::soloist(Arc::clone(&motion.profile)), motion))
    });
    let output = args.playback.stage.open(args.audio.is_some() || args.playback.click);
    // A fault in a file is reported before one in the device.
    let (rate, channels) = output.as_ref().map_or((SampleRate(48_000), 2), |it| (it.rate(), it.channels()));
    let decoding = args.audio.clone().map(|path| spawn(move || player_audio::decode(&path, rate, channels)));
    let (cast, Playable { name, poses, clock, is_pattern, .. }) = join(loading)?;
    let looped = args.looped || is_pattern;
    let source = TempoSource {
        beat_map: args.beat_map,
        origin: args.origin,
        bpm: args.bpm,
        beat_zero: args.beat_zero,
        offset: args.beat_offset,
    };
    let (tempo, warnings) = source.load(Some(&clock))?;
    warnings.iter().for_each(report::warning);
    let stem = args.audio.as_deref().and_then(Path::file_stem);
    let name = stem.map_or(name, |stem| stem.to_string_lossy().into_owned());

    let audio_name = || args.audio.as_deref().unwrap_or(motion_path).display().to_string();
    let decoded = decoding.map(join).transpose().with_context(audio_name)?;
    let output = output.map_err(stage::with_alternatives)?;
    let (sound, notices) = decoded.unwrap_or_else(|| (Sound::silence(rate), Vec::new()));

    let pips = poses.pips();
    let clip = if looped { Clip::throughout(poses) } else { Clip::once(poses, Pip(0)) };
    let mut song = Song {
        number: 0,
        name,
        start: Frame(0),
        end: sound.length(),
        sound,
        tempo,
        beats_per_bar: args.beats_per_bar,
        click: args.playback.click,
        sections: Vec::new(),
        tracks: vec![Track::new(vec![clip], Vec::new())],
    };
    if args.audio.is_none() {
        // With no song to set the bounds the motion does, pickup and all.
        let last_pip = pips.end.min(Pip(song.mapped_pips().end().0.saturating_add(1)));
        song.end = if looped { Frame::NEVER } else { song.frame_of(last_pip.beat()) };
        song.start = song.frame_of(pips.start.max(*song.mapped_pips().start()).beat()).min(Frame(0));
    }
    let start = args.playback.start.unwrap_or(song.seconds_at(song.start));

    let origin = match &source.beat_map {
        Some(path) => path.display().to_string(),
        None if source.is_nominal() => "the motion's nominal clock (--bpm or --beat-map sets another)".into(),
        None => "--bpm".into(),
    };
    report::note(format_args!("tempo: {}, from {origin}", tempo_source::describe(&song.tempo)));
    for notice in notices {
        let way_out = match notice {
            Notice::UnknownDelay(_) => "check with --click, and correct with --beat-offset MS",
            Notice::MixedDown { .. } => "--device-channels N opens more of them",
        };
        report::warning(format_args!("{}: {notice}; {way_out}", audio_name()));
    }
    warn_of_gaps(&song, start, (!looped).then_some(pips));
    args.playback.play(output, song, cast)
}

fn join<T>(thread: JoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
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
