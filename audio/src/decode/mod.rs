//! From a file to samples in memory, whose first is the same instant in every format.

mod codec;
mod conform;
mod edit_list;
mod mp3_frames;
mod ogg_end;
mod reader;
mod trim;

use std::path::Path;
use std::sync::Once;
use std::{panic, thread};

use player_motion::Seconds;
use player_transport::{SampleRate, Sound};
use symphonia::core::audio::Channels;

/// 8 GiB of samples: six hours of stereo at 48 kHz.
const MAX_SAMPLES: usize = 1 << 31;

const THREAD: &str = "decoder";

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
pub struct Decoded {
    sound: Sound,
    layout: Channels,
    notices: Vec<Notice>,
}

impl Decoded {
    /// The song at a device's rate, in no more than its channels.
    pub fn conform(self, rate: SampleRate, channels: usize) -> Result<(Sound, Vec<Notice>), DecodeError> {
        let Self { mut sound, layout, mut notices } = self;
        if sound.channels > channels {
            let to = channels.min(2);
            notices.push(Notice::MixedDown { from: sound.channels, to });
            sound = conform::mix_down(&sound, &layout, to)?;
        }
        Ok((conform::resample(sound, rate)?, notices))
    }
}

/// Decodes the whole file, so that damage anywhere in it is found before it plays.
pub fn decode(path: &Path) -> Result<Decoded, DecodeError> {
    // symphonia panics on some impossible headers. That is a bad file, to be reported as one.
    static QUIET_PANICS: Once = Once::new();
    QUIET_PANICS.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !is_decoder_thread() {
                usual(panic);
            }
        }));
    });
    thread::scope(|scope| {
        let decoder =
            thread::Builder::new().name(THREAD.into()).spawn_scoped(scope, || reader::read(path))?;
        decoder.join().unwrap_or_else(|_| Err(DecodeError::Unsupported("it is too damaged to decode".into())))
    })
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
