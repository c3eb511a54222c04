//! What the extension asks of the binary. `blender_receiver/formats/binary.py` is the other end.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use player_authoring::takes::{self, TakeOptions};
use player_authoring::{inputs, tempo_inputs};
use player_beats::SongBeats;
use player_documents::json::Value;
use player_motion::package::motion_name;
use player_motion::{Beat, BeatMap, Exact, PIPS_PER_BEAT, Pip, Seconds, TempoCurve};
use player_profiles::catalogue;
use player_transport::SampleRate;
use serde::Deserialize;

use crate::armature::{ArmRequest, Armature};
use crate::retargeting::Retargeting;
use crate::solved::SolvedCapture;
use crate::song::{LoadedSong, SongSource, set_list};
use crate::tempo_file::TempoFile;

/// Names the form of the questions and answers. The extension and the binary are installed separately, so it
/// changes whenever they do.
pub const PROTOCOL: &str = "5";

const MOST_BARS: usize = 1_000_000;

/// Paths are `OsString`s, which serde reads as lists of numbers, because a file's name need not be Unicode.
#[derive(Deserialize)]
#[serde(tag = "question", rename_all = "kebab-case", deny_unknown_fields)]
enum Question {
    /// The index of the built-in profiles.
    Catalogue,
    /// One built-in profile.
    Preset { name: String },
    /// The person in an armature.
    Body { armature: Armature },
    /// The turns that put a person's palm somewhere.
    Reach { armature: Armature, goal: ArmRequest },
    /// The names of a take's clips that move.
    Clips { path: OsString },
    /// A take on an armature.
    Retarget(Retargeting),
    /// Writes a capture of the poses that follow the question, and gives its profile's fingerprint.
    SolvedCapture(SolvedCapture),
    /// A motion's profile. The numbers are doubles: when each pip starts, and then each pip's physical values.
    Motion { path: OsString, clip: Option<String>, pip: Option<i32>, tempo: Option<TempoFile> },
    /// The songs of a show file, and their rigs.
    SetList { path: OsString },
    /// One rig's profile in a song, with the song's tempo, extent and sounds.
    Song { source: SongSource },
    /// The bars of that song around these pips. The numbers are singles: each pip's physical values.
    Poses { source: SongSource, pips: Vec<i32> },
    /// The time of each beat, as doubles.
    Seconds { tempo: TempoFile, beats: Vec<f64> },
    /// The beat at each time, as doubles. With `hold`, it stops at the ends of a map that does not extrapolate.
    Beats { tempo: TempoFile, seconds: Vec<f64>, hold: bool },
    /// The time of each bar line from one time to another, as doubles.
    Bars { tempo: TempoFile, from: f64, to: f64 },
    /// A song from one frame up to another, as interleaved 16-bit samples, silent before its start and after its end.
    Sound { path: OsString, rate: u32, frames: [i64; 2] },
}

/// Reads one question and replies. Each is a line of JSON and then any numbers, little-endian.
///
/// The reply has the `answer` and its `warnings`, or the `refusal` of a bad file. An error means that the asker
/// speaks another `protocol`, or has gone.
pub fn answer(protocol: &str, question: impl Read, out: impl Write) -> Result<()> {
    ensure!(
        protocol == PROTOCOL,
        "this is not the player that the extension came with. Install the zip from its `player blender extension`"
    );
    let mut reply = Reply { out: BufWriter::with_capacity(1 << 16, out), warnings: Vec::new() };
    if let Err(error) = reply.answer(question) {
        reply.line([("refusal", format!("{error:#}").into())])?;
    }
    Ok(reply.out.flush()?)
}

struct Reply<W> {
    out: W,
    warnings: Vec<String>,
}

