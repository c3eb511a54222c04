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
    #[error("{0}; export the song as WAV or FLAC")]
    Unsupported(String),
    /// It may be whole, but only ffmpeg could tell.
    #[error(
        "the player needs ffmpeg to read this {format} file, since {cause}; install ffmpeg, or export the song as WAV \
         or FLAC"
    )]
    NeedsFfmpeg {
        /// What kind of file it is.
        format: &'static str,
        /// Why the player's own decoders gave up.
        cause: String,
    },
    /// The decoded song could not be written to the cache.
    #[error("the cache cannot be written: {0}")]
    Cache(std::io::Error),
    /// It is cut off, or a block of it is lost.
    #[error(
        "damaged{}: {cause}; beats after that could not be trusted, so copy or export the song again",
 at.map_or(String::new(), |at| format!(" at {at:.2}"))
    )]
    Damaged {
        /// The last time that is undamaged, if that is known.
        at: Option<Seconds>,
        /// What is wrong after it.
        cause: String,
    },
    /// Past the stated limit.
    #[error("too long to play; the limit is {MAX_SAMPLES} samples, or six hours of stereo at 48 kHz")]
    TooLarge,
    /// Past the stated limit for a song that is only listened to.
    #[error("too long to listen to; the limit is {MAX_MONO_HOURS} hours")]
    TooLong,
    /// Within the limit, but more than this computer gives.
    #[error("there is not enough memory for it; a minute of stereo at 48 kHz takes 23 MB")]
    NoMemory,
}

/// Something that the user should hear of, though the song plays.
#[derive(Clone, Debug, PartialEq, thiserror::Error, serde::Serialize, serde::Deserialize)]
pub enum Notice {
    /// With the name of the format.
    #[error(
        "this {0} file does not say how long its encoder's delay is, so its beats may sound 20 to 50 ms late"
    )]
    UnknownDelay(String),
    /// With the seconds that are played.
    #[error("a second part has been joined on at {:.2}, and is not played", Seconds(*.0))]
    SecondPart(f64),
    /// With the seconds that are played.
    #[error("it stops at {:.2}, a moment before its header says", Seconds(*.0))]
    LacksItsEnd(f64),
    /// With the seconds that are played.
    #[error("its header does not give its true length, so it plays to the end of the file, at {:.2}", Seconds(*.0))]
    LooseLength(f64),
    /// With the reason.
    #[error("it is held whole in memory, because the cache cannot be written ({0})")]
    NotCached(String),
    /// With the reason.
    #[error("PLAYER_SOUND_CACHE_GB is not used: {0}")]
    BadCacheBound(String),
    /// The device or the bus has too few outputs for it.
    #[error("its {from} channels are mixed down to the device's {to}")]
    MixedDown {
        /// The file's channels.
        from: usize,
        /// Two, or one.
        to: usize,
    },
}

impl Notice {
    /// Whether some of the file may be left out, which ffmpeg could play.
    pub fn is_cut_short(&self) -> bool {
        matches!(self, Self::SecondPart(_) | Self::LacksItsEnd(_))
    }
}
