//! What the playhead plays. A song's clips are not here: the `animation` crate lays them on its grid.

use std::ops::Range;
use std::sync::Arc;

use player_motion::Seconds;
use player_sync::{FrameRate, Timecode};

use crate::sound::pages_of;
use crate::{BeatGrid, Bus, Click, Frame, Sound, Stem};

/// Playing from a place waits until this much of its sound is in memory. The reader is far ahead by its end.
const HEAD_START: Seconds = Seconds(0.25);
/// Any shorter, and a loop or a vamp would be all crossfade.
pub const SHORTEST_LOOP: Seconds = Seconds(0.01);

/// A part of a song that repeats until it is released.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vamp {
    /// Not empty, and within the song.
    pub frames: Range<Frame>,
    /// Whether a release leaves it at the next bar line, and not at its end.
    pub leaves_at_bar: bool,
}

/// Where a song lies in the timecode.
#[derive(Clone, Debug)]
pub struct SongTimecode {
    /// The label of its frame 0.
    pub start: Timecode,
    /// That of the timecode which is sent.
    pub rate: FrameRate,
    /// Where it is sent as sound, and at what gain.
    pub ltc: Option<(Bus, f32)>,
}

/// Sounds and their beats, prepared beforehand for the real-time threads.
#[derive(Clone, Debug)]
pub struct Song {
    /// Its place in the set list, from 0.
    pub number: usize,
    /// How often the show had been reloaded when this was made. It tells a song from its successor.
    pub revision: u32,
    /// What the status calls it.
    pub name: String,
    /// What is heard.
    pub stems: Arc<[Stem]>,
    /// Where its beats are.
    pub grid: BeatGrid,
    /// Where playing starts unless told otherwise.
    pub start: Frame,
    /// The stems are silent before this. It is later than `start` if the song counts in.
    pub sound_from: Frame,
    /// Where playing stops; [`Frame::NEVER`] to go on until told.
    pub end: Frame,
    /// Its metronome.
    pub click: Option<Click>,
    /// In order, and apart.
    pub vamps: Vec<Vamp>,
    /// Without one, no timecode is sent while it plays.
    pub timecode: Option<SongTimecode>,
}

impl Song {
    /// The first song of a set, which lasts as long as its one sound.
    pub fn new(name: &str, sound: Sound, grid: BeatGrid) -> Self {
        Self::of_stems(
            name,
            vec![Stem { bus: Bus::front(sound.channels), gain: 1.0, sound: sound.into() }],
            grid,
        )
    }

    /// The first song of a set, which lasts as long as its longest stem.
    pub fn of_stems(name: &str, stems: Vec<Stem>, grid: BeatGrid) -> Self {
        Self {
            number: 0,
            revision: 0,
            name: name.into(),
            start: Frame(0),
            sound_from: Frame(0),
            end: stems.iter().map(|stem| stem.sound.length).max().unwrap_or_default(),
            stems: stems.into(),
            grid,
            click: None,
            vamps: Vec::new(),
            timecode: None,
        }
    }

    /// Where the position stays once the song has ended.
    pub fn last_frame(&self) -> Frame {
        Frame(self.end.0 - 1)
    }

    /// Whether it could be played from there at once. Real-time safe.
    pub fn is_ready_at(&self, position: Frame) -> bool {
        self.has_sound_of(position..Frame(position.0 + self.grid.rate.frame_at(HEAD_START).0))
    }

    pub(crate) fn has_sound_of(&self, frames: Range<Frame>) -> bool {
        pages_of(frames).all(|page| self.stems.iter().all(|stem| stem.sound.has(page)))
    }
}