impl<W: Write> Reply<W> {
    fn answer(&mut self, question: impl Read) -> Result<()> {
        let (mut question, mut line, mut rest) = (BufReader::new(question), Vec::new(), Vec::new());
        question.read_until(b'\n', &mut line)?;
        question.read_to_end(&mut rest)?;
        match serde_json::from_slice(&line).context("the extension's question")? {
            Question::Catalogue => self.send(catalogue::index()),
            Question::Preset { name } => self.send(catalogue::profile(&name, None)?.to_json()),
            Question::Body { armature } => self.send(armature.body()?),
            Question::Reach { armature, goal } => self.send(armature.reach(&goal)?),
            Question::Clips { path } => {
                let (_, notes) = takes::open(path.as_ref(), &TakeOptions::default(), &mut |_, _| {})?;
                self.send(Value::list(notes.clips.iter().filter(|it| it.moves()).map(|it| it.name.as_str())))
            }
            Question::Retarget(job) => {
                let (answer, numbers) = job.solve(&mut self.warnings)?;
                self.send_doubles(answer, numbers.into_iter())
            }
            Question::SolvedCapture(job) => {
                let numbers: Vec<_> = rest.as_chunks().0.iter().map(|&it| f64::from_le_bytes(it)).collect();
                let fingerprint = job.write(&numbers, &mut self.warnings)?;
                self.send(fingerprint)
            }
            Question::Motion { path, clip, pip, tempo } => self.motion(path.as_ref(), clip, pip, tempo),
            Question::SetList { path } => self.send(set_list(&player_show::read(path.as_ref())?.0)),
            Question::Song { source } => {
                let outline = LoadedSong::load(source, &mut self.warnings)?.outline()?;
                self.send(outline)
            }
            Question::Poses { source, pips } => {
                let song = LoadedSong::load(source, &mut self.warnings)?;
                self.send(song.bars(&pips))?;
                song.poses(&pips, |pose| {
                    Ok(pose.iter().try_for_each(|it| self.out.write_all(&it.to_le_bytes()))?)
                })
            }
            Question::Seconds { tempo, beats } => {
                let curve = self.curve(&tempo)?;
                self.send_doubles(Value::Null, beats.into_iter().map(|beat| curve.seconds_at(Beat(beat)).0))
            }
            Question::Beats { tempo, seconds, hold } => {
                let curve = self.curve(&tempo)?;
                let ends = curve.bounds().filter(|_| hold);
                let (low, high) = ends.map_or((f64::MIN, f64::MAX), |ends| (ends.start().0, ends.end().0));
                let beats = seconds.into_iter().map(|time| curve.beat_at(Seconds(time)).0.clamp(low, high));
                self.send_doubles(Value::Null, beats)
            }
            Question::Bars { tempo, from, to } => self.bars(&tempo, Seconds(from), Seconds(to)),
            Question::Sound { path, rate, frames } => self.sound(path.as_ref(), SampleRate(rate), frames),
        }
    }

    fn motion(
        &mut self,
        path: &Path,
        clip: Option<String>,
        pip: Option<i32>,
        tempo: Option<TempoFile>,
    ) -> Result<()> {
        let chunks = inputs::motion_chunks(path, clip.as_deref(), &mut |_, _| {})?;
        let (profile, first) = (chunks[0].profile(), chunks[0].recording());
        let all: Vec<_> = chunks.iter().flat_map(|chunk| chunk.recording().rows()).collect();
        let (low, high) = (first.pips().start.0, chunks[chunks.len() - 1].recording().pips().end.0 - 1);
        let rows = match pip {
            None => &all[..],
            Some(pip) if (low..=high).contains(&pip) => &all[pip.abs_diff(low) as usize..][..1],
            Some(pip) => {
                bail!("{}: there is no pip {pip}; the motion has pips {low} to {high}", path.display())
            }
        };
        let start = Pip(pip.unwrap_or(low));
        let seconds = if let Some(tempo) = tempo {
            seconds_of_rows(&self.beats(&tempo)?.map, start, rows.len())
                .context(tempo.path.display().to_string())?
        } else {
            let nominal = BeatMap::constant(&Exact::from_float(first.clock().bpm)?, &0.into(), "nominal")?;
            seconds_of_rows(&nominal, start, rows.len())?
        };
        let about = Value::object([
            ("profile", profile.to_json()),
            ("name", motion_name(first.name()).into()),
            ("start_pip", start.0.into()),
            ("rows", rows.len().into()),
            ("bpm", first.clock().bpm.into()),
            ("beat_zero", first.clock().beat_zero.0.into()),
        ]);
        let physical =
            rows.iter().flat_map(|row| profile.channels().iter().zip(*row).map(|(it, &x)| it.decode(x)));
        self.send_doubles(about, seconds.into_iter().chain(physical))
    }

