use super::*;

#[test]
fn go_sounds_within_the_largest_lead_and_one_buffer_and_the_first_pose_has_its_lead() {
    let mut show = Show::new(programme(&[false; 2], 64, &[0.0, 0.08]), PlayState::Stopped);
    for first_sample in [1, SONG_STRIDE + 1] {
        let pressed = show.run(1.0).now();
        assert_eq!(show.status().0, StatusState::Stopped);
        show.obey(Control::Go).run(0.2);
        let heard = show.sound.iter().position(|&sample| sample == first_sample as f32).unwrap() as f64
            / 48_000.0
            + LATENCY;
        assert!(heard - pressed <= 0.08 + 256.0 / 48_000.0, "{}", heard - pressed);
        assert!(
            show.poses
                .iter()
                .any(|it| (it.output, it.pip) == (1, 0) && (it.time + 0.08 - heard).abs() < 1e-5)
        );
    }
}

#[test]
fn two_gos_fifty_milliseconds_apart_fire_once() {
    let mut show = Show::new(programme(&[false; 3], 640, &[0.0]), PlayState::Stopped);
    show.run(0.5).obey(Control::Go).run(0.05).obey(Control::Go).run(0.3);
    assert_eq!(show.status(), (StatusState::Playing, "song1"));
    assert_eq!(show.obey(Control::Go).run(0.3).status(), (StatusState::Playing, "song2"));
}

#[test]
fn a_long_set_runs_on_without_a_gap_and_never_holds_three_songs() {
    let mut show = Show::new(programme(&[true; 10], 128, &[-0.2, 0.5]), PlayState::Playing);
    let mut seen: Vec<std::sync::Weak<Song>> = Vec::new();
    while show.run(0.005).now() < 12.0 {
        seen.extend(show.rehearsal.conductor.cache.get(seen.len()).map(|it| Arc::downgrade(&it.song)));
        assert!(seen.iter().filter(|song| song.strong_count() > 0).count() <= 2);
    }
    let whole_set: Vec<_> =
        (0..10).flat_map(|number| song(number, 128).song.stems[0].sound.read_all().unwrap()).collect();
    assert!(
        seen.len() == 10
            && show.sound.iter().skip_while(|&&sample| sample == 0.0).take(480_000).eq(&whole_set)
    );
    for output in 0..2 {
        let pips = show.poses.iter().filter(|pose| pose.output == output).map(|pose| pose.pip);
        assert!(pips.take(1280).eq((0..1280).map(|count| count % 128)));
    }
}

#[test]
fn outputs_keep_their_own_leads_and_take_new_ones_while_playing() {
    let mut show = Show::new(programme(&[false], 2560, &[-0.2, 0.5]), PlayState::Playing);
    assert!(show.run(3.0).poses_matching_the_sound(0.0, &[-0.2, 0.5]) > 500);
    let since = show.now();
    show.obey(Control::OutputLead("out1".into(), Seconds(0.1))).obey(Control::Lead(Seconds(0.03)));
    assert!(show.run(3.0).poses_matching_the_sound(since, &[-0.17, 0.13]) > 700);
}

#[test]
fn under_random_controls_every_output_sends_the_pip_heard_one_lead_later() {
    let leads = [0.0, -0.2, 0.04, 0.3];
    for seed in 0..4 {
        let (mut show, mut random) = (
            Show::new(programme(&[true, false, true, false], 512, &leads), PlayState::Playing),
            fastrand::Rng::with_seed(seed),
        );
        for _ in 0..400 {
            let beat = 9.0 * random.f64();
            let control = match random.u8(..16) {
                0 => Control::Pause,
                1 => Control::Stop,
                2 => Control::Go,
                3 => Control::Song(SongChoice::Number(random.usize(1..6))),
                4 => Control::Section("chorus".into()),
                5 => Control::Loop(Beat(beat), Beat(beat + random.f64())),
                6 => Control::ReleaseLoop,
                7 => Control::Launch("main".into(), "solo".into()),
                8 | 9 => Control::SeekBeat(Beat(beat)),
                10 => Control::Seek(Seconds(beat / 2.0)),
                _ => Control::Play,
            };
            show.run(0.8 * random.f64().powi(3)).obey(control);
        }
        assert!(show.run(1.0).poses_matching_the_sound(0.0, &leads) > 10_000);
    }
}

