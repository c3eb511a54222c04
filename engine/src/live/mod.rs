//! Runs a programme in real time. The calling thread takes the operator's controls and watches the other threads.

mod reload;
mod report;
mod start;

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{JoinHandle, sleep};
use std::time::Duration;

use anyhow::{Result, bail};
use crossbeam::channel::Receiver;
use player_mapping::SacnSource;
use player_motion::Seconds;
use player_transport::{HostTime, PlayState};
pub use start::Setup;

use crate::conductor::Conductor;
use crate::control::feedback::Feedback;
use crate::event_log::EventLog;
use crate::handle::Input;
use crate::handoff::HandoffSender;
use crate::improviser_thread::ImproviserThread;
use crate::link::Wire;
use crate::links::Links;
use crate::output::Announcer;
use crate::peripherals::Peripherals;
use crate::reloader::Reloader;
use crate::resume_writer::ResumeWriter;
use crate::routing::Routing;
use crate::standby::PairConnection;
use crate::thread_watch::ThreadWatch;
use crate::{Control, DeviceSupervisor, EngineHandle, Event};

const TICK: Seconds = Seconds(0.02);
/// Each tick of a pair sends a heartbeat.
const PAIRED_TICK: Seconds = Seconds(0.01);
/// A fader sends hundreds of values a second, and waking for each costs far more than taking it. So after one,
/// the inputs gather for this long, which is less than a usual block of sound.
const FADER_REST: Duration = Duration::from_millis(4);
/// Long enough for a quick fade and the device's queue to be heard.
const FADE_OUT: Duration = Duration::from_millis(120);
const CLOSE_TIMEOUT: Seconds = Seconds(0.5);

/// A show that is running.
pub struct Engine {
    conductor: Conductor,
    device: DeviceSupervisor,
    sender: JoinHandle<()>,
    threads: ThreadWatch,
    links: Links,
    routings: HandoffSender<Routing<dyn Wire>>,
    source: SacnSource,
    reloader: Reloader,
    peripherals: Peripherals,
    connection: PairConnection,
    improviser_thread: Option<ImproviserThread>,
    /// What came while it listened for a standby.
    early_inputs: Vec<Input>,
    resume_writer: Option<ResumeWriter>,
    feedback: Option<(Feedback, Announcer)>,
    has_operator: bool,
    handle: EngineHandle,
    inputs: Receiver<Input>,
    log: EventLog,
    /// The song and the state that the front end was last told of.
    announced: Option<(usize, PlayState)>,
    reported_at: HostTime,
}

impl Engine {
    /// Returns at the end of the set, unless there is a control port or a page, or when told to quit or `is_interrupted`.
    /// If one of its threads died on the way, that [`Alarm`] is the error.
    pub fn run(mut self, is_interrupted: impl Fn() -> bool) -> Result<()> {
        // Even a fault of our own must fade the sound and end the streams.
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| self.perform(&is_interrupted)));
        let (dead_thread, resume_writer) = (self.threads.dead.pop(), self.resume_writer.take());
        if matches!(outcome, Ok(Ok(()))) {
            self.connection.say_goodbye(&mut self.conductor);
        }
        self.finish();
        // A signal may come of a closed terminal or a lost link, after which the show is wanted back.
        let was_meant = matches!(outcome, Ok(Ok(()))) && dead_thread.is_none() && !is_interrupted();
        resume_writer.into_iter().filter(|_| was_meant).for_each(ResumeWriter::clear);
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
            let is_fader =
                matches!(&input, Ok(Input::Controls(all, _)) if matches!(all[..], [Control::Volume(_)]));
            if input.is_ok_and(|input| self.take(input, now)) || is_interrupted() {
                return Ok(());
            }
            if is_fader && now < next_tick {
                sleep(if self.inputs.is_empty() { FADER_REST.min(wait) } else { Duration::ZERO });
                continue;
            }
            if now >= next_tick {
                next_tick = now + if self.connection.pair.is_paired() { PAIRED_TICK } else { TICK };
                self.tick(now)?;
                if self.is_over(now)? {
                    return Ok(());
                }
            }
            if self.conductor.should_wake_sender() {
                self.sender.thread().unpark();
            }
        }
    }

    /// Says whether the input was to quit.
    fn take(&mut self, input: Input, now: HostTime) -> bool {
        let (controls, from) = match input {
            Input::Controls(controls, from) => (controls, from),
            Input::Heartbeat(heartbeat, origin) => {
                self.connection.hear(*heartbeat, origin, &mut self.conductor);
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
            self.connection.pair.obey(control, now, &mut self.conductor);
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
        self.improviser_thread.iter().for_each(|it| it.tend(&mut self.conductor));
        self.conductor.tick(now);
        if self.sender.is_finished() {
            self.connection.pair.offer(now);
        }
        self.connection.tick(now, &mut self.conductor)?;
        self.routings.tend();
        if let Some(reloaded) = self.reloader.tend(&mut self.conductor, now) {
            self.apply_reload(reloaded)
                .unwrap_or_else(|error| self.reloader.fail(&error, &mut self.conductor));
        }
        if self.handle.has_page.load(Relaxed) {
            self.handle.view.set(self.conductor.view());
        }
        if let Some((resume_writer, point)) =
            self.resume_writer.as_mut().zip(self.conductor.resume_point(now))
        {
            resume_writer.note(point, now);
        }
        let threads = self.links.0.iter().filter_map(|it| it.thread.as_ref()).chain([&self.sender]);
        self.conductor.events.extend(self.threads.newly_dead(threads).into_iter().map(Event::Alarm));
        self.conductor.events.extend(self.links.changes(&self.conductor.destinations));
        let wants_position = self.announce(now);
        self.log.publish(self.conductor.events.drain(..), now);
        self.report(wants_position, now);
        Ok(())
    }

    fn is_over(&mut self, now: HostTime) -> Result<bool> {
        let plan = &self.peripherals.plan;
        let is_driven_from_outside =
            plan.follow.is_some() || !plan.midi_inputs.is_empty() || self.connection.pair.is_paired();
        if is_driven_from_outside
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

    fn finish(mut self) {
        if !self.conductor.is_idle(player_audio::now()) {
            self.conductor.playhead.fade_out(Seconds(0.02));
            sleep(FADE_OUT);
        }
        let now = player_audio::now();
        self.conductor.tell_sender(|settings| settings.is_closing = true);
        while !self.sender.is_finished() && player_audio::now() - now < CLOSE_TIMEOUT {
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
        self.log.publish(self.conductor.events.drain(..), now);
        drop((self.log, self.inputs));
    }
}
