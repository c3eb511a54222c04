//! Runs a programme in real time. This thread takes the operator's input and watches the others.

use std::net::{SocketAddr, UdpSocket};
use std::sync::mpsc;
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Result, bail};
use player_audio::Output;
use player_motion::Seconds;
use player_osc::{Control, Run, StatusState};
use player_transport::{HostTime, State};

use super::conductor::Conductor;
use super::control_port::ControlPort;
use super::deck::{self, Change, Deck};
use super::link::{self, Condition, Gauge, Wire};
use super::outlet::Announcer;
use super::sender::SenderThread;
use super::shelf::Loader;
use super::{AudioLoss, Programme, View};
use crate::console::{Console, Style};
use crate::{oscquery, report, system};

const TICK: Seconds = Seconds(0.02);
const VIEW_EVERY: Seconds = Seconds(0.05);
/// Names get this many milliseconds to resolve before the song starts without them.
const LOOK_UP_PATIENCE_MS: u32 = 1000;
/// Long enough for a quick fade and the device's queue to be heard.
const FADE_OUT: Duration = Duration::from_millis(120);
const INPUT_QUEUE: usize = 1024;

pub(crate) enum Input {
    /// From the keyboard, or from this address.
    Controls(Vec<Control>, Option<SocketAddr>),
    Refused(String),
}

/// Where the player listens.
pub(crate) struct Ports {
    pub control: Option<UdpSocket>,
    pub query: Option<oscquery::Port>,
}

/// How a programme is operated.
pub(crate) struct Live {
    pub output: Output,
    pub ports: Ports,
    pub starts_at_once: bool,
    pub style: Style,
}

/// Returns at the end of the set, unless there is a control port, or when told to quit.
pub(crate) fn perform(
    programme: Programme,
    Live { mut output, ports: Ports { control, query }, starts_at_once, style }: Live,
) -> Result<()> {
    system::catch_interrupts()?;
    let (links, gauges) = open_links(&programme);
    let (run, on_audio_loss) = (Run(fastrand::i32(0..)), programme.on_audio_loss);
    let state = if starts_at_once { State::Playing } else { State::Stopped };
    let (conductor, playhead, sender) =
        Conductor::new(programme, Loader::in_background, (output.channels(), links, run), state);
    let sender = SenderThread::start(sender)?;
    output.drive(playhead);
    let (input, inputs) = mpsc::sync_channel(INPUT_QUEUE);
    let mut performance = Performance {
        port: control.map(|socket| ControlPort::start(socket, input.clone())).transpose()?,
        query: query.map(|port| oscquery::Server::start(port, run)).transpose()?,
        console: Console::start(style, input.clone())?,
        conditions: vec![Condition::Sending; gauges.len()],
        announcer: Announcer::new(run),
        deck: Deck::new(output),
        logged: None,
        viewed_at: HostTime::LONG_AGO,
        conductor,
        gauges,
        on_audio_loss,
    };
    if !sender.is_real_time {
        performance.console.log(format!("warning: {}", system::REAL_TIME_ADVICE));
    }
    let outcome = performance.run(&inputs, &sender);
    drop(inputs);
    performance.finish(sender);
    outcome
}

fn open_links(programme: &Programme) -> (Vec<Box<dyn Wire + Send>>, Vec<Gauge>) {
    let (links, gauges): (_, Vec<_>) = programme.destinations.iter().map(|it| link::open(&it.route)).unzip();
    for _ in 0..LOOK_UP_PATIENCE_MS {
        if gauges.iter().all(|gauge| gauge.condition() != Condition::Connecting) {
            break;
        }
        sleep(Duration::from_millis(1));
    }
    (links, gauges)
}

struct Performance {
    conductor: Conductor,
    deck: Deck,
    console: Console,
    port: Option<ControlPort>,
    query: Option<oscquery::Server>,
    announcer: Announcer,
    gauges: Vec<Gauge>,
    conditions: Vec<Condition>,
    on_audio_loss: AudioLoss,
    /// The song and the state that the operator was last told of.
    logged: Option<(usize, State)>,
    viewed_at: HostTime,
}