#[test]
fn a_panic_fades_the_sound_and_eases_to_neutral_at_once_and_play_undoes_it() {
    let mut show = Show::new(programme(&[false], 2560, &[1.5]), PlayState::Playing);
    let start = show.run(3.0).sound.len();
    show.obey(Control::Panic).obey(Control::Volume(1.0)).run(1.1);
    let gain_after = |frames: usize| show.sound[start + frames] / (show.sound[start - 1] + frames as f32);
    assert!((0.4..0.6).contains(&gain_after(6000)) && gain_after(12_500) == 0.0);
    assert_eq!(show.pose().value, 0.0);
    assert!(show.poses.windows(2).all(|pair| (pair[0].value - pair[1].value).abs() < 0.003));
    assert_eq!(show.run(1.0).status().0, StatusState::Stopped);
    show.obey(Control::Play).run(2.0);
    assert!((show.pose().value - 0.1).abs() < 1e-6 && *show.sound.last().unwrap() > 48_000.0);
}

#[test]
fn controls_for_a_song_that_is_still_loading_wait_for_it() {
    let mut show = Show::new(programme(&[false; 4], 640, &[0.0]), PlayState::Stopped);
    show.run(0.5)
        .obey(Control::Song(SongChoice::Name("SONG4".into())))
        .obey(Control::Section("Chorus".into()))
        .run(0.5);
    assert_eq!((show.status(), show.pose().pip), ((StatusState::Stopped, "song4"), 128));
    assert_eq!(show.obey(Control::Go).run(0.2).obey(Control::Stop).run(0.2).pose().pip, 0);
}

#[test]
fn a_song_that_fails_to_load_is_reported_and_can_be_passed_over() {
    let load: Load = Arc::new(|number| {
        if number == 1 { anyhow::bail!("no such file") } else { Ok((song(number, 64), Vec::new())) }
    });
    let mut show = Show::new(Programme { load, ..programme(&[true; 3], 64, &[0.0]) }, PlayState::Playing);
    assert_eq!(show.run(1.0).status(), (StatusState::Stopped, "song1"));
    assert_eq!(show.events()[0], "error: song 2 (song2) did not load: no such file");
    show.obey(Control::Song(SongChoice::Number(3))).obey(Control::Go).run(0.2);
    assert_eq!(show.status(), (StatusState::Playing, "song3"));
}

