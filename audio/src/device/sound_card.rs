//! An open audio output.

use player_transport::{ClockSource, HostTime, Playhead, SampleRate};

use super::backend::Backend;
use super::catalogue;
use super::health::{DeviceFault, Watchdog};
use super::open_stream::OpenStream;
use super::renderer::RendererHandle;
use super::request::{DeviceError, DeviceInfo, DeviceRequest};

/// It plays silence until it is given a playhead, and closes when it is dropped.
/// Opening and closing wait only a limited time for a server that hangs.
pub struct SoundCard {
    /// Which device it is.
    pub info: DeviceInfo,
    /// How many of its channels reach an output.
    pub outputs: usize,
    /// How it differs from what was asked for, if it does. It plays all the same.
    pub warning: Option<String>,
    request: DeviceRequest,
    renderer: RendererHandle,
    watchdog: Watchdog,
    backend: Backend,
    stream: Option<Box<dyn Send>>,
}

impl SoundCard {
    /// `promote` runs once on the audio thread, before anything plays, unless the sound server has
    /// given that thread its priority already.
    pub fn open(request: &DeviceRequest, promote: fn()) -> Result<Self, DeviceError> {
        let (backend, id) = catalogue::find(request.device.as_deref())?;
        let OpenStream { info, outputs, warning, renderer, stream } =
            backend.open(id, request.clone(), promote)?;
        let warning = warning.map(|warning| format!("{}: {warning}", info.id));
        let watchdog = Watchdog::new(renderer.health.clone(), renderer.rate, crate::now());
        let request = DeviceRequest {
            device: Some(info.id.clone()),
            channels: renderer.channels.try_into().ok(),
            rate: Some(renderer.rate),
            ..request.clone()
        };
        Ok(Self { info, outputs, warning, request, renderer, watchdog, backend, stream: Some(stream) })
    }

    /// Call this every few milliseconds. Some devices fail without a word, so it also watches the callbacks.
    pub fn check(&mut self, now: HostTime) -> Option<DeviceFault> {
        self.watchdog.check(now)
    }

    /// Waits until the device asks for sound at a steady pace. One can open and still never do that.
    pub fn wait_until_running(&mut self) -> Result<(), DeviceFault> {
        loop {
            std::thread::sleep(std::time::Duration::from_millis(10));
            match self.check(crate::now()) {
                None if !self.watchdog.has_started() => {}
                fault => return fault.map_or(Ok(()), Err),
            }
        }
    }

    /// What opens this same device again, in the same way.
    pub fn request(&self) -> DeviceRequest {
        self.request.clone()
    }

    /// The dropouts since it was opened.
    pub fn xruns(&self) -> u64 {
        self.watchdog.xruns()
    }
}

impl Drop for SoundCard {
    fn drop(&mut self) {
        self.backend.close(self.stream.take());
    }
}

impl ClockSource for SoundCard {
    fn format(&self) -> (SampleRate, usize) {
        (self.renderer.rate, self.renderer.channels)
    }

    fn drive(&mut self, playhead: Playhead) {
        self.renderer.give(playhead);
    }
}
