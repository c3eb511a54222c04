//! Which row of which clip a pip shows.

use player_motion::Pip;
use player_transport::*;

use crate::fixtures::ramp;

/// The motion's pip that is shown at each of the song's.
fn rows<const N: usize>(track: &Track, pips: [i32; N]) -> [i32; N] {
    pips.map(|pip| (track.pose(Pip(pip)).unwrap()[0] * 1e3).round() as i32)
}

#[test]
fn a_track_holds_its_edge_poses_before_between_and_after_its_clips() {
    let track = Track::new(vec![Clip::once(ramp(100..104), Pip(-80)), Clip::once(ramp(-2..2), Pip(0))]);
    assert_eq!(rows(&track, [i32::MIN, -2, 1, 2, 19, 20, 23, i32::MAX]), [-2, -2, 1, 1, 1, 100, 103, 103]);
    assert_eq!([2, 19, 20].map(|pip| track.shown_pip(Pip(pip)).0), [1, 1, 20]);
}

#[test]
fn a_loop_repeats_all_rows_on_both_sides_of_its_own_pips() {
    let track = Track::new(vec![Clip::throughout(ramp(-2..3))]);
    assert_eq!(rows(&track, [-8, -7, -3, -2, 2, 3, 1003]), [2, -2, 2, -2, 2, -2, -2]);
}

#[test]
fn a_later_clip_cuts_an_earlier_one_short() {
    let track = Track::new(vec![Clip::once(ramp(0..100), Pip(0)), Clip::once(ramp(500..502), Pip(-490))]);
    assert_eq!(rows(&track, [9, 10, 11, 12]), [9, 500, 501, 501]);
}
