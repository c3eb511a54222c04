//! What each rig does through one song.

use std::sync::Arc;

use player_motion::Pip;
use player_transport::{Launched, Moment};

use crate::Clip;

/// A song's clips. They are kept apart from its sound, which the playhead holds.
#[derive(Clone, Debug)]
pub struct Arrangement {
    /// The song's place in the set list, from 0.
    pub song: usize,
    /// That song's revision.
    pub revision: u32,
    /// One for each rig.
    pub tracks: Vec<Track>,
}

impl Arrangement {
    /// A rig's track in the song that a moment belongs to.
    pub fn track<'a>(arrangements: &'a [Arc<Self>], moment: &Moment, rig: usize) -> Option<&'a Track> {
        arrangements
            .iter()
            .find(|it| (it.song, it.revision) == (moment.song.number, moment.song.revision))?
            .tracks
            .get(rig)
    }
}

/// What a track is doing, for the operator to see.
#[derive(Clone, Debug)]
pub struct TrackActivity {
    /// The name of the clip that shows; `None` before the first.
    pub clip: Option<String>,
    /// Whether that clip has ended, and its last pose is held.
    pub is_holding: bool,
    /// The name of a launched clip that waits for its bar.
    pub waiting: Option<String>,
    /// Whether the clip that shows was launched.
    pub is_launched: bool,
    /// Whether that clip has been let go, and ends on the next bar.
    pub is_leaving: bool,
}

/// Clips in order. A later one cuts an earlier one short, and outside them the edge pose is held.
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

    /// Those that are placed in the song, in order.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// Its own clips and its launchable ones, to be changed and made a track again.
    pub fn into_clips(self) -> (Vec<Clip>, Vec<Clip>) {
        (self.clips, self.launchable)
    }

    /// Those that the operator can start by name.
    pub fn launchable(&self) -> &[Clip] {
        &self.launchable
    }

    /// This is the track of that rig. Unlike the rest, it allocates.
    pub fn activity(&self, moment: &Moment, rig: usize) -> TrackActivity {
        let launches = || moment.launches(rig).filter_map(|launch| self.launched(launch));
        let is_showing = |&(clip, it): &(&Clip, Launched)| {
            it.age < clip.span.end.min(it.let_go_at.unwrap_or(clip.span.end))
                || self.launched_weight(clip, it, moment.pip) > 0.5
        };
        let launched = launches().find(|(_, it)| it.age.0 >= 0).filter(is_showing);
        let shown = launched
            .map(|(clip, it)| (clip, it.age))
            .or(self.begun(moment.pip).last().map(|clip| (clip, moment.pip)));
        TrackActivity {
            clip: shown.map(|(clip, _)| clip.name.clone()),
            is_holding: shown.is_none_or(|(clip, pip)| pip >= clip.span.end),
            waiting: launches().next().filter(|(_, it)| it.age.0 < 0).map(|(clip, _)| clip.name.clone()),
            is_launched: launched.is_some(),
            is_leaving: launched.is_some_and(|(_, it)| it.let_go_at.is_some()),
        }
    }

    /// The clips that have started by this pip. The last of them is playing, or its last pose is held.
    pub(crate) fn begun(&self, pip: Pip) -> &[Clip] {
        &self.clips[..self.clips.partition_point(|clip| clip.span.start <= pip)]
    }

    /// A launch with its clip.
    pub(crate) fn launched(&self, launch: Launched) -> Option<(&Clip, Launched)> {
        Some((self.launchable().get(launch.clip)?, launch))
    }

    /// A launched clip fades in, plays, and fades back to the track. If the track has a gap, it holds until that ends.
    pub(crate) fn launched_weight(
        &self,
        clip: &Clip,
        Launched { age, let_go_at, .. }: Launched,
        pip: Pip,
    ) -> f32 {
        let over_for = i64::from(age.0) - i64::from(clip.span.end.0);
        let handed_back = match self.begun(pip).last() {
            _ if over_for < 0 => 0.0,
            Some(own) if i64::from(own.span.end.0) + over_for <= i64::from(pip.0) => 0.0,
            Some(own) if own.age(pip) < over_for => own.weight(own.age(pip)),
            Some(_) => clip.weight(over_for),
            None => 0.0,
        };
        let let_go = let_go_at.filter(|&at| at <= age).map_or(0.0, |at| clip.weight((age.0 - at.0).into()));
        clip.weight(clip.nearest(age).0.into()) * (1.0 - handed_back) * (1.0 - let_go)
    }
}
