//! Runs a programme in real time. The calling thread takes the operator's controls and watches the other threads.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{JoinHandle, sleep};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use crossbeam::channel::{Receiver, Sender, bounded};
use player_mapping::SacnSource;
use player_motion::Seconds;
use player_net::{Endpoint, Listener};
use player_osc::Run;
use player_show::{Improviser, Programme, Reloaded};
use player_transport::{HostTime, PlayState};

use crate::bookmark::Bookmark;
use crate::conductor::{Beginning, Conductor};
use crate::control::feedback::Feedback;
use crate::control::{TargetNames, port};
use crate::handle::Input;
use crate::handoff::HandoffSender;
use crate::improvising::Improvising;
use crate::link::Wire;
use crate::links::Links;
use crate::output::Announcer;
use crate::peripherals::Peripherals;
use crate::reloader::Reloader;
use crate::routing::Routing;
use crate::standby::PairLine;
use crate::{
    Alarm, Control, DeviceSupervisor, EngineHandle, Event, ShowState, claim_descriptors, sacn_source, system,
};

const TICK: Seconds = Seconds(0.02);
/// Each tick of a pair sends a heartbeat.
const PAIRED_TICK: Seconds = Seconds(0.01);
/// A show listens this long for a standby that has taken over, before it sends anything.
const FIRST_LISTEN: Duration = Duration::from_millis(35);
const STATE_EVERY: Seconds = Seconds(0.05);
/// Long enough for a quick fade and the device's queue to be heard.
const FADE_OUT: Duration = Duration::from_millis(120);
const CLOSE_PATIENCE: Seconds = Seconds(0.5);
const INPUT_QUEUE: usize = 1024;
const EVENT_QUEUE: usize = 512;
/// Any more in a second would push the events that matter out of the queue.
const REFUSALS_PER_SECOND: u32 = 10;

const LOGGED_EVENTS: usize = 12;

/// How a programme is operated.
pub struct Setup {
    /// The programme's songs must have been fitted to it.
    pub device: DeviceSupervisor,
    /// Where OSC controls arrive. With one, the engine stays after the last song.
    pub control: Option<Listener>,
    /// Whether the first song plays without a GO.
    pub starts_at_once: bool,
    /// Whether someone could choose another song if one fails to load.
    pub has_operator: bool,
    /// Whether it starts where an earlier run was cut off.
    pub is_resumed: bool,
    /// The control port of the main player, if this one is its standby.
    pub standby_for: Option<Endpoint>,
    /// What makes the dance of a programme of one song and one rig as it plays.
    pub improviser: Option<Box<dyn Improviser>>,
}

/// A show that is running.
pub struct Engine {
    conductor: Conductor,
    device: DeviceSupervisor,
    sender: JoinHandle<()>,
    /// The other threads that must last as long as the show.
    helpers: Vec<JoinHandle<()>>,
    links: Links,
    routings: HandoffSender<Routing<dyn Wire>>,
    source: SacnSource,
    reloader: Reloader,
    peripherals: Peripherals,
    line: PairLine,
    improvising: Option<Improvising>,
    /// What came while it listened for a standby.
    early_inputs: Vec<Input>,
    bookmark: Option<Bookmark>,
    feedback: Option<(Feedback, Announcer)>,
    has_operator: bool,
    handle: EngineHandle,
    inputs: Receiver<Input>,
    events: Sender<Event>,
    lost_events: u64,
    /// The latest events, each with its number.
    log: Vec<(u64, Event)>,
    /// When the current second of refusals began, and how many it has had.
    refusals: (HostTime, u32),
    dead_threads: Vec<Alarm>,
    /// The song and the state that the front end was last told of.
    announced: Option<(usize, PlayState)>,
    reported_at: HostTime,
}

impl Engine {
    /// Starts the threads, and the first song if it needs no GO. The events end when the engine does.
    pub fn start(programme: Programme, setup: Setup) -> Result<(Self, EngineHandle, Receiver<Event>)> {
        system::return_freed_memory();
        let mut links = Links::default();
        let wires = links.open(&programme.destinations, &[])?;
        links.wait_for_names();
        Self::start_with(programme, setup, wires, links)
    }

