use player_mapping::SacnSource;

use super::*;
use crate::rehearsal::DatagramBuffer;

/// The songs of `programme`, in which the current one keeps its sound and has the pose `value`.
fn revised(show: &Show, mut programme: Programme, number: usize, value: f64) -> Programme {
    let playing = show.rehearsal.conductor.current_song();
    let revision = playing.revision + 1;
    let new = Song {
        number,
        revision,
        ..Song::of_stems(&playing.name, playing.stems.to_vec(), playing.grid.clone())
    };
    programme.first = PreparedSong::new(new, vec![Track::new(vec![looping(vec![value])], Vec::new())]);
    programme.load = Arc::new(move |number| {
        let PreparedSong { song, arrangement } = song(number, 1280);
        let song = Song { revision, ..Arc::into_inner(song).unwrap() };
        Ok((PreparedSong::new(song, arrangement.tracks.clone()), Vec::new()))
    });
    programme
}

impl Show {
    fn reload(&mut self, programme: Programme, number: usize, value: f64) -> &mut Self {
        let programme = revised(self, programme, number, value);
        let Rehearsal { conductor, routings, now, .. } = &mut self.rehearsal;
        assert!(conductor.can_reload(*now));
        let reloaded = conductor.reload(programme, true, |succession| {
            let wires = succession.destinations.iter().map(|_| DatagramBuffer::new()).collect();
            routings.send(succession.routing(wires, (player_osc::Run(0), &SacnSource::new("", &[]))));
            Ok(())
        });
        reloaded.map(|()| self).unwrap()
    }

    fn pips_of(&self, output: usize) -> Vec<(i32, f32)> {
        let mut pips =
            Vec::from_iter(self.poses.iter().filter(|it| it.output == output).map(|it| (it.pip, it.value)));
        pips.dedup();
        pips
    }
}

#[test]
fn a_reload_changes_the_dance_on_the_next_bar_line_and_drops_no_sample_and_no_pip() {
    let leads = [0.0, 0.2, -0.1];
    let mut show = Show::new(programme(&[false], 1280, &leads), PlayState::Playing);
    show.run(2.5).reload(programme(&[false], 1280, &leads), 0, 0.5).run(4.0);
    let sound = Vec::from_iter(show.sound.iter().skip_while(|it| **it == 0.0));
    assert!(sound.iter().zip(1..).all(|(sample, frame)| **sample == frame as f32));
    for pips in (0..3).map(|it| show.pips_of(it)) {
        assert!(pips.len() > 780 && pips.windows(2).all(|pair| pair[1].0 == pair[0].0 + 1));
        assert!(pips.iter().all(|&(pip, value)| value == if pip < 512 { 0.1 } else { 0.5 }));
    }
}

#[test]
fn the_loop_the_volume_and_the_operators_leads_stay_while_outputs_and_songs_come_and_go() {
    let mut show = Show::new(programme(&[false], 1280, &[0.0, 0.0]), PlayState::Playing);
    show.run(0.5).obey(Control::Loop(Beat(1.0), Beat(3.0))).obey(Control::Volume(0.5));
    show.obey(Control::OutputLead("out0".into(), Seconds(0.03))).run(0.2);
    show.reload(programme(&[false; 3], 1280, &[0.0, 0.05, 0.0]), 1, 0.5).run(3.0);
    let now = show.rehearsal.now;
    let state = show.rehearsal.conductor.report(&vec![LinkState::Sending; 3], Vec::new(), now).unwrap();
    assert_eq!(Vec::from_iter(state.outputs.iter().map(|it| it.lead.0)), [0.03, 0.05, 0.0]);
    assert_eq!(
        (state.song, state.set.len(), state.volume, state.repeat),
        (1, 3, 0.5, Some(Beat(1.0)..Beat(3.0)))
    );
    assert!(show.pips_of(2).len() > 300 && show.pose().value == 0.5);
    assert_eq!(show.obey(Control::Go).run(0.5).status(), (StatusState::Playing, "song3"));
}

#[test]
fn reloads_among_any_controls_leave_every_output_on_the_newest_dance() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut show = Show::new(programme(&[false], 1280, &[0.0]), PlayState::Playing);
    let mut newest = 0.1;
    show.run(0.2);
    for _ in 0..400 {
        let (beat, now) = (Beat(18.0 * random.f64()), show.rehearsal.now);
        match random.u8(..8) {
            0 => show.obey(Control::SeekBeat(beat)),
            1 => show.obey(Control::Loop(beat, Beat(beat.0 + 1.5))),
            2 => show.obey([Control::Pause, Control::Play, Control::Stop][random.usize(..3)].clone()),
            3 => show.obey(Control::Launch("main".into(), "solo".into())),
            _ if show.rehearsal.conductor.can_reload(now) => {
                newest = f64::from(random.u8(1..9)) / 8.0;
                show.reload(
                    programme(&[false], 1280, &vec![0.1 * random.f64(); random.usize(1..4)]),
                    0,
                    newest,
                )
            }
            _ => &mut show,
        };
        show.run(0.3 * random.f64().powi(3));
    }
    assert_eq!(show.run(3.0).pose().value, newest as f32);
    assert_eq!(show.rehearsal.conductor.cache.arrangements().count(), 1);
}

#[test]
fn a_song_from_before_a_reload_keeps_its_place_while_it_is_heard_after_another_was_chosen() {
    let mut show = Show::new(programme(&[false], 1280, &[0.2]), PlayState::Playing);
    show.run(0.5).reload(programme(&[false; 3], 1280, &[0.2]), 1, 0.5).run(0.05);
    // The lead keeps the old song going for 0.2 s more.
    show.obey(Control::Song(SongChoice::Number(3)));
    let places = |show: &mut Show| {
        let Rehearsal { conductor, now, .. } = &mut show.rehearsal;
        let frames = crate::PoseForecast::default().advance(&conductor.view(), *now, Seconds(0.01));
        let state = conductor.report(&[LinkState::Sending], Vec::new(), *now).unwrap();
        [frames[0].song, state.song, conductor.resume_point(*now).unwrap().song]
    };
    assert_eq!(places(show.run(0.05)), [1; 3]);
    assert_eq!(places(show.run(0.5)), [2; 3]);
}
