//! A motion placed in a song.

use std::ops::Range;
use std::sync::Arc;

use player_motion::Pip;

use crate::PoseTable;

/// A motion placed in a song.
#[derive(Clone, Debug)]
pub struct Clip {
    /// What the operator sees, and launches it by.
    pub name: String,
    /// Clips of one motion share its rows.
    pub poses: Arc<PoseTable>,
    /// The song's pip on which the motion's pip 0 falls.
    pub at: Pip,
    /// The song's pips during which the clip plays.
    pub span: Range<Pip>,
    /// Whether the rows repeat through the span. If not, the first and last are held.
    pub looped: bool,
    /// Pips from `at` over which the clip blends in from what was playing.
    pub fade: u32,
    /// Pips from `at` over which it takes over the pose and the speed of what was playing. It has no fade then.
    pub join: u32,
}

impl Clip {
    /// All of a motion, once.
    pub fn once(poses: Arc<PoseTable>, at: Pip) -> Self {
        let Range { start, end } = poses.pips();
        let span = Pip(at.0.saturating_add(start.0))..Pip(at.0.saturating_add(end.0));
        Self { name: String::new(), poses, at, span, looped: false, fade: 0, join: 0 }
    }

    /// A motion repeated through the whole song, before its own first pip too.
    pub fn throughout(poses: Arc<PoseTable>) -> Self {
        Self { span: Pip(i32::MIN)..Pip(i32::MAX), looped: true, ..Self::once(poses, Pip(0)) }
    }

    /// Outside the span, which must not be empty, this is the pose at its nearest end.
    pub fn pose(&self, pip: Pip) -> &[f32] {
        let index = self.age(self.nearest(pip)) - i64::from(self.poses.pips().start.0);
        let rows = self.poses.row_count();
        self.poses.row(if self.looped { index.rem_euclid(rows) } else { index.clamp(0, rows - 1) })
    }

    pub(crate) fn nearest(&self, pip: Pip) -> Pip {
        pip.clamp(self.span.start, Pip(self.span.end.0 - 1))
    }

    /// Pips since `at`.
    pub(crate) fn age(&self, pip: Pip) -> i64 {
        i64::from(pip.0) - i64::from(self.at.0)
    }

    /// How far the fade has come after this many pips, from 0 to 1.
    pub(crate) fn weight(&self, age: i64) -> f32 {
        if self.fade == 0 { 1.0 } else { (age as f32 / self.fade as f32).clamp(0.0, 1.0) }
    }
}
