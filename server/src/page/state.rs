//! The show's state as the page reads it. `web/src/link/types.ts` has the same shape.

use std::sync::atomic::Ordering::Relaxed;

use player_engine::{
    FormChange, GoAction, LinkState, Lock, OutputState, Readiness, RigState, ShowState, SourceState,
};
use player_transport::Section;
use serde_json::{Map, Value, json};

use super::bodies;
use super::session::{PendingDance, Session, locked};

/// A page is sent only the keys whose values have changed, so what changes often has a key of its own.
pub(super) fn state(session: &Session) -> Map<String, Value> {
    let running = session.running.get();
    let view = running.and_then(|it| it.engine.view());
    let mut all = json!({
        "isLocked": session.is_locked.load(Relaxed),
        "saves": session.saves.load(Relaxed),
        "job": locked(&session.job).map(|(doing, share)| json!({"doing": doing, "share": share})),
        "start": locked(&session.pending).as_ref().filter(|_| running.is_none()).map(start),
        "hasFile": running.is_some_and(|it| it.file.is_some()),
        "bodies": view.map(|it| json!({"revision": it.revision, "rigs": Value::from_iter(it.rigs.iter().map(bodies::describe))})),
    });
    let mut all = std::mem::take(all.as_object_mut().expect("it is an object"));
    all.extend(
        running
            .and_then(|it| it.engine.state())
            .iter()
            .flat_map(|it| show(it))
            .map(|(key, value)| (key.into(), value)),
    );
    all
}

fn start(PendingDance { request, songs, folder, .. }: &PendingDance) -> Value {
    let names = |paths: &[std::path::PathBuf]| {
        Value::from_iter(paths.iter().map(|it| it.file_name().unwrap_or_default().to_string_lossy()))
    };
    let folder = std::path::absolute(folder).unwrap_or_default();
    json!({"folder": folder.to_string_lossy(), "song": names(songs), "take": names(&request.takes), "character": names(request.character.as_slice())})
}

fn show(state: &ShowState) -> [(&'static str, Value); 9] {
    let (bar, beat) = state.bar_and_beat();
    let rounded = |value: f64| (value * 1e3).round() / 1e3;
    let readiness = |(song, readiness): (usize, Readiness)| {
        let word = match readiness {
            Readiness::Ready => "ready",
            Readiness::Loading => "loading",
            Readiness::Failed => "failed",
        };
        json!({"song": song, "readiness": word})
    };
    let section = |Section { name, beat }: &Section| json!({"name": name, "beat": beat.0});
    let now = json!({
        "headline": state.headline(),
        "seconds": rounded(state.status.seconds.0),
        "pip": state.status.pip.0,
        "bar": bar + 1,
        "beat": beat + 1,
        "barStart": state.bars.start_of(bar.into()).0,
        "barBeats": state.bar().beats(),
        "bpm": rounded(state.status.bpm),
        "section": state.section(),
        "peak": rounded(state.peak.into()),
        "armed": state.armed.as_ref().map(|it| {
            json!({"change": it.change.to_string(), "beatsLeft": it.beats_left, "isAhead": matches!(it.change, FormChange::EnterVamp(_))})
        }),
        "queued": state.queued_section(),
        "go": match state.go {
            GoAction::Play => "play",
            GoAction::Release => "release",
            GoAction::Wait => "wait",
            GoAction::NextSong => "next",
        },
        "clips": Value::from_iter(state.rigs.iter().map(|RigState { activity, .. }| {
            json!({"clip": activity.clip, "isHolding": activity.is_holding, "waiting": activity.waiting, "isLaunched": activity.is_launched, "isLeaving": activity.is_leaving})
        })),
    });
    let song = json!({
        "number": state.song,
        "next": state.next.map(readiness),
        "length": state.length.map(|it| it.0),
        "sections": Value::from_iter(state.sections.iter().map(section)),
        "loop": state.repeat.as_ref().map(|it| [it.start.0, it.end.0]),
    });
    let health = json!({
        "alarms": Value::from_iter(state.alarms.iter().map(ToString::to_string)),
        "isBlackout": state.is_blackout,
        "fileHasChanged": state.file_has_changed,
        "isReloading": state.is_reloading,
        "revision": state.revision,
        "device": state.device,
        "xruns": state.xruns,
        "latenessMs": state.lateness.map(|(p99, worst)| [p99, worst].map(|it| (it.0 * 1e5).round() / 100.0)),
        "volume": rounded(state.volume.into()),
        "leadMs": rounded(state.lead.0 * 1e3),
    });
    let rig = |it: &RigState| json!({"name": it.name, "launchable": it.launchable, "poses": it.poses, "held": it.held});
    [
        ("now", now),
        ("song", song),
        ("health", health),
        (
            "sync",
            json!({
                "timecode": state.timecode.map(|it| it.to_string()),
                "source": state.source.as_ref().map(source),
                "pair": state.pair.map(|it| json!({"text": it.to_string(), "isActive": it.is_active()})),
            }),
        ),
        ("set", state.set.iter().map(|it| json!({"name": it.name, "continues": it.continues})).collect()),
        ("rigs", state.rigs.iter().map(rig).collect()),
        ("outputs", state.outputs.iter().map(|it| output(it, state)).collect()),
        ("log", state.log.iter().map(|(number, event)| json!([number, event.to_string()])).collect()),
        ("run", state.run.0.into()),
    ]
}

fn source(it: &SourceState) -> Value {
    let kind = if it.choice.is_timecode() {
        "timecode"
    } else if it.is_tapped() {
        "tap"
    } else {
        "tempo"
    };
    json!({"text": it.to_string(), "kind": kind, "isLocked": it.lock == Lock::Locked, "isFollowed": it.is_followed, "offsetMs": (it.offset.0 * 1e6).round() / 1e3})
}

fn output(OutputState { name, rig, place, own_lead, link, .. }: &OutputState, state: &ShowState) -> Value {
    let level = match link {
        LinkState::Unreachable(_) => "fault",
        link if link.is_sending() => "ok",
        _ => "doubt",
    };
    let lead = (own_lead.0 * 1e6).round() / 1e3;
    json!({"name": name, "rig": state.rigs[*rig].name, "place": place, "leadMs": lead, "level": level, "link": link.to_string()})
}
