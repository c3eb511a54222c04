//! The audio output in use: the chosen device, or the silent clock while that is gone.

use std::sync::mpsc::{self, Receiver};
use std::thread::{sleep, spawn};
use std::time::Duration;

use anyhow::{Context, Result};
use player_audio::{Fault, Output, Request};
use player_transport::HostTime;

use crate::system;

const REOPEN_EVERY: Duration = Duration::from_millis(250);
/// Closing a stream waits for its server, which may never answer.
const CLOSE_PATIENCE: Duration = Duration::from_millis(500);

pub(super) enum Change {
    Lost(Fault),
    Back,
}

pub(super) struct Deck {
    pub output: Output,
    /// The chosen device's.
    pub id: String,
    /// While the device is gone, where it will arrive.
    reopened: Option<Receiver<Output>>,
    earlier_xruns: u64,
}

impl Deck {
    pub(super) fn new(output: Output) -> Self {
        Self { id: output.info().id.clone(), output, reopened: None, earlier_xruns: 0 }
    }

    /// After a change, `output` is new and needs a playhead. A fault that no reopening can mend is an error.
    pub(super) fn check(&mut self, now: HostTime) -> Result<Option<Change>> {
        if let Some(output) = self.reopened.as_ref().and_then(|reopened| reopened.try_recv().ok()) {
            (self.output, self.reopened) = (output, None);
            return Ok(Some(Change::Back));
        }
        let fault = match self.output.check(now).filter(|_| !self.output.is_silent()) {
            None => return Ok(None),
            Some(fault @ Fault::TooFast) => return Err(fault).context(self.id.clone()),
            Some(fault) => fault,
        };
        let request = self.output.request();
        let silent = Request { device: Some(Output::SILENT.into()), ..request.clone() };
        let lost = std::mem::replace(&mut self.output, Output::open(&silent, system::promote_audio_thread)?);
        self.earlier_xruns += lost.xruns();
        let (deliver, reopened) = mpsc::channel();
        self.reopened = Some(reopened);
        spawn(move || {
            close(lost);
            let _ = deliver.send(reopen(&request));
        });
        Ok(Some(Change::Lost(fault)))
    }

    pub(super) fn is_lost(&self) -> bool {
        self.reopened.is_some()
    }

    pub(super) fn xruns(&self) -> u64 {
        self.earlier_xruns + self.output.xruns()
    }
}

pub(super) fn close(output: Output) {
    let (done, closed) = mpsc::channel::<()>();
    spawn(move || drop((output, done)));
    let _ = closed.recv_timeout(CLOSE_PATIENCE);
}

/// Returns once the device is open and asking for sound.
fn reopen(request: &Request) -> Output {
    loop {
        if let Ok(mut output) = Output::open(request, system::promote_audio_thread) {
            while output.check(player_audio::now()).is_none() {
                if output.is_running() {
                    return output;
                }
                sleep(Duration::from_millis(10));
            }
            close(output);
        }
        sleep(REOPEN_EVERY);
    }
}
