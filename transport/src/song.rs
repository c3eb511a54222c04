//! What the playhead plays. A song's clips are not here: the `animation` crate lays them on its grid.

use std::sync::Arc;

use crate::{BeatGrid, Frame, SampleRate};

/// Decoded audio.
#[derive(Clone, Debug)]
pub struct Sound {
    /// It must be the rate of the device that plays it.
    pub rate: SampleRate,
    /// At least one. Mono plays on the device's first two outputs; otherwise channel n goes to output n.
    pub channels: usize,
    /// Frame after frame, each with a sample for every channel.
    pub samples: Vec<f32>,
}

impl Sound {
    /// No frames at all. The mixer plays silence wherever a sound has none.
    pub fn silence(rate: SampleRate) -> Self {
        Self { rate, channels: 1, samples: Vec::new() }
    }

    /// The frame after the last.
    pub fn length(&self) -> Frame {
        Frame((self.samples.len() / self.channels) as i64)
    }
}

/// A sound and its beats, prepared beforehand for the real-time threads.
#[derive(Debug)]
pub struct Song {
    /// Its place in the set list, from 0.
    pub number: usize,
    /// How often the show had been reloaded when this was made. It tells a song from its successor.
    pub revision: u32,
    /// What the status calls it.
    pub name: String,
    /// What is heard.
    pub sound: Arc<Sound>,
    /// Where its beats are.
    pub grid: BeatGrid,
    /// Where playing starts unless told otherwise.
    pub start: Frame,
    /// Where playing stops; [`Frame::NEVER`] to go on until told.
    pub end: Frame,
    /// Whether a metronome is mixed in.
    pub click: bool,
}

impl Song {
    /// The first song of a set, which lasts as long as its sound.
    pub fn new(name: &str, sound: impl Into<Arc<Sound>>, grid: BeatGrid) -> Self {
        let sound = sound.into();
        Self {
            number: 0,
            revision: 0,
            name: name.into(),
            start: Frame(0),
            end: sound.length(),
            sound,
            grid,
            click: false,
        }
    }

    /// Where the position stays once the song has ended.
    pub fn last_frame(&self) -> Frame {
        Frame(self.end.0 - 1)
    }
}
