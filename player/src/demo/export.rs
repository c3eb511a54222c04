//! Writes the demo out as files, with the example show that plays them.

use std::io::Cursor;
use std::path::Path;

use anyhow::Result;
use player_motion::{BeatMap, Motion, PIPS_PER_BEAT, Recording};
use player_profiles::json::{Table, Value};
use player_profiles::{Name, file};
use player_transport::{SampleRate, TempoCurve};

use crate::{inputs, report};

const SHOW: &str = include_str!("../../../examples/show/show.toml");
const RATE: SampleRate = SampleRate(48_000);
/// The dance's moves, in order and of two bars each.
const MOVES: [&str; 4] = ["clap", "point", "v_step", "wave"];
const MOVE_PIPS: usize = 8 * PIPS_PER_BEAT as usize;

/// A file that is there already is kept, since the user may have edited it.
pub(crate) fn export(folder: &Path, map: &BeatMap, tempo: &TempoCurve, dance: &Motion) -> Result<()> {
    let write = |name: &str, bytes: &[u8]| {
        let path = folder.join(name);
        let is_kept = path.exists();
        if !is_kept {
            inputs::named(&path, file::write(&path, false, |out| Ok(out.write_all(bytes)?)))?;
        }
        report::note(format_args!("{} {}", if is_kept { "kept" } else { "wrote" }, path.display()));
        anyhow::Ok(())
    };
    let document = |value: Value| [value.to_canonical(), b"\n".into()].concat();
    write("demo.wav", &wav(&super::music(tempo, RATE).samples)?)?;
    write("demo.beats.json", &document(map.to_json()))?;
    let whole = dance.recording();
    for (index, name) in MOVES.into_iter().enumerate() {
        let cells = whole.rows().skip(index * MOVE_PIPS).take(MOVE_PIPS).flatten().copied().collect();
        let (dimensions, samples) =
            (whole.dimensions().to_vec(), Table::new(whole.dimensions().len(), cells));
        let recording =
            Recording::new(Name::new(name)?, dimensions, whole.clock().clone(), Value::object([]), samples)?;
        write(
            &format!("{name}.motion.json"),
            &document(Motion::new(dance.profile().clone(), recording)?.to_json()),
        )?;
    }
    write("show.toml", SHOW.as_bytes())
}

fn wav(samples: &[f32]) -> Result<Vec<u8>> {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: RATE.0,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec)?;
    samples
        .iter()
        .try_for_each(|sample| writer.write_sample((sample * f32::from(i16::MAX)).round() as i16))?;
    writer.finalize()?;
    Ok(bytes.into_inner())
}
