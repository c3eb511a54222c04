//! Goes through the timeline without missing a frame, for an output whose messages fall between the pips.

use std::ops::Range;

use player_motion::Seconds;

use crate::clock_filter::ClockLine;
use crate::units::StreamFrame;
use crate::{Frame, HostTime, PlayState, Snapshot, Song};

/// What should have been sent longer ago than this is left out.
const LONGEST_BACKLOG: Seconds = Seconds(0.1);

/// A part of the timeline with no jump in it.
pub struct Stretch<'a> {
    /// What is heard.
    pub song: &'a Song,
    /// Whether the position moves.
    pub state: PlayState,
    /// The song's. Unless it plays, they are none, and start where it stands.
    pub frames: Range<Frame>,
    first: StreamFrame,
    line: ClockLine,
}

impl Stretch<'_> {
    /// When one of its frames is heard.
    pub fn time_of(&self, frame: Frame) -> HostTime {
        self.line.time_of(StreamFrame(self.first.0 + frame.0 - self.frames.start.0))
    }
}

/// Start a new one after a change of playhead. Real-time safe.
#[derive(Default)]
pub struct TimelineWalk {
    reached: Option<StreamFrame>,
}

impl TimelineWalk {
    /// The next stretch of what is heard by `ahead` of now. The playhead must have been told of that much lead.
    pub fn next<'a>(&mut self, snapshot: &'a Snapshot, now: HostTime, ahead: Seconds) -> Option<Stretch<'a>> {
        let line = snapshot.line?;
        let until = now.min(snapshot.starves_at()?) + ahead;
        let earliest =
            line.frame_at(until + Seconds(-LONGEST_BACKLOG.0)).max(snapshot.timeline.first_frame()?);
        let first = self.reached.unwrap_or(earliest).max(earliest);
        let place = snapshot.timeline.place_at(first)?;
        let count = Some(place.straight_for.min(line.frame_at(until).0 - first.0)).filter(|&it| it > 0)?;
        self.reached = Some(StreamFrame(first.0 + count));
        let (song, state) = (&*place.segment.song, place.segment.state);
        let end = Frame(place.position.0 + if state == PlayState::Playing { count } else { 0 });
        Some(Stretch { song, state, frames: place.position..end, first, line })
    }
}
