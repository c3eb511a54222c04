//! What is heard and shown across starts, seeks, pauses and loops.

use player_motion::Seconds;
use player_transport::*;

use crate::fixtures::*;
use crate::stage::*;

const CROSSFADE: usize = 240;

fn from_first_sound(stage: &Stage) -> &[f32] {
    &stage.sound.as_ref().unwrap()[stage.first_sound.unwrap() as usize..]
}

#[test]
fn a_song_plays_every_sample_and_every_pip_once_and_stops() {
    for lead in [-0.2, 0.0, 0.5] {
        let mut stage = Stage::recorded(lead);
        stage.play(song(&steady(), counting(48_000)), 0);
        let shown = stage.run(2.5);
        assert_eq!(shown.last().unwrap().state, PlayState::Stopped);
        let first_heard = stage.heard(stage.first_sound.unwrap() as f64);
        assert!((shown[0].time + lead - first_heard).abs() < 1e-6, "even the first pose has its lead");
        assert_eq!(pips(shown), Vec::from_iter(0..128));
        let (played, after) = from_first_sound(&stage).split_at(48_000);
        assert!(played == counting(48_000) && after.iter().all(|&sample| sample == 0.0));
    }
}

#[test]
fn a_negative_start_counts_in_with_silence_and_negative_pips() {
    let mut stage = Stage::recorded(0.0);
    stage.play(song(&steady(), counting(3750)), -3750);
    assert_eq!(pips(stage.run(1.0)), Vec::from_iter(-10..10));
    assert_eq!(from_first_sound(&stage)[..3750], counting(3750));
}

#[test]
fn a_pause_holds_the_pip_that_was_heard_last_and_skips_none() {
    let mut stage = Stage::recorded(0.1);
    stage.play(song(&steady(), counting(96_000)), 0);
    let mut shown = stage.run(0.7);
    stage.send(Command::Pause);
    shown.extend(stage.run(0.5));
    let held = *shown.last().unwrap();
    let loudest = from_first_sound(&stage).iter().fold(0.0, |loudest, sample| sample.max(loudest));
    assert_eq!((held.state, held.pip), (PlayState::Paused, (loudest as i32 - 1) / 375));
    stage.send(Command::Play);
    shown.extend(stage.run(2.0));
    assert_eq!(pips(shown), Vec::from_iter(0..256));
}

#[test]
fn a_thousand_loop_passes_and_a_song_change_lose_no_sample_and_no_pip() {
    let mut stage = Stage::recorded(0.04);
    stage.play(song(&steady(), counting(48_000)), 30_000);
    let second = stage.keep(Song { number: 1, ..song(&steady(), counting(48_000)) });
    stage.send(Command::Follow(Some(second)));
    stage.send(Command::Seek(stage.song(), Frame(0)));
    stage.send(Command::Loop(stage.song(), Frame(3750)..Frame(7500)));
    let mut shown = stage.run(80.0);
    stage.send(Command::ReleaseLoop);
    shown.extend(stage.run(3.0));
    let shown = pips(shown);
    let passes = (shown.len() - 118 - 128) / 10;
    assert!(passes >= 1000);
    assert_eq!(
        shown,
        Vec::from_iter((0..10).chain((0..passes).flat_map(|_| 10..20)).chain(20..128).chain(0..128))
    );
    let (heard, song) = (from_first_sound(&stage), counting(48_000));
    let (looped, rest) = heard[3750..].split_at(3750 * passes);
    assert!(looped.chunks(3750).all(|pass| pass[CROSSFADE + 1..] == song[3750 + CROSSFADE + 1..7500]));
    assert!(rest[..40_500] == song[7500..] && rest[40_500..][..48_000] == song);
}

fn random_command(stage: &Stage, random: &mut fastrand::Rng, frames: i64) -> Command {
    let position = random.i64(0..frames);
    match random.u8(..8) {
        0 => Command::Pause,
        1 | 2 => Command::Play,
        3 => Command::Loop(stage.song(), Frame(position)..Frame(position + random.i64(2000..50_000))),
        4 => Command::ReleaseLoop,
        _ => Command::Seek(stage.song(), Frame(position)),
    }
}

