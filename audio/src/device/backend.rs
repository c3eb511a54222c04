//! The outputs of this computer's sound servers and drivers. Every wait for one of them has a limit.

use std::time::{Duration, Instant};

use cpal::HostId;

use super::cpal_devices;
use super::open_stream::OpenStream;
#[cfg(target_os = "linux")]
use super::pulseaudio;
use super::request::{DeviceError, DeviceInfo, DeviceRequest};
use super::worker::{self, PendingCall};

const LIST_LIMIT: Duration = Duration::from_secs(3);
/// A Bluetooth device takes seconds to wake.
const OPEN_LIMIT: Duration = Duration::from_secs(5);
const CLOSE_LIMIT: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
pub(super) enum Backend {
    #[cfg(target_os = "linux")]
    PulseAudio,
    Cpal(HostId),
}

impl Backend {
    /// The first of these that has a default output gives the computer's default.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        #[cfg(target_os = "linux")]
        let first = Some(Self::PulseAudio);
        #[cfg(not(target_os = "linux"))]
        let first = None;
        first.into_iter().chain(cpal::available_hosts().into_iter().map(Self::Cpal))
    }

    /// In lower case, it begins the ids of its devices.
    pub(super) fn name(self) -> &'static str {
        match self {
            #[cfg(target_os = "linux")]
            Self::PulseAudio => "PulseAudio",
            Self::Cpal(host) => host.name(),
        }
    }

    /// Asks all back ends at once for their `kind` of device. The error names those that did not answer in time.
    pub(super) fn list_all(
        kind: &str,
        ask: impl Fn(Self) -> PendingCall<Vec<DeviceInfo>>,
    ) -> (Vec<(Self, DeviceInfo)>, Option<DeviceError>) {
        let calls = Vec::from_iter(Self::all().map(|backend| (backend, ask(backend))));
        let (deadline, mut found, mut hung) = (Instant::now() + LIST_LIMIT, Vec::new(), Vec::new());
        for (backend, call) in calls {
            match call.wait_until(deadline) {
                Some(devices) => found.extend(devices.into_iter().map(|info| (backend, info))),
                None => hung.push(backend.name()),
            }
        }
        let timeout = DeviceError::Timeout(LIST_LIMIT, format!("{} to list {kind}", hung.join(" and ")));
        (found, (!hung.is_empty()).then_some(timeout))
    }

    /// Starts listing the usable outputs that are wanted. The others are not probed.
    pub(super) fn outputs(
        self,
        is_wanted: impl Fn(&DeviceInfo) -> bool + Send + 'static,
    ) -> PendingCall<Vec<DeviceInfo>> {
        worker::start(Some(self.name()), move || {
            let (outputs, default) = match self {
                #[cfg(target_os = "linux")]
                Self::PulseAudio => (pulseaudio::outputs(is_wanted), pulseaudio::default_id()),
                Self::Cpal(host) => (cpal_devices::outputs(host, is_wanted), cpal_devices::default_id(host)),
            };
            let mark =
                |info: DeviceInfo| DeviceInfo { is_default: default.as_ref() == Some(&info.id), ..info };
            outputs.into_iter().map(mark).collect()
        })
    }

    pub(super) fn default_id(self) -> Result<Option<String>, DeviceError> {
        self.within(LIST_LIMIT, "name its default output", move || match self {
            #[cfg(target_os = "linux")]
            Self::PulseAudio => pulseaudio::default_id(),
            Self::Cpal(host) => cpal_devices::default_id(host),
        })
    }

    pub(super) fn open(
        self,
        id: String,
        request: DeviceRequest,
        promote: fn(),
    ) -> Result<OpenStream, DeviceError> {
        self.within(OPEN_LIMIT, &format!("open {id}"), move || match self {
            #[cfg(target_os = "linux")]
            Self::PulseAudio => pulseaudio::open(&id, &request, promote),
            Self::Cpal(_) => cpal_devices::open(&id, &request, promote),
        })?
    }

    /// The closing goes on in the background if it takes too long.
    pub(super) fn close(self, stream: impl Send + 'static) {
        // After its server has died, JACK's library frees every old client when a new one opens, so the old
        // must close first. Elsewhere a closing that hangs must not prevent a reopening.
        let queue = Some(self.name()).filter(|name| *name == "JACK");
        worker::start(queue, move || drop(stream)).wait_until(Instant::now() + CLOSE_LIMIT);
    }

    fn within<T: Send + 'static>(
        self,
        limit: Duration,
        task: &str,
        call: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, DeviceError> {
        let result = worker::start(Some(self.name()), call).wait_until(Instant::now() + limit);
        result.ok_or_else(|| DeviceError::Timeout(limit, format!("{} to {task}", self.name())))
    }
}
