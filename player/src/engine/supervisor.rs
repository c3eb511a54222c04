//! Starts a song, and watches it to its end.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Context, Result};
use player_audio::{Fault, Output};
use player_motion::{PIPS_PER_BEAT, Seconds};
use player_osc::{RigName, Run};
use player_profiles::Profile;
use player_transport::{Command, Follower, Frame, Moment, Playhead, Song, State};

use super::Destination;
use super::link::{Condition, Gauge, Link};
use super::outlet::Outlet;
use super::sender::{Sender, SenderThread};
use crate::report::{self, number};
use crate::status_line::LiveLines;
use crate::system;

const TICK: Duration = Duration::from_millis(25);
/// Names get this many milliseconds to resolve before the song starts without them.
const LOOK_UP_PATIENCE_MS: u32 = 1000;
/// Long enough for the fade and the device's queue to be heard.
const FADE_OUT: Duration = Duration::from_millis(120);
/// Ticks for which a device may stall before it is given up.
const STALL_PATIENCE: u32 = 80;

pub(crate) fn play(
    mut output: Output,
    song: Song,
    position: Frame,
    profile: &Profile,
    destinations: &[Destination],
) -> Result<()> {
    system::catch_interrupts()?;
    let leads = destinations.iter().map(|destination| destination.lead.0);
    let (hindmost, foremost) =
        (Seconds(leads.clone().fold(0.0, f64::min)), Seconds(leads.fold(0.0, f64::max)));
    let (playhead, mut remote, feed) = Playhead::new(output.rate(), output.channels(), hindmost..=foremost);
    output.drive(playhead);

    let chunks: Arc<[_]> = player_osc::profile_datagrams(&RigName::default(), profile).into();
    let run = Run(fastrand::i32(0..));
    let (mut outlets, mut links) = (Vec::new(), Vec::new());
    for destination in destinations {
        let endpoint = destination.endpoint.clone();
        let (link, gauge) = Link::open(move || endpoint.resolve());
        outlets.push(Outlet::new(link, destination, profile, Arc::clone(&chunks), run));
        links.push((destination, gauge, Condition::Sending));
    }
    for _ in 0..LOOK_UP_PATIENCE_MS {
        if links.iter().all(|(_, gauge, _)| gauge.condition() != Condition::Connecting) {
            break;
        }
        sleep(Duration::from_millis(1));
    }
    let song = Arc::new(song);
    let sender = SenderThread::start(Sender { feed, outlets })?;
    if !sender.is_real_time {
        report::warning(system::REAL_TIME_ADVICE);
    }
    let _ = remote.send(Command::Load { song: Arc::clone(&song), position, state: State::Playing });

    let mut live = io::stderr().is_terminal().then(|| LiveLines::new(io::stderr()));
    let (mut ear, mut last_output) = (Follower::new(Seconds(0.0)), Follower::new(hindmost));
    let (mut stalled_for, mut heard) = (0, song.seconds_at(position));
    let outcome = loop {
        sleep(TICK);
        let now = player_audio::now();
        if system::interrupted() {
            remote.set_volume(0.0);
            sleep(FADE_OUT);
            break Ok(());
        }
        match output.check(now) {
            None => stalled_for = 0,
            Some(Fault::Stalled) if stalled_for < STALL_PATIENCE => stalled_for += 1,
            Some(fault) => break Err(fault),
        }
        for (destination, gauge, known) in &mut links {
            if let Some(news) = news(destination, gauge, known) {
                let _ = live.as_mut().map(|live| live.draw(&[]));
                report::note(news);
            }
        }
        if let Some(moment) = ear.poll(remote.latest(), now) {
            heard = song.seconds_at(moment.position);
            let _ = live.as_mut().map(|live| live.draw(&[status_line(&moment)]));
        }
        if last_output.poll(remote.latest(), now).is_some_and(|moment| moment.state == State::Stopped) {
            break Ok(());
        }
    };
    drop(sender);
    let _ = live.as_mut().map(|live| live.draw(&[]));
    if output.xruns() > 0 {
        report::warning(format_args!("the sound dropped out {} times", output.xruns()));
    }
    let device = output.info().id.clone();
    if outcome.is_err() {
        // Closing a stream whose server hangs would hang too.
        std::mem::forget(output);
    }
    outcome.with_context(|| format!("{device}, at {heard}"))?;
    report::note(format_args!("stopped at {heard}"));
    Ok(())
}

fn news(destination: &Destination, gauge: &Gauge, known: &mut Condition) -> Option<String> {
    let (condition, endpoint) = (gauge.condition(), &destination.endpoint);
    (std::mem::replace(known, condition.clone()) != condition).then(|| match condition {
        Condition::Connecting => format!("{endpoint}: still looking up the name"),
        Condition::Sending => format!("{endpoint}: sending"),
        Condition::NobodyListening => format!("{endpoint}: nothing is listening there yet"),
        Condition::Unreachable(cause) => format!("warning: {endpoint}: {cause}; still trying"),
    })
}

fn status_line(&Moment { song, position, pip, .. }: &Moment) -> String {
    let (seconds, beat) = (song.seconds_at(position), pip.0.div_euclid(PIPS_PER_BEAT));
    let per_bar = i32::from(song.beats_per_bar.get());
    let length =
        if song.end == Frame::NEVER { String::new() } else { format!(" / {}", song.seconds_at(song.end)) };
    let lamps: String =
        (0..per_bar.min(16)).map(|it| if it == beat.rem_euclid(per_bar) { '#' } else { '.' }).collect();
    let (bar, bpm) = (beat.div_euclid(per_bar) + 1, number(song.tempo.bpm_at(seconds)));
    format!("{seconds}{length}  bar {bar} [{lamps}]  {bpm} BPM  pip {pip}  Ctrl-C stops")
}
