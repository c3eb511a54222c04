//! How loud a song is on each bus.

use anyhow::Result;
use ebur128::{Channel, EbuR128, Mode};
use player_transport::{Bus, Frame, Song, Stem};

use crate::{BusPlan, Plan};

const BLOCK_FRAMES: i64 = 1 << 14;

/// Of the stems on one bus together, from the song's start to its end.
pub struct Loudness {
    /// The bus's name.
    pub bus: String,
    /// By ITU-R BS.1770. It is minus infinity for silence.
    pub lufs: f64,
    /// The largest sample, in decibels below full scale.
    pub peak_db: f64,
}

/// Reads all of the song's sound. There is an answer for each bus that has some.
pub fn loudness(plan: &Plan, song: &Song) -> Result<Vec<Loudness>> {
    let widest = song.stems.iter().map(|it| it.sound.channels).max().unwrap_or(0);
    let mut answers = Vec::new();
    if plan.buses.is_empty() && widest > 0 {
        answers.push(measure(BusPlan::MAIN, &Bus::front(widest), song, &Vec::from_iter(&*song.stems))?);
    }
    for (nth, BusPlan { name, bus, .. }) in plan.buses.iter().enumerate() {
        let stems = Vec::from_iter(song.stems.iter().filter(|it| it.bus == *bus));
        if !stems.is_empty() && !bus.outputs.is_empty() && plan.buses[..nth].iter().all(|it| it.bus != *bus) {
            answers.push(measure(name, bus, song, &stems)?);
        }
    }
    Ok(answers)
}

fn measure(name: &str, bus: &Bus, song: &Song, stems: &[&Stem]) -> Result<Loudness> {
    let width = bus.outputs.len();
    let (mut meter, mut peak) = (EbuR128::new(width.min(64) as u32, song.grid.rate.0, Mode::I)?, 0.0f32);
    // A bus's outputs are not the speakers of a surround layout, so all count alike.
    meter.set_channel_map(&vec![Channel::Center; width.min(64)])?;
    let end = song.end.min(stems.iter().map(|it| it.sound.length).max().unwrap_or_default());
    for first in (song.sound_from.0.max(0)..end.0).step_by(BLOCK_FRAMES as usize) {
        let frames = (end.0 - first).min(BLOCK_FRAMES) as usize;
        let mut mixed = vec![vec![0.0; frames]; width];
        for Stem { sound, gain, bus: own } in stems {
            let mut samples = vec![0.0; frames * sound.channels];
            sound.read(Frame(first), &mut samples)?;
            for ((channel, _), mixed) in own.routes(sound.channels).zip(&mut mixed) {
                let inputs = samples[channel..].iter().step_by(sound.channels);
                mixed.iter_mut().zip(inputs).for_each(|(sum, input)| *sum += gain * input);
            }
        }
        peak = mixed.iter().flatten().fold(peak, |peak, sample| sample.abs().max(peak));
        meter.add_frames_planar_f32(&Vec::from_iter(mixed.iter().take(64).map(Vec::as_slice)))?;
    }
    Ok(Loudness { bus: name.into(), lufs: meter.loudness_global()?, peak_db: 20.0 * f64::from(peak).log10() })
}
