//! One rig, to one destination, at that destination's own lead and rate.

mod prop;
mod stream;

use std::sync::Arc;

use player_animation::{Arrangement, PoseKey, Poser, Track};
use player_mapping::{
    Discovery, DmxEncoder, JointTracker, JointUse, MAX_DMX_RATE, MessageEncoder, PSN_RATE, Patch, PsnEncoder,
    Reading, SacnSource, VmcStream,
};
use player_motion::{Pip, Seconds};
use player_osc::Run;
use player_show::{Destination, Payload, Rig};
use player_transport::{Follower, HostTime, Moment, PlayState, Snapshot, section_at};

use self::stream::PoseStream;
pub(crate) use self::stream::{Announcer, status};
use crate::link::Wire;
use crate::pacer::Pacer;

enum Encoder {
    Poses(Box<PoseStream>),
    Messages(MessageEncoder),
    Vmc(Box<VmcStream>),
    Psn(PsnEncoder),
    /// Without an encoder, a later output sends the universe.
    Dmx(Patch, Option<Box<DmxEncoder>>),
    Discovery(Discovery),
}

/// What all outputs read in one poll of the sender.
pub(crate) struct Poll<'a> {
    pub snapshot: &'a Snapshot,
    pub arrangements: &'a [Arc<Arrangement>],
    /// The pose that each rig holds.
    pub holds: &'a [Option<usize>],
    pub is_panicked: bool,
    pub is_blackout: bool,
    pub no_audio: bool,
    pub is_last: bool,
    pub now: HostTime,
}

/// Real-time safe once built.
pub(crate) struct Output<W: ?Sized> {
    pub wire: Box<W>,
    pub follower: Follower,
    /// Its rig's place in the show.
    rig: usize,
    encoder: Encoder,
    /// For a map that has `@at` or `@speed`.
    joints: Option<JointTracker>,
    /// Whether every pip is a new frame, even while the pose stands still.
    follows_clock: bool,
    pacer: Pacer<(PoseKey, Option<Pip>)>,
}

impl<W: Wire + ?Sized> Output<W> {
    /// Of several pose streams to one destination, only one `announces` the status.
    pub(crate) fn new(
        wire: Box<W>,
        destination: &Destination,
        rig: &Rig,
        (run, source): (Run, &SacnSource),
        announces: bool,
    ) -> Self {
        let (pacer, dmx_pacer) =
            (Pacer::new(destination.rate), Pacer::steady(destination.rate.unwrap_or(MAX_DMX_RATE)));
        let (encoder, pacer) = match &destination.payload {
            Payload::Poses => (Encoder::Poses(PoseStream::new(rig, run, announces).into()), pacer),
            Payload::Messages(messages) => (Encoder::Messages(messages.encoder()), pacer),
            Payload::Vmc(avatar) => (Encoder::Vmc(VmcStream::new((**avatar).clone()).into()), pacer),
            Payload::Psn(trackers) => {
                let encoder = PsnEncoder::new(trackers.clone(), &source.name);
                (Encoder::Psn(encoder), Pacer::steady(destination.rate.unwrap_or(PSN_RATE)))
            }
            Payload::Dmx { patch, sends: false, .. } => (Encoder::Dmx(patch.clone(), None), Pacer::new(None)),
            Payload::Dmx { patch, protocol, universe, .. } => {
                let encoder = DmxEncoder::new(*protocol, *universe, source);
                (Encoder::Dmx(patch.clone(), Some(encoder.into())), dmx_pacer)
            }
            Payload::Discovery(universes) => {
                (Encoder::Discovery(Discovery::new(universes, source)), dmx_pacer)
            }
        };
        let follows_clock = match &encoder {
            Encoder::Messages(messages) => messages.follows_clock(),
            // Another rig may be moving in the same universe.
            Encoder::Dmx(..) => true,
            Encoder::Poses(_) | Encoder::Vmc(_) | Encoder::Psn(_) | Encoder::Discovery(_) => false,
        };
        let joint_use = match &destination.payload {
            Payload::Messages(messages) => messages.joint_use(),
            Payload::Dmx { patch, .. } => patch.joint_use(),
            Payload::Psn(_) => JointUse::Speeds,
            _ => JointUse::None,
        };
        let joints = JointTracker::new(&rig.profile, joint_use);
        let follower = Follower::new(destination.lead);
        Self { wire, follower, rig: destination.rig, encoder, joints, follows_clock, pacer }
    }

