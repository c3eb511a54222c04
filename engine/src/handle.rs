//! How other threads reach a running engine.

use std::net::SocketAddr;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use crossbeam::channel::Sender;
use player_transport::HostTime;

use crate::control::TargetNames;
use crate::heartbeat::Heartbeat;
use crate::{Control, Refusal, ShowState, StageView};

pub(crate) enum Input {
    /// With the address that they came from, if they came by OSC.
    Controls(Vec<Control>, Option<SocketAddr>),
    Refused(Refusal),
    Heartbeat(Box<Heartbeat>, HeartbeatOrigin),
}

/// Where a heartbeat came from, and when.
#[derive(Clone, Copy)]
pub(crate) struct HeartbeatOrigin {
    pub address: SocketAddr,
    pub at: HostTime,
    /// If not, it answers a standby's own call.
    pub is_at_control_port: bool,
}

/// The newest of some values. It is locked only to copy the pointer, since the thread that runs the show locks it too.
pub(crate) struct Latest<T>(Mutex<Option<Arc<T>>>);

impl<T> Default for Latest<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Latest<T> {
    pub(crate) fn get(&self) -> Option<Arc<T>> {
        self.0.lock().ok()?.clone()
    }

    pub(crate) fn set(&self, value: T) {
        let _ = self.0.lock().map(|mut latest| latest.replace(Arc::new(value)));
    }
}

/// Operates and watches a show from any thread.
#[derive(Clone)]
pub struct EngineHandle {
    pub(crate) inputs: Sender<Input>,
    pub(crate) state: Arc<Latest<ShowState>>,
    pub(crate) view: Arc<Latest<StageView>>,
    pub(crate) targets: Arc<Latest<TargetNames>>,
    pub(crate) has_page: Arc<AtomicBool>,
}

impl EngineHandle {
    pub(crate) fn new(inputs: Sender<Input>) -> Self {
        Self {
            inputs,
            state: Arc::default(),
            view: Arc::default(),
            targets: Arc::default(),
            has_page: Arc::default(),
        }
    }

    /// If the control cannot be carried out, an event says why. After the show has ended this does nothing.
    pub fn send(&self, control: Control) {
        let _ = self.inputs.send(Input::Controls(vec![control], None));
    }

    /// As [`EngineHandle::send`], for an OSC packet that came some other way than by the control port.
    pub fn send_osc(&self, packet: &[u8], from: SocketAddr) {
        let _ = self.inputs.send(match self.targets.get().unwrap_or_default().decode(packet) {
            Ok(controls) => Input::Controls(controls, None),
            Err(error) => Input::Refused(Refusal::Unreadable(error, from)),
        });
    }

    /// It is renewed 20 times a second. `None` until the audio output has started.
    pub fn state(&self) -> Option<Arc<ShowState>> {
        self.state.get()
    }

    /// From now on the engine keeps [`EngineHandle::view`] up to date, and stays after the last song.
    pub fn serve_a_page(&self) {
        self.has_page.store(true, Relaxed);
    }

    /// It is renewed 50 times a second.
    pub fn view(&self) -> Option<Arc<StageView>> {
        self.view.get()
    }
}
