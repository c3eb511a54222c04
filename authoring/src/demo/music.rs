//! Drums, bass and a plucked arpeggio over four chords in A minor.

use std::f32::consts::TAU;

use player_documents::Result;
use player_motion::{Anchor, Beat, BeatMap, Exact, Seconds, TempoCurve};

/// The length of the piece, which has bars of four. The dance repeats through it.
const BEATS: i32 = 64;
/// MIDI notes of Am, F, C and G, a bar each.
const CHORDS: [[u8; 3]; 4] = [[57, 60, 64], [53, 57, 60], [55, 60, 64], [55, 59, 62]];
const ROOTS: [u8; 4] = [33, 29, 36, 31];
const LAST_CHORD_RINGS: f32 = 1.5;
const PEAK: f32 = 0.7;

/// The music's tempo: steady, faster and faster, steady again, and slowing to the end.
pub fn beat_map() -> Result<BeatMap> {
    let bpm = |beat: i32| match beat {
        ..16 => 100,
        16..32 => 100 + 2 * (beat - 15),
        32..56 => 132,
        _ => 132 - 6 * (beat - 55),
    };
    let mut microseconds = 0;
    let anchor = |beat: i32| {
        let anchor = Anchor { seconds: Exact::ratio(microseconds, 1_000_000), beat: i64::from(beat).into() };
        microseconds += 60_000_000 / i64::from(bpm(beat));
        anchor
    };
    BeatMap::new((0..=BEATS).map(anchor).collect(), "the demo")
}

/// Who plays a note.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Instrument {
    Drums,
    Bass,
    Keys,
}

/// Mono samples, `rate` of them to a second.
pub fn music(tempo: &TempoCurve, rate: u32) -> Vec<f32> {
    stem(tempo, rate, None)
}

/// One instrument as loud as it is in the mix, or else the mix.
pub(super) fn stem(tempo: &TempoCurve, rate: u32, solo: Option<Instrument>) -> Vec<f32> {
    let mix = play(tempo, rate, None);
    let loudest = mix.iter().fold(PEAK, |loudest, sample| sample.abs().max(loudest));
    let samples = if solo.is_some() { play(tempo, rate, solo) } else { mix };
    samples.iter().map(|sample| sample * PEAK / loudest).collect()
}

fn play(tempo: &TempoCurve, rate: u32, solo: Option<Instrument>) -> Vec<f32> {
    use Instrument::{Bass, Drums, Keys};
    let end = Seconds(tempo.seconds_at(Beat(BEATS.into())).0 + f64::from(LAST_CHORD_RINGS));
    let mut mix = Mixdown { tempo, rate, solo, samples: vec![0.0; sample_at(end, rate)] };
    let mut random = fastrand::Rng::with_seed(1);
    let mut noise = move || 2.0 * random.f32() - 1.0;
    for eighth in 0..2 * BEATS as usize {
        let (beat, bar, step) = (Beat(eighth as f64 / 2.0), eighth / 8, eighth % 8);
        if step % 2 == 0 {
            mix.add(Drums, beat, 0.25, kick);
        } else {
            mix.add(Drums, beat, 0.05, |_| 0.1 * (noise() - noise()));
        }
        if step % 4 == 2 && bar >= 2 {
            mix.add(Drums, beat, 0.18, |age| 0.35 * noise() + 0.25 * (TAU * 190.0 * age).sin());
        }
        if [0, 3, 4, 6].contains(&step) {
            mix.add(Bass, beat, 0.4, |age| 0.45 * pluck(ROOTS[bar % 4] + 12, age));
        }
        let note = CHORDS[bar % 4][[0, 1, 2, 1][step % 4]] + if bar >= 8 { 12 } else { 0 };
        mix.add(Keys, beat, 0.5, |age| 0.2 * pluck(note, age));
    }
    mix.add(Drums, Beat(BEATS.into()), 0.25, kick);
    for note in CHORDS[0].into_iter().chain([ROOTS[0] + 12]) {
        mix.add(Keys, Beat(BEATS.into()), LAST_CHORD_RINGS, |age| 0.25 * pluck(note, age));
    }
    mix.samples
}

fn sample_at(time: Seconds, rate: u32) -> usize {
    (time.0 * f64::from(rate)).round() as usize
}

struct Mixdown<'a> {
    tempo: &'a TempoCurve,
    rate: u32,
    solo: Option<Instrument>,
    samples: Vec<f32>,
}

impl Mixdown<'_> {
    /// Adds a note that dies away over `seconds`. `wave` takes the note's age.
    fn add(&mut self, instrument: Instrument, beat: Beat, seconds: f32, mut wave: impl FnMut(f32) -> f32) {
        if self.solo.is_some_and(|solo| solo != instrument) {
            return;
        }
        let (start, rate) = (sample_at(self.tempo.seconds_at(beat), self.rate), self.rate as f32);
        for (index, sample) in (0..(seconds * rate) as usize).zip(self.samples.iter_mut().skip(start)) {
            let age = index as f32 / rate;
            *sample += wave(age) * (1.0 - age / seconds).powi(3);
        }
    }
}

/// A sine whose pitch falls from 170 Hz to 50.
fn kick(age: f32) -> f32 {
    (TAU * (50.0 * age + 3.0 * (1.0 - (-40.0 * age).exp()))).sin()
}

fn pluck(note: u8, age: f32) -> f32 {
    let phase = TAU * 440.0 * ((f32::from(note) - 69.0) / 12.0).exp2() * age;
    (phase + 1.5 * (-8.0 * age).exp() * phase.sin()).sin()
}
