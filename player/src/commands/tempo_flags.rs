//! The flags that give a song its beats.

use std::path::{Path, PathBuf};

use clap::ArgGroup;
use player_motion::{Exact, Seconds};
use player_show::TempoSource;

use super::beat_flags::BeatFlags;
use crate::values;

#[derive(clap::Args)]
#[command(group = ArgGroup::new("tracks").arg("track").requires("beat_map"))]
pub(crate) struct TempoFlags {
    /// Where the song's beats are: a tempo file, such as a beat list, MIDI or a DAW's project
    #[arg(long, value_name = "FILE", group = "found", conflicts_with_all = ["bpm", "beat_zero"])]
    pub beat_map: Option<PathBuf>,
    /// Listen to the song for its beats, bars and sections
    #[arg(long, group = "found", conflicts_with_all = ["bpm", "beat_zero"])]
    pub find_beats: bool,
    #[command(flatten)]
    beats: BeatFlags,
    /// The song's tempo, if it is steady
    #[arg(long, value_name = "N", value_parser = values::bpm)]
    pub bpm: Option<Exact>,
    /// The time of beat 0 in a song of steady tempo [default: 0 with --bpm]
    #[arg(long, value_name = "SECONDS", value_parser = values::exact_time, allow_hyphen_values = true)]
    beat_zero: Option<Exact>,
    /// Move every beat this much later, for a file that starts with its encoder's delay
    #[arg(long, value_name = "MS", default_value = "0", value_parser = values::milliseconds, allow_negative_numbers = true)]
    beat_offset: Seconds,
}

impl TempoFlags {
    pub(super) fn any_given(&self) -> bool {
        let is_typed = self.bpm.is_some() || self.beat_zero.is_some() || self.beat_offset.0 != 0.0;
        is_typed || self.beat_map.is_some() || self.beats.changes_the_beats()
    }

    pub(super) fn source(self, audio: Option<&Path>) -> TempoSource {
        let Self { beat_map, find_beats, beats, bpm, beat_zero, beat_offset: offset } = self;
        let heard_in = audio.filter(|_| find_beats).map(Path::to_owned);
        TempoSource { beat_map, heard_in, options: beats.options(), bpm, beat_zero, offset }
    }
}
