//! Lays a held pose and a panic over what a rig's clips give.

use std::sync::Arc;

use player_motion::{Pip, Seconds};
use player_transport::{HostTime, Moment, PlayState};

use crate::ease::Ease;
use crate::hold::HoldLayer;
use crate::sampler::TrackSampler;
use crate::{Arrangement, PoseMixer, PoseRegistry, Track};

/// How long a rig takes to reach its neutral pose in a panic, and to come back.
const PANIC_EASE: Seconds = Seconds(1.0);

/// Differs whenever the pose may, so an output need not blend a pose to learn that it is the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PoseKey {
    song: (usize, u32),
    state: PlayState,
    /// While a clip's edge pose is held, this stays at that edge.
    pip: Pip,
    is_launched: bool,
    panic_step: u16,
    hold: (Option<usize>, u16),
}

/// Makes one rig's poses for one lead.
pub struct Poser {
    mixer: Arc<PoseMixer>,
    sampler: TrackSampler,
    hold: HoldLayer,
    panic: Ease,
    /// The clips' pose under a hold, or on its way to neutral.
    overlaid: Vec<f32>,
    /// The pose that was given last time.
    before: Vec<f32>,
    /// As `overlaid`, for the pip before.
    earlier: Vec<f32>,
    /// When and for which pip `overlaid` was made, if it is the pose that was given last.
    overlaid_at: Option<(HostTime, Pip)>,
}

impl Poser {
    /// `rig` is the number of its track in every arrangement.
    pub fn new(mixer: Arc<PoseMixer>, registry: Arc<PoseRegistry>, rig: usize) -> Self {
        let [overlaid, before, earlier] = [(); 3].map(|()| mixer.neutral().to_vec());
        let (sampler, hold) = (TrackSampler::new(Arc::clone(&mixer), rig), HoldLayer::new(registry, &mixer));
        Self {
            mixer,
            sampler,
            hold,
            panic: Ease::idle(PANIC_EASE),
            overlaid,
            before,
            earlier,
            overlaid_at: None,
        }
    }

    /// Starts easing to the neutral pose, or back to the clips.
    pub fn set_panicked(&mut self, is_panicked: bool, now: HostTime) {
        self.panic.turn(is_panicked, now);
    }

    /// Starts blending to one of the registry's poses, or back to the clips.
    pub fn hold(&mut self, pose: Option<usize>, now: HostTime) {
        self.hold.hold(pose, now);
    }

    /// Call this for every moment, whether or not its pose is wanted, so that no change of song is missed.
    /// It gives the track to use for that moment, unless its song is not among the arrangements.
    pub fn follow<'a>(&mut self, moment: &Moment, arrangements: &'a [Arc<Arrangement>]) -> Option<&'a Track> {
        self.sampler.follow(moment, arrangements);
        Arrangement::track(arrangements, moment, self.sampler.rig)
    }

    /// Much cheaper than the pose itself.
    pub fn key(&self, moment: &Moment, track: &Track, now: HostTime) -> PoseKey {
        let is_launched = moment.launches(self.sampler.rig).any(|it| it.age.0 >= 0);
        let pip = match track.begun(moment.pip).last() {
            _ if is_launched || (self.mixer.is_figure && moment.laps[0].is_some()) => moment.pip,
            Some(clip) if clip.join > 0 => moment.pip,
            Some(clip) => clip.nearest(moment.pip),
            None => Pip(i32::MIN),
        };
        let (panic_step, hold) = (self.panic.step(now), self.hold.key(now));
        PoseKey {
            song: (moment.song.number, moment.song.revision),
            state: moment.state,
            pip,
            is_launched,
            panic_step,
            hold,
        }
    }

    /// Blends the clips for a moment that is yet to come, so that [`Poser::pose`] is quick when it does.
    /// No answer depends on this, even if another moment comes instead.
    pub fn prepare(&mut self, moment: &Moment, arrangements: &[Arc<Arrangement>]) {
        // A later epoch may be in another song, and a command can still change what it holds.
        if self.sampler.latest.is_some_and(|(_, epoch)| epoch == moment.epoch()) {
            Arrangement::track(arrangements, moment, self.sampler.rig)
                .map(|track| self.sampler.sample(moment, track));
        }
    }

    /// The pose at a pip as the show file has it, without anything that an operator can do.
    pub fn written_pose(&mut self, track: &Track, pip: Pip) -> &[f32] {
        self.sampler.sample_as_written(track, pip)
    }

    /// What [`Poser::pose`] would give one pip before this moment, under the same hold and panic. It is worked out
    /// afresh, so it does not depend on which poses an output has sent.
    pub fn pose_before(&mut self, moment: &Moment, track: &Track, now: HostTime) -> &[f32] {
        let clips = self.sampler.sample_earlier(moment, track, 1);
        self.earlier.copy_from_slice(clips);
        if self.hold.is_showing(now) {
            self.hold.apply(&self.mixer, clips, &mut self.earlier, now);
        }
        self.mixer.blend(&mut self.earlier, self.mixer.neutral(), self.panic.weight(now));
        &self.earlier
    }

    /// The pose at the moment that was last followed. Asking again costs next to nothing.
    pub fn pose(&mut self, moment: &Moment, track: &Track, now: HostTime) -> &[f32] {
        let (clips, neutral_share) = (self.sampler.sample(moment, track), self.panic.weight(now));
        if neutral_share == 0.0 && !self.hold.is_showing(now) {
            self.overlaid_at = None;
            return clips;
        }
        let last_time = self.overlaid_at.replace((now, moment.pip));
        if last_time != Some((now, moment.pip)) {
            self.before.copy_from_slice(if last_time.is_some() { &self.overlaid } else { clips });
            self.overlaid.copy_from_slice(clips);
            self.hold.apply(&self.mixer, clips, &mut self.overlaid, now);
            self.mixer.blend(&mut self.overlaid, self.mixer.neutral(), neutral_share);
            // One component may be driving a light, so a hold or a panic must not negate it on the way.
            self.mixer.match_signs(&mut self.overlaid, &self.before);
        }
        &self.overlaid
    }
}
