//! The sender's outputs and posers, which are built beforehand and replaced as one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use player_animation::Poser;
use player_mapping::SacnSource;
use player_osc::Run;
use player_show::{Destination, Payload, Programme};

use crate::link::Wire;
use crate::output::{Output, Poll};

pub(crate) struct Routing<W: ?Sized> {
    pub revision: u32,
    pub outputs: Vec<Output<W>>,
    /// The places of the outputs that the last poll served, in order.
    pub served: Vec<usize>,
    /// The other outputs, soonest first. The bits of a time that is not negative sort as the time does.
    pub waiting: BinaryHeap<Reverse<(u64, usize)>>,
    /// Each with its rig's number. Outputs that always have the same rig and lead share one, and so its blending.
    pub posers: Vec<(usize, Poser)>,
    pub poser_of: Vec<usize>,
    /// For each output, the place of the one that it carries on from in the routing before.
    pub predecessors: Vec<Option<usize>>,
    /// For each rig, whether its posers can be carried on too.
    pub is_same_rig: Vec<bool>,
}

impl<W: Wire + ?Sized> Routing<W> {
    /// There is a wire for each of the programme's destinations.
    pub(crate) fn new(programme: &Programme, wires: Vec<Box<W>>, (run, source): (Run, &SacnSource)) -> Self {
        let (mut outputs, mut posers, mut poser_of) = (Vec::new(), Vec::new(), Vec::new());
        for (wire, destination) in wires.into_iter().zip(&programme.destinations) {
            let (earlier, rig) = (&programme.destinations[..outputs.len()], &programme.rigs[destination.rig]);
            let announces = !earlier
                .iter()
                .any(|it| matches!(it.payload, Payload::Poses) && it.route == destination.route);
            outputs.push(Output::new(wire, destination, rig, (run, source), announces));
            // Only an output with a name can be given another lead than the rest.
            let is_alike = |it: &Destination| {
                (it.rig, it.lead, &it.name) == (destination.rig, destination.lead, &destination.name)
            };
            let shared = earlier.iter().position(is_alike).map(|place| poser_of[place]);
            poser_of.push(shared.unwrap_or(posers.len()));
            if shared.is_none() {
                posers.push((
                    destination.rig,
                    Poser::new(Arc::clone(&rig.mixer), Arc::clone(&rig.registry), destination.rig),
                ));
            }
        }
        Self {
            revision: programme.first.song.revision,
            served: Vec::with_capacity(outputs.len()),
            waiting: BinaryHeap::with_capacity(outputs.len()),
            outputs,
            posers,
            poser_of,
            predecessors: Vec::new(),
            is_same_rig: Vec::new(),
        }
    }

    /// Takes over the sockets and the counters of the routing before, and ends those of its streams that have no
    /// successor. Real-time safe.
    pub(crate) fn succeed(&mut self, old: &mut Self, poll: &Poll, is_silent: bool) {
        for (place, before) in self.predecessors.iter().enumerate() {
            let Some(before) = *before else { continue };
            self.outputs[place].succeed(&mut old.outputs[before]);
            let ((rig, poser), (old_rig, old_poser)) =
                (&mut self.posers[self.poser_of[place]], &mut old.posers[old.poser_of[before]]);
            if rig == old_rig
                && self.is_same_rig[*rig]
                && self.poser_of[..place].iter().all(|&it| it != self.poser_of[place])
            {
                std::mem::swap(poser, old_poser);
                // It must not be taken twice.
                *old_rig = usize::MAX;
            }
        }
        let ended = old
            .outputs
            .iter_mut()
            .enumerate()
            .filter(|(place, _)| !is_silent && !self.predecessors.contains(&Some(*place)));
        ended.for_each(|(_, output)| output.close(poll));
    }
}
