//! `player monitor`.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use player_console::LiveLines;
use player_net::{Endpoint, Listener, Networks};
use player_osc::{Counts, RigName, Slice, Status, Traffic};

use crate::report::{self, number, printable};
use crate::{signals, values};

const REPORT_EVERY: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Where to listen; 0.0.0.0:9640 also hears other computers, and a multicast group is joined
    #[arg(long, value_name = "HOST:PORT", default_value = player_net::POSE_STREAM)]
    listen: Endpoint,
    /// The network interface on which to join the group, by name or address [default: the system's choice]
    #[arg(long, value_name = "NAME")]
    interface: Option<String>,
    /// Stop after this long [default: until Ctrl-C]
    #[arg(long, value_parser = values::time)]
    seconds: Option<player_motion::Seconds>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let (listen, interface) = (&args.listen, args.interface.as_deref());
    ensure!(
        interface.is_none() || listen.is_multicast(),
        "--interface is for a multicast group, and {listen} is none"
    );
    let mut listener =
        Listener::open(listen, interface.map_or(Networks::Routed, |it| Networks::Named(it.into())))?;
    if let Some(cause) = &listener.missing_network {
        // Nothing says that a route to the group will ever come.
        ensure!(
            interface.is_some() || !listen.is_multicast(),
            "cannot join {listen} without --interface: no route leads to it"
        );
        report::warning(format_args!("{cause}; waiting for it"));
    }
    signals::catch_interrupts();
    report::note(format_args!("listening on {}", args.listen));
    let mut live = io::stdout().is_terminal().then(|| LiveLines::new(io::stdout()));
    let (started, mut reported) = (Instant::now(), Instant::now());
    let (mut traffic, mut before, mut datagram) = (Traffic::default(), BTreeMap::new(), vec![0; 1 << 16]);
    loop {
        if let Some((length, _)) = listener.receive(&mut datagram) {
            traffic.add(&datagram[..length]);
        }
        let done = signals::interrupted()
            || args.seconds.is_some_and(|limit| started.elapsed().as_secs_f64() >= limit.0);
        if done || reported.elapsed() >= REPORT_EVERY {
            let lines = describe(&mut traffic, &mut before, reported.elapsed());
            reported = Instant::now();
            match &mut live {
                Some(live) => live.draw(&lines)?,
                None => match lines.iter().try_for_each(|line| writeln!(io::stdout(), "{}", printable(line)))
                {
                    Ok(()) => {}
                    // With no reader left, there is no reason to listen on.
                    failed => return Ok(report::ignore_closed_pipe(failed)?),
                },
            }
        }
        if done {
            return Ok(());
        }
    }
}

/// `before` has each rig's whole frames at the last report, which was `interval` ago.
fn describe(traffic: &mut Traffic, before: &mut BTreeMap<RigName, u64>, interval: Duration) -> Vec<String> {
    let mut lines =
        Vec::from_iter((std::mem::take(&mut traffic.datagrams) == 0).then(|| "nothing is arriving".into()));
    if let Some((song, Status { state, bpm, seconds, .. })) = &traffic.status {
        lines.push(format!("{}  {seconds}  {} BPM  {song}", state.word(), number(*bpm)));
    }
    for (name, tally) in &traffic.rigs {
        let (Counts { whole, lost }, Slice { pip, channel_count, .. }) = (tally.counts(), tally.newest());
        // A new run counts from 0 again.
        let new = whole - before.insert(name.clone(), whole).filter(|&before| before <= whole).unwrap_or(0);
        let (rate, all) = (new as f64 / interval.as_secs_f64(), whole + lost);
        let loss = 100.0 * lost as f64 / all.max(1) as f64;
        lines.push(format!("rig {name}  pip {pip}  {rate:.0} poses/s  loss {loss:.1}% ({lost} of {all})  {channel_count} channels"));
    }
    lines.extend(
        (traffic.foreign > 0).then(|| format!("{} datagrams were not of the pose stream", traffic.foreign)),
    );
    lines
}
