//! Which of the decoded frames are the song, and which the encoder added.

use std::fs::File;
use std::path::Path;

use player_motion::Seconds;
use player_transport::{Frame, SampleRate};
use symphonia::core::codecs::audio::well_known::CODEC_ID_AAC;
use symphonia::core::formats::well_known::{
    FORMAT_ID_ADTS, FORMAT_ID_AIFF, FORMAT_ID_CAF, FORMAT_ID_FLAC, FORMAT_ID_ISOMP4, FORMAT_ID_MKV,
    FORMAT_ID_MP1, FORMAT_ID_MP2, FORMAT_ID_MP3, FORMAT_ID_WAVE,
};
use symphonia::core::formats::{FormatReader, Track};
use symphonia::core::meta::RawValue;

use super::{DecodeError, Notice, edit_list};

/// Headers and decoders differ about the last block or two, so a song this much shorter or longer
/// than declared is neither cut nor followed by more.
const LENGTH_SLACK: i64 = 4096;
/// A program that cannot go back to write a WAV's size leaves one within this many bytes of 2 or 4 GiB.
const PLACEHOLDER_SLACK: u64 = 1 << 16;
/// A video's sound that starts less than this after time 0 only shows the rounding of its codec's delay.
const LEAST_START: Seconds = Seconds(0.02);

#[derive(Default)]
pub(super) struct Trim {
    /// Decoded frames before the song's first. Negative if silence comes first.
    skip: i64,
    /// The song's length, if the file states it.
    length: Option<i64>,
    /// Whether what is decoded past that length is dropped, however much it is.
    ends_at_length: bool,
    /// Whether the format states its length to the frame.
    is_exact: bool,
    pub notice: Option<Notice>,
}

impl Trim {
    pub(super) fn find(
        path: &Path,
        format: &mut dyn FormatReader,
        track: &Track,
        rate: SampleRate,
    ) -> Result<Self, DecodeError> {
        let length = track.num_frames.and_then(|frames| i64::try_from(frames).ok());
        let unknown =
            |kind: &str| Self { notice: Some(Notice::UnknownDelay(String::from(kind))), ..Self::default() };
        Ok(match format.format_info().format {
            FORMAT_ID_MP3 => match track.delay {
                Some(delay) if delay > 0 => Self { skip: delay.into(), length, ..Self::default() },
                _ => unknown("MP3"),
            },
            FORMAT_ID_MP1 | FORMAT_ID_MP2 => unknown("MPEG"),
            FORMAT_ID_MKV if is_aac(track) => unknown("AAC"),
            FORMAT_ID_MKV => Self::default(),
            FORMAT_ID_WAVE | FORMAT_ID_AIFF if has_placeholder_length(track, path.metadata()?.len()) => {
                Self::default()
            }
            FORMAT_ID_WAVE | FORMAT_ID_AIFF | FORMAT_ID_FLAC => {
                Self { length, is_exact: true, ..Self::default() }
            }
            FORMAT_ID_CAF if is_aac(track) => {
                Self { skip: track.delay.unwrap_or(0).into(), length, ..Self::default() }
            }
            FORMAT_ID_ADTS => unknown("AAC"),
            FORMAT_ID_ISOMP4 => Self::of_mp4(path, format, track, rate)?,
            _ => Self { length, ..Self::default() },
        })
    }

    fn of_mp4(
        path: &Path,
        format: &mut dyn FormatReader,
        track: &Track,
        rate: SampleRate,
    ) -> Result<Self, DecodeError> {
        let edit = edit_list::read(&mut File::open(path)?, track.id)?;
        let cut =
            |skip: i64, length: Option<i64>| Self { skip, length, ends_at_length: true, ..Self::default() };
        let frames = |time| rate.frame_at(time).0;
        // An edit list that skips nothing says nothing of the delay, and the tag may.
        let states_delay = edit.is_some_and(|edit| edit.media_start.0 > 0.0);
        let mut trim = match (edit, itunes_gapless(format)) {
            (_, Some((skip, length))) if !states_delay => {
                return Ok(cut(skip, Some(length).filter(|&it| it > 0)));
            }
            (Some(edit), _) => {
                let silence = frames(edit.silence);
                cut(frames(edit.media_start) - silence, edit.length.map(|length| silence + frames(length)))
            }
            (None, _) => {
                let declared = track.time_base.zip(track.duration).map(|(base, duration)| {
                    duration.get() as f64 * f64::from(base.numer.get()) / f64::from(base.denom.get())
                });
                Self { length: declared.map(|time| frames(Seconds(time))), ..Self::default() }
            }
        };
        trim.notice = (is_aac(track) && !states_delay).then(|| Notice::UnknownDelay("AAC".into()));
        Ok(trim)
    }

