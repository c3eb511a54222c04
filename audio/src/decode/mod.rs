//! From a file to samples, whose first is the same instant in every format.

mod codec;
mod conform;
mod containers;
mod edit_list;
mod error;
mod ffmpeg;
mod mix_down;
mod mono;
mod mp3_frames;
mod ogg_pages;
mod packets;
mod part;
mod reader;
mod resample;
mod sound_file;
mod thread;
mod trim;

use std::path::Path;

use player_transport::{SampleRate, Sound};

use self::conform::Conformer;
pub use self::containers::{container_in, container_of};
pub use self::error::{DecodeError, Notice};
pub use self::mono::{MonoPart, decode_mono};
use self::part::{Ending, Part};
pub use self::resample::Resampling;
use self::sound_file::{SoundEntry, cache_bound};
use self::thread::decoding;
pub use self::thread::is_decoder_thread;

/// The song in memory, at a device's rate and in no more than its channels. The whole file is decoded, so that damage
/// anywhere in it is found before it plays. It is resampled meanwhile, so that it is never in memory twice.
pub fn decode(path: &Path, rate: SampleRate, channels: usize) -> Result<(Sound, Vec<Notice>), DecodeError> {
    decode_into(None, path, (rate, channels), &mut || {})
}

/// As [`decode`], but a long song is left in the cache, where the next call finds it at once.
/// It calls `on_part` after each part of a second or so.
pub fn open_sound(
    path: &Path,
    format: (SampleRate, usize),
    on_part: &mut dyn FnMut(),
) -> Result<(Sound, Vec<Notice>), DecodeError> {
    let (bound, notice) = cache_bound();
    let entry = SoundEntry::new(path, format, bound);
    let (sound, mut notices) = match entry
        .as_ref()
        .and_then(SoundEntry::open)
        .map_or_else(|| decode_into(entry.as_ref(), path, format, on_part), Ok)
    {
        // A show must play from a full or read-only disk too.
        Err(DecodeError::Cache(cause)) => {
            let (sound, mut notices) = decode_into(None, path, format, on_part)?;
            notices.push(Notice::NotCached(cause.kind().to_string()));
            (sound, notices)
        }
        opened => opened?,
    };
    notices.extend(notice);
    Ok((sound, notices))
}

fn decode_into(
    entry: Option<&SoundEntry>,
    path: &Path,
    format: (SampleRate, usize),
    on_part: &mut dyn FnMut(),
) -> Result<(Sound, Vec<Notice>), DecodeError> {
    let (conformer, Ending { length, notices, .. }) = decoding(path, |parts| {
        let mut conformer = None;
        for part in parts {
            on_part();
            match part {
                Part::Start(source) => {
                    drop(conformer);
                    conformer = Some(Conformer::new(source, format, entry)?);
                }
                Part::Samples(samples) => conformer.iter_mut().try_for_each(|it| it.push(&samples))?,
            }
        }
        Ok(conformer)
    })?;
    conformer.finish(length, notices)
}
