//! Runs symphonia over a file, and notices the losses that it would pass over in silence.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::ops::RangeInclusive;
use std::path::Path;

use crossbeam::channel::Sender;
use player_motion::Seconds;
use player_transport::{Frame, SampleRate};
use symphonia::core::audio::{Channels, GenericAudioBufferRef};
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::well_known::{FORMAT_ID_FLAC, FORMAT_ID_MP3, FORMAT_ID_OGG};
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};

use super::codec::Codec;
use super::mp3_frames::{Mp3Frames, Step};
use super::part::{Part, SoundFormat};
use super::trim::Trim;
use super::{DecodeError, Notice, ogg_end};

const SAMPLE_RATES: RangeInclusive<u32> = 1_000..=768_000;
/// Packets are handed on in batches of about this size, so that the other thread is seldom woken.
const BATCH_SAMPLES: usize = 1 << 15;

/// What is known once the whole file has been read.
pub(super) struct Ending {
    /// Frames handed on past this are padding.
    pub length: Frame,
    pub notice: Option<Notice>,
}

pub(super) fn read(path: &Path, parts: &Sender<Part>) -> Result<Ending, DecodeError> {
    if path.is_dir() {
        return Err(io::Error::from(ErrorKind::IsADirectory).into());
    }
    match read_from(path, Box::new(File::open(path)?), parts) {
        // Readers that can seek refuse a cut file at its start. Read straight through, it shows where it ends.
        Err(first @ (DecodeError::Unsupported(_) | DecodeError::Damaged { at: Seconds(0.0), .. })) => {
            match read_from(path, Box::new(ReadOnlySource::new(File::open(path)?)), parts) {
                Err(DecodeError::Unsupported(_)) => Err(first),
                second => second,
            }
        }
        first => first,
    }
}

fn read_from(path: &Path, source: Box<dyn MediaSource>, parts: &Sender<Part>) -> Result<Ending, DecodeError> {
    let source = MediaSourceStream::new(source, Default::default());
    let mut format = symphonia::default::get_probe()
        .probe(&Hint::new(), source, Default::default(), Default::default())
        .map_err(|error| unsupported("not a kind of audio file that the player knows", &error))?;
    let no_audio = || DecodeError::Unsupported("the file holds no audio".into());
    let track = format.default_track(TrackType::Audio).ok_or_else(no_audio)?.clone();
    let codec = track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or_else(no_audio)?;
    let is_mp3 = format.format_info().format == FORMAT_ID_MP3;
    // Without a length in its header, symphonia would cut an MP3 off at a guess.
    let decoder =
        Codec::new(codec, !is_mp3).map_err(|error| unsupported("its codec is not supported", &error))?;
    let rate = decoder.rate().or(codec.sample_rate).unwrap_or(0);
    if !SAMPLE_RATES.contains(&rate) {
        return Err(DecodeError::Unsupported(format!("its sample rate, {rate} Hz, is outside 1 to 768 kHz")));
    }
    let trim = Trim::find(path, format.as_mut(), &track, SampleRate(rate))?;
    let mut reader = Reader {
        mp3_frames: is_mp3.then(|| Mp3Frames::open(path)).transpose()?,
        rate: SampleRate(rate),
        channels: 0,
        decoded: Frame(0),
        batch: Vec::new(),
        parts,
        trim,
    };
    reader.read_packets(format.as_mut(), decoder, track.id)?;
    if format.format_info().format == FORMAT_ID_OGG && ogg_end::ends_within_a_page(path)? {
        return Err(reader.damage("the file has been cut short"));
    }
    reader.finish()
}

fn unsupported(what: &str, error: &Error) -> DecodeError {
    DecodeError::Unsupported(match error {
        Error::DecodeError(detail) => format!("its header is damaged ({detail})"),
        Error::IoError(_) => "it ends within its header, or is not an audio file".into(),
        Error::Unsupported(detail) if !detail.starts_with("core") => format!("{what} ({detail})"),
        _ => what.into(),
    })
}

struct Reader<'a> {
    rate: SampleRate,
    /// 0 until the first block.
    channels: usize,
    decoded: Frame,
    batch: Vec<f32>,
    parts: &'a Sender<Part>,
    trim: Trim,
    mp3_frames: Option<Mp3Frames>,
}