    pub(crate) fn start_with(
        programme: Programme,
        Setup { mut device, control, starts_at_once, has_operator, is_resumed, standby_for, improviser }: Setup,
        wires: Vec<Box<dyn Wire>>,
        links: Links,
    ) -> Result<(Self, EngineHandle, Receiver<Event>)> {
        let source = sacn_source::of(&programme.identity);
        let replies = control.as_ref().map(Listener::reply_socket).transpose()?;
        let feedback = control.as_ref().map(Listener::reply_socket).transpose()?.map(Feedback::new);
        let ((to_engine, inputs), (events, from_engine)) = (bounded(INPUT_QUEUE), bounded(EVENT_QUEUE));
        let (handle, reloader) = (
            EngineHandle::new(to_engine.clone()),
            Reloader::new(programme.identity.file.clone(), device.outputs)?,
        );
        let bookmark =
            programme.identity.file.clone().map(|file| Bookmark::start(file, is_resumed)).transpose()?;
        handle.targets.set(TargetNames::of(&programme));
        let listener =
            control.map(|it| port::listen(it, handle.targets.clone(), to_engine.clone())).transpose()?;
        let until = Instant::now()
            + if listener.is_some() && bookmark.is_some() { FIRST_LISTEN } else { Duration::ZERO };
        let early_inputs =
            Vec::from_iter(std::iter::from_fn(|| inputs.recv_deadline(until).ok()).take(INPUT_QUEUE));
        let is_taken = |input: &Input| matches!(input, Input::Heartbeat(theirs, _) if theirs.is_active);
        let is_silent = standby_for.is_some() || (bookmark.is_some() && early_inputs.iter().any(is_taken));
        let (peripherals, midi, ear) = Peripherals::open(programme.sync.clone(), &to_engine)?;
        let line = PairLine::open(standby_for.as_ref(), replies, !is_silent, to_engine)?;
        let (improvising, choreographer) = improviser.map(Improvising::start).transpose()?.unzip();
        let helpers = Vec::from_iter([listener, ear, choreographer].into_iter().flatten());
        // Timecode starts a song itself, and a song that follows a tempo needs only the first beat.
        let plays =
            programme.sync.follow.as_ref().map_or(starts_at_once, |it| !it.is_timecode()) && !is_silent;
        let beginning = Beginning {
            run: Run(fastrand::i32(0..)),
            source: source.clone(),
            state: if plays { PlayState::Playing } else { PlayState::Stopped },
            loads_in_background: true,
            midi,
            is_silent,
            is_improvised: improvising.is_some(),
        };
        let (mut conductor, sender, routings) = Conductor::new(programme, device.clock(), wires, beginning);
        let (sender, is_real_time) = sender.start()?;
        conductor.events.extend((!is_real_time).then_some(Event::NoRealTime));
        let engine = Self {
            feedback: feedback.map(|it| (it, Announcer::new(conductor.run))),
            conductor,
            device,
            sender,
            helpers,
            links,
            routings,
            source,
            reloader,
            peripherals,
            line,
            improvising,
            early_inputs,
            bookmark,
            log: Vec::new(),
            has_operator,
            handle: handle.clone(),
            inputs,
            events,
            lost_events: 0,
            refusals: (HostTime::LONG_AGO, 0),
            dead_threads: Vec::new(),
            announced: None,
            reported_at: HostTime::LONG_AGO,
        };
        Ok((engine, handle, from_engine))
    }

