//! GO in vamps and loops, queued sections, and letting a launched clip go. A bar lasts two seconds.

use super::*;

/// Two songs of six bars. The first has a vamp on its third and fourth.
fn gig(go_releases: bool) -> Show {
    let mut programme = Programme { go_releases, ..programme(&[false, false], 1536, &[0.0]) };
    let vamps = vec![Vamp { frames: Frame(192_000)..Frame(384_000), leaves_at_bar: false }];
    programme.first.song = Song { vamps, ..(*programme.first.song).clone() }.into();
    Show::new(programme, PlayState::Playing)
}

impl Show {
    fn state(&mut self) -> ShowState {
        self.rehearsal.conductor.report(&[], Vec::new(), self.rehearsal.now).unwrap()
    }

    fn armed(&mut self) -> (String, GoAction) {
        let state = self.state();
        (state.armed.map(|it| it.to_string()).unwrap_or_default(), state.go)
    }
}

#[test]
fn go_leaves_a_vamp_and_starts_the_next_song_only_once_that_has_run_out() {
    let mut show = gig(false);
    assert_eq!(show.run(1.3).armed(), ("vamp 8-16 in 6 beats".into(), GoAction::NextSong));
    assert_eq!(show.run(8.0).armed(), ("VAMP 8-16, pass 2, repeats in 6 beats".into(), GoAction::Release));
    assert_eq!(
        show.obey(Control::Go).run(1.0).armed(),
        ("LEAVING the vamp in 4 beats".into(), GoAction::Wait)
    );
    assert_eq!(show.obey(Control::Go).run(2.0).armed(), (String::new(), GoAction::NextSong));
    assert_eq!(show.refusals(), ["GO: the song is on its way out of the loop already"]);
    assert_eq!((show.status().1, show.pose().pip / 256), ("song1", 4));
    assert_eq!(show.obey(Control::Go).run(0.2).status().1, "song2");
}

#[test]
fn go_in_a_live_loop_lets_it_run_out_only_if_the_show_says_so() {
    for (go_releases, song) in [(false, "song2"), (true, "song1")] {
        let mut show = gig(go_releases);
        show.run(0.3).obey(Control::Loop(Beat(0.0), Beat(2.0))).run(2.0).obey(Control::Go).run(1.5);
        assert_eq!((show.state().repeat, show.status().1), (None, song));
    }
}

#[test]
fn a_queued_section_is_counted_down_to_and_leaves_a_vamp() {
    let mut show = gig(false);
    show.run(4.8).obey(Control::Queue(Some("chorus".into()))).run(0.1);
    assert_eq!(show.armed().0, "NEXT Chorus in 3 beats");
    let jumps = Vec::from_iter(
        show.run(2.0).poses.windows(2).map(|it| (it[0].pip, it[1].pip)).filter(|it| it.1 != it.0 + 1),
    );
    assert_eq!(jumps, [(767, 128)]);
}

#[test]
fn a_looping_launch_that_is_let_go_fades_back_from_the_next_bar_line() {
    let mut show = Show::new(programme(&[false], 2560, &[0.0]), PlayState::Playing);
    let (launch, unlaunch) =
        (Control::Launch("main".into(), "solo".into()), Control::Unlaunch("main".into()));
    show.run(0.5).obey(launch.clone()).run(4.0).obey(unlaunch.clone()).run(0.1);
    assert!(show.state().rigs[0].activity.is_leaving);
    // One that still waits for its bar never starts.
    show.run(2.0).obey(launch).run(0.2).obey(unlaunch).run(4.0);
    let value = |pip| (show.poses.iter().find(|it| it.pip == pip).unwrap().value * 100.0).round();
    assert_eq!([255, 300, 768, 776, 784, 1100].map(value), [10.0, -100.0, -100.0, -45.0, 10.0, 10.0]);
    assert!(!show.state().rigs[0].activity.is_launched);
}

#[test]
fn the_volume_leaves_the_click_and_timecode_and_a_panic_leaves_only_timecode() {
    let levels = |fader: Fader| {
        let mut programme = programme(&[false], 2560, &[0.0]);
        let (sound, bus) =
            (Sound::in_memory(RATE, 1, vec![1.0; 960_000]).into(), Bus { outputs: vec![0], fader });
        programme.first.song =
            Song::of_stems("one", vec![Stem { sound, gain: 0.5, bus }], programme.first.song.grid.clone())
                .into();
        let mut show = Show::new(programme, PlayState::Playing);
        [(Control::Volume(0.5), 0.5), (Control::Panic, 0.245), (Control::Play, 0.5)].map(
            |(control, seconds)| {
                (show.obey(control).run(seconds).sound.last().unwrap() * 20.0).round() / 20.0
            },
        )
    };
    assert_eq!(levels(Fader::Master), [0.25, 0.0, 0.25]);
    assert_eq!(levels(Fader::Panic), [0.5, 0.0, 0.5]);
    assert_eq!(levels(Fader::Fixed), [0.5; 3]);
}

#[test]
fn a_vamp_that_ends_its_song_can_be_left_at_the_next_bar() {
    for continues in [false, true] {
        let mut programme = programme(&[continues, false], 1536, &[0.0]);
        let vamps = vec![Vamp { frames: Frame(96_000)..programme.first.song.end, leaves_at_bar: true }];
        programme.first.song = Song { vamps, ..(*programme.first.song).clone() }.into();
        let mut show = Show::new(programme, PlayState::Playing);
        assert_eq!(show.run(2.5).obey(Control::Go).run(1.4).status(), (StatusState::Playing, "song1"));
        let then = if continues { (StatusState::Playing, "song2") } else { (StatusState::Stopped, "song1") };
        assert_eq!(show.run(0.3).status(), then);
    }
}
