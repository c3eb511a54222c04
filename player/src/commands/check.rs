//! Opens all that a show needs, and reports everything that is wrong at once.

use std::io;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use player_engine::{check_sync, claim_descriptors};
use player_net::{LOOK_UP_TIMEOUT, look_up_all};
use player_show::{
    At, DEFAULT_FORMAT, Destination, Findings, Loudness, Payload, Plan, SongLoader, Survey, TimecodeSpans,
    describe_tempo, loudness,
};
use player_transport::{Frame, SampleRate, Song};

use super::stage;
use crate::report;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The show file, or the folder that has it as show.toml
    #[arg(value_parser = crate::values::show_file())]
    file: PathBuf,
    #[command(flatten)]
    stage: stage::Args,
}

pub(crate) fn run(Args { file, stage }: Args) -> Result<()> {
    let (mut plan, mut findings) = player_show::read(&file)?;
    let (mut faults, mut warnings, mut format) = (Vec::new(), Vec::new(), DEFAULT_FORMAT);
    let stage = stage.or_from(&plan.settings);
    plan.follow(stage.follow.clone(), &mut findings);
    check_sync(&plan, true, &mut findings);
    let opened = stage.open(plan.has_sound(), plan.least_outputs()).map_err(stage::with_alternatives);
    match opened.and_then(|mut device| device.wait_until_running().map(|()| device)) {
        Ok(mut device) => {
            warnings.extend(device.take_warning());
            format = device.format();
            plan.check_buses(device.outputs, &mut findings);
            say(format!(
                "ok: the audio output {}, {} Hz, {} channels",
                device.id(),
                format.0.0,
                format.1.min(device.outputs)
            ))?;
        }
        Err(error) => faults.push(error),
    }
    faults.extend(
        stage.open_ports().map_or_else(|error| vec![error], |(_, missing_networks)| missing_networks),
    );
    let loader = SongLoader::new(plan);
    check_songs(&loader, format, &mut findings)?;
    let destinations = loader.destinations(&mut findings);
    faults.extend(claim_descriptors(destinations.len(), stage.oscquery.is_some()).err().map(Into::into));
    check_routes(&loader.plan, destinations, &mut findings)?;
    faults.extend(findings.faults().into_iter().map(anyhow::Error::msg));
    warnings.extend(findings.warnings());
    warnings.iter().for_each(report::warning);
    faults.iter().for_each(report::error);
    let counts = format!("{}, {}", count(faults.len(), "fault"), count(warnings.len(), "warning"));
    ensure!(faults.is_empty(), "{} is not ready: {counts}", file.display());
    Ok(say(format!("{} is ready: {counts}", file.display()))?)
}

fn check_songs(loader: &SongLoader, format: (SampleRate, usize), findings: &mut Findings) -> io::Result<()> {
    let (mut survey, mut spans) = (Survey::default(), TimecodeSpans::default());
    for number in 0..loader.plan.songs.len() {
        let Some(prepared) = loader.load(number, || format, findings, &mut |_, _| {}) else { continue };
        let song = &prepared.song;
        let length = (song.end != Frame::NEVER)
            .then(|| song.grid.seconds_at(Frame(song.end.0 - song.start.0)).to_string());
        let tempo = loader
            .plan
            .sync
            .follow
            .as_ref()
            .filter(|it| !it.is_timecode())
            .map_or(describe_tempo(&song.grid.tempo), |it| format!("following {it}"));
        say(format!(
            "ok: song {} ({}), {}, {tempo}",
            number + 1,
            song.name,
            length.as_deref().unwrap_or("endless")
        ))?;
        if let Some([first, last]) = spans.add(&loader.plan, song, findings) {
            say(format!("    timecode {first} to {last}"))?;
        }
        check_levels(&loader.plan, song, findings)?;
        player_show::review(loader, &prepared, findings);
        survey.add(&loader.plan, |rig| loader.rig(rig), &prepared);
    }
    survey.review(&loader.plan, |rig| loader.rig(rig), findings);
    for rig in (0..loader.plan.rigs.len())
        .filter_map(|rig| loader.rig(rig))
        .filter(|it| !it.registry.poses.is_empty())
    {
        say(format!("ok: {} for {} to hold", count(rig.registry.poses.len(), "pose"), rig.name))?;
    }
    Ok(())
}

fn check_levels(plan: &Plan, song: &Song, findings: &mut Findings) -> io::Result<()> {
    let line = plan.songs[song.number].line;
    for Loudness { bus, lufs, peak_db } in findings.check(line, loudness(plan, song)).unwrap_or_default() {
        let level =
            if lufs.is_finite() { format!("{lufs:.1} LUFS") } else { "too short or quiet for LUFS".into() };
        say(format!(
            "    on {bus}: {}",
            if peak_db.is_finite() { format!("{level}, peak {peak_db:.1} dBFS") } else { "silence".into() }
        ))?;
        // A loud MP3 passes full scale by itself, and no key has caused that.
        if peak_db > 0.05 && (song.stems.len() > 1 || song.stems[0].gain > 1.0) {
            findings.warn(
                line,
                format_args!("{} clips on the bus {bus}; lower gain_db by {peak_db:.1}", song.name),
            );
        }
    }
    Ok(())
}

fn check_routes(plan: &Plan, destinations: Vec<At<Destination>>, findings: &mut Findings) -> io::Result<()> {
    let addresses = look_up_all(destinations.iter().map(|it| &it.value.route.endpoint), LOOK_UP_TIMEOUT);
    for At { line, value: destination } in destinations {
        let content = match &destination.payload {
            Payload::Messages(messages) => format!(": {messages}"),
            Payload::Dmx { patch, .. } => format!(": {}", count(patch.slot_count(), "slot")),
            Payload::Vmc(avatar) => format!(": {avatar}"),
            Payload::Psn(trackers) => format!(": {trackers}"),
            Payload::Poses | Payload::Discovery(_) => String::new(),
        };
        let address =
            addresses[&destination.route.endpoint].as_ref().map_err(|it| io::Error::other(it.to_string()));
        match address.and_then(|&address| destination.route.probe(address)) {
            Ok(()) => {
                say(format!("ok: a route to {destination} for {}{content}", plan.rigs[destination.rig]))?
            }
            // The other program may well be started after this check.
            Err(error) if error.kind() == io::ErrorKind::ConnectionRefused => {
                findings.warn(line, format_args!("nothing is listening at {destination} yet"));
            }
            Err(error) => findings.fault(line, format_args!("cannot send to {destination}: {error}")),
        }
    }
    Ok(())
}

fn say(line: String) -> io::Result<()> {
    report::line(report::printable(&line))
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