impl Reader<'_> {
    fn read_packets(
        &mut self,
        format: &mut dyn FormatReader,
        mut decoder: Codec,
        track_id: u32,
    ) -> Result<(), DecodeError> {
        // These readers skip a block whose checksum is wrong, which only the timestamps show.
        let skips_blocks = [FORMAT_ID_FLAC, FORMAT_ID_OGG].contains(&format.format_info().format);
        let mut expected_start = None;
        loop {
            let packet = match format.next_packet() {
                Ok(Some(packet)) if packet.track_id == track_id => packet,
                Ok(Some(_)) => continue,
                Ok(None) => return Ok(()),
                // A file that was written to a pipe ends this way. A cut one is caught by its length.
                Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => return Ok(()),
                Err(Error::ResetRequired) => return Err(self.damage("a second stream starts here")),
                Err(error) => return Err(self.damage(error)),
            };
            match self.mp3_frames.as_mut().map_or(Step::Next, |frames| frames.step(&packet.data)) {
                Step::Next => {}
                Step::ClosingTag => return Ok(()),
                Step::Gap if self.trim.is_complete(self.decoded) => return Ok(()),
                Step::Gap => return Err(self.damage("there are bytes that are not MP3 frames")),
            }
            let start = packet.pts.get();
            if skips_blocks && expected_start.is_some_and(|expected| start > expected) {
                return Err(self.damage("a block is missing or fails its checksum"));
            }
            expected_start = Some(start.saturating_add_unsigned(packet.block_dur().get()).max(0));
            let block = decoder.decode(&packet).map_err(|error| self.damage(error))?;
            self.append(&block)?;
        }
    }

    fn append(&mut self, block: &GenericAudioBufferRef) -> Result<(), DecodeError> {
        let spec = block.spec();
        if self.channels == 0 {
            self.start(spec.channels().clone())?;
        }
        if spec.channels().count() != self.channels || spec.rate() != self.rate.0 {
            return Err(self.damage("the sample rate or the number of channels changes"));
        }
        let before = self.batch.len();
        self.batch.resize(before + block.samples_interleaved(), 0.0);
        block.copy_to_slice_interleaved(&mut self.batch[before..]);
        if let Some(index) = self.batch[before..].iter().position(|sample| !sample.is_finite()) {
            self.decoded.0 += (index / self.channels) as i64;
            return Err(self.damage("a sample is not a finite number"));
        }
        let too_early = (-self.trim.song_frame(self.decoded).0).clamp(0, block.frames() as i64);
        self.batch.drain(before..before + too_early as usize * self.channels);
        self.decoded.0 += block.frames() as i64;
        if self.batch.len() >= BATCH_SAMPLES { self.send_batch() } else { Ok(()) }
    }

    fn start(&mut self, layout: Channels) -> Result<(), DecodeError> {
        self.channels = layout.count();
        if self.channels == 0 {
            return Err(DecodeError::Unsupported("it has no channels".into()));
        }
        self.send(Part::Start(SoundFormat {
            rate: self.rate,
            layout,
            declared_frames: self.trim.declared_frames(),
        }))?;
        let (silence, step) = (self.trim.leading_silence(), BATCH_SAMPLES.div_ceil(self.channels));
        (0..silence).step_by(step).try_for_each(|sent| {
            self.send(Part::Samples(vec![0.0; step.min(silence - sent) * self.channels]))
        })
    }

    fn send_batch(&mut self) -> Result<(), DecodeError> {
        let batch = std::mem::replace(&mut self.batch, Vec::with_capacity(2 * BATCH_SAMPLES));
        self.send(Part::Samples(batch))
    }

    fn send(&self, part: Part) -> Result<(), DecodeError> {
        self.parts.send(part).map_err(|_| io::Error::from(ErrorKind::BrokenPipe).into())
    }

    fn finish(mut self) -> Result<Ending, DecodeError> {
        if let Some(declared) = self.trim.shortfall(self.decoded) {
            let declared = self.rate.seconds_at(declared);
            return Err(self.damage(format!("the audio ends here, but its header promises {declared:.2}")));
        }
        self.send_batch()?;
        Ok(Ending { length: self.trim.song_length(self.decoded), notice: self.trim.notice })
    }

    fn damage(&self, cause: impl ToString) -> DecodeError {
        let at = self.rate.seconds_at(self.trim.song_frame(self.decoded).max(Frame(0)));
        DecodeError::Damaged { at, cause: cause.to_string() }
    }
}