    /// Carries on from an output to the same place, which it replaces.
    pub(crate) fn succeed(&mut self, earlier: &mut Self) {
        std::mem::swap(&mut self.wire, &mut earlier.wire);
        self.follower = earlier.follower.clone();
        self.pacer.succeed(&mut earlier.pacer);
        match (&mut self.encoder, &earlier.encoder) {
            (Encoder::Poses(stream), Encoder::Poses(earlier)) => stream.succeed(earlier),
            (Encoder::Dmx(patch, encoder), Encoder::Dmx(earlier_patch, earlier)) => {
                patch.succeed(earlier_patch);
                encoder.iter_mut().zip(earlier).for_each(|(encoder, earlier)| encoder.succeed(earlier));
            }
            _ => {}
        }
    }

    /// The next sequence of a pose stream.
    pub(crate) fn sequence(&self) -> Option<i32> {
        if let Encoder::Poses(stream) = &self.encoder { Some(stream.encoder.sequence()) } else { None }
    }

    /// Takes its place in a pair: the pose stream that it carries on, and whether its sACN outranks the other's.
    pub(crate) fn join_pair(&mut self, carried_on: Option<(Run, i32)>, outranks: bool) {
        match (&mut self.encoder, carried_on) {
            (Encoder::Poses(stream), Some((run, sequence))) => stream.carry_on(run, sequence),
            (Encoder::Dmx(_, Some(encoder)), _) => encoder.outranks = outranks,
            _ => {}
        }
    }

    /// Gives its receivers up to the other player, or takes them over. Only sACN is told, since the rest go on.
    pub(crate) fn set_silent(&mut self, is_silent: bool) {
        match &mut self.encoder {
            Encoder::Dmx(_, Some(encoder)) if is_silent => encoder.terminate(|packet| self.wire.send(packet)),
            Encoder::Dmx(_, Some(encoder)) => encoder.refresh(),
            Encoder::Messages(messages) => messages.refresh(),
            _ => {}
        }
        self.follower.restart(self.follower.lead());
        self.wire.flush();
    }

    /// If it sends a pose, it gives the time at which that was due.
    pub(crate) fn send_due_pose(&mut self, poser: &mut Poser, poll: &Poll) -> Option<HostTime> {
        let deadline = self.pacer.steady_slot().unwrap_or(self.follower.next_change());
        let moment = self.follower.poll(poll.snapshot, poll.now)?;
        let track = poser.follow(&moment, poll.arrangements)?;
        let key = (poser.key(&moment, track, poll.now), self.follows_clock.then_some(moment.pip));
        self.pacer.should_send(key, poll.now).then(|| self.send_pose(poser, &moment, track, poll))?;
        Some(deadline)
    }

    /// Sends what is less urgent than a pose, and says when this output next has work.
    pub(crate) fn send_the_rest(&mut self, poll: &Poll) -> HostTime {
        let moment = self.follower.foresee(poll.snapshot, poll.now);
        let repeat = moment.map_or(HostTime::NEVER, |_| self.pacer.next_repeat());
        // A repeat that is overdue could not be sent, and waking at once would not help it.
        let mut next = if repeat > poll.now { repeat } else { HostTime::NEVER };
        if let Encoder::Poses(stream) = &mut self.encoder {
            next = next.min(stream.send_due(&mut *self.wire, moment.as_ref(), poll.no_audio, poll.now));
            let held = poll.holds.get(self.rig).copied().flatten();
            next = next.min(stream.prop.send_due(&mut *self.wire, held, poll.now));
        }
        self.wire.flush();
        next.min(self.follower.next_change())
    }

