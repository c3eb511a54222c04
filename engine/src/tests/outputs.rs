use player_mapping::*;
use player_show::{Grip, Prop, SocketPlace};

use super::*;

fn selection(selector: &str) -> Selection {
    Selection { selectors: vec![selector.parse().unwrap()], ..Selection::default() }
}

/// A pose stream, the beat as a message, and the one channel as Art-Net and as sACN, with 200 as its safe level.
fn stage(leads: [f64; 4]) -> Programme {
    let mut programme = programme(&[false], 6400, &leads);
    let Rig { name, profile, .. } = &programme.rigs[0];
    let mut messages = Messages::new(Packing { bundle: true, refresh: Some(Seconds(1.0)) });
    let address = Template::address("/beat").unwrap();
    let rule = MessageRule {
        address,
        text: None,
        selection: selection("@beat"),
        is_integer: false,
        behaviour: Default::default(),
    };
    messages.add(&rule, name, profile).unwrap();
    programme.destinations[1].payload = Payload::Messages(messages);
    for (index, protocol) in [(2, DmxProtocol::ArtNet), (3, DmxProtocol::Sacn { priority: 100 })] {
        let content = SlotContent::Selection(selection("level"));
        let (mut levels, rule) = (
            Levels::default(),
            SlotRule {
                slot: 512,
                is_16_bit: false,
                fine_slot: None,
                content,
                row: Default::default(),
                behaviour: Behaviour { safe: Some(200.0), ..Behaviour::default() },
            },
        );
        let mut patch = levels.patch();
        levels.assign(&mut patch, &rule, profile, "here").unwrap();
        programme.destinations[index].payload = Payload::Dmx { protocol, universe: 1, patch, sends: true };
    }
    programme
}

impl Show {
    fn packets(&self, output: usize) -> impl Iterator<Item = (f64, &[u8])> {
        self.others.iter().filter(move |it| it.1 == output).map(|(time, _, bytes)| (*time, &bytes[..]))
    }

    fn hold(&mut self, pose: Option<&str>) -> &mut Self {
        self.obey(Control::Hold("main".into(), pose.map(Into::into)))
    }
}

#[test]
fn a_mapped_output_has_its_own_lead_and_follows_the_clock_while_the_pose_stands_still() {
    let mut show = Show::new(stage([0.0, 0.25, 0.0, 0.0]), PlayState::Playing);
    show.run(3.0);
    let beats: Vec<_> =
        show.packets(1).map(|(time, it)| (time, f32::from_be_bytes(*it.last_chunk().unwrap()))).collect();
    let streamed =
        |beat: f32| show.poses.iter().find(|pose| pose.pip == (beat * 64.0) as i32).map(|pose| pose.time);
    let leads: Vec<_> = beats[1..].iter().filter_map(|&(time, beat)| Some(streamed(beat)? - time)).collect();
    assert!(leads.len() > 300 && leads.iter().all(|lead| (lead - 0.25).abs() < 1e-5));
}

#[test]
fn a_panic_sends_the_safe_levels_within_two_frames_whatever_the_lead_and_play_undoes_it() {
    let mut show = Show::new(stage([0.0, 0.0, 1.5, -0.5]), PlayState::Playing);
    let pressed = show.run(4.0).now();
    let undone = show.obey(Control::Panic).run(3.0).now();
    show.obey(Control::Play).run(3.0);
    for output in [2, 3] {
        let levels: Vec<_> =
            show.packets(output).map(|(time, packet)| (time, packet[packet.len() - 1])).collect();
        let first_safe = levels.iter().find(|(_, level)| *level == 200).unwrap().0;
        assert!((0.0..2.0 / 44.0).contains(&(first_safe - pressed)), "{}", first_safe - pressed);
        assert!(levels.iter().all(|(time, level)| (*level == 200) == (first_safe..undone).contains(time)));
        assert_eq!([levels[0].1, levels[levels.len() - 1].1], [140, 140]);
        assert!(levels.windows(2).all(|pair| (1.0 / 44.0..=1.0).contains(&(pair[1].0 - pair[0].0))));
    }
}