    /// Returns at the end of the set, unless there is a control port or a page, or when told to quit or `is_interrupted`.
    /// If one of its threads died on the way, that [`Alarm`] is the error.
    pub fn run(mut self, is_interrupted: impl Fn() -> bool) -> Result<()> {
        // Even a fault of our own must fade the sound and end the streams.
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| self.perform(&is_interrupted)));
        let (dead_thread, bookmark) = (self.dead_threads.pop(), self.bookmark.take());
        if matches!(outcome, Ok(Ok(()))) {
            self.line.say_goodbye(&mut self.conductor);
        }
        self.finish();
        // A signal may come of a closed terminal or a lost link, after which the show is wanted back.
        let was_meant = matches!(outcome, Ok(Ok(()))) && dead_thread.is_none() && !is_interrupted();
        bookmark.into_iter().filter(|_| was_meant).for_each(Bookmark::clear);
        let outcome = outcome.unwrap_or_else(|cause| panic::resume_unwind(cause));
        dead_thread.map_or(outcome, |alarm| Err(alarm.into()))
    }

    fn perform(&mut self, is_interrupted: impl Fn() -> bool) -> Result<()> {
        let mut next_tick = player_audio::now();
        if std::mem::take(&mut self.early_inputs).into_iter().any(|input| self.take(input, next_tick)) {
            return Ok(());
        }
        loop {
            let wait = Duration::try_from_secs_f64((next_tick - player_audio::now()).0).unwrap_or_default();
            let (input, now) = (self.inputs.recv_timeout(wait), player_audio::now());
            if input.is_ok_and(|input| self.take(input, now)) || is_interrupted() {
                return Ok(());
            }
            if now >= next_tick {
                next_tick = now + if self.line.pair.is_paired() { PAIRED_TICK } else { TICK };
                self.tick(now)?;
                if self.is_over(now)? {
                    return Ok(());
                }
            }
            if self.conductor.has_news_for_sender() {
                self.sender.thread().unpark();
            }
        }
    }

    /// Says whether the input was to quit.
    fn take(&mut self, input: Input, now: HostTime) -> bool {
        let (controls, from) = match input {
            Input::Controls(controls, from) => (controls, from),
            Input::Heartbeat(heartbeat, caller) => {
                self.line.hear(*heartbeat, caller, &mut self.conductor);
                return false;
            }
            Input::Refused(refusal) => {
                self.conductor.events.push(Event::Refused(refusal));
                return false;
            }
        };
        self.feedback
            .iter_mut()
            .zip(from)
            .for_each(|((feedback, _), from)| feedback.note(&controls, from, now));
        if controls.contains(&Control::Reload) {
            self.reloader.request(&mut self.conductor);
        }
        let quits = controls.contains(&Control::Quit);
        for control in controls {
            match self.line.pair.obey(control, now, &mut self.conductor) {
                Ok(control) => control.into_iter().for_each(|it| self.conductor.obey(it, now)),
                Err(refusal) => self.conductor.events.push(Event::Refused(refusal)),
            }
        }
        quits
    }

    fn tick(&mut self, now: HostTime) -> Result<()> {
        if self.device.check(now)? {
            let (alarm, id) = (self.no_audio(), self.device.id().into());
            self.conductor.change_clock(self.device.clock(), alarm.is_none(), now);
            self.conductor.events.push(alarm.map_or(Event::AudioBack(id), Event::Alarm));
        }
        self.conductor.events.extend(self.device.take_warning().map(Event::Warning));
        self.peripherals.tend(&mut self.conductor, now);
        self.improvising.iter().for_each(|it| it.tend(&mut self.conductor));
        self.conductor.tick(now);
        if self.sender.is_finished() {
            self.line.pair.offer(now);
        }
        self.line.tick(now, &mut self.conductor)?;
        self.routings.tend();
        if let Some(reloaded) = self.reloader.tend(&mut self.conductor, now) {
            self.take_over(reloaded).unwrap_or_else(|error| self.reloader.fail(&error, &mut self.conductor));
        }
        if self.handle.has_page.load(Relaxed) {
            self.handle.view.set(self.conductor.view());
        }
        if let Some((bookmark, point)) = self.bookmark.as_mut().zip(self.conductor.resume_point(now)) {
            bookmark.note(point, now);
        }
        self.watch_threads_and_links();
        let wants_position = self.announce(now);
        self.send_events(now);
        if wants_position || now - self.reported_at >= STATE_EVERY {
            let alarms = [
                self.no_audio(),
                self.conductor.disk_alarm(),
                self.conductor.failure(),
                self.reloader.failure.clone(),
                self.line.pair.alarm(),
            ]
            .into_iter()
            .flatten()
            .chain(self.peripherals.alarms(&self.conductor))
            .chain(self.dead_threads.clone());
            let alarms = Vec::from_iter(alarms);
            let links = Vec::from_iter(self.links.0.iter().map(|it| it.told.clone()));
            let Some(state) = self.conductor.report(&links, alarms, now) else {
                return Ok(());
            };
            self.feedback
                .iter()
                .filter(|_| wants_position)
                .for_each(|(feedback, _)| feedback.send_position(&state));
            let (device, xruns) = (self.device.id().into(), self.device.xruns());
            self.handle.state.set(ShowState {
                device,
                xruns,
                lost_events: self.lost_events,
                pair: self.line.pair.state,
                log: self.log.clone(),
                file_has_changed: self.reloader.has_changed,
                is_reloading: state.is_reloading || self.reloader.is_busy(),
                ..state
            });
            self.reported_at = now;
        }
        Ok(())
    }

    fn take_over(&mut self, Reloaded { programme, is_same_song, warnings }: Reloaded) -> Result<()> {
        let (targets, run) = (TargetNames::of(&programme), self.conductor.run);
        let shortage = claim_descriptors(programme.destinations.len(), true).err().map(|it| it.to_string());
        let needs_a_restart = ((&programme.identity.settings, &programme.sync) != (&self.conductor.identity.settings, &self.peripherals.plan))
            .then(|| "the keys for the device, the ports, MIDI and following take effect when the player is started again".into());
        self.conductor.reload(programme, is_same_song, |succession| {
            let wires = self.links.open(&succession.programme.destinations, &succession.destinations)?;
            self.routings.send(succession.routing(wires, (run, &self.source)));
            Ok(())
        })?;
        self.handle.targets.set(targets);
        self.conductor.events.extend(
            warnings
                .into_iter()
                .chain(shortage)
                .chain(needs_a_restart)
                .map(Event::Warning)
                .chain([Event::Reloaded]),
        );
        Ok(())
    }

    fn no_audio(&self) -> Option<Alarm> {
        Some(Alarm::NoAudio(
            self.device.id().into(),
            self.device.fault()?.clone(),
            self.conductor.on_audio_loss,
        ))
    }

    fn is_over(&mut self, now: HostTime) -> Result<bool> {
        let plan = &self.peripherals.plan;
        let has_other_faces =
            plan.follow.is_some() || !plan.midi_inputs.is_empty() || self.line.pair.is_paired();
        if has_other_faces
            || self.feedback.is_some()
            || self.handle.has_page.load(Relaxed)
            || !self.conductor.is_idle(now)
        {
            return Ok(false);
        }
        match self.conductor.next_song() {
            Some(next) if self.conductor.cache.has_failed(next) && !self.has_operator => {
                bail!("the show cannot go on without {}", self.conductor.title(next))
            }
            next => Ok(next.is_none()),
        }
    }

    fn watch_threads_and_links(&mut self) {
        let links = self.links.0.iter().filter_map(|it| it.thread.as_ref());
        for dead in
            self.helpers.iter().chain(links).chain([&self.sender]).filter(|thread| thread.is_finished())
        {
            let alarm = Alarm::ThreadStopped(dead.thread().name().unwrap_or_default().into());
            if !self.dead_threads.contains(&alarm) {
                self.dead_threads.push(alarm.clone());
                self.conductor.events.push(Event::Alarm(alarm));
            }
        }
        self.conductor.events.extend(self.links.news(&self.conductor.destinations));
    }

    /// Says whether the subscribers were sent a status, and so are due the position too.
    fn announce(&mut self, now: HostTime) -> bool {
        let (Some(number), Some(moment)) = (self.conductor.heard_song(now), self.conductor.heard(now)) else {
            return false;
        };
        let wants_position = self.feedback.as_mut().is_some_and(|(feedback, announcer)| {
            let status = announcer.due(&moment, self.device.fault().is_some(), now);
            status.inspect(|status| feedback.send_status(status, now)).is_some() && feedback.has_subscribers()
        });
        let (state, time, has_ended) = (moment.state, moment.seconds(), moment.has_ended());
        if self.announced.replace((number, state)) != Some((number, state)) {
            let song = self.conductor.title(number);
            self.conductor.events.push(if has_ended {
                Event::Ended(song, time)
            } else {
                Event::Transport(song, state, time)
            });
        }
        wants_position
    }

    fn send_events(&mut self, now: HostTime) {
        for mut event in self.conductor.events.drain(..) {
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
            self.log.push((self.log.last().map_or(0, |it| it.0 + 1), event.clone()));
            self.log.drain(..self.log.len().saturating_sub(LOGGED_EVENTS));
            self.lost_events += u64::from(self.events.try_send(event).is_err());
        }
    }

    fn finish(mut self) {
        if !self.conductor.is_idle(player_audio::now()) {
            self.conductor.playhead.fade_out(Seconds(0.02));
            sleep(FADE_OUT);
        }
        let now = player_audio::now();
        self.conductor.tell_sender(|settings| settings.is_closing = true);
        while !self.sender.is_finished() && player_audio::now() - now < CLOSE_PATIENCE {
            self.conductor.sender.settings.tend();
            self.sender.thread().unpark();
            sleep(Duration::from_millis(1));
        }
        if let Some(((feedback, announcer), moment)) = self.feedback.as_mut().zip(self.conductor.heard(now)) {
            feedback.send_status(announcer.last(&moment), now);
        }
        // The last MIDI messages are still on their way out.
        if !self.peripherals.plan.midi_outputs.is_empty() {
            sleep(FADE_OUT);
        }
        let lateness = self.conductor.sender.lateness.summary();
        self.conductor
            .events
            .extend(lateness.map(|(p99, worst)| Event::Finished(p99, worst, self.device.xruns())));
        self.send_events(now);
        drop((self.events, self.inputs));
    }
}
