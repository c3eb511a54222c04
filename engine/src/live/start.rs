//! Opens a show's sockets and ports, and starts its threads.

use std::time::{Duration, Instant};

use anyhow::Result;
use crossbeam::channel::{Receiver, bounded};
use player_net::{Endpoint, Listener};
use player_osc::Run;
use player_show::{Improviser, Programme};
use player_transport::{HostTime, PlayState};

use super::Engine;
use crate::conductor::{Conductor, ConductorOptions};
use crate::control::feedback::Feedback;
use crate::control::{TargetNames, port};
use crate::event_log::EventLog;
use crate::handle::Input;
use crate::improviser_thread::ImproviserThread;
use crate::link::Wire;
use crate::links::Links;
use crate::output::Announcer;
use crate::peripherals::Peripherals;
use crate::reloader::Reloader;
use crate::resume_writer::ResumeWriter;
use crate::standby::PairConnection;
use crate::thread_watch::ThreadWatch;
use crate::{DeviceSupervisor, EngineHandle, Event, sacn_source, system};

/// A show listens this long for a standby that has taken over, before it sends anything.
const FIRST_LISTEN: Duration = Duration::from_millis(35);
const INPUT_QUEUE: usize = 1024;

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
        let ((to_engine, inputs), (log, events)) = (bounded(INPUT_QUEUE), EventLog::new());
        let (handle, reloader) = (
            EngineHandle::new(to_engine.clone()),
            Reloader::new(programme.identity.file.clone(), device.outputs)?,
        );
        let resume_writer =
            programme.identity.file.clone().map(|file| ResumeWriter::start(file, is_resumed)).transpose()?;
        handle.targets.set(TargetNames::of(&programme));
        let listener =
            control.map(|it| port::listen(it, handle.targets.clone(), to_engine.clone())).transpose()?;
        let until = Instant::now()
            + if listener.is_some() && resume_writer.is_some() { FIRST_LISTEN } else { Duration::ZERO };
        let early_inputs =
            Vec::from_iter(std::iter::from_fn(|| inputs.recv_deadline(until).ok()).take(INPUT_QUEUE));
        let is_taken = |input: &Input| matches!(input, Input::Heartbeat(theirs, _) if theirs.is_active);
        let is_silent =
            standby_for.is_some() || (resume_writer.is_some() && early_inputs.iter().any(is_taken));
        let (peripherals, midi, audio_input) = Peripherals::open(programme.sync.clone(), &to_engine)?;
        let connection = PairConnection::open(standby_for.as_ref(), replies, !is_silent, to_engine)?;
        let (improviser_thread, choreographer) = improviser.map(ImproviserThread::start).transpose()?.unzip();
        let threads = ThreadWatch::new([listener, audio_input, choreographer].into_iter().flatten());
        // Timecode starts a song itself, and a song that follows a tempo needs only the first beat.
        let plays =
            programme.sync.follow.as_ref().map_or(starts_at_once, |it| !it.is_timecode()) && !is_silent;
        let options = ConductorOptions {
            run: Run(fastrand::i32(0..)),
            source: source.clone(),
            state: if plays { PlayState::Playing } else { PlayState::Stopped },
            loads_in_background: true,
            midi,
            is_silent,
            is_improvised: improviser_thread.is_some(),
        };
        let (mut conductor, sender, routings) = Conductor::new(programme, device.clock(), wires, options);
        let (sender, is_real_time) = sender.start()?;
        conductor.events.extend((!is_real_time).then_some(Event::NoRealTime));
        let engine = Self {
            feedback: feedback.map(|it| (it, Announcer::new(conductor.run))),
            conductor,
            device,
            sender,
            threads,
            links,
            routings,
            source,
            reloader,
            peripherals,
            connection,
            improviser_thread,
            early_inputs,
            resume_writer,

            has_operator,
            handle: handle.clone(),
            inputs,
            log,
            announced: None,
            reported_at: HostTime::LONG_AGO,
        };
        Ok((engine, handle, events))
    }
}
