//! A place in a song, with all that a pose there can depend on.

use std::ops::Range;
use std::sync::Arc;

use player_motion::{Pip, Seconds};

use crate::launch::Elapsed;
use crate::timeline::{Place, Timeline};
use crate::units::StreamFrame;
use crate::{Epoch, Frame, Laps, Launched, PlayState, QueuedJump, Song, Vamp};

/// A place in a song, as one output should show it. Its methods are real-time safe.
#[derive(Clone, Copy, Debug)]
pub struct Moment<'a> {
    /// The song that is heard there.
    pub song: &'a Arc<Song>,
    /// Whether the position is moving.
    pub state: PlayState,
    /// The song's frame.
    pub position: Frame,
    /// The pip that the frame belongs to.
    pub pip: Pip,
    /// The loop that is armed or playing.
    pub repeat: Option<&'a Range<Frame>>,
    /// The next vamp that will repeat, or the one that does.
    pub next_vamp: Option<&'a Vamp>,
    /// The vamp that a release would be for.
    pub vamp: Option<&'a Vamp>,
    /// The end of a vamp that has been released, and is running out.
    pub leaves_vamp_at: Option<Frame>,
    /// The end of a live loop that has been released, and is running out.
    pub leaves_loop_at: Option<Frame>,
    /// The jump that waits for its bar line.
    pub jump: Option<QueuedJump>,
    /// The last two loops or jumps that led here, the later one first.
    pub laps: [Option<Laps>; 2],
    /// For how long the device has had nothing to play. The position stands still meanwhile.
    pub starved_for: Seconds,
    /// How fast the song plays against its own time. It is 1 unless another clock is followed.
    pub speed: f64,
    pub(crate) elapsed: Elapsed,
    pub(crate) timeline: &'a Timeline,
}

impl<'a> Moment<'a> {
    pub(crate) fn new(timeline: &'a Timeline, &Place { segment, position, wraps, .. }: &Place<'a>) -> Self {
        let pip = segment.song.grid.pip_at(position);
        let pips = segment.looped_pips_after(wraps).saturating_add(pip.0.into());
        Self {
            song: &segment.song,
            state: segment.state,
            position,
            pip,
            repeat: segment.repeat.as_ref(),
            next_vamp: segment.vamp_from(position),
            vamp: segment.vamp_at(position),
            leaves_vamp_at: Some(segment.released_until).filter(|&end| position < end),
            leaves_loop_at: Some(segment.runs_out_at)
                .filter(|&end| position < end && segment.repeat.is_none()),
            jump: segment.jump,
            laps: segment.laps_after(wraps),
            starved_for: Seconds(0.0),
            speed: 1.0,
            elapsed: Elapsed { epoch: segment.epoch, pips },
            timeline,
        }
    }

    /// The time in the song.
    pub fn seconds(&self) -> Seconds {
        self.song.grid.seconds_at(self.position)
    }

    /// The tempo as it is heard, in beats a minute.
    pub fn bpm(&self) -> f64 {
        self.song.grid.bpm_at(self.position) * self.speed
    }

    /// Whether the song has stopped at its end.
    pub fn has_ended(&self) -> bool {
        self.state == PlayState::Stopped && self.position == self.song.last_frame()
    }

    /// It is greater after each seek and each change of song.
    pub fn epoch(&self) -> Epoch {
        self.elapsed.epoch
    }

    /// The clips launched on a track in this epoch, newest first.
    pub fn launches(&self, track: usize) -> impl Iterator<Item = Launched> + use<'a> {
        self.timeline.launches.of(track, self.elapsed)
    }

    /// The last moment of each song that was left between an earlier epoch and this moment, in order.
    pub fn departures_since(&self, since: Epoch) -> impl Iterator<Item = Self> + use<'a> {
        let (timeline, until) = (self.timeline, self.epoch());
        let arrivals = timeline.song_changes().filter(move |it| since < it.epoch && it.epoch <= until);
        arrivals.filter_map(|it| Some(Self::new(timeline, &timeline.place_at(StreamFrame(it.start.0 - 1))?)))
    }
}
