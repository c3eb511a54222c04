//! A whole player on virtual time, for the soak and the fuzzers. Its caller stands in for the sockets.

use player_motion::Seconds;
use player_show::Programme;
use player_transport::PlayState::{Playing, Stopped};

use crate::control::MidiMap;
use crate::follow::Arrival;
use crate::heartbeat::Heartbeat;
use crate::midi_sender::{MIDI_MARGIN, MidiSender};
use crate::rehearsal::Rehearsal;
use crate::standby::Pair;
use crate::{Control, Datagram, DuePoses, Event, LinkState, PoseForecast, ShowState};

/// As far as the server looks ahead for a page.
const PAGE_AHEAD: Seconds = Seconds(0.25);

/// The conductor, the playhead, the sender and one side of a pair. Its clock starts at 0.
pub struct VirtualPlayer {
    pub(crate) rehearsal: Rehearsal,
    pub(crate) pair: Pair,
    maps: Vec<MidiMap>,
    forecast: PoseForecast,
}

impl VirtualPlayer {
    /// A main plays at once. The programme must be in [`player_show::DEFAULT_FORMAT`]. Each `id` must differ.
    pub fn new(programme: Programme, id: u64, is_standby: bool) -> Self {
        let (outputs, inputs) = (&programme.sync.midi_outputs, &programme.sync.midi_inputs);
        let senders =
            outputs.iter().map(|it| MidiSender::new(it.value.clone(), Box::new(|_, _| {}))).collect();
        let aheads = outputs.iter().map(|it| Seconds(it.value.lead.0 + MIDI_MARGIN.0)).collect();
        let maps = inputs.iter().map(|it| MidiMap::new(it.value.clone())).collect();
        let mut rehearsal = Rehearsal::new(programme, if is_standby { Stopped } else { Playing }, senders);
        rehearsal.conductor.set_midi_aheads(aheads);
        rehearsal.conductor.set_silent(is_standby);
        let mut pair = Pair::new(id, is_standby, !is_standby);
        pair.set_show(Some(String::new()));
        Self { rehearsal, pair, maps, forecast: PoseForecast::default() }
    }

    /// Plays one block of 256 frames, and gives its samples.
    pub fn step(&mut self, mut receive: impl FnMut(Datagram)) -> &[f32] {
        let infallibly = |datagram: Datagram| {
            receive(datagram);
            Ok(())
        };
        let _ = self.rehearsal.step(infallibly);
        &self.rehearsal.block
    }

    /// What a page would be told now: the state, the events since the last look, and the coming poses.
    pub fn look(&mut self) -> (Option<ShowState>, Vec<Event>, Vec<DuePoses>) {
        let (conductor, now) = (&mut self.rehearsal.conductor, self.rehearsal.now);
        let state =
            conductor.report(&vec![LinkState::Sending; conductor.destinations.len()], Vec::new(), now);
        (
            state,
            std::mem::take(&mut conductor.events),
            self.forecast.advance(&conductor.view(), now, PAGE_AHEAD),
        )
    }

    /// As from any front end. Quitting and reloading do nothing.
    pub fn obey(&mut self, control: Control) {
        self.pair.obey(control, self.rehearsal.now, &mut self.rehearsal.conductor);
    }

    /// A message that came to every MIDI input, this long after the last block began.
    pub fn hear_midi(&mut self, bytes: &[u8], after: Seconds) {
        let controls = Vec::from_iter(self.maps.iter_mut().flat_map(|map| map.read(bytes)));
        controls.into_iter().for_each(|control| self.obey(control));
        if let Some(clock) = &mut self.rehearsal.conductor.followed {
            clock.take(Arrival::Midi(self.rehearsal.now + after, bytes.into()));
        }
    }

    /// The datagram for the other player. Ask for it after every second block.
    pub fn heartbeat(&mut self) -> Vec<u8> {
        self.pair.tick(self.rehearsal.now, &mut self.rehearsal.conductor).encode()
    }

    /// Says whether it was taken for the other player's.
    pub fn hear_heartbeat(&mut self, datagram: &[u8]) -> bool {
        let Rehearsal { conductor, now, .. } = &mut self.rehearsal;
        Heartbeat::decode(datagram).is_some_and(|theirs| self.pair.hear(theirs, *now, conductor))
    }
}