    /// Blends the next pose, so that at its deadline only the sending is left.
    pub(crate) fn prepare(&self, poser: &mut Poser, poll: &Poll) {
        let due = self.follower.next_change();
        if let Some(moment) = self.follower.foresee(poll.snapshot, due).filter(|_| self.pacer.allows(due)) {
            poser.prepare(&moment, poll.arrangements);
        }
    }

    /// Sends the last pose if the rate limit left that out, and the idle levels, since lamps keep what they were sent.
    pub(crate) fn catch_up(&mut self, poser: &mut Poser, poll: &Poll) {
        let is_needed = self.pacer.is_behind()
            || matches!(self.encoder, Encoder::Dmx(..))
            || matches!(&self.encoder, Encoder::Messages(it) if it.has_idle_level());
        if let Some(moment) = self.follower.poll(poll.snapshot, poll.now).filter(|_| is_needed)
            && let Some(track) = poser.follow(&moment, poll.arrangements)
        {
            self.send_pose(poser, &moment, track, poll);
        }
    }

    /// Tells the receiver that there will be no more.
    pub(crate) fn close(&mut self, poll: &Poll) {
        match (&mut self.encoder, self.follower.poll(poll.snapshot, poll.now)) {
            (Encoder::Poses(stream), Some(moment)) => stream.close(&mut *self.wire, &moment),
            (Encoder::Dmx(_, Some(encoder)), Some(_)) => encoder.terminate(|packet| self.wire.send(packet)),
            _ => {}
        }
        self.wire.flush();
    }

    fn send_pose(&mut self, poser: &mut Poser, moment: &Moment, track: &Track, poll: &Poll) {
        let (grid, pip, has_lost) = (&moment.song.grid, moment.pip, self.wire.take_loss());
        let start_of = |pip: i32| grid.tempo.seconds_at(Pip(pip).beat()).0;
        let pip_length = || Seconds((start_of(pip.0) - start_of(pip.0.max(i32::MIN + 1) - 1)) / moment.speed);
        if let Some(joints) = self.joints.as_mut().filter(|it| it.has_speeds()) {
            joints.follow(poser.pose_before(moment, track, poll.now), pip_length());
        }
        let pose = poser.pose(moment, track, poll.now);
        let joints = self.joints.as_mut().map_or(&[][..], |it| it.follow(pose, pip_length()));
        let (send, now) = (|packet: &[u8]| self.wire.send(packet), Seconds(poll.now.0));
        let reading = || Reading {
            pose,
            joints,
            pip,
            bar: grid.bars.at(pip),
            bpm: moment.bpm(),
            song: &moment.song.name,
            section: section_at(&grid.sections, pip).map(|place| &*grid.sections[place].name),
            is_playing: moment.state == PlayState::Playing,
            is_idle: moment.state == PlayState::Stopped,
            is_last: poll.is_last,
            is_blackout: poll.is_blackout,
            is_panic: poll.is_panicked,
            now,
        };
        match &mut self.encoder {
            Encoder::Poses(stream) => stream.encoder.frame(pip, pose, send),
            Encoder::Messages(messages) => {
                if has_lost {
                    messages.refresh();
                }
                messages.frame(&reading(), send);
            }
            Encoder::Dmx(patch, encoder) => {
                patch.write(&reading());
                if let Some(encoder) = encoder {
                    encoder.frame(patch, now, send);
                }
            }
            Encoder::Psn(encoder) => encoder.frame(&reading(), send),
            Encoder::Vmc(stream) => stream.frame(pose, now, send),
            Encoder::Discovery(discovery) => discovery.frame(now, send),
        }
        self.wire.flush();
    }
}
