//! What each command does to the timeline.

use std::ops::Range;
use std::sync::Arc;

use crate::timeline::{Segment, Timeline};
use crate::units::StreamFrame;
use crate::{Frame, Song, State};

/// Commands take effect in order, at the first frame whose pose no output can have sent yet.
///
/// Whoever sends a song must keep a handle to it until it is the only one left, so that the song is
/// never freed on a real-time thread.
#[derive(Clone, Debug)]
pub enum Command {
    Load {
        song: Arc<Song>,
        position: Frame,
        state: State,
    },
    Play,
    Pause,
    Stop,
    /// Seeking to or past the end of a loop releases it.
    Seek(Frame),
    /// Plays on to the end of the range and then repeats it. From beyond the end, it jumps to the start.
    Loop(Range<Frame>),
    ReleaseLoop,
}

#[derive(Default)]
pub(crate) struct Schedule {
    pub timeline: Timeline,
    /// Up to here the timeline may have been acted on, and must not change.
    committed: StreamFrame,
}

impl Schedule {
    /// Applies the commands at `frame`, and plans what follows the end of the song.
    /// While the timeline is full they are left in the iterator. Real-time safe.
    pub(crate) fn update(&mut self, frame: StreamFrame, mut commands: impl Iterator<Item = Command>) {
        self.committed = self.committed.max(frame);
        self.timeline.forget_after(self.committed);
        // One place is always kept for the ending.
        while self.timeline.room() >= 2
            && let Some(command) = commands.next()
        {
            self.apply(command);
        }
        if let Some(last) = self.timeline.last()
            && let Some(start) = last.end()
        {
            let position = Frame(last.song.end.0 - 1);
            self.timeline.push(Segment { start, position, state: State::Stopped, ..last.clone() });
        }
    }

    fn apply(&mut self, command: Command) {
        let start = self.committed;
        let current = self.timeline.last().map(|segment| segment.continued_at(start));
        let mut next = match (command, current) {
            (Command::Load { song, position, state }, _) => {
                Segment { start, song, position, state, repeat: None }
            }
            (_, None) => return,
            (Command::Play, Some(current)) => Segment { state: State::Playing, ..current },
            (Command::Pause, Some(current)) if current.state == State::Stopped => return,
            (Command::Pause, Some(current)) => Segment { state: State::Paused, ..current },
            (Command::Stop, Some(current)) => Segment { state: State::Stopped, repeat: None, ..current },
            (Command::Seek(position), Some(current)) => Segment { position, ..current },
            (Command::ReleaseLoop, Some(current)) => Segment { repeat: None, ..current },
            (Command::Loop(range), Some(current)) => {
                let range = range.start..range.end.min(current.song.end);
                if range.is_empty() {
                    return;
                }
                let position = if current.position < range.end { current.position } else { range.start };
                Segment { position, repeat: Some(range), ..current }
            }
        };
        next.position = next.position.min(Frame(next.song.end.0 - 1));
        next.repeat = next.repeat.filter(|repeat| next.position < repeat.end);
        self.timeline.push(next);
    }
}
