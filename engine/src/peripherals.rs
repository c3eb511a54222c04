//! The inputs, MIDI ports and Link session by which a running show keeps time with other machines.

use std::thread::JoinHandle;

use anyhow::Result;
use crossbeam::channel::{Receiver, Sender, bounded};
use player_midi::{Direction, MidiPort};
use player_motion::Seconds;
use player_show::{At, ClockChoice, Findings, MidiOutputPlan, Plan, SyncPlan};
use player_sync::SourceLine;
use player_transport::{HostTime, PlayState};

use crate::conductor::Conductor;
use crate::control::MidiMap;
use crate::follow::{self, Arrival, LinkSession};
use crate::handle::Input;
use crate::midi_sender::{MIDI_MARGIN, MidiSender};
use crate::{Alarm, Event, system};

const ARRIVAL_QUEUE: usize = 4096;
/// A MIDI port is given this long to be found before it is missed.
const GRACE: Seconds = Seconds(1.5);

/// Adds what is wrong with a show's clock and its MIDI maps. With `wants_ports`, a MIDI port that is not there is a warning.
pub fn check_sync(show: &Plan, wants_ports: bool, findings: &mut Findings) {
    let plan = &show.sync;
    plan.midi_inputs.iter().for_each(|it| MidiMap::check(&it.value, show, findings));
    if plan.leads_link || plan.follow == Some(ClockChoice::Link) {
        findings.check(0, LinkSession::check());
    }
    if let Some(input) = plan.follow.as_ref().and_then(ClockChoice::audio_input) {
        findings.check(0, player_audio::find_input(&input.device));
    }
    let followed = plan.follow.as_ref().and_then(ClockChoice::midi_port).map(|port| (0, port, Direction::In));
    let inputs = plan.midi_inputs.iter().map(|it| (it.line, &*it.value.port, Direction::In));
    let outputs = plan.midi_outputs.iter().map(|it| (it.line, &*it.value.port, Direction::Out));
    for (line, port, direction) in followed.into_iter().chain(inputs).chain(outputs) {
        if wants_ports && !MidiPort::exists(port, direction) {
            findings
                .warn(line, format_args!("there is no MIDI port {port:?} yet; `player devices` lists them"));
        }
    }
}

pub(crate) struct Peripherals {
    pub plan: SyncPlan,
    /// The outputs come first. Each has whether it is known to be missing.
    ports: Vec<(MidiPort, bool)>,
    arrivals: Receiver<Arrival>,
    link: Option<LinkSession>,
    started_at: HostTime,
}

impl Peripherals {
    /// Gives a sender for each MIDI output, and the thread that listens to an audio input.
    pub(crate) fn open(
        plan: SyncPlan,
        inputs: &Sender<Input>,
    ) -> Result<(Self, Vec<MidiSender>, Option<JoinHandle<()>>)> {
        let ((arrive, arrivals), mut ports, mut senders) = (bounded(ARRIVAL_QUEUE), Vec::new(), Vec::new());
        for At { value: output, .. } in &plan.midi_outputs {
            let (port, mut queue) = MidiPort::output(&output.port, || _ = system::promote_thread())?;
            senders
                .push(MidiSender::new(output.clone(), Box::new(move |time, bytes| queue.push(time, bytes))));
            ports.push(port);
        }
        for At { value: input, .. } in &plan.midi_inputs {
            let (mut map, inputs) = (MidiMap::new(input.clone()), inputs.clone());
            ports.push(MidiPort::input(&input.port, move |_, bytes| {
                let controls = map.read(bytes);
                _ = (!controls.is_empty()).then(|| inputs.send(Input::Controls(controls, None)));
            })?);
        }
        let (clock, mut listener) = (plan.follow.as_ref(), None);
        if let Some(port) = clock.and_then(ClockChoice::midi_port) {
            ports.push(MidiPort::input(port, move |at, bytes| {
                _ = arrive.try_send(Arrival::Midi(at, bytes.into()))
            })?);
        } else if let Some(input) = clock.and_then(ClockChoice::audio_input) {
            let (id, is_timecode) =
                (player_audio::find_input(&input.device)?.id, clock.is_some_and(ClockChoice::is_timecode));
            listener = Some(follow::listen(id, input.channel, is_timecode, arrive)?);
        }
        let link =
            (plan.leads_link || clock == Some(&ClockChoice::Link)).then(LinkSession::join).transpose()?;
        let ports = ports.into_iter().map(|port| (port, false)).collect();
        Ok((Self { plan, ports, arrivals, link, started_at: player_audio::now() }, senders, listener))
    }

    /// Call this before the conductor's own tick.
    pub(crate) fn tend(&mut self, conductor: &mut Conductor, now: HostTime) {
        let ahead = |(output, (port, _)): (&At<MidiOutputPlan>, &(MidiPort, bool))| {
            Seconds(output.value.lead.0 + port.notice().0 + MIDI_MARGIN.0)
        };
        conductor.set_midi_aheads(self.plan.midi_outputs.iter().zip(&self.ports).map(ahead).collect());
        for (port, is_missed) in &mut self.ports {
            let is_missing = !port.is_connected() && now - self.started_at > GRACE;
            if std::mem::replace(is_missed, is_missing) != is_missing {
                let name = port.name.clone();
                conductor.events.push(if is_missing {
                    Event::Alarm(Alarm::NoMidiPort(name))
                } else {
                    Event::InputBack(name)
                });
            }
        }
        let beats =
            self.link.as_mut().and_then(|link| keep_with_link(link, self.plan.leads_link, conductor, now));
        let Some(clock) = &mut conductor.followed else { return };
        let fault = clock.input_fault.clone();
        self.arrivals.try_iter().chain(beats).for_each(|it| clock.take(it));
        let back = || Event::InputBack("the audio input".into());
        conductor.events.extend(
            (clock.input_fault != fault)
                .then(|| clock.input_fault.clone().map(Alarm::NoInput).map_or_else(back, Event::Alarm)),
        );
    }

    pub(crate) fn alarms(&self, conductor: &Conductor) -> impl Iterator<Item = Alarm> {
        let missing = self.ports.iter().filter(|(_, is_missed)| *is_missed);
        let input = conductor.followed.as_ref().and_then(|it| it.input_fault.clone()).map(Alarm::NoInput);
        missing.map(|(port, _)| Alarm::NoMidiPort(port.name.clone())).chain(input)
    }
}

/// Gives the session's beats, unless the show leads it.
fn keep_with_link(
    link: &mut LinkSession,
    leads: bool,
    conductor: &mut Conductor,
    now: HostTime,
) -> Option<Arrival> {
    let is_silent = conductor.is_silent();
    let moment = conductor.heard(now)?;
    let (grid, bar) = (&moment.song.grid, moment.song.grid.bar_at(moment.position));
    if !leads {
        let (lock, line) = link.read(bar.beats());
        return Some(Arrival::Beats(lock, line, None));
    } else if moment.state == PlayState::Playing && !is_silent {
        let position = grid.tempo.beat_at(moment.seconds()).0 - grid.bars.start_of(bar.number).0;
        link.lead(SourceLine { at: Seconds(now.0), position, speed: moment.bpm() / 60.0 }, bar.beats());
    }
    None
}
