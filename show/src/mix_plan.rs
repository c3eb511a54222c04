//! What a show asks to be heard, and on which outputs.

use std::path::PathBuf;

use player_motion::{Beat, Seconds};
use player_transport::Bus;

use crate::At;

/// A line of the `[buses]` table.
#[derive(Clone, Debug)]
pub struct BusPlan {
    /// Where it is written.
    pub line: usize,
    /// In lower case.
    pub name: String,
    /// Its outputs.
    pub bus: Bus,
}

impl BusPlan {
    pub(crate) const MAIN: &str = "main";
    pub(crate) const CLICK: &str = "click";
    pub(crate) const TIMECODE: &str = "timecode";
}

/// A place in a song.
#[derive(Clone, Copy, Debug)]
pub enum SongPoint {
    /// By its beats.
    Beat(Beat),
    /// From the first sample of its files.
    Time(Seconds),
}

/// One of a song's audio files.
#[derive(Clone, Debug)]
pub struct StemPlan {
    /// Its path.
    pub audio: At<PathBuf>,
    /// `None` is all of the device, in a show that names no bus.
    pub bus: Option<Bus>,
    /// Added to the song's.
    pub gain_db: f64,
}

/// All of a song's sound but its `audio`.
#[derive(Debug, Default)]
pub struct MixPlan {
    /// They play along with the `audio`.
    pub stems: Vec<StemPlan>,
    /// That of the `audio`, as [`StemPlan::bus`].
    pub bus: Option<Bus>,
    /// For the `audio` and the stems, but not for timecode.
    pub gain_db: f64,
    /// As [`StemPlan::bus`].
    pub click_bus: Option<Bus>,
    /// The click's own gain.
    pub click_db: f64,
    /// Bars of click before the first bar that is played.
    pub count_in: u8,
    /// Where the song starts, if not with its files.
    pub start: Option<At<SongPoint>>,
    /// Where it ends, if not with the longest of them.
    pub end: Option<At<SongPoint>>,
}
