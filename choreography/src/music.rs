//! What a choreographer needs to know of a song.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};
use player_authoring::tempo_inputs;
use player_beats::{FoundTempo, TempoOptions};
use player_motion::{Bars, Beat, OnProgress, Seconds, TempoCurve};
use player_transport::{SampleRate, Section};

/// The energy of a song whose sections were not heard.
const USUAL_ENERGY: f64 = 0.55;

pub(crate) struct Music {
    pub tempo: TempoCurve,
    pub bars: Bars,
    /// In order. There may be none.
    pub sections: Vec<Section>,
    pub sound: SongSound,
}

/// What listening tells. Its times are in seconds, so they hold whatever the beats are taken to be.
#[derive(Default)]
pub(crate) struct SongSound {
    pub length: Seconds,
    /// The part in which a beat is heard.
    pub with_beat: Range<Seconds>,
    /// The start, the name and the energy of each section.
    pub sections: Vec<(Seconds, String, f64)>,
}

impl SongSound {
    /// For a song of which nothing but the length is known.
    pub(crate) fn plain(length: Seconds) -> Self {
        Self { length, with_beat: Seconds(0.0)..length, sections: Vec::new() }
    }

    /// Listens for the sections of a song whose beats are known. It need not have a beat that can be heard.
    pub(crate) fn listen(song: &Path, progress: OnProgress) -> Result<Self> {
        if let Some(sound) =
            tempo_inputs::hear(song, &TempoOptions::default(), progress).ok().and_then(|it| Self::heard(&it))
        {
            return Ok(sound);
        }
        let rate = SampleRate(8000);
        let decoded = player_audio::decode_mono(song, rate, &mut |_| progress(0, 1));
        Ok(Self::plain(rate.seconds_at(decoded.with_context(|| song.display().to_string())?)))
    }

    pub(crate) fn heard(tempo: &FoundTempo) -> Option<Self> {
        let (hearing, curve) = (tempo.hearing.as_ref()?, TempoCurve::new(&tempo.beats.map, Seconds(0.0))?);
        let sections = tempo.beats.sections.iter().zip(&hearing.sections);
        let sections = sections.map(|(it, sound)| (curve.seconds_at(it.beat), it.name.clone(), sound.energy));
        Some(Self { length: hearing.length, with_beat: hearing.with_beat(), sections: sections.collect() })
    }

    /// How wild the dance should be at a time, from 0 to 1.
    pub(crate) fn energy_at(&self, time: Seconds) -> f64 {
        let here = self.sections.iter().rfind(|it| it.0 <= time).or(self.sections.first());
        let least = self.sections.iter().map(|it| it.2).fold(1.0, f64::min);
        // The song's own range is spread out, unless it is so narrow that nobody would hear it.
        let spread = ((1.0 - least) / 0.3).min(1.0);
        here.map_or(USUAL_ENERGY, |it| {
            USUAL_ENERGY + spread * 0.75 * ((it.2 - least) / (1.0 - least).max(1e-9) - 0.56)
        })
    }
}

impl Music {
    /// With no `sections`, it has those that were heard, each at its nearest bar line.
    pub(crate) fn new(tempo: TempoCurve, bars: Bars, mut sections: Vec<Section>, sound: SongSound) -> Self {
        let mut music = Self { tempo, bars, sections: Vec::new(), sound };
        if sections.is_empty() {
            let section = |(time, name, _): &(Seconds, String, f64)| Section {
                name: name.clone(),
                beat: music.bars.start_of(music.nearest_bar(music.tempo.beat_at(*time))),
            };
            sections = music.sound.sections.iter().map(section).collect();
            sections.dedup_by_key(|it| it.beat);
        }
        music.sections = sections;
        music
    }

    /// The number of the bar that a beat is in.
    pub(crate) fn bar_at(&self, beat: Beat) -> i64 {
        self.bars.at(beat.pip()).number
    }

    /// The number of the bar that starts nearest to a beat.
    pub(crate) fn nearest_bar(&self, beat: Beat) -> i64 {
        let bar = self.bar_at(beat);
        bar + i64::from(beat.0 > self.bars.start_of(bar).0.midpoint(self.bars.start_of(bar + 1).0))
    }

    /// The mean tempo over some beats.
    pub(crate) fn bpm(&self, beats: Range<f64>) -> f64 {
        let [start, end] = [beats.start, beats.end].map(|it| self.tempo.seconds_at(Beat(it)).0);
        60.0 * (beats.end - beats.start) / (end - start)
    }
}
