//! Each target takes any bytes, panics if the player mishandles them, and says whether they were accepted.

// A whole song runs a thousand times slower than its edit list, which is private.
mod clocks;
#[path = "../../../audio/src/decode/edit_list.rs"]
mod edit_list;
mod page;
mod show_file;
mod stage;
mod standby;

use std::io::Cursor;
use std::path::Path;

use player_animation::PoseTable;
use player_audio::DecodeError;
use player_authoring::character::Character;
use player_authoring::takes::{self, TakeOptions};
use player_authoring::{Length, Retiming, bvh};
use player_beats::{Origin, TempoOptions, files, listing, summary};
use player_documents::json::{self, Value};
use player_documents::{Kind, Result};
use player_engine::Control;
use player_motion::package::{self, Manifest, Package};
use player_motion::{BeatMap, Capture, Motion, Pip, Seconds, TempoCurve};
use player_osc::{Incoming, Tally};
use player_profiles::Profile;
use player_transport::SampleRate;

/// Takes any bytes, and says whether they were accepted. It panics on a fault of the reader.
pub type Target = fn(&[u8]) -> bool;

/// Each with the name that `scripts/fuzz` takes.
pub const TARGETS: [(&str, Target); 18] = [
    ("document", document),
    ("package", package),
    ("tempo", tempo),
    ("bvh", bvh),
    ("gltf", take),
    ("vmd", take),
    ("character", character),
    ("edit-list", edit_list),
    ("song", song),
    ("control", control),
    ("ltc", clocks::ltc),
    ("midi", clocks::midi),
    ("midi-show", clocks::midi_into_a_show),
    ("heartbeat", standby::heartbeat),
    ("page-socket", page::socket),
    ("page-edit", page::edit),
    ("show-text", show_file::text),
    ("show", show_file::played),
];

fn document(bytes: &[u8]) -> bool {
    let parsed = json::parse(bytes).ok();
    assert!(
        json::parse_stream(bytes, bytes.len()).is_none_or(|streamed| parsed == Some(streamed)),
        "the parsers differ"
    );
    let Some(mut document) = parsed else { return false };
    mend_fingerprint(&mut document);
    match Kind::of(&document) {
        Some(Kind::Profile) => reloads(document, Profile::from_json, Profile::to_json).is_some(),
        Some(Kind::BeatMap) => BeatMap::from_json(document).map(|map| use_map(&map)).is_ok(),
        Some(Kind::Capture) => Capture::from_json(document).map(|capture| use_capture(&capture)).is_ok(),
        Some(Kind::Patterns) => {
            player_motion::Pack::from_json(document).and_then(|pack| pack.motion(Some("sway"))).is_ok()
        }
        Some(Kind::Package) => Manifest::from_json(document).is_ok_and(|it| it.select(None).is_ok()),
        _ => reloads(document, Motion::from_json, Motion::to_json)
            .map(|motion| PoseTable::new(motion.profile(), [motion.recording()]))
            .is_some(),
    }
}

/// Otherwise no changed profile would get as far as its rows.
fn mend_fingerprint(document: &mut Value) {
    let profile = document.get("profile").and_then(|profile| Profile::from_json(profile.clone()).ok());
    if let (Some(profile), Value::Object(fields)) = (profile, document) {
        for (_, value) in fields.iter_mut().filter(|(key, _)| key == "profile_sha256") {
            *value = profile.fingerprint().to_string().into();
        }
    }
}

/// Whatever loads must load again, unchanged, from what the player writes of it.
fn reloads<T>(document: Value, read: fn(Value) -> Result<T>, write: fn(&T) -> Value) -> Option<T> {
    let loaded = read(document).ok()?;
    let written = write(&loaded).to_canonical();
    let again = json::parse(&written).and_then(read).expect("what was written loads");
    assert!(write(&again).to_canonical() == written, "loading changed the document");
    Some(loaded)
}

fn use_map(map: &BeatMap) {
    reloads(map.to_json(), BeatMap::from_json, BeatMap::to_json).expect("a map that was made is valid");
    if let Some(curve) = TempoCurve::new(map, Seconds(0.0)) {
        assert!(curve.beat_at(Seconds(1.0)).0.is_finite());
    }
}

