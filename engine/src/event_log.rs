//! Passes events to the front end without waiting for it, and keeps the latest for the state.

use crossbeam::channel::{Receiver, Sender, bounded};
use player_motion::Seconds;
use player_transport::HostTime;

use crate::Event;

const QUEUED: usize = 512;
const KEPT: usize = 12;
/// Any more in a second would push the events that matter out of the queue.
const REFUSALS_PER_SECOND: u32 = 10;

pub(crate) struct EventLog {
    /// Each with its number.
    pub latest: Vec<(u64, Event)>,
    /// How many found the queue full.
    pub lost: u64,
    queue: Sender<Event>,
    /// When the current second of refusals began, and how many it has had.
    refusals: (HostTime, u32),
}

impl EventLog {
    /// Also gives the front end's side of the queue, which ends when this is dropped.
    pub(crate) fn new() -> (Self, Receiver<Event>) {
        let (queue, events) = bounded(QUEUED);
        (Self { latest: Vec::new(), lost: 0, queue, refusals: (HostTime::LONG_AGO, 0) }, events)
    }

    pub(crate) fn publish(&mut self, events: impl Iterator<Item = Event>, now: HostTime) {
        for mut event in events {
            if matches!(event, Event::Refused(_)) {
                let (since, count) = self.refusals;
                self.refusals =
                    if now - since < Seconds(1.0) { (since, count.saturating_add(1)) } else { (now, 1) };
                match self.refusals.1 {
                    ..REFUSALS_PER_SECOND => {}
                    REFUSALS_PER_SECOND => event = Event::MoreRefused,
                    _ => continue,
                }
            }
            self.latest.push((self.latest.last().map_or(0, |it| it.0 + 1), event.clone()));
            self.latest.drain(..self.latest.len().saturating_sub(KEPT));
            self.lost += u64::from(self.queue.try_send(event).is_err());
        }
    }
}
