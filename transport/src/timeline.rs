//! From the stream's frames to places in songs.

use std::ops::Range;
use std::sync::Arc;

use arrayvec::ArrayVec;
use player_motion::Pip;

use crate::launch::{Launches, Progress};
use crate::units::StreamFrame;
use crate::{Frame, Song};

const CAPACITY: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Playing,
    Paused,
    Stopped,
}

/// What plays from one frame of the stream until the next segment.
#[derive(Clone, Debug)]
pub(crate) struct Segment {
    pub start: StreamFrame,
    pub song: Arc<Song>,
    pub position: Frame,
    pub state: State,
    /// Not empty, and it ends after `position`.
    pub repeat: Option<Range<Frame>>,
    pub take: u32,
    /// How far loops had jumped back by `start`.
    pub looped_pips: i64,
    /// Where a loop last jumped back to in this take.
    pub wrapped_to: Option<Frame>,
}

impl Segment {
    /// The position, and how many times the loop has wrapped on the way there.
    fn course_to(&self, frame: StreamFrame) -> (Frame, i64) {
        if self.state != State::Playing {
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

    fn looped_pips_after(&self, wraps: i64) -> i64 {
        let pip_at = |frame| i64::from(self.song.unbounded_pip_at(frame).0);
        let each =
            self.repeat.as_ref().filter(|_| wraps > 0).map_or(0, |it| pip_at(it.end) - pip_at(it.start));
        self.looped_pips.saturating_add(wraps.saturating_mul(each))
    }

    fn wrapped_to_after(&self, wraps: i64) -> Option<Frame> {
        self.repeat.as_ref().filter(|_| wraps > 0).map(|repeat| repeat.start).or(self.wrapped_to)
    }

    /// The same course, restated from a later frame.
    pub(crate) fn continued_at(&self, start: StreamFrame) -> Self {
        let (position, wraps) = self.course_to(start);
        Self {
            start,
            position,
            looped_pips: self.looped_pips_after(wraps),
            wrapped_to: self.wrapped_to_after(wraps),
            ..self.clone()
        }
    }

    /// Where the song runs out, if it does.
    pub(crate) fn end(&self) -> Option<StreamFrame> {
        (self.state == State::Playing && self.repeat.is_none() && self.song.end != Frame::NEVER)
            .then(|| StreamFrame(self.start.0 + (self.song.end.0 - self.position.0).max(0)))
    }
}

/// A place in a song, and how long playing goes straight on from it.
pub(crate) struct Place<'a> {
    pub segment: &'a Segment,
    pub position: Frame,
    /// Frames until the next segment or the end of the loop; at least one.
    pub straight_for: i64,
    wraps: i64,
}

impl Place<'_> {
    pub(crate) fn wrapped_to(&self) -> Option<Pip> {
        self.segment.wrapped_to_after(self.wraps).map(|frame| self.segment.song.pip_at(frame))
    }

    pub(crate) fn progress(&self, pip: Pip) -> Progress {
        Progress {
            take: self.segment.take,
            pips: self.segment.looped_pips_after(self.wraps).saturating_add(pip.0.into()),
        }
    }
}

/// The recent past and the planned future, in order. Real-time safe.
#[derive(Clone, Debug, Default)]
pub(crate) struct Timeline {
    segments: ArrayVec<Segment, CAPACITY>,
    /// Up to here the timeline may have been acted on, and must not change.
    pub committed: StreamFrame,
    pub following: Option<Arc<Song>>,
    pub launches: Launches,
}

impl Timeline {
    pub(crate) fn copy_from(&mut self, Self { segments, committed, following, launches }: &Self) {
        self.segments.clone_from(segments);
        self.launches.copy_from(launches);
        self.following.clone_from(following);
        self.committed = *committed;
    }

    /// `None` before the first segment.
    pub(crate) fn place_at(&self, frame: StreamFrame) -> Option<Place<'_>> {
        let begun = self.begun_by(frame);
        let segment = self.segments[..begun].last()?;
        let (position, wraps) = segment.course_to(frame);
        let to_next = self.segments.get(begun).map_or(Frame::NEVER.0, |next| next.start.0 - frame.0);
        let to_wrap = match (&segment.repeat, segment.state) {
            (Some(repeat), State::Playing) => repeat.end.0 - position.0,
            _ => Frame::NEVER.0,
        };
        Some(Place { segment, position, straight_for: to_next.min(to_wrap), wraps })
    }

    pub(crate) fn first_frame(&self) -> Option<StreamFrame> {
        self.segments.first().map(|segment| segment.start)
    }

    pub(crate) fn last(&self) -> Option<&Segment> {
        self.segments.last()
    }

    pub(crate) fn room(&self) -> usize {
        self.segments.remaining_capacity()
    }

    /// Replaces whatever was planned from the segment's start on. There must be room.
    pub(crate) fn push(&mut self, segment: Segment) {
        self.forget_after(StreamFrame(segment.start.0 - 1));
        self.segments.push(segment);
    }

    /// Drops what was only planned for after `frame`, so that it can be planned afresh.
    pub(crate) fn commit(&mut self, frame: StreamFrame) {
        self.committed = self.committed.max(frame);
        self.forget_after(self.committed);
    }

    /// Pauses, for all time, at `frame` or at the last command if that is later.
    pub(crate) fn freeze(&mut self, frame: StreamFrame) {
        self.commit(frame);
        let Some(last) = self.segments.pop() else { return };
        let state = if last.state == State::Playing { State::Paused } else { last.state };
        let frozen = Segment {
            start: StreamFrame(-Frame::NEVER.0),
            state,
            ..last.continued_at(frame.max(last.start))
        };
        self.segments = [frozen].into_iter().collect();
    }

    /// Renumbers the frames for another stream.
    pub(crate) fn shift(&mut self, frames: i64) {
        self.segments.iter_mut().for_each(|segment| segment.start.0 += frames);
        self.committed.0 += frames;
    }

    fn forget_after(&mut self, frame: StreamFrame) {
        self.segments.truncate(self.begun_by(frame));
    }

    /// Drops the segments that had ended by `frame`.
    pub(crate) fn forget_before(&mut self, frame: StreamFrame) {
        self.segments.drain(..self.begun_by(frame).saturating_sub(1));
    }

    fn begun_by(&self, frame: StreamFrame) -> usize {
        self.segments.partition_point(|segment| segment.start <= frame)
    }
}
