//! The flags for the audio output and the control ports, and the opening of those.

use std::io::IsTerminal;
use std::net::TcpListener;
use std::num::NonZeroU16;

use anyhow::{Result, anyhow, ensure};
use player_audio::{DeviceError, DeviceRequest, SilentClock};
use player_documents::Faults;
use player_engine::{DeviceSupervisor, check_sync};
use player_net::{Endpoint, Listener, Networks, listen_tcp, look_up};
use player_server::{PageHandle, WEB_ADDRESS};
use player_show::{ClockChoice, DEFAULT_FORMAT, Findings, Plan, Programme, SongLoader, StageSettings};

use super::devices;
use crate::{progress, report};

/// Where the player listens.
pub(super) struct Ports {
    pub control: Option<Listener>,
    pub oscquery: Option<TcpListener>,
    pub page: Option<PageHandle>,
    /// Whether the page starts with editing turned off.
    pub is_locked: bool,
}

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
    #[arg(long, value_name = "HOST:PORT")]
    pub oscquery: Option<Endpoint>,
    /// Serve a page that shows, runs and edits the show. On any address but this computer's own it asks for a token
    #[arg(long, value_name = "HOST:PORT", num_args = 0..=1, default_missing_value = WEB_ADDRESS)]
    pub web: Option<Endpoint>,
    /// Follow timecode (ltc:INPUT[:CHANNEL], mtc:PORT) or a tempo (midi-clock:PORT, link, audio:INPUT, tap)
    #[arg(long, value_name = "SOURCE")]
    pub follow: Option<ClockChoice>,
}

impl Args {
    /// Takes from a show file what no flag gives.
    pub(super) fn or_from(self, file: &StageSettings) -> Self {
        let StageSettings { device, device_channels, control, oscquery, web, follow } = file.clone();
        let web = web.and_then(|address| address.or(WEB_ADDRESS.parse().ok()));
        Self {
            // The file's number of channels is for the file's device.
            device_channels: self.device_channels.or(device_channels
                .filter(|_| self.device.is_none() || device.is_none() || self.device == device)),
            device: self.device.or(device),
            control: self.control.or(control),
            oscquery: self.oscquery.or(oscquery),
            web: self.web.or(web),
            follow: self.follow.or(follow),
        }
    }

    /// With nothing to hear and no device named, this is the silent clock.
    pub(super) fn open(
        &self,
        has_sound: bool,
        least_outputs: usize,
    ) -> Result<DeviceSupervisor, DeviceError> {
        let device = self.device.clone().or((!has_sound).then(|| SilentClock::ID.into()));
        DeviceSupervisor::open(&DeviceRequest {
            device,
            channels: self.device_channels.map(NonZeroU16::get),
            least_channels: least_outputs as u16,
            ..DeviceRequest::default()
        })
    }

    /// Fits a plan to the clock that is to be followed.
    pub(super) fn fit(&self, plan: &mut Plan) -> Result<()> {
        let mut findings = Findings::new(&plan.written_in);
        plan.follow(self.follow.clone(), &mut findings);
        check_sync(plan, false, &mut findings);
        findings.verdict().map(|warnings| warnings.iter().for_each(report::warning))
    }

    /// The device opens and settles while the first song loads. A fault in a file is reported before one in the device.
    pub(super) fn load(&self, mut plan: Plan, first_song: usize) -> Result<(Programme, DeviceSupervisor)> {
        self.fit(&mut plan)?;
        player_engine::sharpen_timers();
        let (has_sound, mut device) = (plan.has_sound(), Err(DeviceError::NoDefault));
        let (least_outputs, buses) = (
            plan.least_outputs(),
            Plan { buses: plan.buses.clone(), written_in: plan.written_in.clone(), ..Plan::default() },
        );
        let open = || {
            device = self.open(has_sound, least_outputs);
            device.as_ref().map_or(DEFAULT_FORMAT, DeviceSupervisor::format)
        };
        let (programme, warnings) =
            progress::show("loading", |progress| SongLoader::new(plan).start_at(first_song, open, progress))?;
        warnings.iter().for_each(report::warning);
        let (device, mut findings) = (device.map_err(with_alternatives)?, Findings::new(&buses.written_in));
        buses.check_buses(device.outputs, &mut findings);
        findings.verdict().map(|_| (programme, device))
    }

