//! Opens a song's audio files, unless they are open already.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};
use std::time::SystemTime;

use anyhow::{Context, Result};
use player_audio::Notice;
use player_motion::OnProgress;
use player_transport::{Bus, Fader, SampleRate, Sound, Stem};

use crate::timeout::read_with_timeout;
use crate::{At, Findings, Plan, SongPlan, StemPlan, WrittenIn};

/// The file, its size and its time of change, and the format that it was fitted to.
type SoundKey = (PathBuf, u64, SystemTime, (SampleRate, usize));
type DecodedSound = (SoundKey, Weak<Sound>, Vec<Notice>);

/// A reload, and the page's timeline, share the sound that is playing.
static OPEN: Mutex<Vec<DecodedSound>> = Mutex::new(Vec::new());

/// One of a song's stems, for a device of this rate and these channels.
pub(crate) fn stem(
    song: &SongPlan,
    plan: &StemPlan,
    (rate, channels): (SampleRate, usize),
) -> Result<(Stem, Vec<Notice>)> {
    let format = (rate, plan.bus.as_ref().map_or(channels, |bus| bus.outputs.len().max(1)));
    let (sound, mut notices) =
        read_with_timeout(&plan.audio.value, &mut |_, _| {}, move |path, progress| {
            open(path, format, progress)
        })?;
    // A stereo file on a bus of one output is just what was asked for.
    notices.retain(|it| plan.bus.is_none() || !matches!(it, Notice::MixedDown { from: 2, .. }));
    let bus = plan.bus.clone().unwrap_or(Bus::front(sound.channels));
    let song_gain = if bus.fader == Fader::Fixed { 0.0 } else { song.mix.gain_db };
    Ok((Stem { sound, gain: linear_gain(song_gain + plan.gain_db), bus }, notices))
}

pub(crate) fn linear_gain(decibels: f64) -> f32 {
    10f64.powf(decibels / 20.0) as f32
}

fn open(path: &Path, format: (SampleRate, usize), progress: OnProgress) -> Result<(Arc<Sound>, Vec<Notice>)> {
    let file = path.metadata().ok().filter(|it| it.is_file());
    let key = file.and_then(|it| Some((path.canonicalize().ok()?, it.len(), it.modified().ok()?, format)));
    let known = OPEN.lock().ok().and_then(|mut sounds| {
        sounds.retain(|(_, sound, _)| sound.strong_count() > 0);
        let (_, sound, notices) = sounds.iter().find(|it| Some(&it.0) == key.as_ref())?;
        Some((sound.upgrade()?, notices.clone()))
    });
    if let Some(known) = known {
        return Ok(known);
    }
    let decoded = player_audio::open_sound(path, format, &mut || progress(0, 0));
    let (sound, notices) = decoded.with_context(|| path.display().to_string())?;
    let sound = Arc::new(sound);
    if let (Some(key), Ok(mut sounds)) = (key, OPEN.lock()) {
        sounds.push((key, Arc::downgrade(&sound), notices.clone()));
    }
    Ok((sound, notices))
}

/// Adds the faults and the notices of a song's stems to the findings. `None` if any has failed.
pub(crate) fn report(
    show: &Plan,
    plan: &SongPlan,
    decoded: Vec<Result<(Stem, Vec<Notice>)>>,
    findings: &mut Findings,
) -> Option<Vec<Stem>> {
    let report = |(StemPlan { audio: At { line, value: path }, .. }, decoded)| {
        let (stem, notices): (_, Vec<_>) = findings.check(line, decoded)?;
        // Beats that are heard in these samples are as late as the samples are.
        let is_heard = plan.tempo.value.heard_in.as_ref() == Some(&path);
        for notice in notices.iter().filter(|it| !(is_heard && matches!(it, Notice::UnknownDelay(_)))) {
            findings.warn(line, format_args!("{}: {notice}; {}", path.display(), way_out(show, notice)));
        }
        Some(stem)
    };
    Vec::from_iter(plan.stems().zip(decoded).map(report)).into_iter().collect()
}

fn way_out(show: &Plan, notice: &Notice) -> &'static str {
    match (notice, &show.written_in) {
        (Notice::MixedDown { .. }, _) if !show.buses.is_empty() => "give it a bus with more outputs",
        (Notice::MixedDown { .. }, WrittenIn::File(_)) => {
            "give it its outputs under [buses], or set device_channels"
        }
        (Notice::MixedDown { .. }, _) => "--device-channels N opens more of them",
        (Notice::SecondPart(_) | Notice::LacksItsEnd(_), _) => {
            "with ffmpeg installed, all that is there plays"
        }
        (Notice::LooseLength(_), _) => "if the song should be longer, copy it again",
        (Notice::NotCached(_), _) => "PLAYER_CACHE names another folder",
        (_, WrittenIn::File(_)) => "check with click = true, and correct with beat_offset_ms",
        (_, WrittenIn::Flags(_)) => "check with --click, and correct with --beat-offset MS",
    }
}
