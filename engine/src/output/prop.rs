//! Telling a pose stream's receivers which prop is in the hand.

use std::sync::Arc;

use player_osc::{PropEncoder, Run};
use player_show::{Prop, Rig};
use player_transport::HostTime;

use crate::link::Wire;
use crate::pacer::Pacer;

/// Repeats the prop while it is held, and says once that it has gone. Real-time safe once built.
pub(super) struct PropAnnouncer {
    pub encoder: PropEncoder,
    /// Whether the last message had a prop.
    pub is_in_hand: bool,
    props: Arc<[Option<Prop>]>,
    pacer: Pacer<Option<usize>>,
}

impl PropAnnouncer {
    pub(super) fn new(rig: &Rig, run: Run) -> Self {
        let (encoder, props) = (PropEncoder::new(&rig.name, run), Arc::clone(&rig.props));
        Self { encoder, is_in_hand: false, props, pacer: Pacer::new(None) }
    }

    /// `held` is a pose's place in the registry. It says when the next message is due.
    pub(super) fn send_due(
        &mut self,
        wire: &mut (impl Wire + ?Sized),
        held: Option<usize>,
        now: HostTime,
    ) -> HostTime {
        let prop = held.and_then(|pose| self.props.get(pose)?.as_ref());
        if (prop.is_some() || self.is_in_hand) && self.pacer.should_send(prop.and(held), now) {
            wire.send(self.encoder.encode(prop.map(|it| &*it.description)));
            self.is_in_hand = prop.is_some();
        }
        if self.is_in_hand { self.pacer.next_repeat() } else { HostTime::NEVER }
    }
}