    /// Puts silence before a track whose first packet has this timestamp.
    pub(super) fn start_at(&mut self, track: &Track, timestamp: i64, rate: SampleRate) {
        let tick =
            track.time_base.map_or(0.0, |base| f64::from(base.numer.get()) / f64::from(base.denom.get()));
        let start = Seconds(timestamp as f64 * tick);
        self.skip = if start < LEAST_START { 0 } else { -rate.frame_at(start).0 };
    }

    pub(super) fn length(&self) -> Option<Frame> {
        self.length.map(Frame)
    }

    /// Whether a little is missing, too little to be refused for.
    pub(super) fn lacks_its_end(&self, decoded: Frame) -> bool {
        self.is_exact && self.length.is_some() && !self.is_complete(decoded)
    }

    /// The least that the header says there will be.
    pub(super) fn declared_frames(&self) -> usize {
        self.leading_silence().max(self.length.unwrap_or(0).max(0) as usize)
    }

    pub(super) fn leading_silence(&self) -> usize {
        usize::try_from(-self.skip).unwrap_or(0)
    }

    pub(super) fn song_frame(&self, decoded: Frame) -> Frame {
        Frame(decoded.0 - self.skip)
    }

    /// Whether all that the header promised has been decoded.
    pub(super) fn is_complete(&self, decoded: Frame) -> bool {
        self.length.is_some_and(|length| self.song_frame(decoded).0 >= length)
    }

    /// The declared length, if the song falls short of it.
    pub(super) fn shortfall(&self, decoded: Frame) -> Option<Frame> {
        self.length.filter(|&length| self.song_frame(decoded).0 + LENGTH_SLACK < length).map(Frame)
    }

    pub(super) fn song_length(&self, decoded: Frame) -> Frame {
        let all = self.song_frame(decoded).0.max(0);
        let is_believed = |&length: &i64| length > 0 && (self.ends_at_length || all - length <= LENGTH_SLACK);
        Frame(self.length.filter(is_believed).map_or(all, |length| length.min(all)))
    }
}

fn is_aac(track: &Track) -> bool {
    track.codec_params.as_ref().and_then(|it| it.audio()).is_some_and(|it| it.codec == CODEC_ID_AAC)
}

fn has_placeholder_length(track: &Track, file_bytes: u64) -> bool {
    let bytes = || {
        let codec = track.codec_params.as_ref()?.audio()?;
        let frame = u64::from(codec.bits_per_coded_sample.or(codec.bits_per_sample)? / 8)
            * codec.channels.as_ref()?.count() as u64;
        track.num_frames?.checked_mul(frame)
    };
    bytes().is_some_and(|bytes| {
        bytes > file_bytes && [1 << 31, 1 << 32].iter().any(|&it| bytes.abs_diff(it) < PLACEHOLDER_SLACK)
    })
}

/// The delay and the length from Apple's `iTunSMPB` tag: hexadecimal zero, delay, padding and length.
fn itunes_gapless(format: &mut dyn FormatReader) -> Option<(i64, i64)> {
    let mut metadata = format.metadata();
    let tag = metadata.skip_to_latest()?.media.tags.iter().find(|tag| tag.raw.key.ends_with("iTunSMPB"))?;
    let RawValue::String(text) = &tag.raw.value else { return None };
    let field = |index| u32::from_str_radix(text.split_whitespace().nth(index)?, 16).ok().map(i64::from);
    Some((field(1)?, field(3)?))
}
