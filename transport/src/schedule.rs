//! What each command does to the timeline.

use std::ops::Range;
use std::sync::Arc;

use player_motion::{PIPS_PER_BEAT, Pip};

use crate::PlayState::{Paused, Playing, Stopped};
use crate::clock_filter::ClockLine;
use crate::segment::{QueuedJump, Segment};
use crate::timeline::Timeline;
use crate::units::StreamFrame;
use crate::{Frame, HostTime, LaunchReplica, PlaceReplica, PlayState, Song, planning};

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
    /// Lets the loop or the vamp run out.
    ReleaseLoop,
    /// Goes to a place on the next bar line, unless its song is over. `None` takes that back.
    Queue(Arc<Song>, Option<Frame>),
    /// Starts a clip on the next bar, unless its song is over.
    Launch {
        /// The song's number.
        song: usize,
        /// The rig's number.
        track: usize,
        /// The clip's place among those that the track can launch.
        clip: usize,
    },
    /// Ends the launched clip of the rig with this number on the next bar, and takes back one that waits.
    Unlaunch(usize),
    /// Plays a song so that this frame of it is heard at this time, which may have passed. It is a seek otherwise.
    Locate(Arc<Song>, Frame, HostTime),
    /// Leaves out so many beats, from the next one on.
    Skip(u16),
    /// Takes the place at which another machine's playhead was at this time.
    Restore(Arc<Song>, PlaceReplica, HostTime),
    /// Adds one of that machine's launches. Those of a rig come in their order.
    RestoreLaunch(LaunchReplica),
}

impl Command {
    /// The place whose sound must be in memory before this is carried out.
    pub(crate) fn destination<'a>(&'a self, timeline: &'a Timeline) -> Option<(&'a Song, Frame)> {
        match self {
            Self::Load { song, position, state: Playing } | Self::Seek(song, position) => {
                Some((song, *position))
            }
            Self::Queue(song, position) => Some((song, (*position)?)),
            Self::Locate(song, position, _) => Some((song, *position)),
            Self::Loop(song, range) => Some((song, range.start)),
            Self::Play => timeline.place_at(timeline.committed).map(|it| (&*it.segment.song, it.position)),
            _ => None,
        }
    }

    /// Whether it makes it pointless for an earlier command to wait for its sound.
    pub(crate) fn overtakes(&self) -> bool {
        matches!(
            self,
            Self::Load { .. }
                | Self::Seek(..)
                | Self::Locate(..)
                | Self::Restore(..)
                | Self::Pause
                | Self::Stop
        )
    }
}

/// Applies the commands at `frame`, and plans what follows them.
/// While the timeline is full, none is asked for. Real-time safe.
pub(crate) fn update(
    timeline: &mut Timeline,
    line: &ClockLine,
    frame: StreamFrame,
    mut next_command: impl FnMut(&Timeline) -> Option<Command>,
) {
    timeline.commit(frame);
    // One place is always kept for the ending. All commands at one frame share one segment.
    while timeline.room() > usize::from(timeline.last().is_none_or(|last| last.start < timeline.committed))
        && let Some(command) = next_command(timeline)
    {
        if let Some(mut next) = apply(timeline, line, command) {
            next.position = next.position.min(next.song.last_frame());
            next.repeat = next.repeat.filter(|repeat| next.position < repeat.end);
            timeline.push(next);
        }
    }
    planning::plan(timeline);
}

/// The segment that a command starts, if it starts one.
fn apply(timeline: &mut Timeline, line: &ClockLine, command: Command) -> Option<Segment> {
    let start = timeline.committed;
    let mut current = timeline.last().map(|segment| segment.continued_at(start));
    if matches!(
        command,
        Command::Load { .. }
            | Command::Seek(..)
            | Command::Locate(..)
            | Command::Restore(..)
            | Command::Loop(..)
            | Command::Queue(..)
            | Command::Launch { .. }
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
        Command::ReleaseLoop => current?.released(),
        Command::Queue(song, to) => {
            let current = current.filter(|it| it.song.number == song.number)?;
            let to = to.map(|to| to.min(current.song.last_frame()));
            Some(Segment { jump: to.map(|to| QueuedJump { from: current.next_bar_line(), to }), ..current })
        }
        Command::Locate(song, position, heard) => {
            let position = Frame(position.0 + start.0 - line.frame_at(heard).0);
            Some(Segment { state: Playing, ..current?.jumped_to(song, position) })
        }
        Command::Skip(beats) => {
            let current = current.filter(|it| it.jump.is_none())?;
            let next = current.song.grid.unbounded_pip_at(current.position).0.div_euclid(PIPS_PER_BEAT) + 1;
            let [from, to] = [next, next + i32::from(beats)]
                .map(|it| current.song.grid.frame_of(Pip(it.saturating_mul(PIPS_PER_BEAT)).beat()));
            let is_within = to < current.repeat.as_ref().map_or(current.song.end, |it| it.end);
            is_within.then_some(Segment { jump: Some(QueuedJump { from, to }), ..current })
        }
        Command::Restore(song, place, then) => Some(place.restore(song, line.frame_at(then), current?)),
        Command::RestoreLaunch(launch) => {
            timeline.launches.restore(launch, current?.epoch);
            None
        }
        Command::Unlaunch(track) => {
            timeline.launches.end(track, &current?);
            None
        }
        Command::Loop(song, range) => {
            let range = Some(range.start..range.end.min(song.end)).filter(|range| !range.is_empty())?;
            let current = current?;
            let is_ahead = Arc::ptr_eq(&current.song, &song) && current.position < range.end;
            let current = if is_ahead { current } else { current.jumped_to(song, range.start) };
            Some(Segment { repeat: Some(range), jump: None, ..current })
        }
    }
}
