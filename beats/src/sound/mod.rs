//! Beats, bars and sections from a song's sound.
//!
//! A song is first turned into *evidence*: how likely each fiftieth of a second is to hold a beat. That is the slow
//! part, and it is cached. Beats are then tracked through it, fitted to a grid, and counted into bars and sections.

mod beatnet;
mod built_in;
mod counting_rate;
mod doubts;
mod estimate;
mod evidence;
mod excerpts;
mod features;
mod grid;
mod listening;
mod live;
mod live_path;
mod metre;
mod onsets;
mod peaks;
mod pulse;
mod recurrence;
mod sections;
mod spectrum;
mod tracking;
mod wheel;

use std::ops::RangeInclusive;
use std::path::Path;

use player_documents::{Error, Result, quoted};
use player_motion::{Beat, OnProgress, Seconds};
use player_transport::Section;

use self::evidence::Evidence;
pub use self::live::{LIVE_RATE, LiveBeat, LiveTracker};
pub use self::wheel::BeatModel;
use crate::{FoundTempo, Hearing, Origin, SongBeats, TempoOptions};

/// The tempi that are listened for, in beats a minute.
pub const HEARD_TEMPI: RangeInclusive<f64> = 40.0..=240.0;

/// Listens to a song. Its beats cover it from start to end.
pub fn find_beats(
    song: &Path,
    model: Option<&BeatModel>,
    options: &TempoOptions,
    progress: OnProgress,
) -> Result<FoundTempo> {
    let evidence = listening::listen(song, model, options.on_one_core, progress)?;
    interpret(evidence, model, options)
}

fn interpret(evidence: Evidence, model: Option<&BeatModel>, options: &TempoOptions) -> Result<FoundTempo> {
    let no_beat = || match options.tempo_hint {
        Some(_) => Error::malformed("no beat here near that tempo; if it has one, give a tempo file"),
        None => Error::malformed("no beat here; if it has one, give a --tempo-hint or a tempo file"),
    };
    let pulse = pulse::find(&evidence, options.tempo_hint.map(|bpm| 60.0 / bpm)).ok_or_else(no_beat)?;
    let origin = options.origin;
    let grid = grid::fit(&pulse.beats, &evidence.onsets, evidence.length);
    let places = metre::count(&evidence, &grid.times);
    let (sections, sounds) = sections::divide(&evidence, &grid, &places)
        .into_iter()
        .map(|(beat, name, sound)| (Section { name, beat: Beat(beat as f64) }, sound))
        .unzip();
    let anchors = grid.corners.iter().map(|&beat| (Beat(beat as f64), Seconds(grid.times[beat])));
    let beats = SongBeats::from_anchors(anchors, &places, sections, origin, "heard")?;
    let hearing = Hearing {
        confidence: doubts::confidence(&evidence, &grid, pulse.strength),
        rival_rate: doubts::rival_rate(&evidence, &grid).filter(|_| options.tempo_hint.is_none()),
        doubts: doubts::passages(&evidence, &grid, &places),
        sections: sounds,
        length: Seconds(evidence.length),
        envelope: evidence.envelope,
        model: model.map(|model| model.path.clone()),
    };
    let beat_zero = if origin == Origin::Downbeat { "the first downbeat" } else { "the first beat" };
    let unused = |track: &String| format!("it is a song, so the track {} is not looked for", quoted(track));
    let (warnings, suspects) = (options.track.iter().map(unused).collect(), Vec::new());
    Ok(FoundTempo {
        beats,
        format: "song",
        beat_zero,
        warnings,
        suspects,
        hearing: Some(hearing),
        watching: None,
    })
}

#[cfg(test)]
mod tests {
    use super::evidence::{Activation, Texture};
    use super::*;
    use crate::{listing, picture, summary};

    /// Stretches of any tempo, steadiness and strength, with pauses and stray peaks.
    fn any_evidence(random: &mut fastrand::Rng) -> Evidence {
        let length = 0.01 + 50.0 * random.f64().powi(2);
        let frames = (length * spectrum::FRAME_RATE).ceil() as usize;
        let (mut activations, mut frame) = (vec![Activation::default(); frames], 0.0);
        while frame < frames as f64 {
            let (period, give, height) =
                (8.0 + 80.0 * random.f64(), random.f64().powi(4), random.f32().sqrt());
            for _ in 0..random.usize(1..60) {
                let beat = height * f32::from(random.u8(..8) > 0);
                activations[(frame as usize).min(frames - 1)] =
                    Activation { beat, downbeat: beat * random.f32() };
                frame += period * (1.0 + give * (random.f64() - 0.5));
            }
        }
        let level = f32::from(random.u8(..3));
        let mut values = || std::array::from_fn(|_| level * random.f32());
        let textures =
            (0..frames.div_ceil(5)).map(|_| Texture { timbre: values(), chroma: values() }).collect();
        let onsets = (0..21 * frames).map(|_| random.u8(..) * u8::from(random.u8(..50) == 0)).collect();
        Evidence { length, activations, textures, onsets, envelope: vec![9; frames] }
    }

    #[test]
    fn any_evidence_gives_no_beat_or_beats_and_sections_that_fit_the_song() {
        let mut found = 0;
        for seed in 0..300 {
            let mut random = fastrand::Rng::with_seed(seed);
            let evidence = any_evidence(&mut random);
            let tempo_hint = (seed % 3 == 0).then(|| f64::from(random.u8(40..=240)));
            let tempo =
                match interpret(evidence, None, &TempoOptions { tempo_hint, ..TempoOptions::default() }) {
                    Ok(tempo) => tempo,
                    Err(error) if error.to_string().starts_with("no beat here") => continue,
                    Err(error) => panic!("seed {seed}: {error}"),
                };
            let (hearing, SongBeats { map, sections, .. }) = (tempo.hearing.as_ref().unwrap(), &tempo.beats);
            let inside = -0.05..hearing.length.0 + 0.05;
            assert!(map.anchors().iter().all(|it| inside.contains(&it.seconds.to_f64())), "seed {seed}");
            assert!(sections.is_sorted_by(|a, b| a.beat.0 < b.beat.0) && !sections.is_empty(), "seed {seed}");
            let shares = hearing.sections.iter().map(|it| it.energy).chain([hearing.confidence]);
            assert!(shares.into_iter().all(|it| (0.0..=1.0).contains(&it)), "seed {seed}");
            assert!(!summary(&tempo).is_empty() && listing(&tempo.beats).is_ok(), "seed {seed}");
            assert!(seed % 20 != 0 || picture(&tempo, "").is_ok(), "seed {seed}");
            found += 1;
        }
        assert!(found > 100, "{found}");
    }
}
