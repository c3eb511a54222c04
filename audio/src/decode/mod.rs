//! From a file to samples in memory, whose first is the same instant in every format.

mod codec;
mod conform;
mod edit_list;
mod mix_down;
mod mp3_frames;
mod ogg_end;
mod reader;
mod resample;
mod trim;

use std::path::Path;
use std::sync::{Once, mpsc};
use std::{panic, thread};

use player_motion::Seconds;
use player_transport::{SampleRate, Sound};
use symphonia::core::audio::Channels;

use self::conform::Conformer;
use self::reader::Ending;

/// 8 GiB of samples: six hours of stereo at 48 kHz.
const MAX_SAMPLES: usize = 1 << 31;

const THREAD: &str = "decoder";
const PARTS_IN_FLIGHT: usize = 8;

/// Why a song cannot be played. The caller adds the file's name.
#[derive(Debug, thiserror::Error)]
pub enum DecodeError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(
        "{0}; the player reads WAV, AIFF, FLAC, MP3, Ogg Vorbis, and M4A with ALAC or with mono or stereo AAC-LC, \
         so export the song as one of those"
    )]
    Unsupported(String),
    #[error(
        "damaged at {at:.2}: {cause}; beats after that could not be trusted, so copy or export the song again"
    )]
    Damaged { at: Seconds, cause: String },
    #[error(
        "too long to hold in memory; the limit is {MAX_SAMPLES} samples, or six hours of stereo at 48 kHz"
    )]
    TooLarge,
    #[error("there is not enough memory for it; a minute of stereo at 48 kHz takes 23 MB")]
    NoMemory,
}

/// Something that the user should hear of, though the song plays.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Notice {
    #[error(
        "this {0} file does not say how long its encoder's delay is, so its beats may sound 20 to 50 ms late"
    )]
    UnknownDelay(&'static str),
    #[error("its {from} channels are mixed down to the device's {to}")]
    MixedDown { from: usize, to: usize },
}

/// A song as its file has it.
struct Source {
    rate: SampleRate,
    /// At least one channel.
    layout: Channels,
    /// 0 if the file does not say.
    declared_frames: usize,
}

/// What the decoder's thread hands on.
enum Part {
    /// Comes again if the file has to be read a second time.
    Start(Source),
    /// Whole frames, interleaved.
    Samples(Vec<f32>),
}

/// The song at a device's rate, in no more than its channels. The whole file is decoded, so that damage anywhere
/// in it is found before it plays. It is resampled meanwhile, so that it is never in memory twice.
pub fn decode(path: &Path, rate: SampleRate, channels: usize) -> Result<(Sound, Vec<Notice>), DecodeError> {
    quieten_decoder_panics();
    thread::scope(|scope| {
        let (to_conformer, parts) = mpsc::sync_channel(PARTS_IN_FLIGHT);
        let decoder = thread::Builder::new()
            .name(THREAD.into())
            .spawn_scoped(scope, move || reader::read(path, &to_conformer))?;
        let conformer = conform_parts(parts, rate, channels);
        let ending = decoder
            .join()
            .unwrap_or_else(|_| Err(DecodeError::Unsupported("it is too damaged to decode".into())));
        // A conformer that fails stops the decoder, so its error is the cause.
        let (conformer, Ending { length, notice }) = (conformer?, ending?);
        let conformer = conformer
            .filter(|_| length.0 > 0)
            .ok_or_else(|| DecodeError::Unsupported("the file holds no samples".into()))?;
        let (sound, mixed_down) = conformer.finish(length)?;
        Ok((sound, notice.into_iter().chain(mixed_down).collect()))
    })
}

fn conform_parts(
    parts: mpsc::Receiver<Part>,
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

/// symphonia panics on some impossible headers. That is a bad file, to be reported as one.
fn quieten_decoder_panics() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !is_decoder_thread() {
                usual(panic);
            }
        }));
    });
}

/// For panic hooks: a panic on this thread becomes a [`DecodeError`].
pub fn is_decoder_thread() -> bool {
    thread::current().name() == Some(THREAD)
}

/// Makes room for more samples, or refuses instead of aborting.
fn reserve(samples: &mut Vec<f32>, more: usize) -> Result<(), DecodeError> {
    if samples.len().saturating_add(more) > MAX_SAMPLES {
        return Err(DecodeError::TooLarge);
    }
    samples.try_reserve(more).map_err(|_| DecodeError::NoMemory)
}

fn extend(samples: &mut Vec<f32>, more: &[f32]) -> Result<(), DecodeError> {
    reserve(samples, more.len()).map(|()| samples.extend_from_slice(more))
}
