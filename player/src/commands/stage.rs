//! The flags of every command that opens an audio output and a control port.

use std::net::TcpListener;
use std::num::NonZeroU16;

use anyhow::{Context, Result, anyhow};
use player_audio::{DeviceError, Output, Request};

use super::devices;
use crate::engine::Ports;
use crate::net::Endpoint;
use crate::{oscquery, report, system};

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
    /// Describe the OSC commands here, by OSCQuery; a bare port means this computer only
    #[arg(long, value_name = "HOST:PORT", requires = "control")]
    oscquery: Option<Endpoint>,
}

impl Args {
    /// With nothing to hear and no device named, this is the silent clock.
    pub(super) fn open(&self, has_sound: bool) -> Result<Output, DeviceError> {
        system::sharpen_timers();
        let device = self.device.clone().or((!has_sound).then(|| Output::SILENT.into()));
        let channels = self.device_channels.map(NonZeroU16::get);
        Output::open(&Request { device, channels, rate: None }, system::promote_audio_thread)
    }

    pub(super) fn listen(&self) -> Result<Ports> {
        let control = self.control.as_ref().map(Endpoint::listen).transpose()?;
        let query = self.oscquery.as_ref().zip(control.as_ref()).map(|(endpoint, control)| {
            let listener = endpoint.resolve().and_then(TcpListener::bind);
            let listener = listener.with_context(|| format!("cannot serve OSCQuery on {endpoint}"))?;
            let control = control.local_addr()?;
            if control.ip().is_loopback() && !listener.local_addr()?.ip().is_loopback() {
                report::warning(format_args!(
                    "other computers will see the controls but cannot use them; --control 0.0.0.0:{} lets them",
                    control.port()
                ));
            }
            anyhow::Ok(oscquery::Port { listener, control })
        });
        Ok(Ports { query: query.transpose()?, control })
    }

    pub(super) fn announce(&self, output: &Output) {
        if output.is_silent() {
            report::note("output: no sound; the silent clock keeps time");
        } else {
            let (info, rate, channels) = (output.info(), output.rate().0, output.channels());
            report::note(format_args!("output: {} ({}), {rate} Hz, {channels} channels", info.id, info.name));
        }
        self.control.iter().for_each(|control| report::note(format_args!("control: listening on {control}")));
        self.oscquery.iter().for_each(|query| report::note(format_args!("OSCQuery: http://{query}/")));
    }
}

pub(super) fn with_alternatives(error: DeviceError) -> anyhow::Error {
    let rows: String = devices::table().lines().map(|row| format!("\n  {row}")).collect();
    anyhow!("{error}\nChoose one of these with --device:{rows}")
}
