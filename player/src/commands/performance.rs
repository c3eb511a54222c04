//! Runs the engine with its front ends, for every command that plays.

use std::time::Duration;

use anyhow::Result;
use player_audio::StayAwake;
use player_console::ConsoleStyle;
use player_engine::{DeviceSupervisor, Engine, Setup, claim_descriptors};
use player_net::Endpoint;
use player_server::Advert;
use player_show::{Improviser, Programme, ResumePoint};

use super::stage::Ports;
use crate::{report, signals};

/// How long the terminal gets for the end of the log, once the show is over.
const LAST_LOG_TIMEOUT: Duration = Duration::from_millis(700);

/// How a show begins.
#[derive(Default)]
pub(super) struct Opening {
    /// Whether it plays without a GO.
    pub starts_at_once: bool,
    /// Where, if not at the top.
    pub resumed: Option<ResumePoint>,
    /// The main player, if this one is its standby.
    pub standby_for: Option<Endpoint>,
    /// What makes the dance as it plays.
    pub improviser: Option<Box<dyn Improviser>>,
}

impl Opening {
    pub(super) const AT_ONCE: Self =
        Self { starts_at_once: true, resumed: None, standby_for: None, improviser: None };
}

/// Returns when the show is over.
pub(super) fn perform(
    programme: Programme,
    device: DeviceSupervisor,
    Ports { control, oscquery, page, is_locked }: Ports,
    style: ConsoleStyle,
    Opening { starts_at_once, resumed, standby_for, improviser }: Opening,
) -> Result<()> {
    if let Err(shortage) =
        claim_descriptors(programme.destinations.len(), oscquery.is_some() || page.is_some())
    {
        report::warning(shortage);
    }
    let oscquery = oscquery.zip(control.as_ref().map(|listener| listener.address));
    let warn = |error| report::warning(format_args!("OSCQuery is not announced by mDNS: {error}"));
    let _advert =
        oscquery.as_ref().and_then(|(it, _)| Advert::start(it.local_addr().ok()?).map_err(warn).ok());
    let _awake = StayAwake::start();
    // From here on this thread writes nothing, since a terminal that is not read would hold it.
    signals::catch_interrupts();
    let (file, format) = (programme.identity.file.clone(), device.format());
    let setup = Setup {
        device,
        control,
        starts_at_once,
        has_operator: style == ConsoleStyle::Screen,
        is_resumed: resumed.is_some(),
        standby_for,
        improviser,
    };
    let (engine, handle, events) = Engine::start(programme, setup)?;
    page.iter().for_each(|page| page.attach(handle.clone(), file.clone(), format, is_locked));
    let served = oscquery.map(|(listener, osc)| player_server::serve_oscquery(listener, osc, handle.clone()));
    let directions = page.iter().flat_map(|it| it.directions(true)).collect();
    let console = served.transpose().and_then(|_| style.start(handle, events, directions));
    let outcome = engine.run(|| signals::interrupted() || console.is_err());
    signals::exit_within(LAST_LOG_TIMEOUT, outcome.as_ref().err().map_or(0, report::status));
    let _ = console?.join();
    outcome
}
