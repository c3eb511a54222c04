//! All that a second machine needs to be at the same place in the same song, with the same loop and launches.

use std::sync::Arc;

use player_motion::Pip;
use serde::{Deserialize, Serialize};

use crate::segment::Segment;
use crate::units::StreamFrame;
use crate::{Frame, Laps, PlayState, QueuedJump, Song};

/// One instant of a timeline. It may have come from a network, so nothing in it is trusted.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlaceReplica {
    /// Whether the position moves.
    pub state: PlayState,
    position: i64,
    repeat: Option<[i64; 2]>,
    jump: Option<[i64; 2]>,
    released_until: i64,
    runs_out_at: i64,
    looped_pips: i32,
    laps: [Option<(i32, i32, u32, bool)>; 2],
}

/// One launch, as [`PlaceReplica`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LaunchReplica {
    pub(crate) track: u8,
    pub(crate) clip: u32,
    /// In the pips that its epoch has played.
    pub(crate) start: i32,
    pub(crate) length: Option<u32>,
}

impl PlaceReplica {
    pub(crate) fn of(segment: &Segment) -> Self {
        Self {
            state: segment.state,
            position: segment.position.0,
            repeat: segment.repeat.as_ref().map(|it| [it.start.0, it.end.0]),
            jump: segment.jump.map(|it| [it.from.0, it.to.0]),
            released_until: segment.released_until.0,
            runs_out_at: segment.runs_out_at.0,
            looped_pips: segment.looped_pips as i32,
            laps: segment.laps.map(|it| it.map(|it| (it.start.0, it.end.0, it.count as u32, it.is_jump))),
        }
    }

    /// Where in its song it is.
    pub fn position(&self) -> Frame {
        within_reach(self.position)
    }

    /// Puts this, which was so at the frame `then`, in the place of a segment.
    pub(crate) fn restore(&self, song: Arc<Song>, then: StreamFrame, current: Segment) -> Segment {
        let (now, last, position) = (current.start, song.last_frame(), self.position());
        let repeat = self.repeat.map(|it| within_reach(it[0])..within_reach(it[1]).min(song.end));
        let jump = self
            .jump
            .map(|[from, to]| QueuedJump { from: within_reach(from), to: within_reach(to).min(last) });
        let lap = |(start, end, count, is_jump): (i32, i32, u32, bool)| Laps {
            start: Pip(start),
            end: Pip(end),
            count: count.max(1).into(),
            is_jump,
        };
        let segment = Segment {
            start: then,
            state: self.state,
            repeat: repeat.filter(|it| !it.is_empty() && position < it.end),
            jump: jump.filter(|it| position <= it.from),
            released_until: Frame(self.released_until),
            runs_out_at: Frame(self.runs_out_at),
            looped_pips: self.looped_pips.into(),
            laps: self.laps.map(|it| it.map(lap)),
            ..current.jumped_to(song, position)
        };
        segment.jump_taken().filter(|it| it.start <= now).unwrap_or(segment).continued_at(now)
    }
}

fn within_reach(frame: i64) -> Frame {
    Frame(frame.clamp(-Frame::NEVER.0, Frame::NEVER.0))
}
