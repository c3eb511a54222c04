//! Fits a song to a device without moving any of it in time.

use std::f32::consts::FRAC_1_SQRT_2;

use player_transport::{SampleRate, Sound};
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler};
use symphonia::core::audio::{Channels, Position};

use super::{DecodeError, reserve};

/// About this many input frames go into each transform: enough for a filter that keeps all that is heard.
const TRANSFORM_FRAMES: u32 = 1024;

pub(super) fn resample(sound: Sound, rate: SampleRate) -> Result<Sound, DecodeError> {
    if sound.rate == rate {
        return Ok(sound);
    }
    let failed =
        |error: &dyn std::error::Error| DecodeError::Unsupported(format!("cannot be resampled: {error}"));
    // With an even number of the rates' common periods, the filter's delay is a whole number of frames.
    let even_block = 2 * sound.rate.0 / num_integer::gcd(sound.rate.0, rate.0);
    let block = TRANSFORM_FRAMES.next_multiple_of(even_block) as usize;
    let mut resampler =
        Fft::new(sound.rate.0 as usize, rate.0 as usize, block, sound.channels, FixedSync::Both)
            .map_err(|error| failed(&error))?;
    let frames = sound.length().0 as usize;
    let room = resampler.process_all_needed_output_len(frames);
    let mut samples = Vec::new();
    reserve(&mut samples, room.saturating_mul(sound.channels))?;
    samples.resize(room * sound.channels, 0.0);
    let input =
        InterleavedSlice::new(&sound.samples, sound.channels, frames).map_err(|error| failed(&error))?;
    let mut output =
        InterleavedSlice::new_mut(&mut samples, sound.channels, room).map_err(|error| failed(&error))?;
    resampler.process_all_into_buffer(&input, &mut output, frames, None).map_err(|error| failed(&error))?;
    // The resampler works its length out in floats, which can add a frame, and with it a pip.
    let length = (frames as u64 * u64::from(rate.0)).div_ceil(sound.rate.0.into());
    samples.truncate(length as usize * sound.channels);
    Ok(Sound { rate, samples, ..sound })
}

/// To stereo or mono, turned down only as far as it takes not to clip.
pub(super) fn mix_down(sound: &Sound, layout: &Channels, channels: usize) -> Result<Sound, DecodeError> {
    let gains: Vec<[f32; 2]> = match layout {
        Channels::Positioned(speakers) => speakers.iter().map(stereo_gains).collect(),
        _ => [[1.0, 0.0], [0.0, 1.0]].into_iter().cycle().take(sound.channels).collect(),
    };
    let mut samples = Vec::new();
    reserve(&mut samples, sound.length().0 as usize * channels)?;
    for frame in sound.samples.chunks_exact(sound.channels) {
        let [left, right] =
            [0, 1].map(|side| frame.iter().zip(&gains).map(|(it, gain)| it * gain[side]).sum::<f32>());
        match channels {
            1 => samples.push((left + right) / 2.0),
            _ => samples.extend([left, right]),
        }
    }
    let peak = samples.iter().fold(1.0, |peak, sample| sample.abs().max(peak));
    samples.iter_mut().for_each(|sample| *sample /= peak);
    Ok(Sound { rate: sound.rate, channels, samples })
}

fn stereo_gains(speaker: Position) -> [f32; 2] {
    let left =
        Position::REAR_LEFT | Position::SIDE_LEFT | Position::FRONT_LEFT_CENTER | Position::TOP_FRONT_LEFT;
    let right = Position::REAR_RIGHT
        | Position::SIDE_RIGHT
        | Position::FRONT_RIGHT_CENTER
        | Position::TOP_FRONT_RIGHT;
    match speaker {
        Position::FRONT_LEFT => [1.0, 0.0],
        Position::FRONT_RIGHT => [0.0, 1.0],
        _ if left.contains(speaker) => [FRAC_1_SQRT_2, 0.0],
        _ if right.contains(speaker) => [0.0, FRAC_1_SQRT_2],
        // The LFE channel is kept too: in a file of stems it is just the fourth track.
        _ => [FRAC_1_SQRT_2; 2],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resampling_moves_a_pulse_by_less_than_a_microsecond() {
        for (from, to) in
            [(44_100, 48_000), (48_000, 44_100), (8_000, 48_000), (192_000, 44_100), (22_051, 48_000)]
        {
            let pulse =
                |index: u32| (-((f64::from(index) / f64::from(from) - 0.25) / 0.002).powi(2)).exp() as f32;
            let sound =
                Sound { rate: SampleRate(from), channels: 1, samples: (0..from).map(pulse).collect() };
            let samples = resample(sound, SampleRate(to)).unwrap().samples;
            assert_eq!(samples.len(), to as usize);
            let energy = samples.iter().map(|&sample| f64::from(sample).powi(2));
            let centre = energy.clone().zip(0..).map(|(it, index)| it * f64::from(index)).sum::<f64>()
                / energy.sum::<f64>();
            assert!((centre / f64::from(to) - 0.25).abs() < 1e-6, "{from} to {to}: {centre}");
        }
    }

    #[test]
    fn a_mix_down_keeps_sides_apart_and_never_clips() {
        let layout = Channels::Positioned(Position::from_bits_truncate(0b11_1111));
        let mix = |samples: [f32; 6]| {
            mix_down(&Sound { rate: SampleRate(48_000), channels: 6, samples: samples.into() }, &layout, 2)
                .unwrap()
                .samples
        };
        assert_eq!(mix([0.5, 0.0, 0.0, 0.0, 0.0, 1.0]), [0.5, FRAC_1_SQRT_2]);
        assert_eq!(mix([1.0; 6]), [1.0, 1.0]);
    }
}
