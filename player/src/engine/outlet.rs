//! The pose stream of one rig to one destination.

use std::sync::Arc;

use player_motion::{Pip, Seconds};
use player_osc::{PoseEncoder, RigName, Run, Status, StatusEncoder, StatusState};
use player_profiles::Profile;
use player_transport::{Follower, HostTime, Moment, Pacer, Snapshot, State};

use super::Destination;
use super::link::Wire;

/// A device that has had nothing to play for this long is reported as `no-audio`.
const STARVATION_ALARM: Seconds = Seconds(0.15);
/// Profile chunks that are overdue by more than this are not caught up on.
const PROFILE_BACKLOG: Seconds = Seconds(0.02);

/// Tells one loaded song from another.
type SongKey = usize;

/// Its methods other than `new` are real-time safe.
pub(crate) struct Outlet<W> {
    wire: W,
    follower: Follower,
    poses: PoseEncoder,
    pose_pacer: Pacer<(SongKey, State, Pip)>,
    status: StatusEncoder,
    status_pacer: Pacer<(SongKey, StatusState)>,
    profile: Arc<[Vec<u8>]>,
    next_chunk: usize,
    next_chunk_at: HostTime,
}

impl<W: Wire> Outlet<W> {
    pub(crate) fn new(
        wire: W,
        destination: &Destination,
        profile: &Profile,
        chunks: Arc<[Vec<u8>]>,
        run: Run,
    ) -> Self {
        Self {
            wire,
            follower: Follower::new(destination.lead),
            poses: PoseEncoder::new(&RigName::default(), profile, run),
            pose_pacer: Pacer::new(destination.rate),
            status: StatusEncoder::new(run),
            status_pacer: Pacer::new(None),
            profile: chunks,
            next_chunk: 0,
            next_chunk_at: HostTime::LONG_AGO,
        }
    }

    pub(crate) fn send_due_pose(&mut self, snapshot: &Snapshot, now: HostTime) {
        let Some(moment) = self.follower.poll(snapshot, now) else { return };
        let shown = moment.song.tracks[0].shown_pip(moment.pip);
        if self.pose_pacer.should_send((song_key(&moment), moment.state, shown), now) {
            self.send_pose(&moment);
        }
    }

    /// Sends what is less urgent than a pose, and says when this outlet next has work.
    pub(crate) fn send_the_rest(&mut self, snapshot: &Snapshot, now: HostTime) -> HostTime {
        self.next_chunk_at =
            if now - self.next_chunk_at > PROFILE_BACKLOG { now } else { self.next_chunk_at };
        while self.next_chunk_at <= now {
            self.wire.send(&self.profile[self.next_chunk]);
            self.next_chunk = (self.next_chunk + 1) % self.profile.len();
            self.next_chunk_at = self.next_chunk_at + Seconds(1.0 / self.profile.len() as f64);
        }
        let Some(moment) = self.follower.poll(snapshot, now) else { return self.follower.next_change() };
        let state = match moment.state {
            _ if moment.starved_for > STARVATION_ALARM => StatusState::NoAudio,
            State::Playing => StatusState::Playing,
            State::Paused => StatusState::Paused,
            State::Stopped => StatusState::Stopped,
        };
        if self.status_pacer.should_send((song_key(&moment), state), now) {
            self.send_status(&moment, state);
        }
        self.follower.next_change().min(self.pose_pacer.next_repeat()).min(self.status_pacer.next_repeat())
    }

    /// Leaves the receiver on the last pose, and tells it that there will be no more.
    pub(crate) fn close(&mut self, snapshot: &Snapshot, now: HostTime) {
        let Some(moment) = self.follower.poll(snapshot, now) else { return };
        if self.pose_pacer.is_behind() {
            self.send_pose(&moment);
        }
        self.send_status(&moment, StatusState::Stopped);
    }

    fn send_pose(&mut self, moment: &Moment) {
        if let Some(pose) = moment.song.tracks[0].pose(moment.pip) {
            self.poses.frame(moment.pip, pose, |datagram| self.wire.send(datagram));
        }
    }

    fn send_status(&mut self, &Moment { song, position, pip, .. }: &Moment, state: StatusState) {
        let seconds = song.seconds_at(position);
        let status = Status { state, pip, bpm: song.tempo.bpm_at(seconds) as f32, seconds };
        self.wire.send(self.status.encode(&song.name, &status));
    }
}

fn song_key(moment: &Moment) -> SongKey {
    Arc::as_ptr(moment.song).addr()
}
