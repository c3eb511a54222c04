use std::f64::consts::TAU;

use glam::{DMat4, DQuat};
use player_documents::json::{Table, Value};
use player_motion::Recording;
use player_profiles::Profile;
use player_profiles::rotation::{angle_between, gather, scatter};

use super::*;
use crate::fixtures::*;

/// `pose` sets a row for a beat.
fn motion_of(profile: Profile, pips: Range<i32>, pose: impl Fn(f64, &mut [f64])) -> [Motion; 1] {
    let channels = profile.channels();
    let row = |pip: i32| {
        let mut row = NEUTRAL;
        pose(Pip(pip).beat().0, &mut row);
        channels.iter().zip(row).map(|(channel, value)| channel.encode(value).unwrap())
    };
    let samples = Table::new(channels.len(), pips.clone().flat_map(row).collect());
    let dimensions = channels.iter().map(|channel| channel.name.clone()).collect();
    let recording =
        Recording::new(name(), dimensions, clock(pips.start), Value::object([]), samples).unwrap();
    [Motion::new(profile, recording).unwrap()]
}

fn motion(pips: Range<i32>, pose: impl Fn(f64, &mut [f64])) -> [Motion; 1] {
    motion_of(profile(Value::object([])), pips, pose)
}

fn cut(beats: u32, start_beat: Option<i32>) -> Cut {
    Cut { beats, start_beat, blend_pips: BEAT, is_pose_only: false }
}

fn closed(motion: &[Motion], beats: u32) -> (Vec<Vec<f64>>, Seam) {
    let looped = ClosedLoop::new(motion, cut(beats, Some(0))).unwrap();
    (rows_written(|to| looped.save(Some(name()), to, &mut |_, _| {})), looped.seam())
}

#[test]
fn a_quaternion_comes_round_by_the_short_way_whatever_its_sign() {
    let turn =
        |beat: f64| DQuat::from_rotation_z((beat * 80.0).to_radians()) * DQuat::from_rotation_x(beat / 20.0);
    let (rows, seam) = closed(&motion(0..300, |beat, row| scatter(turn(beat), row, QUATERNION)), 4);
    let step = |row: usize| {
        angle_between(gather(&rows[row], QUATERNION), gather(&rows[(row + 1) % 256], QUATERNION))
    };
    assert!((0..256).all(|row| step(row).to_degrees() < 2.3));
    assert!(angle_between(gather(&rows[192], QUATERNION), turn(3.0)) < 1e-9, "only the last beat is bent");
    assert!(seam.before.degrees > 40.0 && seam.after.degrees < 1.4, "{seam:?}");
}

#[test]
fn a_full_turn_of_an_euler_angle_is_kept_and_not_unwound() {
    let (rows, seam) = closed(&motion(0..300, |beat, row| row[EULER] = beat / 4.0 * (TAU + 0.3)), 4);
    assert!(rows.windows(2).all(|pair| pair[1][EULER] > pair[0][EULER]));
    assert!((rows[255][EULER] - TAU).abs() < 0.03);
    assert!(seam.before.degrees > 15.0 && seam.after.degrees < 1.5, "{seam:?}");
}

#[test]
fn a_selector_switches_once_and_a_float_stays_in_its_range() {
    let pose = |beat: f64, row: &mut [f64]| {
        row[SELECTOR] = if beat < 1.0 { -2.0 } else { 3.0 };
        row[SLIDER] = if beat < 1.99 { 1.0 } else { 0.5 };
    };
    let (rows, seam) = closed(&motion(0..200, pose), 2);
    let mut states: Vec<_> = rows.iter().map(|row| row[SELECTOR]).collect();
    states.dedup();
    assert_eq!(states, [-2.0, 3.0, -2.0]);
    assert!(rows.iter().all(|row| row[SLIDER] == 1.0));
    assert_eq!((seam.before.switches, seam.after.switches), (1, 0));
}

