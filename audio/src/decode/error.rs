//! What can go wrong in decoding.

use player_motion::Seconds;

/// 8 GiB of samples: six hours of stereo at 48 kHz.
pub(super) const MAX_SAMPLES: usize = 1 << 31;
/// For a song that is only listened to.
pub(super) const MAX_MONO_HOURS: usize = 6;

/// Why a song cannot be played. The caller adds the file's name.
#[derive(Debug, thiserror::Error)]
pub enum DecodeError {
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// With what it is, or is not.
    #[error(
        "{0}; the player reads WAV, AIFF, FLAC, MP3, Ogg Vorbis, and M4A with ALAC or with mono or stereo AAC-LC, \
         so export the song as one of those"
    )]
    Unsupported(String),
    /// It is cut off, or a block of it is lost.
    #[error(
        "damaged at {at:.2}: {cause}; beats after that could not be trusted, so copy or export the song again"
    )]
    Damaged {
        /// The last time that is sound.
        at: Seconds,
        /// What is wrong after it.
        cause: String,
    },
    /// Past the stated limit.
    #[error(
        "too long to hold in memory; the limit is {MAX_SAMPLES} samples, or six hours of stereo at 48 kHz"
    )]
    TooLarge,
    /// Past the stated limit for a song that is only listened to.
    #[error("too long to listen to; the limit is {MAX_MONO_HOURS} hours")]
    TooLong,
    /// Within the limit, but more than this computer gives.
    #[error("there is not enough memory for it; a minute of stereo at 48 kHz takes 23 MB")]
    NoMemory,
}

/// Something that the user should hear of, though the song plays.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Notice {
    /// With the name of the format.
    #[error(
        "this {0} file does not say how long its encoder's delay is, so its beats may sound 20 to 50 ms late"
    )]
    UnknownDelay(&'static str),
    /// The device has too few outputs for it.
    #[error("its {from} channels are mixed down to the device's {to}")]
    MixedDown {
        /// The file's channels.
        from: usize,
        /// Two, or one.
        to: usize,
    },
}
