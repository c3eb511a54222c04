//! A song as one channel at any rate, handed on as it is decoded, so that it is never whole in memory.

use std::path::Path;

use player_transport::{Frame, SampleRate};

use super::error::{DecodeError, MAX_MONO_HOURS};
use super::mix_down::MixDown;
use super::part::{Part, SoundFormat};
use super::resample::Resampling;
use super::thread::decoding;

/// What [`decode_mono`] hands on.
pub enum MonoPart<'a> {
    /// With the length that the file claims, or 0. It comes again if the file has to be read a second time,
    /// and all that came before must then be thrown away.
    Start(Frame),
    /// The next samples. Those past the song's length are padding.
    Samples(&'a [f32]),
}

struct MonoConverter {
    from: SampleRate,
    mix_down: MixDown,
    resampling: Option<Resampling>,
    handed_on: usize,
}

/// The samples are at the same instants as [`decode`](super::decode) gives, though not at its level.
/// Returns the song's length.
pub fn decode_mono(
    path: &Path,
    rate: SampleRate,
    take: &mut dyn FnMut(MonoPart),
) -> Result<Frame, DecodeError> {
    let most = MAX_MONO_HOURS * 3600 * rate.0 as usize;
    let within_limit = |frames: usize| if frames > most { Err(DecodeError::TooLong) } else { Ok(frames) };
    let converted =
        |frames: usize, from: SampleRate| frames.saturating_mul(rate.0 as usize).div_ceil(from.0 as usize);
    let (converter, ending) = decoding(path, |parts| {
        let mut converter = None;
        for part in parts {
            match (part, &mut converter) {
                (Part::Start(SoundFormat { rate: from, layout, declared_frames }), _) => {
                    take(MonoPart::Start(Frame(within_limit(converted(declared_frames, from))? as i64)));
                    let resampling = (from != rate).then(|| Resampling::new(from, rate, 1)).transpose()?;
                    let mix_down = MixDown::new(&layout, true);
                    converter = Some(MonoConverter { from, mix_down, resampling, handed_on: 0 });
                }
                (Part::Samples(samples), Some(converter)) => {
                    let mut samples = converter.mix_down.apply(&samples);
                    if let Some(resampling) = &mut converter.resampling {
                        resampling.push(&std::mem::take(&mut samples), &mut samples)?;
                    }
                    converter.handed_on = within_limit(converter.handed_on + samples.len())?;
                    take(MonoPart::Samples(&samples));
                }
                (Part::Samples(_), None) => {}
            }
        }
        Ok(converter)
    })?;
    let (length, mut rest) = (converted(ending.length.0 as usize, converter.from), Vec::new());
    if let Some(resampling) = converter.resampling {
        resampling.flush(&mut rest, length.saturating_sub(converter.handed_on))?;
    }
    take(MonoPart::Samples(&rest));
    Ok(Frame(length as i64))
}
