//! What one rig does through one song.

use std::ops::Range;
use std::sync::Arc;

use player_motion::Pip;

use crate::Poses;

/// A motion placed in a song.
#[derive(Clone, Debug)]
pub struct Clip {
    pub poses: Arc<Poses>,
    /// The song's pip on which the motion's pip 0 falls.
    pub at: Pip,
    /// The song's pips during which the clip plays.
    pub span: Range<Pip>,
    /// Whether the rows repeat through the span. If not, the first and last are held.
    pub looped: bool,
}

impl Clip {
    /// All of a motion, once.
    pub fn once(poses: Arc<Poses>, at: Pip) -> Self {
        let Range { start, end } = poses.pips();
        let span = Pip(at.0.saturating_add(start.0))..Pip(at.0.saturating_add(end.0));
        Self { poses, at, span, looped: false }
    }

    /// A motion repeated through the whole song, before its own first pip too.
    pub fn throughout(poses: Arc<Poses>) -> Self {
        Self { poses, at: Pip(0), span: Pip(i32::MIN)..Pip(i32::MAX), looped: true }
    }

    fn row(&self, pip: Pip) -> &[f32] {
        let index = i64::from(pip.0) - i64::from(self.at.0) - i64::from(self.poses.pips().start.0);
        let rows = self.poses.row_count();
        self.poses.row(if self.looped { index.rem_euclid(rows) } else { index.clamp(0, rows - 1) })
    }
}

/// Clips in order. A later one cuts an earlier one short, and outside them the edge pose is held.
/// Real-time safe once built.
#[derive(Clone, Debug)]
pub struct Track {
    clips: Vec<Clip>,
}

impl Track {
    pub fn new(mut clips: Vec<Clip>) -> Self {
        clips.retain(|clip| !clip.span.is_empty());
        clips.sort_by_key(|clip| clip.span.start);
        Self { clips }
    }

    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// `pip` itself within a clip. While a pose is held, one value for as long as it is held.
    pub fn shown_pip(&self, pip: Pip) -> Pip {
        match self.latest_clip(pip) {
            Some(clip) => pip.min(Pip(clip.span.end.0 - 1)),
            None => Pip(i32::MIN),
        }
    }

    /// `None` only if the track has no clips.
    pub fn pose(&self, pip: Pip) -> Option<&[f32]> {
        let clip = self.latest_clip(pip).or(self.clips.first())?;
        Some(clip.row(pip.clamp(clip.span.start, Pip(clip.span.end.0 - 1))))
    }

    fn latest_clip(&self, pip: Pip) -> Option<&Clip> {
        self.clips[..self.clips.partition_point(|clip| clip.span.start <= pip)].last()
    }
}
