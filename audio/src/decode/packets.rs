//! Runs symphonia over a file, and notices the losses that it would pass over in silence.

use std::fs::File;
use std::io::ErrorKind;
use std::path::Path;

use crossbeam::channel::Sender;
use player_motion::Seconds;
use player_transport::{Frame, SampleRate};
use symphonia::core::audio::{Channels, GenericAudioBufferRef};
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::well_known::{FORMAT_ID_ADTS, FORMAT_ID_FLAC, FORMAT_ID_MKV, FORMAT_ID_OGG};
use symphonia::core::formats::{FormatReader, Track, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};

use super::codec::Codec;
use super::containers::{BARE_FRAMES, container_in};
use super::mp3_frames::{MPEG_FORMATS, Mp3Frames, Step};
use super::part::{BATCH_SAMPLES, Ending, Part, SoundFormat, checked_rate};
use super::trim::Trim;
use super::{DecodeError, Notice, ogg_pages};

/// `promised` is given the length that the file states, as soon as that is known.
pub(super) fn read(
    path: &Path,
    parts: &Sender<Part>,
    promised: &mut Option<Seconds>,
) -> Result<Ending, DecodeError> {
    match read_from(path, Box::new(File::open(path)?), parts, promised) {
        // Readers that can seek refuse a cut file at its start. Read straight through, it shows where it ends.
        Err(first @ (DecodeError::Unsupported(_) | DecodeError::Damaged { at: Some(Seconds(0.0)), .. })) => {
            match read_from(path, Box::new(ReadOnlySource::new(File::open(path)?)), parts, promised) {
                Err(DecodeError::Unsupported(_)) => Err(first),
                second => second,
            }
        }
        first => first,
    }
}

fn read_from(
    path: &Path,
    source: Box<dyn MediaSource>,
    parts: &Sender<Part>,
    promised: &mut Option<Seconds>,
) -> Result<Ending, DecodeError> {
    let source = MediaSourceStream::new(source, Default::default());
    let mut format = symphonia::default::get_probe()
        .probe(&Hint::new(), source, Default::default(), Default::default())
        .map_err(|error| unsupported("it is not a kind of audio file that the player knows", &error))?;
    let no_audio = || DecodeError::Unsupported("the file holds no audio".into());
    let track = format.default_track(TrackType::Audio).ok_or_else(no_audio)?.clone();
    let codec = track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or_else(no_audio)?;
    let is_mp3 = MPEG_FORMATS.contains(&format.format_info().format);
    // symphonia looks past what it does not know, and finds such frames in a video, or by chance in any sound.
    let is_bare = is_mp3 || format.format_info().format == FORMAT_ID_ADTS;
    if is_bare && container_in(path).is_some_and(|name| !BARE_FRAMES.contains(&name)) {
        return Err(DecodeError::Unsupported("it is not a kind of audio file that the player knows".into()));
    }
    // Without a length in its header, symphonia would cut an MP3 off at a guess.
    let decoder =
        Codec::new(codec, !is_mp3).map_err(|error| unsupported("its codec is not supported", &error))?;
    let rate = checked_rate(decoder.rate().or(codec.sample_rate).unwrap_or(0))?;
    let trim = Trim::find(path, format.as_mut(), &track, rate)?;
    *promised = trim.length().map(|length| rate.seconds_at(length));
    if format.format_info().format == FORMAT_ID_OGG && path.is_file() {
        // With no length promised, ffmpeg is not asked. It would pass over the damage too.
        ogg_pages::check(path, rate).inspect_err(|_| *promised = None)?;
    }
    let mut reader = Reader {
        mp3_frames: is_mp3.then(|| Mp3Frames::open(path)).transpose()?,
        rate,
        channels: 0,
        decoded: Frame(0),
        batch: Vec::new(),
        parts,
        trim,
    };
    reader.read_packets(format.as_mut(), decoder, &track)?;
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
        track: &Track,
    ) -> Result<(), DecodeError> {
        // These readers skip a block whose checksum is wrong, which only the timestamps show.
        let skips_blocks = [FORMAT_ID_FLAC, FORMAT_ID_OGG].contains(&format.format_info().format);
        let (is_matroska, mut expected_start) = (format.format_info().format == FORMAT_ID_MKV, None);
        loop {
            let packet = match format.next_packet() {
                Ok(Some(packet)) if packet.track_id == track.id => packet,
                Ok(Some(_)) => continue,
                Ok(None) => return Ok(()),
                // A file that was written to a pipe ends this way. A cut one is caught by its length.
                Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof && !is_matroska => {
                    return Ok(());
                }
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
            if is_matroska && self.channels == 0 {
                // A packet that only primes the decoder is stamped before the sound starts.
                if block.frames() == 0 {
                    continue;
                }
                self.trim.start_at(track, start, self.rate);
            }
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
        part.send(self.parts)
    }

    fn finish(mut self) -> Result<Ending, DecodeError> {
        if let Some(declared) = self.trim.shortfall(self.decoded) {
            let declared = self.rate.seconds_at(declared);
            return Err(self.damage(format!("the audio ends here, but its header promises {declared:.2}")));
        }
        self.send_batch()?;
        let length = self.trim.song_length(self.decoded);
        let at = self.rate.seconds_at(length).0;
        let has_more = self.mp3_frames.is_some_and(Mp3Frames::ends_before_more);
        let cuts = [
            (has_more, Notice::SecondPart(at)),
            (self.trim.lacks_its_end(self.decoded), Notice::LacksItsEnd(at)),
        ];
        let notices = self.trim.notice.into_iter().chain(cuts.into_iter().filter(|it| it.0).map(|it| it.1));
        Ok(Ending { rate: self.rate, length, notices: notices.collect() })
    }

    fn damage(&self, cause: impl ToString) -> DecodeError {
        let at = Some(self.rate.seconds_at(self.trim.song_frame(self.decoded).max(Frame(0))));
        DecodeError::Damaged { at, cause: cause.to_string() }
    }
}
