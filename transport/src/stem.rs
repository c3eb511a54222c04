//! What is heard of a song, and on which of the device's outputs.

use std::sync::Arc;

use crate::{Frame, Sound};

/// What turns a bus down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fader {
    /// The volume, and a panic.
    Master,
    /// Only a panic. The band must hear its click whatever the audience hears.
    Panic,
    /// Nothing. A reader loses timecode that fades.
    Fixed,
}

/// Some of the device's outputs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bus {
    /// From 0. Mono plays on all of them; otherwise channel n goes to the nth.
    pub outputs: Vec<usize>,
    /// What turns it down.
    pub fader: Fader,
}

impl Bus {
    /// Where a sound of this many channels goes in a show that names no bus.
    pub fn front(channels: usize) -> Self {
        Self { outputs: (0..channels.max(2)).collect(), fader: Fader::Master }
    }

    /// Each channel of a sound, with an output that it goes to.
    pub fn routes(&self, channels: usize) -> impl Iterator<Item = (usize, usize)> {
        let all = self.outputs.iter().enumerate();
        all.filter(move |it| channels == 1 || it.0 < channels).map(move |(nth, &it)| (nth % channels, it))
    }
}

/// One of the sounds of a song. They all start at its frame 0.
#[derive(Clone, Debug)]
pub struct Stem {
    /// What is heard.
    pub sound: Arc<Sound>,
    /// A factor.
    pub gain: f32,
    /// Where it is heard.
    pub bus: Bus,
}

impl PartialEq for Stem {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.sound, &other.sound) && (self.gain, &self.bus) == (other.gain, &other.bus)
    }
}

/// A song's metronome.
#[derive(Clone, Debug, PartialEq)]
pub struct Click {
    /// A factor.
    pub gain: f32,
    /// Where it is heard.
    pub bus: Bus,
    /// It counts in up to here, also where the beat map has no beats.
    pub counts_until: Frame,
    /// Whether it goes on after that.
    pub goes_on: bool,
}

/// Through the whole song, with the music.
impl Default for Click {
    fn default() -> Self {
        Self { gain: 1.0, bus: Bus::front(1), counts_until: Frame(-Frame::NEVER.0), goes_on: true }
    }
}
