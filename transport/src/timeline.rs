//! From the stream's frames to places in songs.

use std::ops::Range;
use std::sync::Arc;

use arrayvec::ArrayVec;

use crate::units::StreamFrame;
use crate::{Frame, Song};

const CAPACITY: usize = 32;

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
}

impl Segment {
    pub(crate) fn position_at(&self, frame: StreamFrame) -> Frame {
        if self.state != State::Playing {
            return self.position;
        }
        let straight = self.position.0 + (frame.0 - self.start.0);
        match &self.repeat {
            Some(Range { start, end }) if straight >= end.0 => {
                Frame(start.0 + (straight - end.0) % (end.0 - start.0))
            }
            _ => Frame(straight),
        }
    }

    /// The same course, restated from a later frame.
    pub(crate) fn continued_at(&self, start: StreamFrame) -> Self {
        Self { start, position: self.position_at(start), ..self.clone() }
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
}

/// The recent past and the planned future, in order. Real-time safe.
#[derive(Clone, Debug, Default)]
pub(crate) struct Timeline {
    segments: ArrayVec<Segment, CAPACITY>,
}

impl Timeline {
    /// `None` before the first segment.
    pub(crate) fn place_at(&self, frame: StreamFrame) -> Option<Place<'_>> {
        let begun = self.begun_by(frame);
        let segment = self.segments[..begun].last()?;
        let position = segment.position_at(frame);
        let to_next = self.segments.get(begun).map_or(Frame::NEVER.0, |next| next.start.0 - frame.0);
        let to_wrap = match (&segment.repeat, segment.state) {
            (Some(repeat), State::Playing) => repeat.end.0 - position.0,
            _ => Frame::NEVER.0,
        };
        Some(Place { segment, position, straight_for: to_next.min(to_wrap) })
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

    pub(crate) fn forget_after(&mut self, frame: StreamFrame) {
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
