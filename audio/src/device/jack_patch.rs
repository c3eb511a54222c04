//! Remembers how our JACK ports are connected, and connects them so again when the device is reopened.

use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use crossbeam::channel::{RecvTimeoutError, Sender, unbounded};
use jack::{Client, ClientOptions, PortFlags};

use super::health::Health;
use super::request::JackPatch;

/// A look reads shared memory, so it works while the server hangs. Twenty a second add 5% to a show's processor time.
const LOOK_EVERY: Duration = Duration::from_millis(250);
/// While a port is missing or the patch has just changed.
const LOOK_AGAIN_AFTER: Duration = Duration::from_millis(50);

/// Keeps the remembered patch up to date until it is dropped.
pub(super) struct PatchWatcher {
    /// How many outputs the server has.
    pub outputs: usize,
    stop: Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl Drop for PatchWatcher {
    fn drop(&mut self) {
        let _ = self.stop.send(());
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

/// Call this while the stream is still silent, because cpal has connected it to the first outputs.
/// It also gives a warning if some of the remembered ports are missing.
pub(super) fn restore(
    memory: &Arc<Mutex<Option<JackPatch>>>,
    health: &Arc<Health>,
) -> Result<(PatchWatcher, Option<String>), jack::Error> {
    let (memory, health) = (Arc::clone(memory), Arc::clone(health));
    let ports = Ports::find()?;
    let outputs = ports.client.ports(Some("system:playback_.*"), None, PortFlags::IS_INPUT).len();
    let mut last_seen = ports.connections();
    let wanted =
        memory.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(last_seen.clone()).clone();
    for (ours, theirs) in last_seen.difference(&wanted) {
        ports.client.disconnect_ports_by_name(&ports.full_name(ours), theirs)?;
    }
    let mut missing = &wanted - &last_seen;
    missing.retain(|connection| !ports.connect(connection));
    let names: Vec<_> = missing.iter().map(|(_, theirs)| theirs.as_str()).collect();
    let warning =
        (!names.is_empty()).then(|| format!("waiting for {}, to patch it as before", names.join(", ")));
    let (stop, stopped) = unbounded();
    let thread = std::thread::spawn(move || {
        let mut pause = LOOK_AGAIN_AFTER;
        while stopped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) && !health.is_lost() {
            missing.retain(|connection| !ports.connect(connection));
            let seen = ports.connections();
            // A server that is quitting removes connections too, so a removal counts only once it has lasted.
            if seen == last_seen || !seen.is_subset(&last_seen) {
                *memory.lock().unwrap_or_else(PoisonError::into_inner) = Some(&seen | &missing);
            }
            pause = if seen == last_seen && missing.is_empty() { LOOK_EVERY } else { LOOK_AGAIN_AFTER };
            last_seen = seen;
        }
    });
    Ok((PatchWatcher { outputs, stop, thread: Some(thread) }, warning))
}

/// The stream's ports, seen from a second client, because cpal keeps its own client private.
struct Ports {
    client: Client,
    /// The name of cpal's client.
    owner: String,
    short_names: Vec<String>,
}

impl Ports {
    fn find() -> Result<Self, jack::Error> {
        let process = std::process::id();
        let (client, _) = Client::new(&format!("player_{process}_patch"), ClientOptions::NO_START_SERVER)?;
        let names = client.ports(Some(&format!("^cpal_client_{process}_out")), None, PortFlags::IS_OUTPUT);
        let parts = || names.iter().filter_map(|name| name.split_once(':'));
        let owner = parts().next_back().map(|(owner, _)| owner.to_owned()).unwrap_or_default();
        let short_names = parts().filter(|part| part.0 == owner).map(|(_, name)| name.to_owned()).collect();
        Ok(Self { client, owner, short_names })
    }

    fn full_name(&self, short_name: &str) -> String {
        format!("{}:{short_name}", self.owner)
    }

    fn connections(&self) -> JackPatch {
        let fed_by = |ours: &String| {
            let port = self.client.port_by_name(&self.full_name(ours));
            let fed = port.map(|port| port.get_connections()).unwrap_or_default();
            fed.into_iter().map(|theirs| (ours.clone(), theirs)).collect::<Vec<_>>()
        };
        self.short_names.iter().flat_map(fed_by).collect()
    }

    /// Says whether the two are now connected.
    fn connect(&self, (ours, theirs): &(String, String)) -> bool {
        self.client.port_by_name(theirs).is_some()
            && matches!(
                self.client.connect_ports_by_name(&self.full_name(ours), theirs),
                Ok(()) | Err(jack::Error::PortAlreadyConnected(..))
            )
    }
}