#[test]
fn a_control_that_cannot_be_carried_out_says_why_and_changes_nothing() {
    let mut show = Show::new(programme(&[false], 640, &[0.0]), PlayState::Playing);
    let refused = [
        (Control::Go, "last song"),
        (Control::Seek(Seconds(5.0)), "past the song's end, 0:05.0"),
        (Control::SeekBeat(Beat(-1e300)), "must be from"),
        (Control::Loop(Beat(4.0), Beat(2.0)), "10 ms or more"),
        (Control::Section("bridge".into()), "there is Chorus"),
        (Control::Song(SongChoice::Number(2)), "the set has 1"),
        (Control::Volume(-1.0), "from 0 to 2"),
        (Control::Lead(Seconds(3.0)), "from -2000 to 2000"),
        (Control::Launch("main".into(), "duet".into()), "there is solo"),
    ];
    for (control, cause) in refused {
        let refusal = show.run(0.2).obey(control).refusals().pop().unwrap();
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(show.poses.iter().zip(0..).all(|(pose, pip)| pose.pip == pip));
}

#[test]
fn a_device_that_stops_without_a_word_is_reported_within_250_ms_and_the_song_holds_or_freewheels() {
    for (on_audio_loss, seconds_played) in [(AudioLoss::Hold, 2.0), (AudioLoss::Freewheel, 5.2)] {
        let mut show =
            Show::new(Programme { on_audio_loss, ..programme(&[false], 1280, &[0.0]) }, PlayState::Playing);
        show.run(1.05).rehearsal.card.0 = None;
        assert_eq!(show.run(0.2).status().0, StatusState::NoAudio);
        assert_eq!(show.change_output(false).run(3.0).status().0, StatusState::NoAudio);
        let back = show.now();
        assert_eq!(show.change_output(true).run(1.0).status().0, StatusState::Playing);
        assert!((f64::from(show.pose().pip) / 128.0 - seconds_played).abs() < 0.1, "{:?}", show.pose());
        assert!(show.poses_matching_the_sound(back, &[0.0]) > 100);
    }
}

#[test]
fn a_pause_given_while_the_audio_is_gone_still_stands_when_it_is_back() {
    let mut show = Show::new(programme(&[false], 1280, &[0.0]), PlayState::Playing);
    show.run(1.0)
        .change_output(false)
        .run(0.5)
        .obey(Control::Pause)
        .obey(Control::SeekBeat(Beat(8.0)))
        .run(0.5);
    show.change_output(true).run(0.5);
    assert_eq!((show.status().0, show.pose().pip), (StatusState::Paused, 512));
}

#[test]
fn a_go_never_skips_a_song_that_has_just_been_chosen_or_is_about_to_follow() {
    for number in [2, 3] {
        let mut show = Show::new(programme(&[false; 4], 640, &[0.0]), PlayState::Playing);
        show.run(0.5).obey(Control::Song(SongChoice::Number(number))).run(0.05).obey(Control::Go).run(0.5);
        assert_eq!(show.status().1, format!("song{number}"));
    }
    let mut show = Show::new(programme(&[true, false, false], 256, &[0.5]), PlayState::Playing);
    assert_eq!(show.run(2.3).obey(Control::Go).run(1.0).status(), (StatusState::Playing, "song2"));
}

#[test]
fn a_song_that_ends_during_a_panic_has_ended() {
    let mut show = Show::new(programme(&[false; 2], 128, &[0.0]), PlayState::Playing);
    show.run(0.95).obey(Control::Panic).run(1.0).obey(Control::Go).run(0.2);
    assert_eq!(show.status(), (StatusState::Playing, "song2"));
}

#[test]
fn a_pause_gets_through_a_flood_of_seeks_under_a_long_lead() {
    let mut show = Show::new(programme(&[false], 2560, &[1.5]), PlayState::Playing);
    for step in 0..1200 {
        (0..10).for_each(|_| _ = show.obey(Control::SeekBeat(Beat(f64::from(step % 30)))));
        show.run(0.005);
    }
    assert_eq!(show.obey(Control::Pause).run(1.1).status().0, StatusState::Paused);
}

#[test]
fn a_stop_keeps_its_rewind_and_its_place_in_the_queue_under_any_flood() {
    for flood in [Control::SeekBeat(Beat(9.0)), Control::Play] {
        let mut show = Show::new(programme(&[false], 2560, &[0.0]), PlayState::Playing);
        show.run(1.0);
        (0..10_000).for_each(|_| _ = show.obey(flood.clone()));
        show.obey(Control::Stop).run(0.5);
        assert_eq!((show.status().0, show.pose().pip), (StatusState::Stopped, 0));
    }
}

#[test]
fn a_seek_a_loop_or_a_launch_given_just_before_a_song_ends_belongs_to_that_song() {
    // The song is heard from 0.55 s to 2.55 s, and the playhead plans half a second ahead.
    for (continues, pressed) in [true, false].into_iter().flat_map(|it| (200..254).map(move |at| (it, at))) {
        let after = |control| {
            let mut show = Show::new(programme(&[continues, false], 256, &[0.5]), PlayState::Playing);
            show.run(f64::from(pressed) / 100.0).obey(control).run(1.2);
            show
        };
        for control in [Control::SeekBeat(Beat(0.0)), Control::Loop(Beat(0.0), Beat(3.0))] {
            assert_eq!(after(control).status(), (StatusState::Playing, "song1"), "at {pressed}");
        }
        assert_eq!(after(Control::Stop).status(), (StatusState::Stopped, "song1"), "at {pressed}");
        let launched = after(Control::Launch("main".into(), "solo".into()));
        assert!(launched.poses.iter().all(|pose| pose.value > 0.0), "at {pressed}");
    }
}

#[test]
fn a_stop_rewinds_a_song_that_is_still_loading() {
    let mut show = Show::new(programme(&[false; 3], 640, &[0.0]), PlayState::Playing);
    show.run(0.5)
        .obey(Control::Song(SongChoice::Number(3)))
        .obey(Control::Seek(Seconds(3.0)))
        .obey(Control::Stop);
    assert_eq!((show.run(0.5).pose().pip, show.status()), (0, (StatusState::Stopped, "song3")));
}

#[test]
fn a_loop_outlasts_a_panic_but_not_a_stop() {
    for (control, loops) in [(Control::Panic, true), (Control::Stop, false)] {
        let mut show = Show::new(programme(&[false], 2560, &[0.0]), PlayState::Playing);
        show.run(0.1).obey(Control::Loop(Beat(0.0), Beat(2.0))).run(0.3).obey(control).run(1.0);
        assert_eq!(show.obey(Control::Play).run(3.0).pose().pip < 128, loops);
    }
}
