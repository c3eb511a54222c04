//! Lays a held pose and a panic over a rig's dance.

use std::sync::Arc;

use player_motion::{Pip, Seconds};

use crate::dance::Dance;
use crate::ease::Ease;
use crate::hold::Holder;
use crate::{HostTime, Moment, Registry, Rig, State};

/// How long a rig takes to reach its neutral pose in a panic, and to come back.
const EASE: Seconds = Seconds(1.0);

/// Differs whenever the pose may.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PoseKey {
    song: usize,
    state: State,
    /// While a pose is held, one value for as long as it is held.
    pip: Pip,
    is_launched: bool,
    rest_step: u16,
    hold: (Option<usize>, u16),
}

/// For one output. Real-time safe once built.
pub struct Poser {
    rig: Arc<Rig>,
    registry: Arc<Registry>,
    track: usize,
    dance: Dance,
    /// The dance, under a hold or on its way to neutral.
    shown: Vec<f32>,
    /// What `shown` was last time.
    before: Vec<f32>,
    is_overlaid: bool,
    holder: Holder,
    rest: Ease,
}

impl Poser {
    /// Every song must have this `track`, with this rig's channels.
    pub fn new(rig: Arc<Rig>, registry: Arc<Registry>, track: usize) -> Self {
        let [shown, before] = [(); 2].map(|()| rig.neutral().to_vec());
        let (holder, rest) = (Holder::new(&registry, &rig), Ease::idle(EASE));
        let dance = Dance::new(Arc::clone(&rig), track);
        Self { rig, registry, track, dance, shown, before, is_overlaid: false, holder, rest }
    }

    /// Starts easing to the neutral pose, or back to the dance.
    pub fn set_resting(&mut self, is_resting: bool, now: HostTime) {
        self.rest.turn(is_resting, now);
    }

    pub fn is_resting(&self) -> bool {
        self.rest.is_rising()
    }

    /// Starts blending to one of the registry's poses, or back to the dance.
    pub fn hold(&mut self, pose: Option<usize>, now: HostTime) {
        self.holder.hold(pose, now);
    }

    pub fn key(&self, moment: &Moment, now: HostTime) -> PoseKey {
        let is_launched = moment.launched(self.track).next().is_some();
        let pip = match moment.song.tracks[self.track].begun(moment.pip).last() {
            _ if is_launched => moment.pip,
            Some(clip) => clip.nearest(moment.pip),
            None => Pip(i32::MIN),
        };
        let (rest_step, hold) = (self.rest.step(now), self.holder.key(now));
        PoseKey { song: moment.song.number, state: moment.state, pip, is_launched, rest_step, hold }
    }

    /// Blends the clips for a moment that is yet to come, so that [`Poser::pose`] is quick when it does.
    /// No answer depends on this, even if another moment comes instead.
    pub fn prepare(&mut self, moment: &Moment) {
        self.dance.prepare(moment);
    }

    pub fn pose(&mut self, moment: &Moment, now: HostTime) -> &[f32] {
        self.dance.move_to(moment);
        let (dance, rest) = (self.dance.pose(), self.rest.weight(now));
        let was_overlaid =
            std::mem::replace(&mut self.is_overlaid, rest > 0.0 || self.holder.is_showing(now));
        if !self.is_overlaid {
            return dance;
        }
        self.before.copy_from_slice(if was_overlaid { &self.shown } else { dance });
        self.shown.copy_from_slice(dance);
        self.holder.apply((&self.rig, &self.registry), dance, &mut self.shown, now);
        self.rig.blend(&mut self.shown, self.rig.neutral(), rest);
        // One component may be driving a light, so a hold or a panic must not negate it on the way.
        self.rig.match_signs(&mut self.shown, &self.before);
        &self.shown
    }
}
