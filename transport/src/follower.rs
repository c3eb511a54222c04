//! The sender's side of the transport: what is heard one lead from now.

use player_motion::{Pip, Seconds};

use crate::units::StreamFrame;
use crate::{HostTime, Moment, PlayState, Snapshot};

/// Whatever the tempo, a real-time thread is not woken for pips closer together than this.
const SHORTEST_PIP: Seconds = Seconds(0.000_25);

/// Follows the playhead for one output.
#[derive(Clone, Debug)]
pub struct Follower {
    lead: Seconds,
    /// The furthest frame shown, since a correction of the clock must not make a dancer step back.
    shown: StreamFrame,
    pip: Pip,
    pip_shown_at: HostTime,
    next_change: HostTime,
}

impl Follower {
    /// A positive `lead` shows each pose that long before it is heard.
    pub fn new(lead: Seconds) -> Self {
        let never = HostTime::LONG_AGO;
        Self { lead, shown: StreamFrame(i64::MIN), pip: Pip(0), pip_shown_at: never, next_change: never }
    }

    /// How long before it is heard each pose is shown.
    pub fn lead(&self) -> Seconds {
        self.lead
    }

    /// Takes another lead. The pose jumps at once, backwards if the lead is smaller. Call it too after a change of playhead.
    pub fn restart(&mut self, lead: Seconds) {
        // Just above the value that means "nothing yet", so that the stream does not fall silent.
        (self.lead, self.shown) = (lead, self.shown.min(StreamFrame(i64::MIN + 1)));
    }

    /// `None` until a song has been loaded and its first frame is due. Real-time safe.
    pub fn poll<'a>(&mut self, snapshot: &'a Snapshot, now: HostTime) -> Option<Moment<'a>> {
        self.next_change = HostTime::NEVER;
        let line = snapshot.line?;
        let first_frame = snapshot.timeline.first_frame()?;
        // With a negative lead, what is left to show was played even if the device has since stopped.
        let lag = Seconds(self.lead.0.min(0.0));
        let starves_at = snapshot.starves_at()?;
        let capped_now = now.min(starves_at + Seconds(-lag.0));
        let frame = line.frame_at(capped_now + self.lead).max(self.shown);
        let due = |frame| line.time_of(frame) + Seconds(-self.lead.0);
        if frame < first_frame && self.shown.0 == i64::MIN {
            self.next_change = if capped_now < now { HostTime::NEVER } else { due(first_frame) };
            return None;
        }
        self.shown = frame.max(first_frame);
        let place = snapshot.timeline.place_at(self.shown)?;
        let starved_for = Seconds((now - starves_at).0.max(0.0));
        let moment = Moment { starved_for, speed: line.speed, ..Moment::new(&snapshot.timeline, &place) };
        let Moment { song, state, position, pip, .. } = moment;
        if pip != self.pip {
            (self.pip, self.pip_shown_at) = (pip, now);
        }
        if capped_now >= now {
            let to_next_pip = if state == PlayState::Playing {
                song.grid.next_pip_frame(position).0 - position.0
            } else {
                i64::MAX
            };
            let change = due(StreamFrame(self.shown.0 + place.straight_for.min(to_next_pip)));
            self.next_change = change.max(self.pip_shown_at + SHORTEST_PIP);
        }
        Some(moment)
    }

    /// What a poll at `time` would give. It sees no further than the device has been given sound. Real-time safe.
    pub fn foresee<'a>(&self, snapshot: &'a Snapshot, time: HostTime) -> Option<Moment<'a>> {
        self.clone().poll(snapshot, time)
    }

    /// When the last poll's answer goes out of date, unless a command changes it first.
    pub fn next_change(&self) -> HostTime {
        self.next_change
    }
}
