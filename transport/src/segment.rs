//! One stretch of the timeline, in which the position follows one rule.

use std::ops::Range;
use std::sync::Arc;

use player_motion::Pip;

use crate::units::StreamFrame;
use crate::{Frame, Song};

/// Whether the position moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum PlayState {
    /// It moves, and the sound is heard.
    Playing,
    /// It stands still, to go on from there.
    Paused,
    /// It stands still, before a GO or at the end.
    Stopped,
}

/// Counts the seeks and the changes of song. Within one epoch the position only runs on, loops or takes a queued jump.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Epoch(u64);

/// A loop that has repeated, or a queued jump that has been taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Laps {
    /// Where it jumped to.
    pub start: Pip,
    /// Where it jumped from.
    pub end: Pip,
    /// How often it has, which is once at least.
    pub count: i64,
    /// Whether it was a queued jump, which may go either way.
    pub is_jump: bool,
}

/// A jump that waits for its bar line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QueuedJump {
    /// The first frame that is not played.
    pub from: Frame,
    /// The frame that is played in its place.
    pub to: Frame,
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
    /// It is not before `position`, nor after the end of the loop.
    pub jump: Option<QueuedJump>,
    /// The vamps that end by here are played straight through.
    pub released_until: Frame,
    /// The end of the last live loop that was released.
    pub runs_out_at: Frame,
    pub epoch: Epoch,
    /// How far loops had jumped back by `start`.
    pub looped_pips: i64,
    /// The last two loops or jumps of this epoch by `start`, the later one first.
    pub laps: [Option<Laps>; 2],
}

impl Segment {
    pub(crate) const NOTHING_RELEASED: Frame = Frame(i64::MIN);

    /// A song from this position, with no loop and no history.
    pub(crate) fn new(start: StreamFrame, song: Arc<Song>, position: Frame, state: PlayState) -> Self {
        Self {
            start,
            song,
            position,
            state,
            repeat: None,
            jump: None,
            released_until: Self::NOTHING_RELEASED,
            runs_out_at: Self::NOTHING_RELEASED,
            epoch: Epoch(0),
            looped_pips: 0,
            laps: [None; 2],
        }
    }

    /// The segment after a jump from this one. A live loop survives only a jump within its own song.
    pub(crate) fn jumped_to(self, song: Arc<Song>, position: Frame) -> Self {
        let repeat = self.live_loop().filter(|_| Arc::ptr_eq(&song, &self.song));
        Self { repeat, epoch: Epoch(self.epoch.0 + 1), ..Self::new(self.start, song, position, self.state) }
    }

    /// The same place and loop in a song's successor. Launches end, since they are known by their numbers.
    pub(crate) fn succeeded_by(self, song: Arc<Song>) -> Self {
        let is_over = self.position == self.song.last_frame() && self.state == PlayState::Stopped;
        let position = if is_over { song.last_frame() } else { self.position.min(song.last_frame()) };
        let repeat = self
            .live_loop()
            .map(|it| it.start..it.end.min(song.end))
            .filter(|it| position < it.end && !it.is_empty());
        let jump = self.jump.filter(|it| it.from <= song.end && it.to < song.end);
        Self { repeat, jump, released_until: self.released_until, ..self.jumped_to(song, position) }
    }

    /// The loop, unless it is a vamp's.
    fn live_loop(&self) -> Option<Range<Frame>> {
        self.repeat.clone().filter(|_| self.vamp_from(self.position).is_none())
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

    pub(crate) fn laps_after(&self, wraps: i64) -> [Option<Laps>; 2] {
        let Some(repeat) = self.repeat.as_ref().filter(|_| wraps > 0) else { return self.laps };
        let [start, end] = [repeat.start, repeat.end].map(|frame| self.song.grid.pip_at(frame));
        let same = self.laps[0].filter(|it| (it.start, it.end, it.is_jump) == (start, end, false));
        let count = same.map_or(0, |it| it.count).saturating_add(wraps);
        [Some(Laps { start, end, count, is_jump: false }), self.laps[usize::from(same.is_some())]]
    }

    /// A segment that plays the same, but starts at a later frame.
    pub(crate) fn continued_at(&self, start: StreamFrame) -> Self {
        let (position, wraps) = self.position_at(start);
        let (looped_pips, laps) = (self.looped_pips_after(wraps), self.laps_after(wraps));
        Self { start, position, looped_pips, laps, ..self.clone() }
    }

    /// The same, from where it reaches a later position by playing straight on.
    pub(crate) fn continued_to(&self, position: Frame) -> Self {
        self.continued_at(StreamFrame(self.start.0 + position.0 - self.position.0))
    }

    /// Where the song runs out, if it does.
    pub(crate) fn end(&self) -> Option<StreamFrame> {
        (self.state == PlayState::Playing && self.repeat.is_none() && self.song.end != Frame::NEVER)
            .then(|| StreamFrame(self.start.0 + (self.song.end.0 - self.position.0).max(0)))
    }
}
