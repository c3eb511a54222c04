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
    /// The song to play without a gap when the one numbered just before it ends.
    Follow(Option<Arc<Song>>),
    Play,
    Pause,
    /// Stays where it is, and releases a loop.
    Stop,
    /// Seeking to or past the end of a loop releases it. Any seek ends the launched clips.
    Seek(Frame),
    /// Plays on to the end of the range and then repeats it. From beyond the end, it seeks to the start.
    Loop(Range<Frame>),
    ReleaseLoop,
    /// Starts one of a track's launchable clips on the next bar.
    Launch {
        track: usize,
        clip: usize,
    },
}

/// Applies the commands at `frame`, and plans what follows the end of the song.
/// While the timeline is full they are left in the iterator. Real-time safe.
pub(crate) fn update(
    timeline: &mut Timeline,
    frame: StreamFrame,
    mut commands: impl Iterator<Item = Command>,
) {
    timeline.commit(frame);
    // One place is always kept for the ending. All commands at one frame share one segment.
    while timeline.room() > usize::from(timeline.last().is_none_or(|last| last.start < timeline.committed))
        && let Some(command) = commands.next()
    {
        if let Some(mut next) = apply(timeline, command) {
            next.position = next.position.min(next.song.last_frame());
            next.repeat = next.repeat.filter(|repeat| next.position < repeat.end);
            timeline.push(next);
        }
    }
    if timeline.room() > 0
        && let Some(ending) = ending(timeline)
    {
        timeline.push(ending);
    }
}

/// The segment that a command starts, if it starts one.
fn apply(timeline: &mut Timeline, command: Command) -> Option<Segment> {
    let start = timeline.committed;
    let current = timeline.last().map(|segment| segment.continued_at(start));
    let new_take = current.as_ref().map_or(0, |current| current.take.wrapping_add(1));
    let sought =
        |current: Segment, position| Segment { position, take: new_take, wrapped_to: None, ..current };
    match command {
        Command::Load { song, position, state } => Some(Segment {
            start,
            song,
            position,
            state,
            repeat: None,
            take: new_take,
            looped_pips: 0,
            wrapped_to: None,
        }),
        Command::Follow(song) => {
            timeline.following = song;
            None
        }
        Command::Launch { track, clip } => {
            timeline.launches.add(track, clip, &current?);
            None
        }
        Command::Play => {
            current.filter(|it| it.state != State::Playing).map(|it| Segment { state: State::Playing, ..it })
        }
        Command::Pause => {
            current.filter(|it| it.state == State::Playing).map(|it| Segment { state: State::Paused, ..it })
        }
        Command::Stop => Some(Segment { state: State::Stopped, repeat: None, ..current? }),
        Command::Seek(position) => Some(sought(current?, position)),
        Command::ReleaseLoop => {
            current.filter(|it| it.repeat.is_some()).map(|it| Segment { repeat: None, ..it })
        }
        Command::Loop(range) => {
            let current = current?;
            let range =
                Some(range.start..range.end.min(current.song.end)).filter(|range| !range.is_empty())?;
            let current = if current.position < range.end { current } else { sought(current, range.start) };
            Some(Segment { repeat: Some(range), ..current })
        }
    }
}

fn ending(timeline: &Timeline) -> Option<Segment> {
    let last = timeline.last()?;
    let start = last.end()?;
    Some(match timeline.following.clone().filter(|next| next.number == last.song.number + 1) {
        Some(song) => Segment {
            start,
            position: song.start,
            song,
            take: last.take.wrapping_add(1),
            wrapped_to: None,
            ..last.clone()
        },
        None => Segment { start, position: last.song.last_frame(), state: State::Stopped, ..last.clone() },
    })
}
