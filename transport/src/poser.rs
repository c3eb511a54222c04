//! Works out one rig's pose from its clips, its launches and a panic.

use std::sync::Arc;

use player_motion::{Pip, Seconds};

use crate::{Clip, HostTime, Moment, Rig, State, Track};

/// How long a rig takes to reach its neutral pose in a panic, and to come back.
const EASE: Seconds = Seconds(1.0);
/// The ease moves in this many steps, each of which is a new pose to send.
const EASE_STEPS: f64 = 120.0;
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
    ease_step: u8,
}

/// For one output. Real-time safe once built.
pub struct Poser {
    rig: Arc<Rig>,
    track: usize,
    song: Option<usize>,
    pose: Vec<f32>,
    /// Where the song before left the rig.
    inherited: Vec<f32>,
    has_inherited: bool,
    /// `pose`, on its way to neutral.
    eased: Vec<f32>,
    is_resting: bool,
    /// How near to neutral the rig was, and when `is_resting` changed.
    ease_from: (f64, HostTime),
}

impl Poser {
    /// Every song must have this `track`, with this rig's channels.
    pub fn new(rig: Arc<Rig>, track: usize) -> Self {
        let [pose, inherited, eased] = [(); 3].map(|()| rig.neutral().to_vec());
        let ease_from = (0.0, HostTime::LONG_AGO);
        Self {
            rig,
            track,
            song: None,
            pose,
            inherited,
            has_inherited: false,
            eased,
            is_resting: false,
            ease_from,
        }
    }

    /// Starts easing to the neutral pose, or back to the dance.
    pub fn set_resting(&mut self, is_resting: bool, now: HostTime) {
        (self.ease_from, self.is_resting) = ((self.restfulness(now), now), is_resting);
    }

    pub fn key(&self, moment: &Moment, now: HostTime) -> PoseKey {
        let is_launched = moment.launched(self.track).next().is_some();
        let pip = match moment.song.tracks[self.track].begun(moment.pip).last() {
            _ if is_launched => moment.pip,
            Some(clip) => clip.nearest(moment.pip),
            None => Pip(i32::MIN),
        };
        let ease_step = (self.restfulness(now) * EASE_STEPS) as u8;
        PoseKey { song: moment.song.number, state: moment.state, pip, is_launched, ease_step }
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
        let rest = self.restfulness(now) as f32;
        if rest == 0.0 {
            return &self.pose;
        }
        self.eased.copy_from_slice(&self.pose);
        self.rig.blend(&mut self.eased, self.rig.neutral(), rest * rest * (3.0 - 2.0 * rest));
        &self.eased
    }

    fn restfulness(&self, now: HostTime) -> f64 {
        let (from, since) = self.ease_from;
        let travelled = (now - since).0 / EASE.0;
        (if self.is_resting { from + travelled } else { from - travelled }).clamp(0.0, 1.0)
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
