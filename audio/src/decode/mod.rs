//! From a file to samples in memory, whose first is the same instant in every format.

mod codec;
mod conform;
mod edit_list;
mod error;
mod mix_down;
mod mono;
mod mp3_frames;
mod ogg_end;
mod part;
mod reader;
mod resample;
mod thread;
mod trim;

use std::path::Path;

use crossbeam::channel::Receiver;
use player_transport::{SampleRate, Sound};

use self::conform::Conformer;
pub use self::error::{DecodeError, Notice};
pub use self::mono::{MonoPart, decode_mono};
use self::part::Part;
use self::reader::Ending;
use self::thread::decoding;
pub use self::thread::is_decoder_thread;

/// The song at a device's rate, in no more than its channels. The whole file is decoded, so that damage anywhere
/// in it is found before it plays. It is resampled meanwhile, so that it is never in memory twice.
pub fn decode(path: &Path, rate: SampleRate, channels: usize) -> Result<(Sound, Vec<Notice>), DecodeError> {
    decode_reporting(path, rate, channels, &mut || {})
}

/// As [`decode`], but it calls `on_part` after each part of a second or so.
pub fn decode_reporting(
    path: &Path,
    rate: SampleRate,
    channels: usize,
    on_part: &mut dyn FnMut(),
) -> Result<(Sound, Vec<Notice>), DecodeError> {
    let conform =
        |parts: Receiver<Part>| conform_parts(parts.into_iter().inspect(|_| on_part()), rate, channels);
    let (conformer, Ending { length, notice }) = decoding(path, conform)?;
    let (sound, mixed_down) = conformer.finish(length)?;
    Ok((sound, notice.into_iter().chain(mixed_down).collect()))
}

fn conform_parts(
    parts: impl Iterator<Item = Part>,
    rate: SampleRate,
    channels: usize,
) -> Result<Option<Conformer>, DecodeError> {
    let mut conformer = None;
    for part in parts {
        match part {
            Part::Start(source) => {
                drop(conformer);
                conformer = Some(Conformer::new(source, rate, channels)?);
            }
            Part::Samples(samples) => conformer.iter_mut().try_for_each(|it| it.push(&samples))?,
        }
    }
    Ok(conformer)
}
