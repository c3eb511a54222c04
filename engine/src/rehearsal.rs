//! Runs a programme on virtual time, through the same calls as a performance.

use anyhow::{Result, bail};
use player_mapping::SacnSource;
use player_motion::Seconds;
use player_osc::Run;
use player_show::{DEFAULT_FORMAT, Programme};
use player_transport::{ClockSource, Frame, HostTime, PlayState, Playhead, SampleRate};

use crate::conductor::{Conductor, ConductorOptions};
use crate::handoff::HandoffSender;
use crate::link::Wire;
use crate::midi_sender::MidiSender;
use crate::routing::Routing;
use crate::sender::PoseSender;
use crate::{Control, Event, GoAction};

const BLOCK_FRAMES: usize = 256;
const LATENCY: Seconds = Seconds(0.01);
/// A wake-up is never quite on time, and virtual time must move on.
const WAKE_UP: Seconds = Seconds(1e-7);
/// Room for all that an output sends in one poll, so that sending allocates nothing.
const BUFFER_BYTES: usize = 1 << 18;

/// A packet that a performance would have sent.
pub struct Datagram<'a> {
    /// From the start of the rehearsal.
    pub time: Seconds,
    /// Its place among the programme's.
    pub destination: usize,
    /// Without TCP's framing.
    pub bytes: &'a [u8],
}

/// One poll's datagrams, each after its length.
pub(crate) struct DatagramBuffer(Vec<u8>);

impl DatagramBuffer {
    pub(crate) fn new() -> Box<Self> {
        Self(Vec::with_capacity(BUFFER_BYTES)).into()
    }
}

impl Wire for DatagramBuffer {
    fn send(&mut self, datagram: &[u8]) {
        self.0.extend_from_slice(&(datagram.len() as u16).to_ne_bytes());
        self.0.extend_from_slice(datagram);
    }
}

/// A flawless sound card. Without a playhead it is one that has stopped.
pub(crate) struct VirtualCard(pub Option<Playhead>, usize);

impl ClockSource for VirtualCard {
    fn format(&self) -> (SampleRate, usize) {
        (DEFAULT_FORMAT.0, self.1)
    }

    fn drive(&mut self, playhead: Playhead) {
        self.0 = Some(playhead);
    }
}

/// The card and the sender, taking turns on one virtual clock.
pub(crate) struct Rehearsal {
    pub conductor: Conductor,
    pub now: HostTime,
    pub card: VirtualCard,
    /// The latest block of sound.
    pub block: Vec<f32>,
    pub sender: PoseSender<DatagramBuffer>,
    pub routings: HandoffSender<Routing<DatagramBuffer>>,
    frames: Frame,
    next_poll: HostTime,
}

impl Rehearsal {
    pub(crate) fn new(programme: Programme, state: PlayState, midi: Vec<MidiSender>) -> Self {
        let buffers = programme.destinations.iter().map(|_| DatagramBuffer::new()).collect();
        let (mut card, options) = (
            VirtualCard(None, programme.least_outputs.max(DEFAULT_FORMAT.1)),
            ConductorOptions {
                run: Run(0),
                source: SacnSource::new(&programme.identity.name, &[]),
                state,
                loads_in_background: false,
                midi,
                is_silent: false,
                is_improvised: false,
            },
        );
        let (conductor, sender, routings) = Conductor::new(programme, &mut card, buffers, options);
        let (now, block) = (HostTime(0.0), vec![0.0; BLOCK_FRAMES * card.1]);
        Self { conductor, now, card, block, sender, routings, frames: Frame(0), next_poll: now }
    }

    /// Renders a block, and runs the sender until the next is due.
    pub(crate) fn step(&mut self, mut receive: impl FnMut(Datagram) -> Result<()>) -> Result<()> {
        self.conductor.tick(self.now);
        self.routings.tend();
        if self.conductor.should_wake_sender() {
            self.next_poll = self.now;
        }
        match &mut self.card.0 {
            Some(playhead) => real_time(|| playhead.render(&mut self.block, self.now, self.now + LATENCY)),
            None => self.block.fill(0.0),
        }
        self.frames.0 += BLOCK_FRAMES as i64;
        self.now = HostTime(DEFAULT_FORMAT.0.seconds_at(self.frames).0);
        while self.next_poll < self.now {
            let now = self.next_poll;
            self.next_poll = real_time(|| self.sender.poll(|| now)).max(now) + WAKE_UP;
            self.deliver(now, &mut receive)?;
        }
        Ok(())
    }

    fn deliver(&mut self, now: HostTime, receive: &mut impl FnMut(Datagram) -> Result<()>) -> Result<()> {
        for &destination in &self.sender.routing.served {
            let buffer = &mut self.sender.routing.outputs[destination].wire.0;
            let mut unread = &buffer[..];
            while let Some((length, rest)) = unread.split_first_chunk() {
                let (bytes, rest) = rest.split_at(u16::from_ne_bytes(*length).into());
                receive(Datagram { time: Seconds(now.0), destination, bytes })?;
                unread = rest;
            }
            buffer.clear();
        }
        Ok(())
    }
}

/// In tests, an allocation in here aborts.
fn real_time<T>(call: impl FnOnce() -> T) -> T {
    #[cfg(test)]
    return assert_no_alloc::assert_no_alloc(call);
    #[cfg(not(test))]
    call()
}

/// Plays the whole set, giving each GO as soon as it is waited for, so that a vamp plays once, and says how long that takes.
/// `hear` gets each block of sound. The programme must be in [`DEFAULT_FORMAT`].
pub fn rehearse(
    programme: Programme,
    mut hear: impl FnMut(&[f32]),
    mut receive: impl FnMut(Datagram) -> Result<()>,
    mut tell: impl FnMut(Event),
) -> Result<Seconds> {
    let mut rehearsal = Rehearsal::new(programme, PlayState::Playing, Vec::new());
    loop {
        rehearsal.step(&mut receive)?;
        hear(&rehearsal.block);
        let (conductor, now) = (&mut rehearsal.conductor, rehearsal.now);
        conductor.events.drain(..).for_each(&mut tell);
        if let Some((failed, _)) = conductor.cache.failed {
            bail!("the show cannot go on without {}", conductor.title(failed));
        }
        match (conductor.is_idle(now), conductor.next_song()) {
            (true, None) => break,
            (true, Some(_)) => conductor.obey(Control::Play, now),
            (false, _) if conductor.go_action(now) == GoAction::Release => {
                conductor.obey(Control::ReleaseLoop, now)
            }
            (false, _) => {}
        }
    }
    rehearsal.sender.close(rehearsal.now, false);
    rehearsal.deliver(rehearsal.now, &mut receive)?;
    Ok(Seconds(rehearsal.now.0))
}
