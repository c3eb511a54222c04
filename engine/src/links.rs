//! The links of a running show's destinations.

use std::io;
use std::thread::{JoinHandle, sleep};
use std::time::Duration;

use player_show::Destination;

use crate::link::{self, SharedLinkState, Wire};
use crate::{Event, LinkState};

/// Names get this many milliseconds to resolve before the song starts without them.
const LOOK_UP_TIMEOUT_MS: u32 = 1000;

/// One destination's link.
pub(crate) struct WatchedLink {
    pub state: SharedLinkState,
    /// What the front end was last told.
    pub reported: LinkState,
    pub thread: Option<JoinHandle<()>>,
}

/// Holds a destination's place after a reload, until the sender moves the old wire there.
struct PlaceholderWire;

impl Wire for PlaceholderWire {
    fn send(&mut self, _: &[u8]) {}
}

#[derive(Default)]
pub(crate) struct Links(pub Vec<WatchedLink>);

impl Links {
    /// Gives a wire for each destination. One that has a predecessor keeps its link, and the other old links end.
    pub(crate) fn open(
        &mut self,
        destinations: &[Destination],
        predecessors: &[Option<usize>],
    ) -> io::Result<Vec<Box<dyn Wire>>> {
        let predecessor = |place: usize| predecessors.get(place).copied().flatten();
        let new = destinations.iter().enumerate().filter(|(place, _)| predecessor(*place).is_none());
        let mut opened =
            new.map(|(_, it)| link::open(&it.route)).collect::<io::Result<Vec<_>>>()?.into_iter();
        let mut old = Vec::from_iter(self.0.drain(..).map(Some));
        let link = |place: usize| match predecessor(place) {
            Some(before) => Some((Box::new(PlaceholderWire) as Box<dyn Wire>, old[before].take()?)),
            None => opened.next().map(|(wire, state, thread)| {
                (wire, WatchedLink { state, reported: LinkState::Sending, thread: Some(thread) })
            }),
        };
        let wires;
        (wires, self.0) = (0..destinations.len()).filter_map(link).unzip();
        Ok(wires)
    }

    pub(crate) fn wait_for_names(&self) {
        let is_connecting = || self.0.iter().any(|it| it.state.get() == LinkState::Connecting);
        (0..LOOK_UP_TIMEOUT_MS).take_while(|_| is_connecting()).for_each(|_| sleep(Duration::from_millis(1)));
    }

    /// An event for each link that has changed since it was last asked.
    pub(crate) fn changes(&mut self, destinations: &[Destination]) -> Vec<Event> {
        let change = |(link, destination): (&mut WatchedLink, &Destination)| {
            let has_changed = std::mem::replace(&mut link.reported, link.state.get()) != link.reported;
            has_changed.then(|| Event::Link(destination.to_string(), link.reported.clone()))
        };
        self.0.iter_mut().zip(destinations).filter_map(change).collect()
    }
}
