//! Which device is asked for, and why it may not be had.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use player_transport::SampleRate;

/// An audio output or input, as `player devices` lists it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeviceInfo {
    /// `host:device`, as `--device` takes it.
    pub id: String,
    /// What its back end calls it.
    pub name: String,
    /// Whether it is used when none is named.
    pub is_default: bool,
}

/// Why a device could not be opened.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum DeviceError {
    /// None was named, and the system has none.
    #[error("there is no default audio output")]
    NoDefault,
    /// With what was asked for.
    #[error("no audio output matches {0:?}")]
    NotFound(String),
    /// JACK was asked for.
    #[error("this build has no JACK support; build it with `--features jack`")]
    NoJack,
    /// With what was asked for, and the ids that match it.
    #[error("{:?} matches several audio outputs: {}", .0, .1.join(", "))]
    Ambiguous(String, Vec<String>),
    /// With the device's id, and its back end's reason.
    #[error("cannot open the audio output {0}: {1}")]
    Open(String, String),
    /// With the input that was asked for, and what is wrong with it.
    #[error("cannot listen to the audio input {0}: {1}")]
    Input(String, String),
    /// The device is there, but cannot be reopened at the rate that the songs were resampled to.
    #[error("{id} now runs at {} Hz, and the show needs {} Hz; set it back, or restart", now.0, needed.0)]
    OtherRate {
        /// The device's id.
        id: String,
        /// The device's own rate.
        now: SampleRate,
        /// The rate in the request.
        needed: SampleRate,
    },
    /// With how long a back end was given, and what it did not do in that time.
    #[error("waited {} s in vain for {}", .0.as_secs(), .1)]
    Timeout(Duration, String),
}

/// Which device to open, and how. What is left out is the device's own choice.
#[derive(Clone, Debug, Default)]
pub struct DeviceRequest {
    /// An id, or a part of an id or a name.
    pub device: Option<String>,
    /// How many of its outputs to open.
    pub channels: Option<u16>,
    /// Without `channels`, it opens at least this many if it can.
    pub least_channels: u16,
    /// Given when a device is reopened, because the songs have been resampled to it.
    pub rate: Option<SampleRate>,
    /// Kept up to date while a JACK device is open, and restored when it is reopened.
    pub jack_patch: Arc<Mutex<Option<JackPatch>>>,
}

/// Each connection, as the short name of one of our ports and the full name of a port that it feeds.
pub(super) type JackPatch = BTreeSet<(String, String)>;
