//! Writes the demo out as files, with an example show that plays them.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use anyhow::Result;
use hound::{SampleFormat, WavSpec, WavWriter};
use player_documents::file;
use player_motion::{BeatMap, Motion, TempoCurve};

use super::music::Instrument::{self, Bass, Drums, Keys};
use super::music::stem;
use crate::inputs;

const SHOW: &str = include_str!("../../../examples/show/show.toml");
const BAND_SHOW: &str = include_str!("../../../examples/band/show.toml");
const RATE: u32 = 48_000;

/// Writes the music, its beat map, the moves and the show into `folder`. A file that is there already is kept,
/// since the user may have edited it. `tell` is called with each file, and whether it was kept.
pub fn export(folder: &Path, map: &BeatMap, tempo: &TempoCurve, tell: impl Fn(&Path, bool)) -> Result<()> {
    let (sounds, moves) = ([("demo.wav", None)], super::dance::moves()?);
    write_example(folder, (&sounds, tempo), ("demo.beats.json", map), &moves, SHOW, tell)
}

/// As [`export`], for the example of a band's show, with the music as stems and these moves.
pub fn export_band(
    folder: &Path,
    map: &BeatMap,
    tempo: &TempoCurve,
    moves: &[Motion],
    tell: impl Fn(&Path, bool),
) -> Result<()> {
    let sounds = [("drums.wav", Some(Drums)), ("bass.wav", Some(Bass)), ("keys.wav", Some(Keys))];
    write_example(folder, (&sounds, tempo), ("song.beats.json", map), moves, BAND_SHOW, tell)
}

fn write_example(
    folder: &Path,
    (sounds, tempo): (&[(&str, Option<Instrument>)], &TempoCurve),
    (map_name, map): (&str, &BeatMap),
    moves: &[Motion],
    show: &str,
    tell: impl Fn(&Path, bool),
) -> Result<()> {
    let write = |name: &str, fill: &dyn Fn(&mut BufWriter<&File>) -> player_documents::Result<()>| {
        let path = folder.join(name);
        let is_kept = path.exists();
        if !is_kept {
            inputs::named(&path, file::write(&path, false, fill))?;
        }
        tell(&path, is_kept);
        anyhow::Ok(())
    };
    for &(name, solo) in sounds {
        write(name, &|out| Ok(wav(&stem(tempo, RATE, solo), out).map_err(io::Error::other)?))?;
    }
    let moves = moves.iter().map(|it| (format!("{}.motion.json", it.recording().name()), it.to_json()));
    for (name, document) in [(map_name.into(), map.to_json())].into_iter().chain(moves) {
        write(&name, &|out| file::stream_document(&document, out, b"\n").map(drop))?;
    }
    write("show.toml", &|out| Ok(out.write_all(show.as_bytes())?))
}

fn wav(samples: &[f32], out: impl Write + Seek) -> hound::Result<()> {
    let spec =
        WavSpec { channels: 1, sample_rate: RATE, bits_per_sample: 16, sample_format: SampleFormat::Int };
    let mut writer = WavWriter::new(out, spec)?;
    samples.iter().try_for_each(|it| writer.write_sample((it * f32::from(i16::MAX)).round() as i16))?;
    writer.finalize()
}
