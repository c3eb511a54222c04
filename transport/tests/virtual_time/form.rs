//! Vamps and queued jumps. A bar is 96,000 frames.

use player_transport::*;

use crate::fixtures::*;
use crate::stage::*;

const BAR: i64 = 96_000;

fn vamping(lead: f64, bars: std::ops::Range<i64>, leaves_at_bar: bool) -> Stage {
    let vamps = vec![Vamp { frames: Frame(bars.start * BAR)..Frame(bars.end * BAR), leaves_at_bar }];
    let mut stage = Stage::recorded(lead);
    stage.play(Song { vamps, ..song(&steady(), counting(6 * BAR as usize)) }, 0);
    stage
}

/// The bar that each 96,000 frames are, all but whose crossfade must be exact.
fn bars_heard(stage: &mut Stage) -> Vec<i64> {
    stage.run(20.0);
    let sound = &stage.sound.as_ref().unwrap()[stage.first_sound.unwrap() as usize..];
    let bar = |samples: &[f32]| {
        let first = samples[240] as i64 - 241;
        assert!(
            first % BAR == 0
                && samples.iter().zip(first + 1..).skip(240).all(|(&it, frame)| it == frame as f32)
        );
        first / BAR
    };
    sound.chunks_exact(BAR as usize).take_while(|it| it[240] > 0.0).map(bar).collect()
}

#[test]
fn a_vamp_repeats_until_it_is_released_and_leaves_at_its_end_or_on_the_next_bar() {
    for lead in [0.0, 0.4] {
        for (leaves_at_bar, expected) in
            [(false, &[0, 1, 2, 3, 1, 2, 3, 4, 5][..]), (true, &[0, 1, 2, 3, 1, 4, 5])]
        {
            let mut stage = vamping(lead, 1..4, leaves_at_bar);
            let mut shown = stage.run(9.0);
            stage.send(Command::ReleaseLoop);
            shown.extend(stage.run(12.0));
            assert_eq!(bars_heard(&mut stage), expected);
            let every_pip = expected.iter().flat_map(|&bar| bar as i32 * 256..(bar as i32 + 1) * 256);
            assert_eq!(pips(shown), Vec::from_iter(every_pip));
        }
    }
}

#[test]
fn a_release_in_the_bar_before_a_vamp_plays_it_once_and_an_earlier_one_does_not_count() {
    let mut stage = vamping(0.0, 2..3, false);
    stage.run(3.0);
    stage.send(Command::ReleaseLoop);
    assert_eq!(bars_heard(&mut stage), [0, 1, 2, 3, 4, 5]);
    let mut stage = vamping(0.0, 2..3, false);
    stage.run(1.0);
    stage.send(Command::ReleaseLoop);
    assert_eq!(bars_heard(&mut stage)[..6], [0, 1, 2, 2, 2, 2]);
}

#[test]
fn a_queued_place_is_taken_on_the_bar_line_and_a_vamp_that_it_goes_back_before_repeats_again() {
    let mut stage = vamping(0.1, 1..2, false);
    for (after, bar) in [(5.0, Some(4)), (4.0, Some(2)), (0.2, None), (0.2, Some(0))] {
        stage.run(after);
        stage.send(Command::Queue(stage.song(), bar.map(|bar| Frame(bar * BAR))));
    }
    assert_eq!(bars_heard(&mut stage)[..9], [0, 1, 1, 4, 5, 0, 1, 1, 1]);
}

#[test]
fn whatever_is_done_to_a_song_with_vamps_each_pip_is_the_one_that_is_heard() {
    for seed in 0..20 {
        let (mut stage, mut random, mut shown) =
            (vamping(0.05, 1..3, seed % 2 == 0), fastrand::Rng::with_seed(seed), Vec::new());
        for _ in 0..60 {
            shown.extend(stage.run(random.f64()));
            let place = Frame(random.i64(0..6 * BAR));
            stage.send(match random.u8(..8) {
                0 => Command::Seek(stage.song(), place),
                1 => Command::Loop(stage.song(), place..Frame(place.0 + BAR / 2)),
                2 => Command::Pause,
                3 | 4 => Command::Queue(stage.song(), Some(place)),
                5 => Command::ReleaseLoop,
                _ => Command::Play,
            });
        }
        stage.run(1.0);
        let (sound, mut judged) = (stage.sound.as_ref().unwrap(), 0);
        for shown in changes(shown) {
            let frame = ((shown.time + 0.05 - stage.heard(0.0)) * 48_000.0 + 0.02) as usize;
            if sound[frame + 1] - sound[frame] == 1.0 && sound[frame] - sound[frame - 1] == 1.0 {
                assert_eq!(shown.pip, (sound[frame] as i32 - 1) / 375, "seed {seed}");
                judged += 1;
            }
        }
        assert!(judged > 300, "seed {seed}: {judged}");
    }
}
