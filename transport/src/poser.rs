//! Works out one rig's pose from its clips, its launches, a held pose and a panic.

use std::sync::Arc;

use player_motion::{Pip, Seconds};

use crate::ease::Ease;
use crate::hold::Holder;
use crate::{Clip, HostTime, Moment, Registry, Rig, State, Track};

/// How long a rig takes to reach its neutral pose in a panic, and to come back.
const EASE: Seconds = Seconds(1.0);
/// Fades that lie this deep under later ones are taken as finished, which bounds the work for a pose.
const MAX_FADE_DEPTH: usize = 8;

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
    song: Option<usize>,
    /// What the clips give.
    pose: Vec<f32>,
    /// Where the song before left the rig.
    inherited: Vec<f32>,
    has_inherited: bool,
    /// `pose`, under a hold or on its way to neutral.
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
        let [pose, inherited, shown, before] = [(); 4].map(|()| rig.neutral().to_vec());
        let (holder, rest) = (Holder::new(&registry, &rig), Ease::idle(EASE));
        Self {
            rig,
            registry,
            track,
            song: None,
            pose,
            inherited,
            has_inherited: false,
            shown,
            before,
            is_overlaid: false,
            holder,
            rest,
        }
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

    pub fn pose(&mut self, moment: &Moment, now: HostTime) -> &[f32] {
        if self.song.replace(moment.song.number).is_some_and(|before| before != moment.song.number) {
            self.inherited.copy_from_slice(&self.pose);
            self.has_inherited = true;
        }
        let track = &moment.song.tracks[self.track];
        self.arrange(track, moment);
        let mut launched = moment.launched(self.track);
        if let Some((clip, age)) = launched.next() {
            // The launch before shows only through the newest one's fade.
            let earlier = launched.next().filter(|_| clip.weight(age.0.into()) < 1.0);
            for (clip, age) in earlier.into_iter().chain([(clip, age)]) {
                self.rig.blend(&mut self.pose, clip.pose(age), launched_weight(clip, age, track, moment.pip));
            }
        }
        let rest = self.rest.weight(now);
        let was_overlaid =
            std::mem::replace(&mut self.is_overlaid, rest > 0.0 || self.holder.is_showing(now));
        if !self.is_overlaid {
            return &self.pose;
        }
        self.before.copy_from_slice(if was_overlaid { &self.shown } else { &self.pose });
        self.shown.copy_from_slice(&self.pose);
        self.holder.apply((&self.rig, &self.registry), &self.pose, &mut self.shown, now);
        self.rig.blend(&mut self.shown, self.rig.neutral(), rest);
        // One component may be driving a light, so a hold or a panic must not negate it on the way.
        self.rig.match_signs(&mut self.shown, &self.before);
        &self.shown
    }

    /// The pose that the track's own clips give.
    fn arrange(&mut self, track: &Track, &Moment { pip, wrapped_to, .. }: &Moment) {
        match (track.begun(pip), track.clips().first()) {
            ([], Some(first)) if first.fade == 0 || !self.has_inherited => {
                self.pose.copy_from_slice(first.pose(pip))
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
            return self.pose.copy_from_slice(&self.inherited);
        };
        let pip = clip.nearest(pip);
        let has_source = depth > 0 && (self.has_inherited || !earlier.is_empty());
        let weight = if has_source { clip.weight(clip.age(pip)) } else { 1.0 };
        if weight < 1.0 {
            self.layer(earlier, pip, depth - 1);
        }
        self.rig.blend(&mut self.pose, clip.pose(pip), weight);
    }
}

/// A launched clip fades in, plays, and fades back to the track. If the track has a gap, it holds until that ends.
pub(crate) fn launched_weight(clip: &Clip, age: Pip, track: &Track, pip: Pip) -> f32 {
    let over_for = i64::from(age.0) - i64::from(clip.span.end.0);
    let handed_back = match track.begun(pip).last() {
        _ if over_for < 0 => 0.0,
        Some(own) if i64::from(own.span.end.0) + over_for <= i64::from(pip.0) => 0.0,
        Some(own) if own.age(pip) < over_for => own.weight(own.age(pip)),
        Some(_) => clip.weight(over_for),
        None => 0.0,
    };
    clip.weight(clip.nearest(age).0.into()) * (1.0 - handed_back)
}
