use player_mapping::*;

use super::*;

fn selection(selector: &str) -> Selection {
    Selection { selectors: vec![selector.parse().unwrap()], from: None, to: None }
}

/// A pose stream, the beat as a message, and the one channel as Art-Net and as sACN, with 200 as its safe level.
fn stage(leads: [f64; 4]) -> Programme {
    let mut programme = programme(&[false], 6400, &leads);
    let Cast { name, profile, .. } = &programme.rigs[0];
    let mut messages = Messages::new(Packing { bundle: true, refresh: Some(Seconds(1.0)) });
    let address = Template::address("/beat").unwrap();
    let rule = MessageRule { address, text: None, selection: selection("@beat"), is_integer: false };
    messages.add(&rule, name, profile).unwrap();
    programme.destinations[1].payload = Payload::Messages(messages);
    for (index, protocol) in [(2, DmxProtocol::ArtNet), (3, DmxProtocol::Sacn { priority: 100 })] {
        let content = SlotContent::Selection(selection("level"));
        let (mut levels, rule) =
            (Levels::default(), SlotRule { slot: 512, is_16_bit: false, content, safe: 200 });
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
        self.obey(Control::Hold { rig: "main".into(), pose: pose.map(Into::into) })
    }
}

#[test]
fn a_mapped_output_has_its_own_lead_and_follows_the_clock_while_the_pose_stands_still() {
    let mut show = Show::new(stage([0.0, 0.25, 0.0, 0.0]), State::Playing);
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
    let mut show = Show::new(stage([0.0, 0.0, 1.5, -0.5]), State::Playing);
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
        Registry { poses: vec![pose("up", 1.0), pose("down", -1.0)], fade: Seconds(0.5) }.into();
    let mut show = Show::new(programme, State::Playing);
    assert_eq!(show.run(0.1).hold(Some("UP")).run(0.52).pose().value, 1.0);
    show.hold(Some("down")).run(0.2).hold(None).run(0.2).obey(Control::Pause).hold(Some("down"));
    assert_eq!(show.run(0.52).pose().value, -1.0);
    assert_eq!(show.obey(Control::Panic).run(1.1).pose().value, 0.0);
    assert_eq!(show.obey(Control::Play).hold(None).run(1.1).pose().value, 0.1);
    assert!(show.poses.windows(2).all(|pair| (pair[1].value - pair[0].value).abs() < 0.06));
    show.hold(Some("sideways"));
    assert_eq!(
        show.rehearsal.conductor.refusals,
        ["no pose of main is called \"sideways\"; there is up, down"]
    );
}
