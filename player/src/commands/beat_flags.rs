//! The flags that say how a song's beats are read or heard, and that correct them.

use std::path::PathBuf;

use player_beats::{Correction, Origin, TempoOptions};
use player_motion::Exact;

use crate::values;

// Those that apply wherever the beats come from.
#[derive(clap::Args)]
pub(crate) struct CountFlags {
    /// Which beat of a tempo file, or of those that are found, is beat 0
    #[arg(long, default_value = "downbeat", value_parser = values::choice::<Origin>())]
    origin: Origin,
    /// Which song or chart, of a tempo file that holds several
    #[arg(long, value_name = "NAME")]
    track: Option<String>,
    /// Keep every second beat
    #[arg(long, conflicts_with = "double")]
    half: bool,
    /// Add a beat between each two
    #[arg(long)]
    double: bool,
    /// Move the beats and bar lines this many beats later, after halving or doubling
    #[arg(long, value_name = "BEATS", value_parser = values::exact, allow_hyphen_values = true)]
    shift: Option<Exact>,
}

impl CountFlags {
    pub(super) fn options(&self) -> TempoOptions {
        let corrections = Correction::chosen(self.half, self.double, self.shift.clone());
        TempoOptions {
            origin: self.origin,
            track: self.track.clone(),
            corrections,
            ..TempoOptions::default()
        }
    }
}

#[derive(clap::Args)]
pub(crate) struct BeatFlags {
    /// About what tempo to listen for, from 40 to 240
    #[arg(long, value_name = "BPM", value_parser = values::tempo_hint)]
    tempo_hint: Option<f64>,
    /// BeatNet's wheel, its folder, or none [default: PLAYER_BEAT_MODEL, or the wheel that is installed]
    #[arg(long, value_name = "PATH")]
    model: Option<PathBuf>,
    #[command(flatten)]
    count: CountFlags,
}

impl BeatFlags {
    /// Whether they ask for other beats than would be found without them.
    pub(super) fn changes_the_beats(&self) -> bool {
        self.tempo_hint.is_some() || !self.count.options().corrections.is_empty()
    }

    pub(super) fn is_for_listening(&self) -> bool {
        self.tempo_hint.is_some() || self.model.is_some()
    }

    pub(super) fn options(self) -> TempoOptions {
        TempoOptions { tempo_hint: self.tempo_hint, model: self.model, ..self.count.options() }
    }
}
