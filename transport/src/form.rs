//! Vamps, and jumps at a bar line: how a band changes a song's form while it plays.

use player_motion::Pip;

use crate::PlayState::Playing;
use crate::segment::{Laps, QueuedJump, Segment};
use crate::{Frame, Vamp};

impl Segment {
    /// The first bar line after its position, or the end of the loop or of the song if that comes sooner.
    pub(crate) fn next_bar_line(&self) -> Frame {
        let grid = &self.song.grid;
        let bar = grid.bar_at(self.position);
        let end = self.repeat.as_ref().map_or(self.song.end, |repeat| repeat.end);
        grid.frame_of(Pip(bar.end as i32).beat()).min(end).max(self.position)
    }

    /// The next vamp that will repeat, seen from this position. A live loop takes the place of any.
    pub(crate) fn vamp_from(&self, position: Frame) -> Option<&Vamp> {
        let vamps = &self.song.vamps;
        let passed = vamps.partition_point(|it| it.frames.end <= position.max(self.released_until));
        vamps.get(passed).filter(|it| self.repeat.as_ref().is_none_or(|repeat| *repeat == it.frames))
    }

    /// The vamp that a release is for: the one that plays, or one that starts within a bar. A GO that comes a
    /// moment early must not be taken for the next song's.
    pub(crate) fn vamp_at(&self, position: Frame) -> Option<&Vamp> {
        let grid = &self.song.grid;
        let bar_before = |vamp: &Vamp| grid.bar_at(Frame(vamp.frames.start.0 - 1)).start;
        self.vamp_from(position).filter(|it| bar_before(it) <= grid.unbounded_pip_at(position).0.into())
    }

    /// The same, but its loop or its vamp runs out. `None` if it has neither.
    pub(crate) fn released(self) -> Option<Self> {
        let Some(vamp) = self.vamp_at(self.position) else {
            return Some(Self { runs_out_at: self.repeat.as_ref()?.end, repeat: None, ..self });
        };
        let jump = QueuedJump { from: self.next_bar_line(), to: vamp.frames.end };
        let jumps = vamp.leaves_at_bar && jump.from < jump.to && jump.to <= self.song.end;
        Some(Self {
            repeat: None,
            released_until: jump.to,
            jump: self.jump.or(jumps.then_some(jump)),
            ..self
        })
    }

    /// The segment that starts where the next vamp does.
    pub(crate) fn vamp_entered(&self) -> Option<Self> {
        let vamp = self.vamp_from(self.position).filter(|_| self.repeat.is_none())?;
        let entry = vamp.frames.start.max(self.position);
        let is_reached = (self.state == Playing || entry == self.position) && self.jump.is_none();
        is_reached.then(|| Self { repeat: Some(vamp.frames.clone()), ..self.continued_to(entry) })
    }

    /// The segment that starts at the queued jump. It ends any loop, and launched clips play on through it.
    pub(crate) fn jump_taken(&self) -> Option<Self> {
        let QueuedJump { from, to } = self.jump.filter(|_| self.state == Playing)?;
        let before = Self { repeat: None, ..self.clone() }.continued_to(from);
        let [start, end] = [to, from].map(|frame| self.song.grid.unbounded_pip_at(frame));
        let jumped = (from != to).then_some(Laps { start, end, count: 1, is_jump: true });
        Some(Self {
            position: to,
            jump: None,
            released_until: Self::NOTHING_RELEASED,
            runs_out_at: Self::NOTHING_RELEASED,
            looped_pips: before.looped_pips + i64::from(end.0) - i64::from(start.0),
            laps: if jumped.is_some() { [jumped, before.laps[0]] } else { before.laps },
            ..before
        })
    }
}
