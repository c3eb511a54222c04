//! The pose that a rig's clips give, from one song into the next.

use std::sync::Arc;

use player_motion::Pip;
use player_transport::{Epoch, Moment};

use crate::join::SparePoses;
use crate::layers::TrackClips;
use crate::place::TrackPlace;
use crate::{Arrangement, PoseMixer, Track};

/// Joins that lie this deep under later ones are taken as finished, which bounds the work for a pose.
const MAX_JOIN_DEPTH: usize = 2;

/// Samples one rig's track through a set of songs.
pub(crate) struct TrackSampler {
    mixer: Arc<PoseMixer>,
    pub rig: usize,
    /// The song and the epoch of the latest moment that was followed.
    pub latest: Option<(usize, Epoch)>,
    /// Where the song before left the rig.
    entry_pose: Vec<f32>,
    has_entry_pose: bool,
    pose: Vec<f32>,
    /// All that the pose depends on. The epoch stands for the song, and for the pose in which that was entered.
    posed_for: Option<(Epoch, TrackPlace)>,
    spare: [SparePoses; MAX_JOIN_DEPTH],
}

impl TrackSampler {
    pub(crate) fn new(mixer: Arc<PoseMixer>, rig: usize) -> Self {
        let [pose, entry_pose] = [(); 2].map(|()| mixer.neutral().to_vec());
        let spare = [(); MAX_JOIN_DEPTH].map(|()| [(); 4].map(|()| pose.clone()));
        Self { mixer, rig, latest: None, entry_pose, has_entry_pose: false, pose, posed_for: None, spare }
    }

    /// Works out the pose in which each song since the last call was left. That comes from the song's very last
    /// frame, and not from the last pose that was sent, so it is the same for outputs of any rate.
    pub(crate) fn follow(&mut self, moment: &Moment, arrangements: &[Arc<Arrangement>]) {
        let (song, epoch) = *self.latest.get_or_insert((moment.song.number, moment.epoch()));
        // A smaller lead can take an output back to an earlier epoch for a moment.
        if moment.epoch() <= epoch {
            return;
        }
        let mut departures = moment.departures_since(epoch).peekable();
        // When a lost device pauses the timeline, its history goes. The last pose blended then has to do.
        if departures.peek().is_none() && song != moment.song.number {
            self.enter_from_pose();
        }
        for last in departures {
            Arrangement::track(arrangements, &last, self.rig).map(|track| self.sample(&last, track));
            self.enter_from_pose();
        }
        self.latest = Some((moment.song.number, moment.epoch()));
    }

    fn enter_from_pose(&mut self) {
        self.entry_pose.copy_from_slice(&self.pose);
        (self.has_entry_pose, self.posed_for) = (true, None);
    }

    /// Asking again for the same place costs nothing.
    pub(crate) fn sample(&mut self, moment: &Moment, track: &Track) -> &[f32] {
        self.sample_earlier(moment, track, 0)
    }

    /// What the same clips give some pips before the moment.
    pub(crate) fn sample_earlier(&mut self, moment: &Moment, track: &Track, pips: i32) -> &[f32] {
        let point = (moment.epoch(), TrackPlace::of(moment, self.rig).earlier(pips));
        if self.posed_for.replace(point) != Some(point) {
            self.sample_place(track, point.1);
        }
        &self.pose
    }

    /// The track's own clips at any pip, with no launch or live loop.
    pub(crate) fn sample_as_written(&mut self, track: &Track, pip: Pip) -> &[f32] {
        self.posed_for = None;
        self.sample_place(track, TrackPlace::as_written(pip));
        &self.pose
    }

    fn sample_place(&mut self, track: &Track, place: TrackPlace) {
        let entry_pose = self.has_entry_pose.then_some(&self.entry_pose[..]);
        TrackClips { mixer: &self.mixer, track, entry_pose }.shown(place, &mut self.pose, &mut self.spare);
    }
}
