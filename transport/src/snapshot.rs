use std::ops::Range;
use std::sync::Arc;

use crate::clock_filter::Line;
use crate::timeline::Timeline;
use crate::units::StreamFrame;
use crate::{Frame, Song, State};

/// When each frame is heard, and what it holds.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub(crate) line: Option<Line>,
    /// The first frame that the device has not been given.
    pub(crate) rendered: StreamFrame,
    pub(crate) timeline: Timeline,
    pub(crate) commands_applied: u64,
}

/// Where the next command will find the playhead. That is a little ahead of what is heard.
#[derive(Clone, Debug)]
pub struct Frontier<'a> {
    pub song: &'a Arc<Song>,
    pub state: State,
    pub position: Frame,
    pub repeat: Option<Range<Frame>>,
}

impl Snapshot {
    /// `clone` would move the lists' unused room too, which is most of a callback's work.
    pub(crate) fn copy_from(&mut self, Self { line, rendered, timeline, commands_applied }: &Self) {
        (self.line, self.rendered, self.commands_applied) = (*line, *rendered, *commands_applied);
        self.timeline.copy_from(timeline);
    }

    pub fn has_song(&self) -> bool {
        self.timeline.last().is_some()
    }

    pub fn frontier(&self) -> Option<Frontier<'_>> {
        let place = self.timeline.place_at(self.timeline.committed)?;
        let segment = place.segment;
        Some(Frontier {
            song: &segment.song,
            state: segment.state,
            position: place.position,
            repeat: segment.repeat.clone(),
        })
    }
}
