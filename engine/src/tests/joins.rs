use glam::{DQuat, DVec3};
use player_authoring::character::Character;
use player_mapping::*;
use player_skeleton::{Role, Take};

use super::*;

const PIP: f64 = 1.0 / 128.0;

/// The mannequin, whose whole body glides and turns at a steady pace, and whose right arm swings down.
fn dancing(start: DVec3, metres_a_second: f64, radians_a_second: f64) -> Motion {
    let skeleton = Character::mannequin().skeleton;
    let pose = |pip: i32| {
        let (mut pose, seconds) = (skeleton.rest_pose(), PIP * f64::from(pip));
        let turn = radians_a_second * seconds;
        pose.joints[0].translation += start + DVec3::X * metres_a_second * seconds;
        pose.joints[0].rotation = DQuat::from_rotation_z(turn / 4.0) * pose.joints[0].rotation;
        pose.joints[skeleton.joint(Role::RightUpperArm).unwrap()].rotation *= DQuat::from_rotation_y(turn);
        pose
    };
    let take = Take { poses: (0..1280).map(pose).collect(), times: Vec::new(), skeleton: skeleton.clone() };
    take.to_motion(motion(vec![0.0]).recording(), Value::object([])).unwrap()
}

/// The place of the hand is sent on every pip. The clip `solo` was danced three metres away, and lasts for a bar.
fn stage(join: u32) -> Show {
    stage_with(join, Pip(256))
}

fn stage_with(join: u32, solo_length: Pip) -> Show {
    let (own, solo) = (dancing(DVec3::ZERO, 0.1, 0.4), dancing(DVec3::Y * 3.0, -0.1, -0.4));
    let clip = |it: &Motion| Clip::once(PoseTable::new(it.profile(), [it.recording()]).into(), Pip(0));
    let solo = Clip { name: "solo".into(), join, span: Pip(0)..solo_length, ..clip(&solo) };
    let mut programme = programme(&[false], 1280, &[0.0]);
    programme.first.arrangement =
        Arrangement { song: 0, revision: 0, tracks: vec![Track::new(vec![clip(&own)], vec![solo])] }.into();
    programme.rigs =
        vec![Rig::new(RigName::default(), own.profile().clone().into(), PoseRegistry::default())];
    let selection = Selection { selectors: vec!["@at/hand.R".parse().unwrap()], ..Selection::default() };
    let rule = MessageRule {
        address: Template::address("/hand").unwrap(),
        text: None,
        selection,
        is_integer: false,
        behaviour: Default::default(),
    };
    let mut messages = Messages::default();
    messages.add(&rule, &RigName::default(), own.profile()).unwrap();
    programme.destinations[0].payload = Payload::Messages(messages);
    Show::new(programme, PlayState::Playing)
}

fn path(show: &Show) -> Vec<DVec3> {
    let place = |(.., bytes): &(f64, usize, Vec<u8>)| {
        let floats = bytes.last_chunk::<12>().unwrap().as_chunks().0;
        DVec3::from_array([0, 1, 2].map(|it| f32::from_be_bytes(floats[it]).into()))
    };
    let mut path = Vec::from_iter(show.others.iter().map(place));
    path.dedup();
    path
}

/// The most that the hand's velocity changes from one pip to the next, in metres a second.
fn worst_jerk(path: &[DVec3]) -> f64 {
    path.windows(3).map(|it| (it[0] + it[2] - 2.0 * it[1]).length() / PIP).fold(0.0, f64::max)
}

#[test]
fn a_live_loop_comes_round_with_no_jump_in_pose_or_speed_and_every_lap_is_the_same() {
    let mut show = stage(0);
    let path = path(show.run(0.5).obey(Control::Loop(Beat(0.0), Beat(4.0))).run(7.0));
    assert!(path[255].distance(path[0]) > 0.3, "the arm is 45 degrees from where it began");
    assert!(worst_jerk(&path) < 0.15, "{}", worst_jerk(&path));
    assert!((256..512).all(|pip| path[pip].distance(path[pip + 256]) < 0.005));
}

#[test]
fn a_joined_launch_starts_where_the_dancer_is_and_hands_back_smoothly() {
    let launched =
        |join| path(stage(join).run(0.5).obey(Control::Launch("main".into(), "solo".into())).run(9.0));
    let (joined, cut, own) = (launched(64), launched(0), path(stage(0).run(9.5)));
    assert!(worst_jerk(&cut) > 100.0 && worst_jerk(&joined) < 0.4, "{}", worst_jerk(&joined));
    assert!(joined[400].distance(own[400]) > 0.2 && joined.iter().all(|it| it.y.abs() < 1.0));
    assert!(joined[1200].distance(own[1200]) < 1e-4);
}

#[test]
fn a_queued_section_and_a_launch_that_is_let_go_are_joined_too() {
    let mut show = stage(64);
    show.run(0.5)
        .obey(Control::Loop(Beat(4.0), Beat(12.0)))
        .run(6.0)
        .obey(Control::Queue(Some("Chorus".into())));
    let jumped = path(show.run(4.0));
    assert!(show.rehearsal.conductor.heard(show.rehearsal.now).unwrap().laps[0].unwrap().is_jump);
    assert!(worst_jerk(&jumped) < 0.3, "{}", worst_jerk(&jumped));

    let (mut show, own) = (stage_with(64, Pip(1000)), path(stage(0).run(9.9)));
    show.run(0.5)
        .obey(Control::Launch("main".into(), "solo".into()))
        .run(2.0)
        .obey(Control::Unlaunch("main".into()));
    let let_go = path(show.run(7.4));
    assert!(
        worst_jerk(&let_go) < 0.4
            && let_go[400].distance(own[400]) > 0.2
            && let_go[1200].distance(own[1200]) < 1e-4
    );
}
