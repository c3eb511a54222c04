//! Decides which player of a pair is active. It reads no clock and does no I/O.

use std::collections::VecDeque;

use player_motion::Seconds;
use player_transport::HostTime;

use crate::conductor::Conductor;
use crate::heartbeat::Heartbeat;
use crate::{Alarm, Control, Event, PairState, Refusal};

/// The other player is lost after this long, and after so many of our own heartbeats. A stall of our own is no loss.
const LOST_AFTER: Seconds = Seconds(0.12);
const LOST_AFTER_HEARTBEATS: u32 = 12;
/// The place is copied this often even if nothing has changed, since the two sound cards drift apart.
const COPY_EVERY: Seconds = Seconds(0.25);
/// More frames than the other player can have sent since its last heartbeat.
const SEQUENCE_MARGIN: i32 = 256;
/// Longer than an sACN receiver holds on to a source that has ceased.
const OUTRANK_FOR: Seconds = Seconds(3.0);
/// The clocks are compared by the quickest of so many round trips.
const ROUND_TRIPS: usize = 100;
const FEWEST_ROUND_TRIPS: usize = 3;
/// A place that is said to be further from now is nonsense.
const FURTHEST_PLACE: f64 = 60.0;

pub(crate) struct Pair {
    /// The next heartbeat, but for its times and its replica.
    own: Heartbeat,
    /// The other's last, and when it came.
    peer: Option<(Heartbeat, HostTime)>,
    unanswered: u32,
    /// Each one's length, and how far the other's clock is ahead by it.
    round_trips: VecDeque<(f64, f64)>,
    /// The other's count of commands at the last copy, and when that was.
    copied: Option<(u64, HostTime)>,
    took_over_at: HostTime,
    /// Whether the operator has used this player since the other was lost.
    is_operated_alone: bool,
    /// Whether the two have ever had the same show.
    has_matched: bool,
    /// Whether the log has been told that they do not now.
    differs: bool,
    pub state: Option<PairState>,
}

impl Pair {
    /// A main that hears of an active standby before it starts does not begin as active.
    pub(crate) fn new(id: u64, is_standby: bool, is_active: bool) -> Self {
        Self {
            own: Heartbeat { id, is_standby, is_active, ..Heartbeat::default() },
            peer: None,
            unanswered: 0,
            round_trips: VecDeque::new(),
            copied: None,
            took_over_at: HostTime::LONG_AGO,
            is_operated_alone: false,
            has_matched: false,
            differs: false,
            state: None,
        }
    }

    /// Whether it has anyone to send heartbeats to.
    pub(crate) fn is_paired(&self) -> bool {
        self.own.is_standby || self.peer.is_some()
    }

    pub(crate) fn set_show(&mut self, show: Option<String>) {
        self.own.show = show;
    }

    /// Whether the two have different shows, and never had the same.
    pub(crate) fn is_standby_for_another_show(&self) -> bool {
        self.own.is_standby && !self.own.is_active && !self.has_matched && self.has_same_show() == Some(false)
    }

    fn has_same_show(&self) -> Option<bool> {
        Some(self.own.show.as_ref()? == self.peer.as_ref()?.0.show.as_ref()?)
    }

    fn is_alone(&self, now: HostTime) -> bool {
        let is_lost = |at: HostTime| self.unanswered > LOST_AFTER_HEARTBEATS && now - at > LOST_AFTER;
        self.peer.as_ref().is_none_or(|(peer, at)| peer.is_leaving || is_lost(*at))
    }

