//! One stretch of the timeline, in which the position follows one rule.

use std::ops::Range;
use std::sync::Arc;

use player_motion::Pip;

use crate::units::StreamFrame;
use crate::{Frame, Song};

/// Whether the position moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayState {
    /// It moves, and the sound is heard.
    Playing,
    /// It stands still, to go on from there.
    Paused,
    /// It stands still, before a GO or at the end.
    Stopped,
}

/// Counts the seeks and the changes of song. Within one epoch the position only runs on or loops.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Epoch(u64);

/// A loop that has repeated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Laps {
    /// Where it jumped back to.
    pub start: Pip,
    /// Where it jumped back from.
    pub end: Pip,
    /// How often it has, which is once at least.
    pub count: i64,
}

/// What plays from one frame of the stream until the next segment.
#[derive(Clone, Debug)]
pub(crate) struct Segment {
    pub start: StreamFrame,
    pub song: Arc<Song>,
    pub position: Frame,
    pub state: PlayState,
    /// The loop. It is not empty, and it ends after `position`.
    pub repeat: Option<Range<Frame>>,
    pub epoch: Epoch,
    /// How far loops had jumped back by `start`.
    pub looped_pips: i64,
    /// The loop that last jumped back in this epoch, by `start`.
    pub laps: Option<Laps>,
}

impl Segment {
    /// A song from this position, with no loop and no history.
    pub(crate) fn new(start: StreamFrame, song: Arc<Song>, position: Frame, state: PlayState) -> Self {
        Self { start, song, position, state, repeat: None, epoch: Epoch(0), looped_pips: 0, laps: None }
    }

    /// The segment after a jump from this one. A loop survives only a jump within its own song.
    pub(crate) fn jumped_to(self, song: Arc<Song>, position: Frame) -> Self {
        let repeat = self.repeat.filter(|_| Arc::ptr_eq(&song, &self.song));
        Self { repeat, epoch: Epoch(self.epoch.0 + 1), ..Self::new(self.start, song, position, self.state) }
    }

    /// The same place and loop in a song's successor. Launches end, since they are known by their numbers.
    pub(crate) fn succeeded_by(self, song: Arc<Song>) -> Self {
        let is_over = self.position == self.song.last_frame() && self.state == PlayState::Stopped;
        let position = if is_over { song.last_frame() } else { self.position.min(song.last_frame()) };
        let repeat = self
            .repeat
            .clone()
            .map(|it| it.start..it.end.min(song.end))
            .filter(|it| position < it.end && !it.is_empty());
        Self { repeat, ..self.jumped_to(song, position) }
    }

    /// The position at a frame of the stream, and how many times the loop has wrapped on the way there.
    pub(crate) fn position_at(&self, frame: StreamFrame) -> (Frame, i64) {
        if self.state != PlayState::Playing {
            return (self.position, 0);
        }
        let straight = self.position.0 + (frame.0 - self.start.0);
        match &self.repeat {
            Some(Range { start, end }) if straight >= end.0 => {
                let (past, length) = (straight - end.0, end.0 - start.0);
                (Frame(start.0 + past % length), 1 + past / length)
            }
            _ => (Frame(straight), 0),
        }
    }

    pub(crate) fn looped_pips_after(&self, wraps: i64) -> i64 {
        let pip_at = |frame| i64::from(self.song.grid.unbounded_pip_at(frame).0);
        let each =
            self.repeat.as_ref().filter(|_| wraps > 0).map_or(0, |it| pip_at(it.end) - pip_at(it.start));
        self.looped_pips.saturating_add(wraps.saturating_mul(each))
    }

    pub(crate) fn laps_after(&self, wraps: i64) -> Option<Laps> {
        let Some(repeat) = self.repeat.as_ref().filter(|_| wraps > 0) else { return self.laps };
        let [start, end] = [repeat.start, repeat.end].map(|frame| self.song.grid.pip_at(frame));
        let before = self.laps.filter(|it| (it.start, it.end) == (start, end)).map_or(0, |it| it.count);
        Some(Laps { start, end, count: before.saturating_add(wraps) })
    }

    /// A segment that plays the same, but starts at a later frame.
    pub(crate) fn continued_at(&self, start: StreamFrame) -> Self {
        let (position, wraps) = self.position_at(start);
        let (looped_pips, laps) = (self.looped_pips_after(wraps), self.laps_after(wraps));
        Self { start, position, looped_pips, laps, ..self.clone() }
    }

    /// Where the song runs out, if it does.
    pub(crate) fn end(&self) -> Option<StreamFrame> {
        (self.state == PlayState::Playing && self.repeat.is_none() && self.song.end != Frame::NEVER)
            .then(|| StreamFrame(self.start.0 + (self.song.end.0 - self.position.0).max(0)))
    }
}
