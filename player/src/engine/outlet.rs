//! The pose stream of one rig to one destination.

use std::sync::Arc;

use player_motion::Seconds;
use player_osc::{PoseEncoder, RigName, Run, Status, StatusEncoder, StatusState};
use player_profiles::Profile;
use player_transport::{Follower, HostTime, Moment, Pacer, PoseKey, Poser, Rig, Snapshot, State};

use super::Destination;
use super::link::Wire;

/// A device that has had nothing to play for this long is reported as `no-audio`.
const STARVATION_ALARM: Seconds = Seconds(0.15);
/// Profile chunks that are overdue by more than this are not caught up on.
const PROFILE_BACKLOG: Seconds = Seconds(0.02);

/// What all the outlets of one rig share.
pub(super) struct Source<'a> {
    name: &'a RigName,
    profile: &'a Profile,
    rig: Arc<Rig>,
    chunks: Arc<[Vec<u8>]>,
}

impl<'a> Source<'a> {
    pub(super) fn new(name: &'a RigName, profile: &'a Profile) -> Self {
        Self {
            name,
            profile,
            rig: Arc::new(Rig::new(profile)),
            chunks: player_osc::profile_datagrams(name, profile).into(),
        }
    }
}

/// Says what is playing, ten times a second and on each change. Real-time safe once built.
pub(super) struct Announcer {
    encoder: StatusEncoder,
    pacer: Pacer<(usize, StatusState)>,
}

impl Announcer {
    pub(super) fn new(run: Run) -> Self {
        Self { encoder: StatusEncoder::new(run), pacer: Pacer::new(None) }
    }

    pub(super) fn due(&mut self, moment: &Moment, no_audio: bool, now: HostTime) -> Option<&[u8]> {
        let state = match moment.state {
            _ if no_audio || moment.starved_for > STARVATION_ALARM => StatusState::NoAudio,
            State::Playing => StatusState::Playing,
            State::Paused => StatusState::Paused,
            State::Stopped => StatusState::Stopped,
        };
        self.pacer.should_send((moment.song.number, state), now).then(|| self.encode(moment, state))
    }

    pub(super) fn encode(
        &mut self,
        &Moment { song, position, pip, .. }: &Moment,
        state: StatusState,
    ) -> &[u8] {
        let seconds = song.seconds_at(position);
        self.encoder
            .encode(&song.name, &Status { state, pip, bpm: song.tempo.bpm_at(seconds) as f32, seconds })
    }
}

/// Real-time safe once built.
pub(super) struct Outlet<W> {
    pub wire: W,
    pub follower: Follower,
    pub poser: Poser,
    encoder: PoseEncoder,
    pacer: Pacer<PoseKey>,
    /// `None` if an earlier outlet tells the same destination.
    announcer: Option<Announcer>,
    chunks: Arc<[Vec<u8>]>,
    next_chunk: usize,
    next_chunk_at: HostTime,
}

impl<W: Wire> Outlet<W> {
    pub(super) fn new(
        wire: W,
        destination: &Destination,
        source: &Source,
        run: Run,
        announces: bool,
    ) -> Self {
        Self {
            wire,
            follower: Follower::new(destination.lead),
            poser: Poser::new(Arc::clone(&source.rig), destination.rig),
            encoder: PoseEncoder::new(source.name, source.profile, run),
            pacer: Pacer::new(destination.rate),
            announcer: announces.then(|| Announcer::new(run)),
            chunks: Arc::clone(&source.chunks),
            next_chunk: 0,
            next_chunk_at: HostTime::LONG_AGO,
        }
    }

    /// If it sends a pose that had a deadline, it says how late it was.
    pub(super) fn send_due_pose(&mut self, snapshot: &Snapshot, now: HostTime) -> Option<Seconds> {
        let deadline = self.follower.next_change();
        let moment = self.follower.poll(snapshot, now)?;
        self.pacer.should_send(self.poser.key(&moment, now), now).then(|| self.send_pose(&moment, now))?;
        Some(now - deadline).filter(|late| late.0 >= 0.0 && late.0.is_finite())
    }

    /// Sends what is less urgent than a pose, and says when this outlet next has work.
    pub(super) fn send_the_rest(&mut self, snapshot: &Snapshot, no_audio: bool, now: HostTime) -> HostTime {
        self.next_chunk_at =
            if now - self.next_chunk_at > PROFILE_BACKLOG { now } else { self.next_chunk_at };
        while self.next_chunk_at <= now {
            self.wire.send(&self.chunks[self.next_chunk]);
            self.next_chunk = (self.next_chunk + 1) % self.chunks.len();
            self.next_chunk_at = self.next_chunk_at + Seconds(1.0 / self.chunks.len() as f64);
        }
        // A copy, so that a pip that has begun since the pose was sent keeps its deadline.
        let Some(moment) = self.follower.clone().poll(snapshot, now) else {
            return self.follower.next_change();
        };
        if let Some(status) =
            self.announcer.as_mut().and_then(|announcer| announcer.due(&moment, no_audio, now))
        {
            self.wire.send(status);
        }
        let next_status =
            self.announcer.as_ref().map_or(HostTime::NEVER, |announcer| announcer.pacer.next_repeat());
        self.follower.next_change().min(self.pacer.next_repeat()).min(next_status)
    }

    /// Leaves the receiver on the last pose, and tells it that there will be no more.
    pub(super) fn close(&mut self, snapshot: &Snapshot, now: HostTime) {
        let Some(moment) = self.follower.poll(snapshot, now) else { return };
        if self.pacer.is_behind() {
            self.send_pose(&moment, now);
        }
        if let Some(announcer) = &mut self.announcer {
            self.wire.send(announcer.encode(&moment, StatusState::Stopped));
        }
    }

    fn send_pose(&mut self, moment: &Moment, now: HostTime) {
        self.encoder.frame(moment.pip, self.poser.pose(moment, now), |datagram| self.wire.send(datagram));
    }
}
