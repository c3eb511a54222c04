//! What each command does to the timeline.

use std::ops::Range;
use std::sync::Arc;

use player_motion::Pip;

use crate::PlayState::{Paused, Playing, Stopped};
use crate::segment::Segment;
use crate::timeline::Timeline;
use crate::units::StreamFrame;
use crate::{Frame, PlayState, Song};

/// Commands take effect in order, at the first frame whose pose no output can have sent yet.
///
/// By then the playhead may have run on into the next song, so a command about a place names its song.
/// Whoever sends a song must keep a handle to it until it is the only one left, so that the song is
/// never freed on a real-time thread.
#[derive(Clone, Debug)]
pub enum Command {
    /// Starts afresh, with no loop and no launched clip.
    Load {
        /// It may be the one that is playing.
        song: Arc<Song>,
        /// Where in that song.
        position: Frame,
        /// Whether it plays from there.
        state: PlayState,
    },
    /// The song to play without a gap when the one numbered just before it ends.
    Follow(Option<Arc<Song>>),
    /// Takes the place of the song that is playing, on its next bar line. It does so at once if that is not
    /// playing, or if another command names a song.
    Replace(Arc<Song>),
    /// Plays on from where it is.
    Play,
    /// Stays where it is, if it was playing.
    Pause,
    /// Stays where it is. A loop stays armed.
    Stop,
    /// Seeking to or past the end of a loop releases it. Any seek ends the launched clips.
    Seek(Arc<Song>, Frame),
    /// Plays on to the end of the range and then repeats it. From beyond the end, it seeks to the start.
    Loop(Arc<Song>, Range<Frame>),
    /// Lets the loop run out.
    ReleaseLoop,
    /// Starts a clip on the next bar, unless its song is over.
    Launch {
        /// The song's number.
        song: usize,
        /// The rig's number.
        track: usize,
        /// The clip's place among those that the track can launch.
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
    if timeline.room() > 1
        && let Some(succession) = succession(timeline)
    {
        timeline.push(succession);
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
    let mut current = timeline.last().map(|segment| segment.continued_at(start));
    if matches!(
        command,
        Command::Load { .. } | Command::Seek(..) | Command::Loop(..) | Command::Launch { .. }
    ) && let Some(song) = timeline.successor.take()
        && let Some(old) = current.take_if(|it| it.song.revision < song.revision)
    {
        timeline.push(current.insert(old.succeeded_by(song)).clone());
    }
    match command {
        Command::Replace(song) => {
            timeline.successor = Some(song);
            None
        }
        Command::Load { song, position, state } => Some(match current {
            Some(current) => Segment { state, repeat: None, ..current.jumped_to(song, position) },
            None => Segment::new(start, song, position, state),
        }),
        Command::Follow(song) => {
            timeline.following = song;
            None
        }
        Command::Launch { song, track, clip } => {
            timeline.launches.add(track, clip, &current.filter(|it| it.song.number == song)?);
            None
        }
        Command::Play => current.filter(|it| it.state != Playing).map(|it| Segment { state: Playing, ..it }),
        Command::Pause => current.filter(|it| it.state == Playing).map(|it| Segment { state: Paused, ..it }),
        Command::Stop => Some(Segment { state: Stopped, ..current? }),
        Command::Seek(song, position) => Some(current?.jumped_to(song, position)),
        Command::ReleaseLoop => {
            current.filter(|it| it.repeat.is_some()).map(|it| Segment { repeat: None, ..it })
        }
        Command::Loop(song, range) => {
            let range = Some(range.start..range.end.min(song.end)).filter(|range| !range.is_empty())?;
            let current = current?;
            let is_ahead = Arc::ptr_eq(&current.song, &song) && current.position < range.end;
            let current = if is_ahead { current } else { current.jumped_to(song, range.start) };
            Some(Segment { repeat: Some(range), ..current })
        }
    }
}

/// The segment in which a song's successor takes over. Until that has been committed, it is planned afresh each time.
fn succession(timeline: &mut Timeline) -> Option<Segment> {
    let revision = timeline.last()?.song.revision;
    timeline.successor.take_if(|song| song.revision <= revision);
    let (song, now) = (timeline.successor.clone()?, timeline.last()?.continued_at(timeline.committed));
    let grid = &now.song.grid;
    let bar_line = grid.frame_of(Pip(grid.bars.at(grid.unbounded_pip_at(now.position)).end as i32).beat());
    let until = now.repeat.as_ref().map_or(bar_line, |it| it.end.min(bar_line));
    let waits = now.state == Playing && until < now.song.end.min(song.end);
    let start = StreamFrame(now.start.0 + if waits { (until.0 - now.position.0).max(0) } else { 0 });
    Some(now.continued_at(start).succeeded_by(song))
}

/// The segment that starts where the song runs out.
fn ending(timeline: &Timeline) -> Option<Segment> {
    let last = timeline.last()?;
    let last = Segment { start: last.end()?, ..last.clone() };
    Some(match timeline.following.as_ref().filter(|next| next.number == last.song.number + 1) {
        Some(song) => last.jumped_to(Arc::clone(song), song.start),
        None => Segment { position: last.song.last_frame(), state: Stopped, ..last },
    })
}