    /// Says whether it is from the other player. A third is not heard while that one is.
    pub(crate) fn hear(&mut self, theirs: Heartbeat, now: HostTime, conductor: &mut Conductor) -> bool {
        let is_alone = self.is_alone(now);
        match self.peer.as_ref().map(|(last, _)| last) {
            _ if theirs.id == self.own.id => return false,
            Some(last) if last.id == theirs.id && theirs.sent_at <= last.sent_at => return false,
            Some(last) if last.id == theirs.id => {
                if theirs.panics != last.panics && self.own.is_active {
                    conductor.obey(Control::Panic, now);
                }
            }
            Some(_) if !is_alone => return false,
            // The next tick takes over from the one that has died.
            Some(_) if self.own.is_ready && !self.own.is_active => return false,
            _ => (self.round_trips, self.copied, self.own.is_ready) = (VecDeque::new(), None, false),
        }
        // Each process has a clock of its own, so the echo of an earlier one says nothing.
        if let Some((_, sent_at, heard_at)) = theirs.echo.filter(|it| it.0 == self.own.id) {
            let [there, back] = [heard_at - sent_at, now.0 - theirs.sent_at];
            self.round_trips.push_front((there + back, (there - back) / 2.0));
            self.round_trips.truncate(ROUND_TRIPS);
        }
        let rank = |it: &Heartbeat| (it.term, !it.is_standby, it.id);
        if self.own.is_active && theirs.is_active && !theirs.is_leaving {
            if rank(&theirs) > rank(&self.own) {
                self.own.is_ready = self.has_matched;
                (self.own.is_active, self.own.offers, self.copied) = (false, false, None);
                conductor.set_silent(true);
            } else if is_alone && conductor.stream().0 == theirs.stream.0 {
                conductor.carry_on(theirs.stream.0, theirs.stream.1.wrapping_add(SEQUENCE_MARGIN));
            }
        }
        if theirs.is_leaving && !self.own.is_active && std::mem::take(&mut self.own.is_ready) {
            conductor.obey(Control::Pause, now);
        }
        if !self.own.is_active {
            self.own.term = self.own.term.max(theirs.term);
        }
        (self.peer, self.unanswered, self.is_operated_alone) = (Some((theirs, now)), 0, false);
        true
    }

    /// Call this every 10 ms, and send what it gives.
    pub(crate) fn tick(&mut self, now: HostTime, conductor: &mut Conductor) -> Heartbeat {
        self.unanswered = self.unanswered.saturating_add(1);
        self.has_matched |= self.has_same_show() == Some(true);
        let is_alone = self.is_alone(now);
        match self.peer.as_ref().map(|(peer, _)| peer).filter(|it| !self.own.is_active && !it.is_leaving) {
            Some(peer) if self.own.is_ready && (is_alone || peer.offers) => self.take_over(now, conductor),
            Some(peer) if peer.is_active && !is_alone => self.copy(now, conductor),
            Some(peer)
                if !is_alone
                    && (!self.own.is_standby
                        || (self.own.is_ready && peer.is_standby && self.own.id > peer.id)) =>
            {
                self.take_over(now, conductor);
            }
            _ => {}
        }
        self.own.offers &= !is_alone;
        let has_taken_over = self.own.is_active && self.took_over_at > HostTime::LONG_AGO;
        conductor.outrank(has_taken_over && (is_alone || now - self.took_over_at < OUTRANK_FOR));
        let state = self.describe(is_alone);
        conductor.events.extend((self.state.replace(state) != Some(state)).then_some(Event::Pair(state)));
        let differs = self.alarm() == Some(Alarm::OtherShow);
        let is_news = !std::mem::replace(&mut self.differs, differs) && differs;
        conductor.events.extend(is_news.then_some(Event::Alarm(Alarm::OtherShow)));
        Heartbeat {
            sent_at: now.0,
            echo: self.peer.as_ref().map(|(peer, at)| (peer.id, peer.sent_at, at.0)),
            stream: conductor.stream(),
            replica: conductor.replica().filter(|_| self.own.is_active),
            ..self.own.clone()
        }
    }