#[test]
fn under_random_commands_the_pip_sent_is_the_pip_heard_one_lead_later() {
    for (seed, lead) in [(1, 0.0), (2, 0.04), (3, 0.5), (4, -0.2)] {
        let (mut stage, mut random, mut shown) =
            (Stage::recorded(lead), fastrand::Rng::with_seed(seed), Vec::new());
        stage.play(song(&steady(), counting(2_000_000)), 0);
        for _ in 0..1000 {
            shown.extend(stage.run(0.2 * random.f64().powi(3)));
            stage.send(random_command(&stage, &mut random, 1_800_000));
        }
        stage.run(1.0);
        let (sound, mut judged) = (stage.sound.as_ref().unwrap(), 0);
        for Shown { time, pip, state, .. } in shown {
            let frame = ((time + lead - stage.heard(0.0)) * 48_000.0 + 1e-3) as usize;
            let [sample, next] = [sound[frame], sound[frame + 1]];
            // Within a crossfade, a sample does not say which frame it is.
            if next - sample == 1.0 && sample - sound[frame - 1] == 1.0 {
                assert_eq!(
                    (pip, state),
                    ((sample as i32 - 1) / 375, PlayState::Playing),
                    "seed {seed} at {time}"
                );
                judged += 1;
            } else if [sample, next] == [0.0; 2] {
                assert_ne!(state, PlayState::Playing, "seed {seed} at {time}");
            }
        }
        assert!(judged > 2000, "{judged}");
    }
}

#[test]
fn no_command_and_no_change_of_volume_clicks() {
    let hum = (0..480_000).map(|frame| (frame as f32 / 100.0).sin()).collect();
    let (mut stage, mut random) = (Stage::recorded(0.0), fastrand::Rng::with_seed(1));
    stage.play(song(&steady(), hum), 0);
    for _ in 0..2000 {
        stage.run(0.05 * random.f64().powi(3));
        stage.send(random_command(&stage, &mut random, 400_000));
        stage.handle.set_volume(random.f32(), Seconds(0.02));
    }
    // The hum itself moves by 0.01 a frame, and a cut by up to 2.
    let steepest =
        from_first_sound(&stage).windows(2).fold(0.0, |most, pair| (pair[1] - pair[0]).abs().max(most));
    assert!((0.005..0.03).contains(&steepest), "{steepest}");
}

#[test]
fn the_click_falls_on_each_beats_own_sample_and_is_higher_on_the_bar() {
    let map = beat_map([(100_000, 0), (600_000, 1), (1_350_000, 4)]);
    let mut stage = Stage::recorded(0.0);
    stage.play(Song { click: Some(Click::default()), ..song(&map, vec![0.0; 72_000]) }, 0);
    stage.run(2.0);
    let heard = from_first_sound(&stage);
    let is_onset = |&frame: &usize| {
        heard[frame] != 0.0 && heard[frame.saturating_sub(10)..frame].iter().all(|&it| it == 0.0)
    };
    let onsets: Vec<_> = (0..heard.len()).filter(is_onset).collect();
    assert_eq!(onsets, [0, 24_000, 36_000, 48_000, 60_000]);
    let crossings =
        |onset: usize| heard[onset..][..1000].windows(2).filter(|pair| pair[0] * pair[1] < 0.0).count();
    assert!(crossings(0) == crossings(60_000) && crossings(0) > crossings(24_000));
}

#[test]
fn a_seek_or_a_loop_that_arrives_after_its_song_was_left_goes_back_to_that_song() {
    let commands =
        [|song| Command::Seek(song, Frame(3750)), |song| Command::Loop(song, Frame(3750)..Frame(40_000))];
    for command in commands {
        let mut stage = Stage::recorded(0.5);
        stage.play(song(&steady(), counting(48_000)), 0);
        let second = stage.keep(Song { number: 1, ..song(&steady(), vec![-1.0; 48_000]) });
        stage.send(Command::Follow(Some(second)));
        stage.run(1.2);
        assert_eq!(stage.handle.latest().planned().unwrap().song.number, 1);
        stage.send(command(stage.song()));
        stage.run(0.8);
        assert!((3750.0..24_000.0).contains(stage.sound.unwrap().last().unwrap()));
    }
}
