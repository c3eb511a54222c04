//! The pose stream: poses, with the profile and the status between them.

use std::sync::Arc;

use player_motion::Seconds;
use player_osc::{PoseEncoder, Run, Status, StatusEncoder, StatusState};
use player_transport::{HostTime, Moment, Pacer, State};

use crate::engine::Cast;
use crate::engine::link::Wire;

/// A device that has had nothing to play for this long is reported as `no-audio`.
const STARVATION_ALARM: Seconds = Seconds(0.15);
/// Profile chunks that are overdue by more than this are not caught up on.
const PROFILE_BACKLOG: Seconds = Seconds(0.02);

/// Says what is playing, ten times a second and on each change. Real-time safe once built.
pub(in crate::engine) struct Announcer {
    encoder: StatusEncoder,
    pacer: Pacer<(usize, StatusState)>,
}

impl Announcer {
    pub(in crate::engine) fn new(run: Run) -> Self {
        Self { encoder: StatusEncoder::new(run), pacer: Pacer::new(None) }
    }

    pub(in crate::engine) fn state(moment: &Moment, no_audio: bool) -> StatusState {
        match moment.state {
            _ if no_audio || moment.starved_for > STARVATION_ALARM => StatusState::NoAudio,
            State::Playing => StatusState::Playing,
            State::Paused => StatusState::Paused,
            State::Stopped => StatusState::Stopped,
        }
    }

    pub(in crate::engine) fn due(&mut self, moment: &Moment, no_audio: bool, now: HostTime) -> Option<&[u8]> {
        let state = Self::state(moment, no_audio);
        self.pacer.should_send((moment.song.number, state), now).then(|| self.encode(moment, state))
    }

    pub(in crate::engine) fn encode(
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
pub(super) struct Stream {
    pub encoder: PoseEncoder,
    /// `None` if an earlier outlet tells the same destination.
    announcer: Option<Announcer>,
    chunks: Arc<[Vec<u8>]>,
    next_chunk: usize,
    next_chunk_at: HostTime,
}

impl Stream {
    pub(super) fn new(cast: &Cast, run: Run, announces: bool) -> Self {
        Self {
            encoder: PoseEncoder::new(&cast.name, &cast.profile, run),
            announcer: announces.then(|| Announcer::new(run)),
            chunks: Arc::clone(&cast.profile_datagrams),
            next_chunk: 0,
            next_chunk_at: HostTime::LONG_AGO,
        }
    }

    pub(super) fn send_due_chunks(&mut self, wire: &mut impl Wire, now: HostTime) {
        self.next_chunk_at =
            if now - self.next_chunk_at > PROFILE_BACKLOG { now } else { self.next_chunk_at };
        while self.next_chunk_at <= now {
            wire.send(&self.chunks[self.next_chunk]);
            self.next_chunk = (self.next_chunk + 1) % self.chunks.len();
            self.next_chunk_at = self.next_chunk_at + Seconds(1.0 / self.chunks.len() as f64);
        }
    }

    /// Says when the next is due.
    pub(super) fn send_due_status(
        &mut self,
        wire: &mut impl Wire,
        moment: &Moment,
        no_audio: bool,
        now: HostTime,
    ) -> HostTime {
        let Some(announcer) = &mut self.announcer else { return HostTime::NEVER };
        announcer.due(moment, no_audio, now).into_iter().for_each(|status| wire.send(status));
        announcer.pacer.next_repeat()
    }

    pub(super) fn close(&mut self, wire: &mut impl Wire, moment: &Moment) {
        self.announcer
            .iter_mut()
            .for_each(|announcer| wire.send(announcer.encode(moment, StatusState::Stopped)));
    }
}