    fn bars(&mut self, tempo: &TempoFile, from: Seconds, to: Seconds) -> Result<()> {
        let (curve, bars) = (self.curve(tempo)?, self.beats(tempo)?.bars.unwrap_or_default());
        let first = bars.at(curve.beat_at(from).pip()).number;
        let lines = (first..).take(MOST_BARS).map(|number| curve.seconds_at(bars.start_of(number)).0);
        self.send_doubles(
            Value::Null,
            lines.skip_while(|&it| it < from.0 - 1e-9).take_while(|&it| it <= to.0),
        )
    }

    fn sound(&mut self, path: &Path, rate: SampleRate, frames: [i64; 2]) -> Result<()> {
        let (sound, notices) = player_audio::decode(path, rate, 2).context(path.display().to_string())?;
        self.warnings.extend(notices.iter().map(|notice| format!("{}: {notice}", path.display())));
        self.send(Value::object([("channels", sound.channels.into())]))?;
        let ([start, end], samples) =
            (frames.map(|frame| frame.saturating_mul(sound.channels as i64)), sound.read_all()?);
        for index in start..end {
            let sample = usize::try_from(index).ok().and_then(|at| samples.get(at)).unwrap_or(&0.0);
            self.out.write_all(&((sample * f32::from(i16::MAX)).round() as i16).to_le_bytes())?;
        }
        Ok(())
    }

    fn beats(&mut self, tempo: &TempoFile) -> Result<SongBeats> {
        let path = Path::new(&tempo.path);
        let found = tempo_inputs::read(path, &tempo.options()?)?;
        let (beats, warnings) = tempo_inputs::for_playing(path, found);
        self.warnings.retain(|known| !warnings.contains(known));
        self.warnings.extend(warnings);
        Ok(beats)
    }

    fn curve(&mut self, tempo: &TempoFile) -> Result<TempoCurve> {
        let curve = TempoCurve::new(&self.beats(tempo)?.map, Seconds(0.0));
        curve.with_context(|| {
            format!("{}: its beats are too close together to tell apart", tempo.path.display())
        })
    }

    fn send(&mut self, answer: Value) -> Result<()> {
        self.line([("answer", answer), ("warnings", Value::list(self.warnings.clone()))])
    }

    fn send_doubles(&mut self, answer: Value, mut numbers: impl Iterator<Item = f64>) -> Result<()> {
        self.send(answer)?;
        Ok(numbers.try_for_each(|number| self.out.write_all(&number.to_le_bytes()))?)
    }

    fn line<const N: usize>(&mut self, fields: [(&str, Value); N]) -> Result<()> {
        Ok(self.out.write_all(&[&Value::object(fields).to_canonical(), &b"\n"[..]].concat())?)
    }
}

/// When each row starts, counted from the first.
fn seconds_of_rows(map: &BeatMap, start: Pip, count: usize) -> Result<Vec<f64>> {
    let seconds_at = |pip: i64| {
        let beat = Exact::ratio(pip, PIPS_PER_BEAT.into());
        map.seconds_at(&beat).map(|seconds| seconds.to_f64()).with_context(|| {
            let beat = beat.to_f64();
            format!("the map does not reach beat {beat} of the motion; add anchors, or set extrapolate")
        })
    };
    let origin = seconds_at(start.0.into())?;
    (i64::from(start.0)..).take(count).map(|pip| Ok(seconds_at(pip)? - origin)).collect()
}