    /// A port whose network is not there yet is a warning, as its cable may still come.
    pub(super) fn listen(&self, page: Option<PageHandle>) -> Result<Ports> {
        let (ports, missing_networks) = self.open_ports()?;
        missing_networks.iter().for_each(|cause| report::warning(format_args!("{cause}; waiting for it")));
        let page = if page.is_none() && self.web.is_some() { Some(self.serve_page()?) } else { page };
        Ok(Ports { page, ..ports })
    }

    pub(super) fn serve_page(&self) -> Result<PageHandle> {
        let page = PageHandle::serve(self.web.as_ref())?;
        page.directions(std::io::stderr().is_terminal()).iter().for_each(report::note);
        Ok(page)
    }

    /// Serves the page and opens it. A player that has no page plays all the same, unless one was asked for.
    pub(super) fn open_page(&self) -> Result<Option<PageHandle>> {
        let cause =
            player_server::why_no_page().filter(|_| self.web.is_none()).inspect(|it| report::warning(it));
        Ok(cause.is_none().then(|| self.serve_page()).transpose()?.inspect(PageHandle::open_in_browser))
    }

    /// For a first try: a computer with no sound card plays without sound, unless a device was named.
    pub(super) fn or_silent(mut self) -> Self {
        if let Some(error) = self.device.is_none().then(|| self.open(true, 0).err()).flatten() {
            report::note(format_args!("no sound card to play on ({error}), so it runs without sound"));
            self.device = Some(SilentClock::ID.into());
        }
        self
    }

    pub(super) fn open_ports(&self) -> Result<(Ports, Vec<anyhow::Error>)> {
        ensure!(
            self.control.is_some() || self.oscquery.is_none(),
            "--oscquery describes the OSC commands, so it needs --control"
        );
        let mut control =
            self.control.as_ref().map(|endpoint| Listener::open(endpoint, Networks::All)).transpose()?;
        let mut missing = Vec::from_iter(
            control.as_mut().and_then(|it| it.missing_network.take()).map(anyhow::Error::from),
        );
        let Some((endpoint, osc)) = self.oscquery.as_ref().zip(control.as_ref().map(|it| it.address)) else {
            return Ok((Ports { control, oscquery: None, page: None, is_locked: true }, missing));
        };
        let explain = |error| anyhow!("cannot serve OSCQuery on {endpoint}: {error}");
        let (listener, no_address) = look_up(endpoint).and_then(listen_tcp).map_err(explain)?;
        missing.extend(no_address.map(explain));
        if osc.ip().is_loopback() && !listener.local_addr()?.ip().is_loopback() {
            report::warning(format_args!(
                "other computers will see the controls but cannot use them; --control 0.0.0.0:{} lets them",
                osc.port()
            ));
        }
        Ok((Ports { control, oscquery: Some(listener), page: None, is_locked: true }, missing))
    }

    pub(super) fn announce(&self, device: &DeviceSupervisor) {
        let (rate, channels) = device.format();
        report::note(match &device.info {
            Some(info) => format!("output: {} ({}), {} Hz, {channels} channels", info.id, info.name, rate.0),
            None => "output: no sound; the silent clock keeps time".into(),
        });
        self.control.iter().for_each(|control| report::note(format_args!("control: listening on {control}")));
        self.follow.iter().for_each(|clock| report::note(format_args!("following: {clock}")));
        self.oscquery.iter().for_each(|query| report::note(format_args!("OSCQuery: http://{query}/")));
    }
}

pub(super) fn with_alternatives(error: DeviceError) -> anyhow::Error {
    let rows = devices::table().0.lines().map(|row| format!("  {row}")).collect();
    let details = [vec!["Choose one of these with --device:".into()], rows].concat();
    Faults { each: vec![error.to_string()], details }.into()
}
