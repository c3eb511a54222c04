//! The pose that a rig's clips give: the track's own, and those launched over them.

use std::sync::Arc;

use player_motion::Pip;

use crate::{Clip, Moment, Rig, Track};

/// Fades that lie this deep under later ones are taken as finished, which bounds the work for a pose.
const MAX_FADE_DEPTH: usize = 8;

/// All that a pose depends on, but for where the song before left the rig.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Cue {
    /// A take is in one song.
    take: u32,
    pip: Pip,
    wrapped_to: Option<Pip>,
    /// The two newest of [`Moment::launched`].
    launched: [Option<(usize, Pip)>; 2],
}

impl Cue {
    fn of(moment: &Moment, track: usize) -> Self {
        let mut launched = moment.launched(track);
        let launched = [launched.next(), launched.next()];
        Self { take: moment.progress.take, pip: moment.pip, wrapped_to: moment.wrapped_to, launched }
    }
}

/// Real-time safe once built.
pub(crate) struct Dance {
    rig: Arc<Rig>,
    track: usize,
    song: Option<usize>,
    pose: Vec<f32>,
    /// Where the song before left the rig.
    inherited: Vec<f32>,
    has_inherited: bool,
    /// The pose for `prepared_for`, which has not been shown yet.
    prepared: Vec<f32>,
    prepared_for: Option<Cue>,
}

impl Dance {
    pub(crate) fn new(rig: Arc<Rig>, track: usize) -> Self {
        let [pose, inherited, prepared] = [(); 3].map(|()| rig.neutral().to_vec());
        Self { rig, track, song: None, pose, inherited, has_inherited: false, prepared, prepared_for: None }
    }

    pub(crate) fn pose(&self) -> &[f32] {
        &self.pose
    }

    pub(crate) fn move_to(&mut self, moment: &Moment) {
        if self.song.replace(moment.song.number).is_some_and(|before| before != moment.song.number) {
            self.inherited.copy_from_slice(&self.pose);
            self.has_inherited = true;
        }
        self.prepare(moment);
        std::mem::swap(&mut self.pose, &mut self.prepared);
        self.prepared_for = None;
    }

    /// The next song's first pose cannot be prepared, since it fades from the last one shown of this song.
    pub(crate) fn prepare(&mut self, moment: &Moment) {
        let cue = Cue::of(moment, self.track);
        if self.song != Some(moment.song.number) || self.prepared_for.replace(cue) == Some(cue) {
            return;
        }
        let track = &moment.song.tracks[self.track];
        self.arrange(track, cue);
        if let [Some((clip, age)), earlier] = cue.launched.map(|launch| track.launched(launch?)) {
            // The launch before shows only through the newest one's fade.
            let earlier = earlier.filter(|_| clip.weight(age.0.into()) < 1.0);
            for (clip, age) in earlier.into_iter().chain([(clip, age)]) {
                self.rig.blend(&mut self.prepared, clip.pose(age), track.launched_weight(clip, age, cue.pip));
            }
        }
    }

    /// The pose that the track's own clips give.
    fn arrange(&mut self, track: &Track, Cue { pip, wrapped_to, .. }: Cue) {
        match (track.begun(pip), track.clips().first()) {
            ([], Some(first)) if first.fade == 0 || !self.has_inherited => {
                self.prepared.copy_from_slice(first.pose(pip))
            }
            (begun, _) => {
                // After a loop's first pass, the clips before its start are no longer what was playing.
                let inside = begun.iter().rev().take_while(|clip| Some(clip.at) > wrapped_to).count();
                self.layer(begun, pip, inside.min(MAX_FADE_DEPTH));
            }
        }
    }

    fn layer(&mut self, clips: &[Clip], pip: Pip, depth: usize) {
        let Some((clip, earlier)) = clips.split_last() else {
            return self.prepared.copy_from_slice(&self.inherited);
        };
        let pip = clip.nearest(pip);
        let has_source = depth > 0 && (self.has_inherited || !earlier.is_empty());
        let weight = if has_source { clip.weight(clip.age(pip)) } else { 1.0 };
        if weight < 1.0 {
            self.layer(earlier, pip, depth - 1);
        }
        self.rig.blend(&mut self.prepared, clip.pose(pip), weight);
    }
}