fn use_capture(capture: &Capture) {
    reloads(capture.to_json(), Capture::from_json, Capture::to_json)
        .expect("a capture that was made is valid");
    let map = BeatMap::constant(&120.into(), &0.into(), "fuzz").expect("a tempo");
    if let Ok(retiming) = Retiming::new(capture, map, 0.into(), 1.into(), Pip(0), Length::AllThatFits) {
        assert!(retiming.natural_bpm() > 0.0);
    }
}

fn as_file(bytes: &[u8], open: impl FnOnce(&Path) -> bool) -> bool {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let path = folder.path().join("input");
    std::fs::write(&path, bytes).expect("a scratch file");
    open(&path)
}

fn package(bytes: &[u8]) -> bool {
    as_file(bytes, |path| {
        let verified = Package::open(path).and_then(|mut package| package.verify(&mut |_, _| {}));
        let root = path.with_file_name("root");
        match package::install(path, &root, None, &mut |_, _| {}) {
            Ok(folder) => assert!(verified.is_ok() && folder.starts_with(&root)),
            Err(_) => assert_eq!(root.read_dir().map_or(0, Iterator::count), 0, "a refusal left files"),
        }
        verified.is_ok()
    })
}

fn tempo(bytes: &[u8]) -> bool {
    let origin = if bytes.len().is_multiple_of(2) { Origin::Downbeat } else { Origin::First };
    let Ok(tempo) = files::read(bytes, &TempoOptions { origin, ..TempoOptions::default() }) else {
        return false;
    };
    use_map(&tempo.beats.map);
    assert!(!summary(&tempo).is_empty());
    assert!(listing(&tempo.beats).ok().is_none_or(|list| list.text.lines().count() >= 2));
    true
}

fn bvh(bytes: &[u8]) -> bool {
    let import = bvh::import(bytes, &bvh::ImportOptions::default(), &mut |_, _| {});
    import.map(|import| use_capture(&import.capture)).is_ok()
}

/// Any format, since that is told by content. The targets differ in their seeds.
fn take(bytes: &[u8]) -> bool {
    // One key can ask for an hour of frames, which would leave no time for other inputs.
    let import = bvh::ImportOptions { fps: Some(0.01), ..bvh::ImportOptions::default() };
    let read = |import| takes::read(bytes, None, &TakeOptions { clip: None, import }, &mut |_, _| {});
    let Ok((take, _)) = read(import) else { return false };
    let take = if take.times.len() == 1 {
        read(bvh::ImportOptions::default()).map_or(take, |it| it.0)
    } else {
        take
    };
    let mut joints = take.poses.iter().flat_map(|pose| &pose.joints);
    assert!(joints.all(|joint| joint.translation.is_finite() && joint.rotation.is_normalized()));
    assert!(take.times.is_sorted_by(|a, b| a < b), "the times do not increase");
    true
}

fn character(bytes: &[u8]) -> bool {
    let Ok(character) = Character::read(bytes, None) else { return false };
    character.skeleton.to_profile().expect("a character has a profile");
    assert_eq!(character.model.joints.len(), character.skeleton.joints.len());
    true
}

fn edit_list(bytes: &[u8]) -> bool {
    let edit = edit_list::read(&mut Cursor::new(bytes), 1);
    assert!(!matches!(edit, Err(DecodeError::Io(_))), "damage was taken for a fault of the disk");
    let Ok(Some(edit)) = edit else { return false };
    let times = [edit.silence, edit.media_start, edit.length.unwrap_or_default()];
    assert!(times.iter().all(|time| time.0.is_finite() && time.0 >= 0.0));
    true
}

fn song(bytes: &[u8]) -> bool {
    as_file(bytes, |path| {
        let sound = player_audio::decode(path, SampleRate(8_000), 2);
        sound
            .map(|(sound, _)| assert!(sound.read_all().unwrap().iter().all(|sample| sample.is_finite())))
            .is_ok()
    })
}

/// Both kinds of datagram that the binary reads: commands, and the stream that `player monitor` hears.
fn control(bytes: &[u8]) -> bool {
    let incoming = Incoming::decode(bytes);
    if let Some(Incoming::Pose(_, slice)) = &incoming {
        Tally::new(slice.clone()).add(slice.clone());
    }
    Control::decode(bytes).is_ok() || incoming.is_some()
}
