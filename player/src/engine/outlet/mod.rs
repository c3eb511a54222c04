//! One rig, to one destination, at that destination's own lead and rate.

mod stream;

use std::sync::Arc;

use player_mapping::{Discovery, DmxEncoder, MAX_DMX_RATE, MessageEncoder, Patch, Reading};
use player_motion::{Pip, Seconds};
use player_osc::Run;
use player_transport::{Follower, HostTime, Moment, Pacer, PoseKey, Poser, Snapshot};

pub(super) use self::stream::Announcer;
use self::stream::Stream;
use super::link::Wire;
use super::{Cast, Destination, Payload};

enum Encoder {
    Stream(Stream),
    Messages(MessageEncoder),
    /// Without an encoder, a later outlet sends the universe.
    Dmx(Patch, Option<Box<DmxEncoder>>),
    Discovery(Discovery),
}

/// Real-time safe once built.
pub(super) struct Outlet<W> {
    pub wire: W,
    pub follower: Follower,
    pub poser: Poser,
    pub rig: usize,
    encoder: Encoder,
    /// Whether every pip is a new frame, even while the pose stands still.
    follows_clock: bool,
    pacer: Pacer<(PoseKey, Option<Pip>)>,
}

impl<W: Wire> Outlet<W> {
    /// Of several pose streams to one destination, only one `announces` the status.
    pub(super) fn new(wire: W, destination: &Destination, cast: &Cast, run: Run, announces: bool) -> Self {
        let dmx_pacer = Pacer::strict(destination.rate.unwrap_or(MAX_DMX_RATE));
        let (encoder, pacer) = match &destination.payload {
            Payload::Poses => {
                (Encoder::Stream(Stream::new(cast, run, announces)), Pacer::new(destination.rate))
            }
            Payload::Messages(messages) => {
                (Encoder::Messages(messages.encoder()), Pacer::new(destination.rate))
            }
            Payload::Dmx { patch, sends: false, .. } => (Encoder::Dmx(patch.clone(), None), Pacer::new(None)),
            Payload::Dmx { patch, protocol, universe, .. } => (
                Encoder::Dmx(patch.clone(), Some(DmxEncoder::new(*protocol, *universe, run).into())),
                dmx_pacer,
            ),
            Payload::Discovery(universes) => (Encoder::Discovery(Discovery::new(universes, run)), dmx_pacer),
        };
        let follows_clock = match &encoder {
            Encoder::Messages(messages) => messages.follows_clock(),
            // Another rig may be moving in the same universe.
            Encoder::Dmx(..) => true,
            Encoder::Stream(_) | Encoder::Discovery(_) => false,
        };
        let poser = Poser::new(Arc::clone(&cast.blending), Arc::clone(&cast.registry), destination.rig);
        let follower = Follower::new(destination.lead);
        Self { wire, follower, poser, rig: destination.rig, encoder, follows_clock, pacer }
    }

    /// If it sends a pose that had a deadline, it says how late it was.
    pub(super) fn send_due_pose(&mut self, snapshot: &Snapshot, now: HostTime) -> Option<Seconds> {
        let deadline = self.follower.next_change();
        let moment = self.follower.poll(snapshot, now)?;
        let key = (self.poser.key(&moment, now), self.follows_clock.then_some(moment.pip));
        self.pacer.should_send(key, now).then(|| self.send_pose(&moment, now))?;
        Some(now - deadline).filter(|late| late.0 >= 0.0 && late.0.is_finite())
    }

    /// Sends what is less urgent than a pose, and says when this outlet next has work.
    pub(super) fn send_the_rest(&mut self, snapshot: &Snapshot, no_audio: bool, now: HostTime) -> HostTime {
        // Not a poll, so that a pip that has begun since the pose was sent keeps its deadline.
        let moment = self.follower.foresee(snapshot, now);
        let mut next = moment.map_or(HostTime::NEVER, |_| self.pacer.next_repeat());
        if let Encoder::Stream(stream) = &mut self.encoder {
            stream.send_due_chunks(&mut self.wire, now);
            if let Some(moment) = moment {
                next = next.min(stream.send_due_status(&mut self.wire, &moment, no_audio, now));
            }
        }
        self.wire.flush();
        next.min(self.follower.next_change())
    }

    /// Outlets that share a deadline send in turn, so all but the sending is done beforehand.
    pub(super) fn prepare(&mut self, snapshot: &Snapshot) {
        let due = self.follower.next_change();
        if self.pacer.allows(due)
            && let Some(moment) = self.follower.foresee(snapshot, due)
        {
            self.poser.prepare(&moment);
        }
    }

    /// Leaves the receiver on the last pose, and tells it that there will be no more.
    pub(super) fn close(&mut self, snapshot: &Snapshot, now: HostTime) {
        let Some(moment) = self.follower.poll(snapshot, now) else { return };
        if self.pacer.is_behind() {
            self.send_pose(&moment, now);
        }
        match &mut self.encoder {
            Encoder::Stream(stream) => stream.close(&mut self.wire, &moment),
            Encoder::Dmx(_, Some(encoder)) => encoder.terminate(|packet| self.wire.send(packet)),
            _ => {}
        }
        self.wire.flush();
    }

    fn send_pose(&mut self, moment: &Moment, now: HostTime) {
        let (song, is_panic, has_lost) = (moment.song, self.poser.is_resting(), self.wire.take_loss());
        let pose = self.poser.pose(moment, now);
        let reading = || Reading {
            pose,
            pip: moment.pip,
            beats_per_bar: song.beats_per_bar.get(),
            bpm: song.tempo.bpm_at(song.seconds_at(moment.position)),
        };
        let (send, now) = (|packet: &[u8]| self.wire.send(packet), Seconds(now.0));
        match &mut self.encoder {
            Encoder::Stream(stream) => stream.encoder.frame(moment.pip, pose, send),
            Encoder::Messages(messages) => {
                if has_lost {
                    messages.refresh();
                }
                messages.frame(&reading(), now, send);
            }
            Encoder::Dmx(patch, encoder) => {
                patch.write(&reading(), is_panic);
                if let Some(encoder) = encoder {
                    encoder.frame(patch, now, send);
                }
            }
            Encoder::Discovery(discovery) => discovery.frame(now, send),
        }
        self.wire.flush();
    }
}
