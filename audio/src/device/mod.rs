//! Whatever calls [`Playhead::render`] in real time: a sound card, or the silent clock.

mod catalogue;
mod health;
mod presence;
mod silent;
mod stream;

use std::sync::Arc;

use player_transport::{DeviceClock, HostTime, Playhead, SampleRate};

pub use self::catalogue::{DeviceInfo, devices};
pub use self::health::Fault;
use self::health::{Health, Watchdog};

#[derive(Debug, thiserror::Error)]
pub enum DeviceError {
    #[error("there is no default audio output")]
    NoDefault,
    #[error("no audio output matches {0:?}")]
    NotFound(String),
    #[error("this build has no JACK support; build it with `--features jack`")]
    NoJack,
    #[error("{wanted:?} matches several audio outputs: {}", ids.join(", "))]
    Ambiguous { wanted: String, ids: Vec<String> },
    #[error("cannot open the audio output {id}: {cause}")]
    Open { id: String, cause: String },
}

/// Which device to open, and how. What is left out is the device's own choice.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// An id, or a part of an id or a name.
    pub device: Option<String>,
    pub channels: Option<u16>,
    pub rate: Option<SampleRate>,
}

/// An open device. It plays silence until it is given a playhead, and closes when it is dropped.
pub struct Output {
    info: DeviceInfo,
    rate: SampleRate,
    channels: usize,
    handover: rtrb::Producer<Playhead>,
    watchdog: Watchdog,
    /// `None` for the silent clock, whose thread ends when `handover` is dropped.
    stream: Option<cpal::Stream>,
}

impl Output {
    /// What `Request::device` must be to get the silent clock.
    pub const SILENT: &str = "none";

    /// `promote` runs once on the audio thread, before anything plays, unless the sound server has
    /// given that thread its priority already.
    pub fn open(request: &Request, promote: fn()) -> Result<Self, DeviceError> {
        if request.device.as_deref().is_some_and(|device| device.eq_ignore_ascii_case(Self::SILENT)) {
            return Ok(silent::open(request.rate, promote));
        }
        let (device, info) = catalogue::find(request.device.as_deref())?;
        stream::open(&device, info.clone(), request, promote)
            .map_err(|cause| DeviceError::Open { id: info.id, cause: cause.to_string() })
    }

    pub fn info(&self) -> &DeviceInfo {
        &self.info
    }

    pub fn is_silent(&self) -> bool {
        self.stream.is_none()
    }

    pub fn rate(&self) -> SampleRate {
        self.rate
    }

    pub fn channels(&self) -> usize {
        self.channels
    }

    /// The playhead must have this output's rate and channels. An output takes only one.
    pub fn drive(&mut self, playhead: Playhead) {
        let _ = self.handover.push(playhead);
    }

    /// Call this every few milliseconds. Some devices fail without a word, so it also watches the callbacks.
    pub fn check(&mut self, now: HostTime) -> Option<Fault> {
        self.watchdog.check(now)
    }

    /// Whether the device has started asking for sound at a steady pace.
    pub fn is_running(&self) -> bool {
        self.watchdog.has_started()
    }

    /// What opens this same device again, in the same way.
    pub fn request(&self) -> Request {
        Request {
            device: Some(self.info.id.clone()),
            channels: self.channels.try_into().ok(),
            rate: Some(self.rate),
        }
    }

    /// The dropouts that the back end has reported.
    pub fn xruns(&self) -> u64 {
        self.watchdog.xruns()
    }
}

/// The audio thread's end of an [`Output`].
struct Renderer {
    channels: usize,
    /// Until there is a playhead.
    clock: Option<DeviceClock>,
    playhead: Option<Playhead>,
    handover: rtrb::Consumer<Playhead>,
    health: Arc<Health>,
    promote: Option<fn()>,
}

impl Renderer {
    fn pair(info: DeviceInfo, rate: SampleRate, channels: usize, promote: Option<fn()>) -> (Self, Output) {
        let (sender, receiver) = rtrb::RingBuffer::new(1);
        let health = Arc::new(Health::default());
        let watchdog = Watchdog::new(Arc::clone(&health), rate, crate::now());
        let output = Output { info, rate, channels, handover: sender, watchdog, stream: None };
        let clock = Some(DeviceClock::new(rate));
        (Self { channels, clock, playhead: None, handover: receiver, health, promote }, output)
    }

    /// Real-time safe after its first call.
    fn render(&mut self, out: &mut [f32], now: HostTime, heard: HostTime) {
        if let Some(promote) = self.promote.take() {
            promote();
        }
        let frames = out.len() / self.channels;
        if let Some(mut clock) = self.clock.take() {
            match self.handover.pop() {
                Ok(playhead) => self.playhead.insert(playhead).adopt(clock),
                Err(_) => {
                    clock.idle(frames, now, heard);
                    self.clock = Some(clock);
                }
            }
        }
        match &mut self.playhead {
            Some(playhead) if !self.handover.is_abandoned() => playhead.render(out, now, heard),
            _ => out.fill(0.0),
        }
        self.health.count_block(frames);
    }
}
