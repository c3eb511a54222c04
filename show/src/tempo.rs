//! Where a song's beats come from, whether flags or a show file say so.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use player_beats::{SongBeats, TempoOptions};
use player_motion::{Beat, BeatMap, Clock, Exact, OnProgress, Seconds, TempoCurve};

use player_authoring::tempo_inputs;
use player_documents::number;

/// A tempo file, the song's own sound, a steady tempo, or none of them.
#[derive(Clone, Debug, Default)]
pub struct TempoSource {
    /// Any tempo file that the player reads.
    pub beat_map: Option<PathBuf>,
    /// The song's audio, if its beats are to be heard.
    pub heard_in: Option<PathBuf>,
    /// How either is read, and corrected.
    pub options: TempoOptions,
    /// A steady tempo, in place of a file.
    pub bpm: Option<Exact>,
    /// The time of beat 0 at a steady tempo, in seconds.
    pub beat_zero: Option<Exact>,
    /// Moves every beat this much later.
    pub offset: Seconds,
}

impl TempoSource {
    /// Whether the song plays at its first motion's own tempo.
    pub fn is_nominal(&self) -> bool {
        self.file().is_none() && self.bpm.is_none()
    }

    /// The file that its beats come from.
    pub fn file(&self) -> Option<&Path> {
        self.beat_map.as_deref().or(self.heard_in.as_deref())
    }

    /// The tempo, the beats that it was made from, and warnings about their file.
    /// `nominal` is the clock of the song's first motion.
    pub fn load(
        &self,
        nominal: Option<&Clock>,
        progress: OnProgress,
    ) -> Result<(TempoCurve, SongBeats, Vec<String>)> {
        let beat_zero = self.beat_zero.clone();
        let (beats, warnings) = match (self.file(), &self.bpm) {
            (Some(path), _) => {
                let found = match self.beat_map {
                    Some(_) => tempo_inputs::read(path, &self.options),
                    None => tempo_inputs::hear(path, &self.options, progress),
                };
                tempo_inputs::for_playing(path, found?)
            }
            (None, Some(bpm)) => (
                BeatMap::constant(bpm, &beat_zero.unwrap_or(0.into()), "given").context("the tempo")?.into(),
                Vec::new(),
            ),
            (None, None) => {
                let nominal = nominal.context("nothing sets the tempo; give a bpm or a beat map")?;
                let beat_zero = beat_zero.map_or_else(|| Exact::from_float(nominal.beat_zero.0), Ok);
                let map = beat_zero
                    .and_then(|zero| BeatMap::constant(&Exact::from_float(nominal.bpm)?, &zero, "nominal"));
                (
                    map.context("the motion's nominal clock cannot be played; give a bpm or a beat map")?
                        .into(),
                    Vec::new(),
                )
            }
        };
        let name = self.file().map_or("the tempo".into(), |path| path.display().to_string());
        let curve = TempoCurve::new(&beats.map, self.offset);
        Ok((
            curve.with_context(|| format!("{name}: its beats are too close together to tell apart"))?,
            beats,
            warnings,
        ))
    }
}

/// As in `100 to 132 BPM, beat 0 at 0:00.000`.
pub fn describe_tempo(tempo: &TempoCurve) -> String {
    let (slowest, fastest) = (number(*tempo.bpm_range().start()), number(*tempo.bpm_range().end()));
    let range = if slowest == fastest { slowest } else { format!("{slowest} to {fastest}") };
    format!("{range} BPM, beat 0 at {:.3}", tempo.seconds_at(Beat(0.0)))
}
