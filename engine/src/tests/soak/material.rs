//! The files that the soak's show names.

use std::f64::consts::TAU;
use std::fs;
use std::path::{Path, PathBuf};

use glam::DQuat;
use player_authoring::character::Character;
use player_documents::json::{Table, Value};
use player_motion::{Clock, Motion, Recording};
use player_profiles::Name;
use player_skeleton::Take;

use super::super::FRAMES_PER_PIP;

pub(super) const SONGS: usize = 3;
pub(super) const PIPS: usize = 4096;
/// A counting sample is its frame, plus this for each song before its own, plus one, all over [`FULL_SCALE`].
pub(super) const SONG_STRIDE: usize = 1 << 21;
pub(super) const FULL_SCALE: f32 = (1 << 23) as f32;

/// Gives the show file.
pub(super) fn write(folder: &Path) -> PathBuf {
    let save = |name: &str, bytes: &[u8]| fs::write(folder.join(name), bytes).unwrap();
    for song in 0..SONGS {
        let rows = (0..PIPS).flat_map(|pip| [song as f64 / 4.0, pip as f64 / PIPS as f64]).collect();
        save(&format!("probe_{}.json", song + 1), &recording(rows).to_json().to_canonical());
        save(
            &format!("count_{}.wav", song + 1),
            &wav(|it| (song * SONG_STRIDE + it + 1) as f32 / FULL_SCALE),
        );
    }
    for (name, step) in [("drums.wav", 0.05), ("bass.wav", 0.01)] {
        save(name, &wav(|frame| (frame as f32 * step).sin() / 4.0));
    }
    for (name, turn) in [("step_touch", 0.1), ("grapevine", -0.2), ("high_clap", 0.3)] {
        save(&format!("{name}.motion.json"), &swaying(turn).to_json().to_canonical());
    }
    save("show.toml", include_bytes!("../../../../tests/soak/show.toml"));
    folder.join("show.toml")
}

fn recording(rows: Vec<f64>) -> Recording {
    let [name, song, place] = ["probe", "song", "place"].map(|it| Name::new(it).unwrap());
    Recording::new(
        name,
        vec![song, place],
        Clock::exact(120.0, "test"),
        Value::object([]),
        Table::new(2, rows),
    )
    .unwrap()
}

/// Four beats in which each joint of the mannequin turns by up to so many radians.
fn swaying(turn: f64) -> Motion {
    let skeleton = Character::mannequin().skeleton;
    let pose = |pip: i32| {
        let mut pose = skeleton.rest_pose();
        let swing = DQuat::from_rotation_z(turn * (TAU * f64::from(pip) / 256.0).sin());
        pose.joints.iter_mut().for_each(|joint| joint.rotation *= swing);
        pose
    };
    let take = Take { poses: (0..256).map(pose).collect(), times: Vec::new(), skeleton: skeleton.clone() };
    take.to_motion(&recording(vec![0.0; 2]), Value::object([])).unwrap()
}

/// Floats, mono, at 48 kHz. It is long enough to be played from the disk.
fn wav(sample: impl Fn(usize) -> f32) -> Vec<u8> {
    let data = Vec::from_iter((0..PIPS * FRAMES_PER_PIP).flat_map(|frame| sample(frame).to_le_bytes()));
    let [whole, length] = [36 + data.len() as u32, data.len() as u32].map(u32::to_le_bytes);
    let layout = [16, 0x1_0003, 48_000, 192_000, 0x20_0004].map(u32::to_le_bytes);
    [b"RIFF", &whole[..], b"WAVEfmt ", layout.as_flattened(), b"data", &length, &data].concat()
}