    fn copy(&mut self, now: HostTime, conductor: &mut Conductor) {
        let ahead = self.round_trips.iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1);
        let theirs = self
            .peer
            .as_ref()
            .and_then(|(peer, _)| peer.replica.as_ref())
            .filter(|_| self.has_matched && self.round_trips.len() >= FEWEST_ROUND_TRIPS);
        let Some((theirs, at)) = theirs.zip(ahead).map(|(it, ahead)| (it, HostTime(it.at - ahead))) else {
            return;
        };
        conductor.mirror_settings(theirs);
        self.own.is_ready |= self.copied.is_some() && conductor.playhead.confirmed().is_some();
        let is_fresh = self
            .copied
            .is_some_and(|(commands, then)| commands == theirs.commands && now - then < COPY_EVERY);
        if !is_fresh && (at - now).0.abs() < FURTHEST_PLACE && conductor.mirror_place(theirs, at) {
            self.copied = Some((theirs.commands, now));
        }
    }

    fn take_over(&mut self, now: HostTime, conductor: &mut Conductor) {
        self.copy(now, conductor);
        if let Some((run, sequence)) = self.peer.as_ref().map(|(peer, _)| peer.stream) {
            conductor.carry_on(run, sequence.wrapping_add(SEQUENCE_MARGIN));
        }
        (self.own.is_active, self.own.term, self.took_over_at) = (true, self.own.term.saturating_add(1), now);
        conductor.outrank(true);
        conductor.set_silent(false);
    }

    /// Carries out a control, or has the conductor do so, or refuses it.
    pub(crate) fn obey(&mut self, control: Control, now: HostTime, conductor: &mut Conductor) {
        match self.intercept(control, now, conductor) {
            Ok(Some(control)) => conductor.obey(control, now),
            Ok(None) => {}
            Err(refusal) => conductor.events.push(Event::Refused(refusal)),
        }
    }

    /// Gives back a control that the conductor is to obey.
    fn intercept(
        &mut self,
        control: Control,
        now: HostTime,
        conductor: &mut Conductor,
    ) -> Result<Option<Control>, Refusal> {
        let is_alone = self.is_alone(now);
        match control {
            Control::Quit | Control::Reload | Control::Subscribe(_) | Control::Unsubscribe(_) => {
                return Ok(Some(control));
            }
            Control::TakeOver | Control::HandOver if !self.is_paired() => {
                return Err(Refusal::Needs("a standby"));
            }
            Control::TakeOver if !self.own.is_active => self.take_over(now, conductor),
            Control::HandOver if self.own.is_active && !self.offer(now) => {
                return Err(Refusal::Needs("a standby that is ready"));
            }
            Control::TakeOver | Control::HandOver => {}
            Control::Panic if !self.own.is_active => {
                self.own.panics = self.own.panics.wrapping_add(1);
                return Ok(Some(control));
            }
            _ if !self.own.is_active => return Err(Refusal::StandingBy),
            _ => {
                // When the two meet again, the one that has been operated knows best. A takeover has added only 1.
                if is_alone && self.peer.is_some() && !std::mem::replace(&mut self.is_operated_alone, true) {
                    self.own.term = self.own.term.saturating_add(2);
                }
                return Ok(Some(control));
            }
        }
        Ok(None)
    }

    /// Asks the other player to take over, and says whether it can.
    pub(crate) fn offer(&mut self, now: HostTime) -> bool {
        self.own.offers =
            self.own.is_active && !self.is_alone(now) && self.peer.as_ref().is_some_and(|it| it.0.is_ready);
        self.own.offers
    }

    fn describe(&self, is_alone: bool) -> PairState {
        let (peer, is_active) = (self.peer.as_ref().map(|(peer, _)| peer), self.own.is_active);
        match peer {
            Some(peer) if peer.is_leaving => PairState::OtherHasQuit { is_active },
            _ if is_alone && is_active => PairState::Alone,
            _ if is_alone => PairState::Waiting,
            Some(peer) if is_active => PairState::Active { is_covered: peer.is_ready },
            _ => PairState::StandingBy { is_ready: self.own.is_ready },
        }
    }

    pub(crate) fn alarm(&self) -> Option<Alarm> {
        match self.state? {
            PairState::Alone => Some(Alarm::Alone),
            PairState::OtherHasQuit { .. } | PairState::Waiting => None,
            _ => (self.has_same_show() == Some(false)).then_some(Alarm::OtherShow),
        }
    }
}
