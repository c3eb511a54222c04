use glam::{DQuat, DVec3};
use player_mapping::*;
use player_skeleton::{Joint, PoseSolver, Role, Skeleton, Take, Transform};

use super::*;

/// Every role is there, and the whole body moves along X at this many metres a second.
fn gliding(speed: f64) -> Motion {
    let joint = |role: Role| Joint {
        name: role.name().into(),
        parent: role.parent().map(|parent| parent as usize),
        rest: Transform { translation: DVec3::Z / 10.0, rotation: DQuat::from_rotation_x(0.1) },
        role: Some(role),
    };
    let skeleton =
        Skeleton { joints: Role::ALL.map(joint).into(), shapes: vec!["happy".into()], ..Skeleton::default() };
    let pose = |pip: i32| {
        let mut pose = skeleton.rest_pose();
        pose.joints[0].translation.x = speed * f64::from(pip) / 128.0;
        pose
    };
    let take = Take { poses: (0..1280).map(pose).collect(), times: Vec::new(), skeleton: skeleton.clone() };
    take.to_motion(motion(vec![0.0]).recording(), Value::object([])).unwrap()
}

/// VMC, and a hand's speed at a low rate. The body glides at 1 m/s, and at 3 m/s in the clip `fast`.
fn stage() -> Programme {
    let (slow, fast) = (gliding(1.0), gliding(3.0));
    let clip =
        |motion: &Motion| Clip::once(PoseTable::new(motion.profile(), [motion.recording()]).into(), Pip(0));
    let track = Track::new(vec![clip(&slow)], vec![Clip { name: "fast".into(), ..clip(&fast) }]);
    let mut programme = programme(&[false], 1280, &[0.0, 0.0]);
    programme.first.arrangement = Arrangement { song: 0, revision: 0, tracks: vec![track] }.into();
    programme.rigs =
        vec![Rig::new(RigName::default(), slow.profile().clone().into(), PoseRegistry::default())];

    let solver = PoseSolver::new(slow.profile()).unwrap();
    let bones = solver.skeleton().normalised_bones(solver.world());
    let avatar = Avatar { solver, bones, shapes: vec!["Joy".into()], rig: AvatarRig::Normalised };
    programme.destinations[0].payload = Payload::Vmc(avatar.into());
    let selection = Selection { selectors: vec!["@speed/hand.R".parse().unwrap()], ..Selection::default() };
    let rule = MessageRule {
        address: Template::address("/speed").unwrap(),
        text: None,
        selection,
        is_integer: false,
        behaviour: Default::default(),
    };
    let mut messages = Messages::default();
    messages.add(&rule, &RigName::default(), slow.profile()).unwrap();
    (programme.destinations[1].payload, programme.destinations[1].rate) =
        (Payload::Messages(messages), Some(9.0));
    programme
}

#[test]
fn vmc_and_speeds_allocate_nothing_and_a_speed_follows_a_launched_clip_and_a_panic() {
    let mut show = Show::new(stage(), PlayState::Playing);
    let speed = |show: &Show| {
        let (.., message) = show.others.iter().rfind(|it| it.1 == 1).unwrap();
        f32::from_be_bytes(*message.last_chunk().unwrap())
    };
    assert!((speed(show.run(1.0)) - 1.0).abs() < 1e-3);
    assert!((speed(show.obey(Control::Launch("main".into(), "fast".into())).run(2.0)) - 3.0).abs() < 1e-3);
    assert_eq!(speed(show.obey(Control::Panic).run(1.5)), 0.0);

    let bundles = show.others.iter().filter(|it| it.1 == 0).map(|(.., bytes)| bytes);
    assert!(bundles.clone().all(|bundle| bundle.len() <= player_osc::MAX_DATAGRAM));
    let messages: Vec<_> = bundles.flat_map(|bundle| player_osc::unpack(bundle).unwrap()).collect();
    let count = |address| messages.iter().filter(|message| message.addr == address).count();
    assert!(count("/VMC/Ext/Blend/Apply") > 3 * 120);
    assert_eq!(count("/VMC/Ext/Bone/Pos"), 55 * count("/VMC/Ext/Blend/Apply"));
}
