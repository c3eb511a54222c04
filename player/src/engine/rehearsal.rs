//! Runs a programme on virtual time, through the same calls as a performance.

use anyhow::{Result, bail};
use player_motion::Seconds;
use player_osc::{Control, Run};
use player_transport::{Frame, HostTime, Playhead, SampleRate, State};

use super::Programme;
use super::conductor::Conductor;
use super::link::Wire;
use super::sender::Sender;
use super::shelf::Loader;

const BLOCK_FRAMES: usize = 256;
const CHANNELS: usize = 2;
const LATENCY: Seconds = Seconds(0.01);
/// A wake-up is never quite on time, and virtual time must move on.
const WAKE_UP: Seconds = Seconds(1e-7);
/// Room for all that an outlet sends in one poll, so that sending allocates nothing.
const TAPE_BYTES: usize = 1 << 18;

pub(crate) struct Datagram<'a> {
    /// From the start of the rehearsal.
    pub time: Seconds,
    /// Its place among the programme's.
    pub destination: usize,
    pub bytes: &'a [u8],
}

/// One poll's datagrams, each after its length.
pub(super) struct Tape(Vec<u8>);

impl Wire for Tape {
    fn send(&mut self, datagram: &[u8]) {
        self.0.extend_from_slice(&(datagram.len() as u16).to_ne_bytes());
        self.0.extend_from_slice(datagram);
    }
}

/// A flawless sound card and the sender, taking turns on one virtual clock.
pub(super) struct Rehearsal {
    pub conductor: Conductor,
    pub now: HostTime,
    /// `None` is a device that has stopped.
    pub playhead: Option<Playhead>,
    /// The latest block of sound.
    pub block: Vec<f32>,
    sender: Sender<Tape>,
    rate: SampleRate,
    blocks: i64,
    next_poll: HostTime,
}

impl Rehearsal {
    pub(super) fn new(programme: Programme, state: State) -> Self {
        let rate = programme.first_song.sound.rate;
        let tapes = programme.destinations.iter().map(|_| Tape(Vec::with_capacity(TAPE_BYTES))).collect();
        let (conductor, playhead, sender) =
            Conductor::new(programme, Loader::Inline, (CHANNELS, tapes, Run(0)), state);
        let (now, block) = (HostTime(0.0), vec![0.0; BLOCK_FRAMES * CHANNELS]);
        Self { conductor, now, playhead: Some(playhead), block, sender, rate, blocks: 0, next_poll: now }
    }

    /// Renders a block, and runs the sender until the next is due.
    pub(super) fn step(&mut self, mut receive: impl FnMut(Datagram) -> Result<()>) -> Result<()> {
        self.conductor.tick(self.now);
        if self.conductor.remote.confirmed().is_none() {
            self.next_poll = self.now;
        }
        match &mut self.playhead {
            Some(playhead) => real_time(|| playhead.render(&mut self.block, self.now, self.now + LATENCY)),
            None => self.block.fill(0.0),
        }
        self.blocks += 1;
        self.now = HostTime(self.rate.seconds_at(Frame(self.blocks * BLOCK_FRAMES as i64)).0);
        while self.next_poll < self.now {
            let now = self.next_poll;
            self.next_poll = real_time(|| self.sender.poll(|| now)).max(now) + WAKE_UP;
            self.deliver(now, &mut receive)?;
        }
        Ok(())
    }

    fn deliver(&mut self, now: HostTime, receive: &mut impl FnMut(Datagram) -> Result<()>) -> Result<()> {
        for (destination, outlet) in self.sender.outlets.iter_mut().enumerate() {
            let mut tape = &outlet.wire.0[..];
            while let Some((length, rest)) = tape.split_first_chunk() {
                let (bytes, rest) = rest.split_at(u16::from_ne_bytes(*length).into());
                receive(Datagram { time: Seconds(now.0), destination, bytes })?;
                tape = rest;
            }
            outlet.wire.0.clear();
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

/// Plays the whole set, giving each GO as soon as it is waited for, and says how long that takes.
pub(crate) fn rehearse(
    programme: Programme,
    mut receive: impl FnMut(Datagram) -> Result<()>,
    mut tell: impl FnMut(String),
) -> Result<Seconds> {
    let mut rehearsal = Rehearsal::new(programme, State::Playing);
    loop {
        rehearsal.step(&mut receive)?;
        let (conductor, now) = (&mut rehearsal.conductor, rehearsal.now);
        conductor.news.drain(..).for_each(&mut tell);
        if let Some(failed) = conductor.shelf.failed {
            bail!("the show cannot go on without {}", conductor.title(failed));
        }
        if conductor.is_idle(now) {
            if conductor.next_song().is_none() {
                break;
            }
            conductor.obey(Control::Play, now);
        }
    }
    rehearsal.sender.close(rehearsal.now);
    rehearsal.deliver(rehearsal.now, &mut receive)?;
    Ok(Seconds(rehearsal.now.0))
}
