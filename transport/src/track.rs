//! What one rig does through one song.

use std::ops::Range;
use std::sync::Arc;

use player_motion::Pip;

use crate::Poses;

/// A motion placed in a song.
#[derive(Clone, Debug)]
pub struct Clip {
    pub name: String,
    pub poses: Arc<Poses>,
    /// The song's pip on which the motion's pip 0 falls.
    pub at: Pip,
    /// The song's pips during which the clip plays.
    pub span: Range<Pip>,
    /// Whether the rows repeat through the span. If not, the first and last are held.
    pub looped: bool,
    /// Pips from `at` over which the clip blends in from what was playing.
    pub fade: u32,
}

impl Clip {
    /// All of a motion, once.
    pub fn once(poses: Arc<Poses>, at: Pip) -> Self {
        let Range { start, end } = poses.pips();
        let span = Pip(at.0.saturating_add(start.0))..Pip(at.0.saturating_add(end.0));
        Self { name: String::new(), poses, at, span, looped: false, fade: 0 }
    }

    /// A motion repeated through the whole song, before its own first pip too.
    pub fn throughout(poses: Arc<Poses>) -> Self {
        Self {
            name: String::new(),
            poses,
            at: Pip(0),
            span: Pip(i32::MIN)..Pip(i32::MAX),
            looped: true,
            fade: 0,
        }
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

/// Clips in order. A later one cuts an earlier one short, and outside them the edge pose is held.
/// Real-time safe once built.
#[derive(Clone, Debug, Default)]
pub struct Track {
    clips: Vec<Clip>,
    launchable: Vec<Clip>,
}

impl Track {
    /// A launchable clip's `at` is 0, which stands for the bar that it is launched on.
    /// Clips with an empty span are left out.
    pub fn new(mut clips: Vec<Clip>, mut launchable: Vec<Clip>) -> Self {
        clips.retain(|clip| !clip.span.is_empty());
        clips.sort_by_key(|clip| clip.span.start);
        launchable.retain(|clip| !clip.span.is_empty());
        Self { clips, launchable }
    }

    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    pub fn launchable(&self) -> &[Clip] {
        &self.launchable
    }

    /// The clips that have started by this pip. The last of them is playing, or its last pose is held.
    pub(crate) fn begun(&self, pip: Pip) -> &[Clip] {
        &self.clips[..self.clips.partition_point(|clip| clip.span.start <= pip)]
    }

    /// The clip of a launch, with its age.
    pub(crate) fn launched(&self, (clip, age): (usize, Pip)) -> Option<(&Clip, Pip)> {
        Some((self.launchable().get(clip)?, age))
    }

    /// A launched clip fades in, plays, and fades back to the track. If the track has a gap, it holds until that ends.
    pub(crate) fn launched_weight(&self, clip: &Clip, age: Pip, pip: Pip) -> f32 {
        let over_for = i64::from(age.0) - i64::from(clip.span.end.0);
        let handed_back = match self.begun(pip).last() {
            _ if over_for < 0 => 0.0,
            Some(own) if i64::from(own.span.end.0) + over_for <= i64::from(pip.0) => 0.0,
            Some(own) if own.age(pip) < over_for => own.weight(own.age(pip)),
            Some(_) => clip.weight(over_for),
            None => 0.0,
        };
        clip.weight(clip.nearest(age).0.into()) * (1.0 - handed_back)
    }
}
