//! The flags of every command that opens an audio output and a control port.

use std::net::UdpSocket;
use std::num::NonZeroU16;

use anyhow::{Result, anyhow};
use player_audio::{DeviceError, Output, Request};

use super::devices;
use crate::endpoint::Endpoint;
use crate::{report, system};

#[derive(clap::Args)]
#[group(id = "stage")]
pub(crate) struct Args {
    /// The audio output: an id from `player devices`, part of a name, or `none` for no sound
    #[arg(long, value_name = "ID")]
    pub device: Option<String>,
    /// Open the output with this many channels [default: the output's own number]
    #[arg(long, value_name = "N")]
    device_channels: Option<NonZeroU16>,
    /// Take OSC commands here, and stay after the end; a bare port means this computer only
    #[arg(long, value_name = "HOST:PORT")]
    pub control: Option<Endpoint>,
}

impl Args {
    /// With nothing to hear and no device named, this is the silent clock.
    pub(super) fn open(&self, has_sound: bool) -> Result<Output, DeviceError> {
        system::sharpen_timers();
        let device = self.device.clone().or((!has_sound).then(|| Output::SILENT.into()));
        let channels = self.device_channels.map(NonZeroU16::get);
        Output::open(&Request { device, channels, rate: None }, system::promote_audio_thread)
    }

    pub(super) fn listen(&self) -> Result<Option<UdpSocket>> {
        self.control.as_ref().map(Endpoint::listen).transpose()
    }

    pub(super) fn announce(&self, output: &Output) {
        if output.is_silent() {
            report::note("output: no sound; the silent clock keeps time");
        } else {
            let (info, rate, channels) = (output.info(), output.rate().0, output.channels());
            report::note(format_args!("output: {} ({}), {rate} Hz, {channels} channels", info.id, info.name));
        }
        self.control.iter().for_each(|control| report::note(format_args!("control: listening on {control}")));
    }
}

pub(super) fn with_alternatives(error: DeviceError) -> anyhow::Error {
    let rows: String = devices::table().lines().map(|row| format!("\n  {row}")).collect();
    anyhow!("{error}\nChoose one of these with --device:{rows}")
}
