//! Decodes a file with the user's ffmpeg, and notices the losses that it would pass over.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, thread};

use crossbeam::channel::Sender;
use player_motion::{Seconds, typed};
use player_transport::Frame;
use symphonia::core::audio::{Channels, Position};

use super::part::{BATCH_SAMPLES, Ending, Part, SoundFormat, checked_rate};
use super::{DecodeError, Notice, ogg_pages};

/// No playlist is among these, so that a song cannot make ffmpeg open another file.
const FORMATS: &str = "aac,ac3,aiff,amr,ape,asf,au,avi,caf,dsf,dts,eac3,flac,flv,matroska,mov,mp3,mpc,mpc8,mpeg,\
                       mpegts,mxf,ogg,tak,truehd,tta,w64,wav,wv";
/// A video's sound may start after its picture. Less than 20 ms is only the rounding of a codec's delay.
const ALIGN_TO_THE_PICTURE: &str = "aresample=async=1:min_comp=0.02:first_pts=0";
/// A stated length includes the padding of the last block.
const LENGTH_SLACK: Frame = Frame(8192);

/// A file in which ffmpeg has been asked to look for sound.
pub(super) struct Ffmpeg<'a> {
    path: &'a Path,
    /// What it said of the file.
    description: String,
}

impl<'a> Ffmpeg<'a> {
    /// `None` if there is no ffmpeg.
    pub(super) fn probe(path: &'a Path) -> io::Result<Option<Self>> {
        match command(path, "info")?.output() {
            Ok(said) => Ok(Some(Self { path, description: String::from_utf8_lossy(&said.stderr).into() })),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(io::Error::other(format!("ffmpeg cannot be run: {error}"))),
        }
    }

    pub(super) fn read(&self, parts: &Sender<Part>) -> Result<Ending, DecodeError> {
        let mut command = command(self.path, "level+warning")?;
        if self.has_video() {
            command.args(["-af", ALIGN_TO_THE_PICTURE]);
        }
        // The AU header is six numbers, and no reader is needed for it.
        command.args(["-vn", "-sn", "-dn", "-map_metadata", "-1", "-c:a", "pcm_f32be", "-f", "au", "-"]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let (samples, log) = child.stdout.take().zip(child.stderr.take()).expect("both are piped");
        let (ending, (complaint, is_cut)) = thread::scope(|scope| {
            let complaints = scope.spawn(|| complaints(log));
            let ending = hand_on(samples, parts).inspect_err(|_| _ = child.kill());
            (ending, complaints.join().unwrap_or_default())
        });
        let (has_failed, mut ending) = (!child.wait()?.success(), ending?);
        let (at, slack) = (ending.seconds(), ending.rate.seconds_at(LENGTH_SLACK).0 + 0.01);
        let damage = |at, cause| Err(DecodeError::Damaged { at, cause });
        if self.description.contains("Input #0, ogg") {
            ogg_pages::check(self.path, ending.rate)?;
        }
        if let Some(length) = self.stated_length().filter(|length| at.0 + slack < length.0) {
            return damage(Some(at), format!("the audio ends here, but its header promises {length:.2}"));
        } else if let Some(cause) = complaint.or(has_failed.then(|| "it stopped".into())) {
            return damage(None, format!("ffmpeg says: {cause}"));
        }
        ending.notices.extend(is_cut.then_some(Notice::LooseLength(at.0)));
        Ok(ending)
    }

    fn has_video(&self) -> bool {
        let mut streams = self.description.lines().filter(|line| line.starts_with("  Stream #"));
        streams.any(|line| line.contains(": Video: ") && !line.contains("(attached pic)"))
    }

    /// A video's is that of its picture too, which may be longer.
    fn stated_length(&self) -> Option<Seconds> {
        let is_stated = !self.has_video() && !self.description.contains("Estimating duration");
        let line = self.description.lines().find_map(|line| line.strip_prefix("  Duration: "))?;
        let fields = line.split(',').next()?.split(':').map(|field| typed::finite(field).ok());
        fields.reduce(|sum, field| Some(60.0 * sum? + field?))?.filter(|_| is_stated).map(Seconds)
    }
}

fn command(path: &Path, log_level: &str) -> io::Result<Command> {
    let mut input = OsString::from("file:");
    input.push(std::path::absolute(path)?);
    let mut command = Command::new(env::var_os("PLAYER_FFMPEG").unwrap_or("ffmpeg".into()));
    command.args(["-nostdin", "-hide_banner", "-nostats", "-loglevel", log_level, "-err_detect", "crccheck"]);
    command.args(["-protocol_whitelist", "file", "-format_whitelist", FORMATS, "-i"]).arg(input);
    command.env("AV_LOG_FORCE_NOCOLOR", "1").stdin(Stdio::null());
    Ok(command)
}

/// Its first error, and whether it found the last packet incomplete.
fn complaints(log: impl Read) -> (Option<String>, bool) {
    let (mut first, mut is_cut) = (None, false);
    for line in BufReader::new(log).split(b'\n').map_while(Result::ok) {
        let line = String::from_utf8_lossy(&line);
        let error = ["[error] ", "[fatal] "].iter().find_map(|level| line.split_once(level));
        first = first.or(error.map(|(_, words)| words.trim().to_owned()));
        is_cut |= line.contains("Packet corrupt");
    }
    (first, is_cut)
}

fn hand_on(mut stream: impl Read, parts: &Sender<Part>) -> Result<Ending, DecodeError> {
    let mut header = [[0; 4]; 6];
    let no_sound = |_| DecodeError::Unsupported("ffmpeg finds no sound in it".into());
    stream.read_exact(header.as_flattened_mut()).map_err(no_sound)?;
    let [_, first_sample, _, _, rate, channels] = header.map(u32::from_be_bytes);
    io::copy(&mut stream.by_ref().take(u64::from(first_sample).saturating_sub(24)), &mut io::sink())?;
    let (rate, layout) = (checked_rate(rate)?, usual_layout(channels.clamp(1, u16::MAX.into()) as u16));
    let (channels, mut length) = (layout.count(), Frame(0));
    Part::Start(SoundFormat { rate, layout, declared_frames: 0 }).send(parts)?;
    loop {
        let mut bytes = Vec::new();
        stream.by_ref().take(4 * BATCH_SAMPLES.next_multiple_of(channels) as u64).read_to_end(&mut bytes)?;
        let mut samples = Vec::from_iter(bytes.as_chunks().0.iter().map(|&it| f32::from_be_bytes(it)));
        samples.truncate(samples.len() - samples.len() % channels);
        if samples.is_empty() {
            return Ok(Ending { rate, length, notices: Vec::new() });
        } else if let Some(index) = samples.iter().position(|sample| !sample.is_finite()) {
            let at = Some(rate.seconds_at(Frame(length.0 + (index / channels) as i64)));
            return Err(DecodeError::Damaged { at, cause: "a sample is not a finite number".into() });
        }
        length.0 += (samples.len() / channels) as i64;
        Part::Samples(samples).send(parts)?;
    }
}

/// The speakers that so many channels usually stand for. Only mixing down needs them.
fn usual_layout(channels: u16) -> Channels {
    let speakers = match channels {
        1 => 0x4,
        2 => 0x3,
        3 => 0x7,
        5 => 0x37,
        6 => 0x3f,
        8 => 0x63f,
        _ => return Channels::Discrete(channels),
    };
    Channels::Positioned(Position::from_bits_truncate(speakers))
}
