//! Opens a song's audio files, unless they are open already.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};
use std::time::SystemTime;

use anyhow::{Context, Result};
use player_audio::Notice;
use player_motion::OnProgress;
use player_transport::{Bus, Fader, SampleRate, Sound, Stem};

use crate::timeout::read_with_timeout;
use crate::{SongPlan, StemPlan};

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
    Ok((Stem { sound, gain: factor(song_gain + plan.gain_db), bus }, notices))
}

pub(crate) fn factor(decibels: f64) -> f32 {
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
