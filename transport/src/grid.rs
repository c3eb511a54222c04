//! A song's tempo and bars.

use std::ops::RangeInclusive;

use player_motion::{Bar, Bars, Beat, Pip, Seconds, TempoCurve};

use crate::{Frame, SampleRate};

/// A named place in a song.
#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    /// What the operator calls it.
    pub name: String,
    /// Where it starts. It lasts until the next section.
    pub beat: Beat,
}

/// Where a song's beats, bars and sections fall among its frames. Its methods are real-time safe.
#[derive(Clone, Debug)]
pub struct BeatGrid {
    /// From seconds to beats and back.
    pub tempo: TempoCurve,
    /// The rate at which the frames are counted.
    pub rate: SampleRate,
    /// Where the bar lines are.
    pub bars: Bars,
    /// In order.
    pub sections: Vec<Section>,
}

impl BeatGrid {
    /// With four beats to a bar, and no sections.
    pub fn new(tempo: TempoCurve, rate: SampleRate) -> Self {
        Self { tempo, rate, bars: Bars::default(), sections: Vec::new() }
    }

    /// The frame nearest to a beat.
    pub fn frame_of(&self, beat: Beat) -> Frame {
        self.rate.frame_at(self.tempo.seconds_at(beat))
    }

    /// The time in the song at which a frame starts.
    pub fn seconds_at(&self, frame: Frame) -> Seconds {
        self.rate.seconds_at(frame)
    }

    /// The tempo at a frame, in beats a minute.
    pub fn bpm_at(&self, frame: Frame) -> f64 {
        self.tempo.bpm_at(self.seconds_at(frame))
    }

    /// The pip that a frame belongs to. Outside a bounded beat map it is the map's first or last.
    pub fn pip_at(&self, frame: Frame) -> Pip {
        let bounds = self.mapped_pips();
        self.unbounded_pip_at(frame).clamp(*bounds.start(), *bounds.end())
    }

    /// The bar that a frame belongs to, also outside a bounded beat map.
    pub fn bar_at(&self, frame: Frame) -> Bar {
        self.bars.at(self.unbounded_pip_at(frame))
    }

    /// The pips that the beat map covers: all of them, if it extrapolates.
    pub fn mapped_pips(&self) -> RangeInclusive<Pip> {
        match self.tempo.bounds() {
            Some(beats) => beats.start().pip()..=beats.end().pip(),
            None => Pip(i32::MIN)..=Pip(i32::MAX),
        }
    }

    /// The first frame after this one at which [`BeatGrid::pip_at`] changes.
    pub(crate) fn next_pip_frame(&self, frame: Frame) -> Frame {
        match self.pip_at(frame) {
            pip if pip == *self.mapped_pips().end() => Frame::NEVER,
            Pip(pip) => self.frame_of(Pip(pip + 1).beat()).max(Frame(frame.0 + 1)),
        }
    }

    /// Pips start on whole frames, exactly where [`BeatGrid::frame_of`] puts them. Otherwise a loop that ends
    /// on a beat would show the pip after its end for a fraction of a frame.
    pub(crate) fn unbounded_pip_at(&self, frame: Frame) -> Pip {
        let near = self.tempo.beat_at(Seconds((frame.0 as f64 + 0.5) / f64::from(self.rate.0))).pip();
        let (before, after) = (Pip(near.0.saturating_sub(1)), Pip(near.0.saturating_add(1)));
        [after, near].into_iter().find(|pip| self.frame_of(pip.beat()) <= frame).unwrap_or(before)
    }
}

/// The place among these, which are in order, of the one that holds a pip.
pub fn section_at(sections: &[Section], pip: Pip) -> Option<usize> {
    let next_pip = Pip(pip.0.saturating_add(1));
    sections.partition_point(|section| section.beat.0 < next_pip.beat().0).checked_sub(1)
}
