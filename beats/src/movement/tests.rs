use std::f64::consts::TAU;

use glam::DVec3;
use player_motion::statistics::blurred;
use player_motion::{Beat, Seconds, TempoCurve};

use super::*;
use crate::{FoundTempo, Hearing, TempoOptions};

fn movement(paths: Vec<Vec<DVec3>>) -> Movement {
    let times = Vec::from_iter((0..paths[0].len()).map(|it| Seconds(it as f64 / PATH_RATE)));
    Movement::new(&times, paths, true).unwrap()
}

/// Twelve points that wander, by about `size`.
fn wandering(frames: usize, size: f64, random: &mut fastrand::Rng) -> Vec<Vec<DVec3>> {
    let mut step = || DVec3::from_array([(); 3].map(|()| size * 12.0 * (random.f64() - 0.5)));
    let shared = blurred(&Vec::from_iter((0..frames).map(|_| step())), 14.0);
    let path = |_| {
        blurred(&Vec::from_iter((0..frames).map(|_| step())), 10.0)
            .into_iter()
            .zip(&shared)
            .map(|(a, b)| a + b)
            .collect()
    };
    (0..12).map(path).collect()
}

/// Each point eases to a new place on each beat. `beat_at` takes seconds.
fn dancing(seconds: f64, beat_at: impl Fn(f64) -> f64, random: &mut fastrand::Rng) -> Vec<Vec<DVec3>> {
    let mut paths = wandering((seconds * PATH_RATE) as usize, 0.015, random);
    for path in &mut paths {
        let keys = Vec::from_iter((0..400).map(|_| DVec3::from_array([(); 3].map(|()| 0.5 * random.f64()))));
        for (place, frame) in path.iter_mut().zip(0..) {
            let beat = beat_at(f64::from(frame) / PATH_RATE) + 2.0;
            *place += keys[beat as usize]
                .lerp(keys[beat as usize + 1], 0.5 - 0.5 * (TAU * beat.fract() / 2.0).cos());
        }
    }
    paths
}

fn worst_miss(found: &FoundTempo, seconds: f64, beat_at: impl Fn(f64) -> f64) -> f64 {
    let curve = TempoCurve::new(&found.beats.map, Seconds(0.0)).unwrap();
    let beats =
        (0..).map(|it| curve.seconds_at(Beat(it.into())).0).take_while(|it| *it < seconds).map(beat_at);
    Vec::from_iter(beats)
        .windows(2)
        .map(|it| (it[0] - it[0].round()).abs() + (it[1] - it[0] - 1.0).abs())
        .fold(0.0, f64::max)
}

#[test]
fn a_steady_dance_gets_one_tempo_with_its_beats_on_the_rests() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..12 {
        let (bpm, first) = (f64::from(random.u8(80..150)), random.f64());
        let beat_at = |seconds: f64| seconds * bpm / 60.0 - first;
        let found =
            movement(dancing(20.0, beat_at, &mut random)).find_beats(None, &TempoOptions::default()).unwrap();
        assert_eq!(found.beats.map.anchors().len(), 2, "{bpm}");
        assert!(worst_miss(&found, 20.0, beat_at) < 0.1 && found.watching.unwrap().is_clear, "{bpm}");
    }
}

#[test]
fn a_dancer_who_speeds_up_or_wavers_is_followed() {
    let mut random = fastrand::Rng::with_seed(2);
    let tempi: [fn(f64) -> f64; 2] =
        [|it| it * (100.0 + 0.15 * it) / 60.0, |it| 1.8 * it + 0.5 * (it / 4.0).sin()];
    for beat_at in tempi {
        let found =
            movement(dancing(60.0, beat_at, &mut random)).find_beats(None, &TempoOptions::default()).unwrap();
        assert!(worst_miss(&found, 60.0, beat_at) < 0.15, "{}", worst_miss(&found, 60.0, beat_at));
    }
}

#[test]
fn movement_with_no_pulse_is_never_taken_for_one() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..60 {
        let frames = random.usize(200..3000);
        let found = movement(wandering(frames, 0.25, &mut random)).find_beats(None, &TempoOptions::default());
        let confidence = found.map_or(0.0, |it| it.watching.unwrap().confidence.unwrap());
        assert!(confidence < Hearing::SURE, "{frames} frames: {confidence}");
    }
}

#[test]
fn standing_at_the_start_a_long_stop_and_a_glitch_are_trimmed_and_a_short_stop_is_not() {
    let is_stop = |it: f64| (it - 2.0).clamp(0.0, 4.0) + (it - 8.0).clamp(0.0, 3.0) + (it - 11.5).max(0.0);
    let mut paths = dancing(20.0, |it| 2.0 * is_stop(it), &mut fastrand::Rng::with_seed(4));
    paths[6][900].x += 0.8;
    let kept = Vec::from_iter(
        movement(paths)
            .dancing()
            .iter()
            .map(|it| [it.start, it.end].map(|it| (it as f64 / PATH_RATE).round())),
    );
    assert_eq!(kept, [[2.0, 6.0], [8.0, 15.0], [15.0, 20.0]]);
}

#[test]
fn a_name_gives_its_tempo_however_it_is_spelt() {
    for name in
        ["salsa_96bpm", "Salsa 96 BPM take 2", "bpm96_salsa", "take_2_BPM-96", "cmu_60_bpm96", "96.0bpm.v2"]
    {
        assert_eq!(tempo_in_name(name), Some(96.0), "{name}");
    }
    assert!(["salsa_96", "bpm", "take_9000bpm", "é bpm é"].iter().all(|it| tempo_in_name(it).is_none()));
}
