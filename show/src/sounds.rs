//! Decoding a song's audio, unless it is in memory already.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};
use std::time::SystemTime;

use anyhow::{Context, Result};
use player_audio::Notice;
use player_motion::OnProgress;
use player_transport::{SampleRate, Sound};

/// The file, its size and its time of change, and the format that it was fitted to.
type SoundKey = (PathBuf, u64, SystemTime, (SampleRate, usize));
type DecodedSound = (SoundKey, Weak<Sound>, Vec<Notice>);

/// A reload, and the page's timeline, share the sound that is playing.
static IN_MEMORY: Mutex<Vec<DecodedSound>> = Mutex::new(Vec::new());

pub(crate) fn decode(
    path: &Path,
    format: (SampleRate, usize),
    progress: OnProgress,
) -> Result<(Arc<Sound>, Vec<Notice>)> {
    let file = path.metadata().ok().filter(|it| it.is_file());
    let key = file.and_then(|it| Some((path.canonicalize().ok()?, it.len(), it.modified().ok()?, format)));
    let known = IN_MEMORY.lock().ok().and_then(|mut sounds| {
        sounds.retain(|(_, sound, _)| sound.strong_count() > 0);
        let (_, sound, notices) = sounds.iter().find(|it| Some(&it.0) == key.as_ref())?;
        Some((sound.upgrade()?, notices.clone()))
    });
    if let Some(known) = known {
        return Ok(known);
    }
    let decoded = player_audio::decode_reporting(path, format.0, format.1, &mut || progress(0, 0));
    let (sound, notices) = decoded.with_context(|| path.display().to_string())?;
    let sound = Arc::new(sound);
    if let (Some(key), Ok(mut sounds)) = (key, IN_MEMORY.lock()) {
        sounds.push((key, Arc::downgrade(&sound), notices.clone()));
    }
    Ok((sound, notices))
}