impl Performance {
    fn run(&mut self, inputs: &mpsc::Receiver<Input>, sender: &SenderThread) -> Result<()> {
        let mut next_tick = player_audio::now();
        loop {
            let wait = Duration::try_from_secs_f64((next_tick - player_audio::now()).0).unwrap_or_default();
            let (input, now) = (inputs.recv_timeout(wait), player_audio::now());
            let mut quits = system::interrupted();
            match input {
                Ok(Input::Controls(controls, from)) => {
                    quits |= controls.contains(&Control::Quit);
                    controls.into_iter().for_each(|control| self.conductor.obey(control, now));
                    self.port
                        .as_mut()
                        .zip(from)
                        .into_iter()
                        .for_each(|(port, from)| port.remember(from, now));
                }
                Ok(Input::Refused(cause)) => self.console.refuse(&cause, now),
                Err(_) => {}
            }
            if quits {
                self.conductor.remote.set_volume(0.0, Seconds(0.02));
                sleep(FADE_OUT);
                return Ok(());
            }
            if now >= next_tick {
                next_tick = now + TICK;
                self.tick(now)?;
                if self.is_over(now)? {
                    return Ok(());
                }
            }
            if self.conductor.remote.confirmed().is_none() {
                sender.wake();
            }
        }
    }

    fn tick(&mut self, now: HostTime) -> Result<()> {
        self.watch_the_device(now)?;
        self.conductor.tick(now);
        self.watch_the_links();
        self.announce(now);
        self.conductor.news.drain(..).for_each(|line| self.console.log(line));
        self.conductor.refusals.drain(..).for_each(|cause| self.console.refuse(&cause, now));
        if (self.console.shows_views() || self.query.is_some())
            && now - self.viewed_at >= VIEW_EVERY
            && let Some(view) = View::of(&mut self.conductor, &self.deck, &self.conditions, now)
        {
            self.viewed_at = now;
            self.query.iter().for_each(|server| server.publish(view.clone()));
            self.console.show(view);
        }
        Ok(())
    }

    fn is_over(&mut self, now: HostTime) -> Result<bool> {
        if self.port.is_some() || !self.conductor.is_idle(now) {
            return Ok(false);
        }
        match self.conductor.next_song() {
            Some(next) if self.conductor.shelf.failed == Some(next) && !self.console.has_keyboard() => {
                bail!("the show cannot go on without {}", self.conductor.title(next))
            }
            next => Ok(next.is_none()),
        }
    }

    fn watch_the_device(&mut self, now: HostTime) -> Result<()> {
        let Some(change) = self.deck.check(now)? else { return Ok(()) };
        let (id, output) = (&self.deck.id, &mut self.deck.output);
        output.drive(self.conductor.change_output(output.channels(), matches!(change, Change::Back), now));
        let meanwhile = if self.on_audio_loss == AudioLoss::Hold { "holding" } else { "freewheeling" };
        self.console.log(match change {
            Change::Lost(fault) => format!("NO AUDIO: {id}: {fault}; {meanwhile} until it is back"),
            Change::Back => format!("{id} is back"),
        });
        Ok(())
    }

    fn watch_the_links(&mut self) {
        for ((gauge, known), destination) in
            self.gauges.iter().zip(&mut self.conditions).zip(&self.conductor.destinations)
        {
            let condition = gauge.condition();
            if condition != *known {
                let level = if matches!(condition, Condition::Unreachable(_)) { "warning: " } else { "" };
                self.console.log(format!("{level}{destination}: {condition}"));
                *known = condition;
            }
        }
    }

    fn announce(&mut self, now: HostTime) {
        let Some(moment) = self.conductor.moment(now) else { return };
        if let Some(port) = &mut self.port
            && let Some(status) = self.announcer.due(&moment, self.deck.is_lost(), now)
        {
            port.reply(status, now);
        }
        let (number, state, seconds) =
            (moment.song.number, moment.state, moment.song.seconds_at(moment.position));
        if self.logged.replace((number, state)) != Some((number, state)) {
            let doing = match state {
                State::Playing => "playing from",
                State::Paused => "paused at",
                State::Stopped if self.conductor.has_ended => "ended at",
                State::Stopped => "waiting for GO at",
            };
            self.console.log(format!("{}: {doing} {seconds}", self.conductor.title(number)));
        }
    }

    fn finish(mut self, sender: SenderThread) {
        let now = player_audio::now();
        drop(sender);
        if let Some((port, moment)) = self.port.as_mut().zip(self.conductor.moment(now)) {
            port.reply(self.announcer.encode(&moment, StatusState::Stopped), now);
        }
        drop(self.console);
        if let Some((p99, worst)) = self.conductor.switches.lateness.summary() {
            let (p99, worst, xruns) = (p99.0 * 1e3, worst.0 * 1e3, self.deck.xruns());
            report::note(format_args!(
                "done: 99% of poses left within {p99:.2} ms, all within {worst:.2} ms; {xruns} xruns"
            ));
        }
        deck::close(self.deck.output);
    }
}
