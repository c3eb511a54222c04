//! The pose stream: poses, with the profile and the status between them.

use std::sync::Arc;

use player_motion::Seconds;
use player_osc::{PoseEncoder, Run, Status, StatusEncoder, StatusState};
use player_show::Rig;
use player_transport::{HostTime, Moment, PlayState};

use super::prop::PropAnnouncer;
use crate::link::Wire;
use crate::pacer::Pacer;

/// A device that has had nothing to play for this long is reported as `no-audio`.
const STARVATION_ALARM: Seconds = Seconds(0.15);
/// Profile chunks that are overdue by more than this are not caught up on.
const PROFILE_BACKLOG: Seconds = Seconds(0.02);

/// `no_audio` says that the audio output is known to be lost.
pub(crate) fn status(moment: &Moment, no_audio: bool) -> Status {
    let state = match moment.state {
        _ if no_audio || moment.starved_for > STARVATION_ALARM => StatusState::NoAudio,
        PlayState::Playing => StatusState::Playing,
        PlayState::Paused => StatusState::Paused,
        PlayState::Stopped => StatusState::Stopped,
    };
    Status { state, pip: moment.pip, bpm: moment.bpm(), seconds: moment.seconds() }
}

/// Says what is playing, ten times a second and on each change. Real-time safe once built.
pub(crate) struct Announcer {
    encoder: StatusEncoder,
    pacer: Pacer<(usize, StatusState)>,
}

impl Announcer {
    pub(crate) fn new(run: Run) -> Self {
        Self { encoder: StatusEncoder::new(run), pacer: Pacer::new(None) }
    }

    pub(crate) fn due(&mut self, moment: &Moment, no_audio: bool, now: HostTime) -> Option<&[u8]> {
        let status = status(moment, no_audio);
        let is_due = self.pacer.should_send((moment.song.number, status.state), now);
        is_due.then(|| self.encoder.encode(&moment.song.name, &status))
    }

    /// The status that ends a stream.
    pub(crate) fn last(&mut self, moment: &Moment) -> &[u8] {
        self.encoder
            .encode(&moment.song.name, &Status { state: StatusState::Stopped, ..status(moment, false) })
    }
}

/// Real-time safe once built.
pub(super) struct PoseStream {
    pub encoder: PoseEncoder,
    pub prop: PropAnnouncer,
    /// `None` if an earlier output tells the same destination.
    announcer: Option<Announcer>,
    chunks: Arc<[Vec<u8>]>,
    next_chunk: usize,
    next_chunk_at: HostTime,
}

impl PoseStream {
    pub(super) fn new(rig: &Rig, run: Run, announces: bool) -> Self {
        Self {
            encoder: PoseEncoder::new(&rig.name, &rig.profile, run),
            prop: PropAnnouncer::new(rig, run),
            announcer: announces.then(|| Announcer::new(run)),
            chunks: Arc::clone(&rig.profile_datagrams),
            next_chunk: 0,
            next_chunk_at: HostTime::LONG_AGO,
        }
    }

    pub(super) fn succeed(&mut self, earlier: &Self) {
        self.encoder.succeed(&earlier.encoder);
        self.prop.is_in_hand = earlier.prop.is_in_hand;
    }

    pub(super) fn carry_on(&mut self, run: Run, sequence: i32) {
        self.encoder.carry_on(run, sequence);
        self.prop.encoder.run = run;
        self.announcer.iter_mut().for_each(|it| it.encoder.carry_on(run));
    }

    /// Sends the profile's chunks and the status, as far as they are due, and says when the next status is.
    pub(super) fn send_due(
        &mut self,
        wire: &mut (impl Wire + ?Sized),
        moment: Option<&Moment>,
        no_audio: bool,
        now: HostTime,
    ) -> HostTime {
        self.next_chunk_at =
            if now - self.next_chunk_at > PROFILE_BACKLOG { now } else { self.next_chunk_at };
        while self.next_chunk_at <= now {
            wire.send(&self.chunks[self.next_chunk]);
            self.next_chunk = (self.next_chunk + 1) % self.chunks.len();
            self.next_chunk_at = self.next_chunk_at + Seconds(1.0 / self.chunks.len() as f64);
        }
        let Some((announcer, moment)) = self.announcer.as_mut().zip(moment) else { return HostTime::NEVER };
        announcer.due(moment, no_audio, now).into_iter().for_each(|status| wire.send(status));
        announcer.pacer.next_repeat()
    }

    pub(super) fn close(&mut self, wire: &mut (impl Wire + ?Sized), moment: &Moment) {
        self.announcer.iter_mut().for_each(|announcer| wire.send(announcer.last(moment)));
    }
}