#[test]
fn a_held_pose_blends_in_and_out_without_a_jump_even_when_interrupted_or_paused() {
    let mut programme = programme(&[false], 6400, &[0.0]);
    let pose = |name: &str, value| StoredPose { name: name.into(), values: vec![(0, value)] };
    programme.rigs[0].registry =
        PoseRegistry { poses: vec![pose("up", 1.0), pose("down", -1.0)], fade: Seconds(0.5) }.into();
    let mut show = Show::new(programme, PlayState::Playing);
    assert_eq!(show.run(0.1).hold(Some("UP")).run(0.52).pose().value, 1.0);
    show.hold(Some("down")).run(0.2).hold(None).run(0.2).obey(Control::Pause).hold(Some("down"));
    assert_eq!(show.run(0.52).pose().value, -1.0);
    assert_eq!(show.obey(Control::Panic).run(1.1).pose().value, 0.0);
    assert_eq!(show.obey(Control::Play).hold(None).run(1.1).pose().value, 0.1);
    assert!(show.poses.windows(2).all(|pair| (pair[1].value - pair[0].value).abs() < 0.06));
    show.hold(Some("sideways"));
    assert_eq!(show.refusals(), ["no pose of main is called \"sideways\"; there is up, down"]);
}

#[test]
fn in_a_fade_across_two_songs_outputs_of_any_rate_and_lead_send_one_value_for_a_pip() {
    let danced = |number| {
        let clip = match number {
            0 => looping((0..128).map(|pip| f64::from(pip) / 128.0).collect()),
            _ => Clip { span: Pip(0)..Pip(128), fade: 128, ..looping(vec![-0.5]) },
        };
        let arrangement =
            Arrangement { song: number, revision: 0, tracks: vec![Track::new(vec![clip], Vec::new())] }
                .into();
        PreparedSong { arrangement, ..song(number, 128) }
    };
    for go_at in [None, Some(0.7)] {
        let load: Load = Arc::new(move |number| Ok((danced(number), Vec::new())));
        let mut programme =
            Programme { first: danced(0), load, ..programme(&[true, false], 128, &[0.0, 0.0, 0.1, -0.2]) };
        programme
            .destinations
            .iter_mut()
            .zip([None, Some(7.0), Some(11.0), Some(30.0)])
            .for_each(|(it, rate)| it.rate = rate);
        let mut show = Show::new(programme, PlayState::Playing);
        go_at.inspect(|&seconds| _ = show.run(seconds).obey(Control::Go));
        show.run(3.0);
        let of_second_song = |output| {
            let poses: Vec<_> = show.poses.iter().filter(|pose| pose.output == output).collect();
            let first = 1 + poses.windows(2).position(|pair| pair[1].pip < pair[0].pip).unwrap();
            poses[first..].iter().map(|pose| (pose.pip, pose.value)).collect::<Vec<_>>()
        };
        let every_pip = of_second_song(0);
        assert!(go_at.is_some() || every_pip[0] == (0, 127.0 / 128.0));
        for output in 1..4 {
            let thinned = of_second_song(output);
            assert!(thinned.len() > 5 && thinned.iter().all(|pose| every_pip.contains(pose)), "{thinned:?}");
        }
    }
}

#[test]
fn outputs_with_leads_of_their_own_are_each_polled_only_when_they_are_due() {
    let leads: Vec<_> = (0..250).map(|index| f64::from(index) * 0.000_37).collect();
    let mut show = Show::new(programme(&[false], 6400, &leads), PlayState::Playing);
    show.run(0.5);
    for _ in 0..100 {
        let served = &show.run(0.005).rehearsal.sender.routing.served;
        assert!(served.len() <= 2, "{served:?}");
    }
}

#[test]
fn a_prop_is_repeated_while_its_pose_is_held_and_then_taken_back_once() {
    let mut programme = programme(&[false], 6400, &[0.0]);
    let poses = ["armed", "bare"].map(|name| StoredPose { name: name.into(), values: Vec::new() });
    let on_bone = SocketPlace { location: [0.0; 3], rotation: [0.0; 3] };
    let grip = Grip { file: "rifle.glb".into(), bone: "hand".into(), on_bone, socket: None, rest: None };
    let description = format!("{:1$}", "{}", player_osc::MAX_PROP_BYTES);
    programme.rigs[0].registry = PoseRegistry { poses: poses.into(), fade: Seconds(0.1) }.into();
    programme.rigs[0].props = [Some(Prop { grip, model: None, description }), None].into();
    let mut show = Show::new(programme, PlayState::Playing);
    show.run(0.5).hold(Some("armed")).run(0.55).obey(Control::Pause).run(0.5).hold(Some("bare")).run(0.5);
    show.hold(None).run(0.5);
    let is_empty = Vec::from_iter(show.props.iter().map(|it| it.windows(5).any(|it| it == b"null}")));
    assert_eq!(is_empty, [&[false; 11][..], &[true]].concat());
    assert!(show.props.iter().all(|it| it.len() <= player_osc::MAX_DATAGRAM));
}
