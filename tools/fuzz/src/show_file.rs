//! The show file. After a zero byte, an input also has the pose registry `registry.json`.

use player_engine::{Control, check_sync};
use player_motion::Seconds;
use player_show::{ClockChoice, DEFAULT_FORMAT, Plan, SongLoader, Survey, TimecodeSpans, review};

use crate::stage::{self, look, play};

/// `None` if it has a fault.
fn read(bytes: &[u8]) -> Option<Plan> {
    let (mut plan, mut findings) = player_show::read(&stage::write("show.toml", bytes)).ok()?;
    plan.follow(plan.settings.follow.clone(), &mut findings);
    // Checking an audio input would look for a sound card.
    if plan.sync.follow.as_ref().and_then(ClockChoice::audio_input).is_none() {
        check_sync(&plan, false, &mut findings);
    }
    plan.check_buses(64, &mut findings);
    findings.verdict().is_ok().then_some(plan)
}

/// The text alone, which is many times quicker than opening what it names.
pub(crate) fn text(bytes: &[u8]) -> bool {
    read(bytes).is_some()
}

/// As `player check` opens it, and then some moments of its start, its end and its next song.
pub(crate) fn played(bytes: &[u8]) -> bool {
    let mut parts = bytes.splitn(2, |&byte| byte == 0);
    let text = parts.next().unwrap_or_default();
    let Some(plan) = read(text) else { return false };
    stage::write("registry.json", parts.next().unwrap_or_default());
    let Some(plan) = is_ready(plan).then(|| read(text)).flatten() else { return false };
    let Ok((programme, _)) = SongLoader::new(plan).start(|| DEFAULT_FORMAT, &mut |_, _| {}) else {
        return false;
    };
    let end = programme.first.song.grid.seconds_at(programme.first.song.end);
    let mut player = stage::started(programme, false);
    for control in [Control::Play, Control::Seek(Seconds(end.0 - 0.01)), Control::Go] {
        player.obey(control);
        play(&mut player, 5);
    }
    look(&mut player);
    true
}

fn is_ready(plan: Plan) -> bool {
    let mut findings = player_show::Findings::new(&plan.written_in);
    let (loader, mut survey, mut spans) =
        (SongLoader::new(plan), Survey::default(), TimecodeSpans::default());
    for number in 0..loader.plan.songs.len() {
        let Some(prepared) = loader.load(number, || DEFAULT_FORMAT, &mut findings, &mut |_, _| {}) else {
            continue;
        };
        spans.add(&loader.plan, &prepared.song, &mut findings);
        review(&loader, &prepared, &mut findings);
        survey.add(&loader.plan, |rig| loader.rig(rig), &prepared);
    }
    survey.review(&loader.plan, |rig| loader.rig(rig), &mut findings);
    findings.verdict().is_ok()
}