#[test]
fn travel_is_taken_out_evenly_and_height_only_at_the_end() {
    // As in Blender's upright bones, this root's own Y is up.
    let rest = DMat4::from_rotation_x(TAU / 4.0).transpose().to_cols_array();
    let root =
        Value::object([("name", "root".into()), ("parent", Value::Null), ("rest_matrix", Value::list(rest))]);
    let upright = profile(Value::object([("skeleton", Value::list([root]))]));
    let sway = |beat: f64| 0.1 * (beat * TAU).sin();
    let walk = |beat: f64, row: &mut [f64]| {
        (row[X], row[Y], row[Z]) = (0.75 * beat + sway(beat), beat / 10.0, -beat)
    };
    let (rows, seam) = closed(&motion_of(upright, 0..300, walk), 4);
    for (pip, row) in rows.iter().enumerate() {
        let beat = Pip(pip as i32).beat().0;
        assert!((row[X] - sway(beat)).abs() < 1e-9 && row[Z].abs() < 1e-9);
        assert!(beat > 3.0 || (row[Y] - beat / 10.0).abs() < 1e-9);
    }
    assert!((seam.travel - 5.0).abs() < 1e-9 && seam.after.distance < 0.011, "{seam:?}");
}

#[test]
fn a_cut_of_the_whole_motion_keeps_moving_across_the_seam() {
    let (_, seam) = closed(&motion(0..128, |beat, row| row[EULER] = (beat / 2.0 * TAU).sin()), 2);
    assert!((seam.after.degrees - seam.inside.degrees).abs() < 0.02, "{seam:?}");
}

#[test]
fn the_start_is_where_the_dance_repeats_and_not_where_it_stands_still() {
    let dance = |beat: f64, row: &mut [f64]| {
        row[X] = beat;
        row[EULER] = match beat {
            ..6.0 => 0.0,
            11.0..15.5 => (beat / 4.0 * TAU).sin(),
            _ => (beat * 2.3).sin() + beat,
        };
    };
    assert_eq!(ClosedLoop::new(&motion(-40..24 * 64, dance), cut(4, None)).unwrap().start_beat, 11);
}

#[test]
fn a_cut_that_does_not_fit_says_what_would() {
    let motion = motion(-70..330, |_, _| {});
    let refusal = |cut| ClosedLoop::new(&motion, cut).err().unwrap().to_string();
    assert!(refusal(cut(7, None)).ends_with("--beats 6 or fewer"));
    assert!(refusal(cut(4, Some(2))).ends_with("--start-beat -1 to 1"));
    assert_eq!(ClosedLoop::new(&motion, cut(6, None)).unwrap().start_beat, -1);
}

#[test]
fn a_figure_that_stands_along_y_travels_along_z() {
    let bone = |name: &str, height: f64| {
        let rest = DMat4::from_translation([0.0, height, 0.0].into()).transpose().to_cols_array();
        Value::object([("name", name.into()), ("rest_matrix", Value::list(rest))])
    };
    let skeleton = Value::list([bone("root", 1.0), bone("Head", 1.6), bone("LeftFoot", 0.1)]);
    let walk = motion_of(profile(Value::object([("skeleton", skeleton)])), 0..300, |beat, row| row[Z] = beat);
    assert!(closed(&walk, 4).0.iter().all(|row| row[Z].abs() < 1e-6));
}

#[test]
fn a_channel_arrives_at_the_seam_at_the_speed_with_which_it_leaves() {
    // It leaves going up, and would come back going down.
    let (rows, _) = closed(&motion(0..200, |beat, row| row[EULER] = (beat / 4.0 * TAU).sin()), 2);
    let (arrives, leaves) = (rows[0][EULER] - rows[127][EULER], rows[1][EULER] - rows[0][EULER]);
    assert!((arrives / leaves - 1.0).abs() < 0.25, "{arrives} against {leaves}");
}
