//! The clock source in use: the chosen sound card, or the silent clock while that is gone.

use std::thread::{sleep, spawn};
use std::time::Duration;

use anyhow::{Context, Result};
use crossbeam::channel::{Receiver, Sender, bounded};
use player_audio::{DeviceError, DeviceFault, DeviceInfo, DeviceRequest, SilentClock, SoundCard};
use player_transport::{ClockSource, HostTime, SampleRate};

use crate::system;

const SILENT_RATE: SampleRate = SampleRate(48_000);
const REOPEN_EVERY: Duration = Duration::from_millis(250);

#[allow(clippy::large_enum_variant, reason = "there is only one")]
enum ActiveClock {
    Card(SoundCard),
    Silent(SilentClock),
}

/// Watches the audio output, and reopens it when it fails. Dropping it closes the output.
pub struct DeviceSupervisor {
    /// The chosen sound card; `None` if the silent clock was chosen.
    pub info: Option<DeviceInfo>,
    /// How many of its channels reach an output. The silent clock takes any bus.
    pub outputs: usize,
    active: ActiveClock,
    /// While the card is gone: why, and where the results of reopening it arrive.
    outage: Option<(DeviceFault, Receiver<Result<SoundCard, DeviceError>>)>,
    reopening_error: Option<DeviceError>,
    earlier_xruns: u64,
}

impl DeviceSupervisor {
    /// The device `none` is the silent clock.
    pub fn open(request: &DeviceRequest) -> Result<Self, DeviceError> {
        let (info, active) =
            if request.device.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(SilentClock::ID)) {
                (
                    None,
                    ActiveClock::Silent(SilentClock::start(
                        (SILENT_RATE, request.least_channels.into()),
                        system::promote_audio_thread,
                    )),
                )
            } else {
                let card = SoundCard::open(request, system::promote_audio_thread)?;
                (Some(card.info.clone()), ActiveClock::Card(card))
            };
        let outputs = if let ActiveClock::Card(card) = &active { card.outputs } else { usize::MAX };
        Ok(Self { info, outputs, active, outage: None, reopening_error: None, earlier_xruns: 0 })
    }

    /// The chosen output's id.
    pub fn id(&self) -> &str {
        self.info.as_ref().map_or(SilentClock::ID, |info| &info.id)
    }

    /// The rate and the channels that songs must be fitted to.
    pub fn format(&self) -> (SampleRate, usize) {
        match &self.active {
            ActiveClock::Card(card) => card.format(),
            ActiveClock::Silent(clock) => clock.format(),
        }
    }

    /// The one that keeps time now.
    pub(crate) fn clock(&mut self) -> &mut dyn ClockSource {
        match &mut self.active {
            ActiveClock::Card(card) => card,
            ActiveClock::Silent(clock) => clock,
        }
    }

    /// Waits until the output asks for sound at a steady pace. One can open and still never do that.
    pub fn wait_until_running(&mut self) -> Result<()> {
        let ActiveClock::Card(card) = &mut self.active else { return Ok(()) };
        card.wait_until_running().with_context(|| card.info.id.clone())
    }

    /// Says whether the clock source has changed, and so needs a playhead. A fault that no reopening can mend is
    /// an error.
    pub(crate) fn check(&mut self, now: HostTime) -> Result<bool> {
        match self.outage.as_ref().and_then(|(_, reopened)| reopened.try_recv().ok()) {
            Some(Ok(card)) => {
                (self.active, self.outage) = (ActiveClock::Card(card), None);
                return Ok(true);
            }
            Some(Err(error)) => self.reopening_error = Some(error),
            None => {}
        }
        let ActiveClock::Card(card) = &mut self.active else { return Ok(false) };
        let fault = match card.check(now) {
            None => return Ok(false),
            Some(fault @ DeviceFault::TooFast) => return Err(fault).context(card.info.id.clone()),
            Some(fault) => fault,
        };
        let (request, (deliver, reopened)) = (card.request(), bounded(1));
        self.earlier_xruns += card.xruns();
        let silent = SilentClock::start(card.format(), system::promote_audio_thread);
        let lost = std::mem::replace(&mut self.active, ActiveClock::Silent(silent));
        self.outage = Some((fault, reopened));
        spawn(move || {
            drop(lost);
            reopen(&request, &deliver);
        });
        Ok(true)
    }

    /// Gives, once, how the card differs from what was asked for, or why it cannot be reopened.
    pub fn take_warning(&mut self) -> Option<String> {
        match &mut self.active {
            ActiveClock::Card(card) => card.warning.take(),
            ActiveClock::Silent(_) => self.reopening_error.take().map(|error| error.to_string()),
        }
    }

    /// Why the card is gone, while it is.
    pub(crate) fn fault(&self) -> Option<&DeviceFault> {
        self.outage.as_ref().map(|(fault, _)| fault)
    }

    pub(crate) fn xruns(&self) -> u64 {
        self.earlier_xruns + if let ActiveClock::Card(card) = &self.active { card.xruns() } else { 0 }
    }
}

/// Tries until the device is open and asking for sound. Each new reason why it will not open is sent too.
fn reopen(request: &DeviceRequest, results: &Sender<Result<SoundCard, DeviceError>>) {
    let mut last_error = None;
    loop {
        match SoundCard::open(request, system::promote_audio_thread) {
            Ok(mut card) => {
                if card.wait_until_running().is_ok() {
                    return drop(results.send(Ok(card)));
                }
            }
            // The alarm says already that it is gone.
            Err(DeviceError::NotFound(_)) => {}
            Err(error) if last_error.as_ref() == Some(&error) => {}
            Err(error) => drop(results.send(Err(last_error.insert(error).clone()))),
        }
        sleep(REOPEN_EVERY);
    }
}
