//! From the stream's frames to places in songs.

use std::sync::Arc;

use arrayvec::ArrayVec;

use crate::launch::Launches;
use crate::segment::Segment;
use crate::units::StreamFrame;
use crate::{Frame, PlayState, Song};

const CAPACITY: usize = 128;

/// A place in a song, and how long playing goes straight on from it.
pub(crate) struct Place<'a> {
    pub segment: &'a Segment,
    pub position: Frame,
    /// Frames until the next segment or the end of the loop; at least one.
    pub straight_for: i64,
    /// How many times the loop has wrapped since the segment started.
    pub wraps: i64,
}

/// The recent past and the planned future, in order. Real-time safe.
#[derive(Clone, Debug, Default)]
pub(crate) struct Timeline {
    segments: ArrayVec<Segment, CAPACITY>,
    /// Up to here the timeline may have been acted on, and must not change.
    pub committed: StreamFrame,
    /// The song that plays without a gap when the one numbered just before it ends.
    pub following: Option<Arc<Song>>,
    /// The song that is to take the place of an earlier revision's.
    pub successor: Option<Arc<Song>>,
    pub launches: Launches,
}

impl Timeline {
    pub(crate) fn copy_from(&mut self, Self { segments, committed, following, successor, launches }: &Self) {
        self.segments.clone_from(segments);
        self.launches.copy_from(launches);
        self.following.clone_from(following);
        self.successor.clone_from(successor);
        self.committed = *committed;
    }

    /// `None` before the first segment.
    pub(crate) fn place_at(&self, frame: StreamFrame) -> Option<Place<'_>> {
        let begun = self.begun_by(frame);
        let segment = self.segments[..begun].last()?;
        let (position, wraps) = segment.position_at(frame);
        let to_next = self.segments.get(begun).map_or(Frame::NEVER.0, |next| next.start.0 - frame.0);
        let to_wrap = match (&segment.repeat, segment.state) {
            (Some(repeat), PlayState::Playing) => repeat.end.0 - position.0,
            _ => Frame::NEVER.0,
        };
        Some(Place { segment, position, straight_for: to_next.min(to_wrap), wraps })
    }

    /// The place at a frame if there is one, and for how many frames that goes straight on.
    pub(crate) fn run_at(&self, frame: StreamFrame) -> (Option<Place<'_>>, i64) {
        let (place, to_first) =
            (self.place_at(frame), self.first_frame().map_or(i64::MAX, |it| it.0 - frame.0));
        let straight_for = place.as_ref().map_or(to_first, |place| place.straight_for);
        (place, straight_for)
    }

    /// For each change of song, the first segment of the new song.
    pub(crate) fn song_changes(&self) -> impl Iterator<Item = &Segment> {
        self.segments
            .windows(2)
            .filter(|pair| pair[0].song.number != pair[1].song.number)
            .map(|pair| &pair[1])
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

    /// Replaces the whole timeline by a pause at `frame` or at the last command if that is later.
    pub(crate) fn freeze(&mut self, frame: StreamFrame) {
        self.commit(frame);
        let Some(last) = self.segments.pop() else { return };
        let state = if last.state == PlayState::Playing { PlayState::Paused } else { last.state };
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
