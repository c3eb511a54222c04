//! One port, on a thread that keeps looking for it.

use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::thread::{Builder, sleep};
use std::time::Duration;

use player_motion::Seconds;
use player_transport::HostTime;

use crate::queue::{PortStatus, PortTask, choose};
use crate::{Direction, MidiQueue, system_ports};

const LOOK_EVERY: Duration = Duration::from_millis(250);

/// The names of the ports that there are now.
pub fn ports(direction: Direction) -> Vec<String> {
    #[cfg(feature = "jack")]
    return [crate::jack_ports::names(direction), system_ports::names(direction)].concat();
    #[cfg(not(feature = "jack"))]
    system_ports::names(direction)
}

/// It closes when it is dropped.
pub struct MidiPort {
    /// As it was asked for.
    pub name: String,
    status: Arc<PortStatus>,
}

impl MidiPort {
    /// `take` is given each message and when it came, on a thread that is not real-time.
    pub fn input(name: &str, take: impl FnMut(HostTime, &[u8]) + Send + 'static) -> io::Result<Self> {
        Self::open(name, PortTask::In(Arc::new(Mutex::new(take))), || {})
    }

    /// Each message of the queue leaves at its time. `promote` runs once on the thread that may have to wait for that.
    pub fn output(name: &str, promote: fn()) -> io::Result<(Self, MidiQueue)> {
        let (queue, messages) = MidiQueue::new();
        Ok((Self::open(name, PortTask::Out(Arc::new(Mutex::new(messages))), promote)?, queue))
    }

    /// Whether a port of that name is there now.
    pub fn exists(name: &str, direction: Direction) -> bool {
        choose(&ports(direction), name).is_some()
    }

    /// False while it is unplugged.
    pub fn is_connected(&self) -> bool {
        self.status.is_connected.load(Relaxed)
    }

    /// How long before its time a message must be queued.
    pub fn notice(&self) -> Seconds {
        self.status.notice()
    }

    fn open(name: &str, task: PortTask, promote: fn()) -> io::Result<Self> {
        let port = Self { name: name.into(), status: Arc::default() };
        let (name, status) = (port.name.clone(), Arc::clone(&port.status));
        Builder::new().name("midi".into()).spawn(move || {
            #[cfg(feature = "jack")]
            let mut jack = None;
            while !status.is_closed.load(Relaxed) {
                #[cfg(feature = "jack")]
                crate::jack_ports::serve(&mut jack, &name, &task, &status);
                system_ports::serve(&name, &task, &status, promote);
                status.is_connected.store(false, Relaxed);
                sleep(LOOK_EVERY);
            }
        })?;
        Ok(port)
    }
}

impl Drop for MidiPort {
    fn drop(&mut self) {
        self.status.is_closed.store(true, Relaxed);
    }
}
