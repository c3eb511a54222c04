//! The pip sent is the pip heard.

use player_motion::{Exact, Seconds};
use player_transport::*;

use crate::fixtures::*;
use crate::stage::*;

const THREE_HOURS: f64 = 3.0 * 3600.0;
/// The simulated timestamps are themselves up to 0.1 ms late.
const TOLERANCE: f64 = 0.000_2;
/// Either side of a dropout: what the lead had already sent, and the three readings that confirm a jump.
const RECOVERY: f64 = 0.25;

/// Plays three hours, and compares the time of every pip with the time that its sample is heard.
fn stays_in_sync(seed: u64, drift_ppm: f64, lead: f64, mut bpm: impl FnMut() -> f64) {
    let mut beat_micros = vec![1_300_000];
    while *beat_micros.last().unwrap() as f64 / 1e6 < THREE_HOURS + 10.0 {
        beat_micros.push(beat_micros.last().unwrap() + (60e6 / bpm()) as i64);
    }
    let seconds_of = |pip: i32| {
        let beat = pip.div_euclid(64).max(0);
        let (from, to) = (beat_micros[beat as usize] as f64, beat_micros[beat as usize + 1] as f64);
        (from + (to - from) * f64::from(pip - 64 * beat) / 64.0) / 1e6
    };
    let mut stage = Stage::new(seed, Flaws { drift_ppm, jitter: 0.000_1, xrun_every: Some(20_000) }, lead);
    stage.play(
        Song { end: Frame::NEVER, ..song(&beat_map(beat_micros.iter().copied().zip(0..)), vec![1.0]) },
        0,
    );
    let mut last = stage.run(0.5).last().unwrap().pip;
    assert!(last < 0);
    let (mut judged, mut excused) = (0u64, 0u64);
    stage.run_with(THREE_HOURS, |stage, Shown { time, pip, .. }| {
        assert!(pip >= last, "pip {pip} after {last}");
        if pip == last {
            return;
        }
        let frame = stage.first_sound.unwrap() as f64 + seconds_of(pip) * 48_000.0;
        let is_near = |xrun: &(i64, f64)| (frame - xrun.0 as f64).abs() < RECOVERY * 48_000.0;
        if stage.xruns.iter().rev().take(3).any(is_near) {
            excused += 1;
        } else {
            let error = time + lead - stage.heard(frame);
            assert!(
                error.abs() < TOLERANCE && pip == last + 1,
                "pip {pip} after {last}, {error} s late at {time} s"
            );
            judged += 1;
        }
        last = pip;
    });
    assert!(stage.xruns.len() > 20 && excused * 100 < judged && seconds_of(last) > THREE_HOURS - 10.0);
}

#[test]
fn a_wandering_tempo_stays_in_sync_for_three_hours_on_a_fast_and_a_slow_card() {
    let mut random = fastrand::Rng::with_seed(1);
    stays_in_sync(1, 100.0, 0.0, || 80.0 + 100.0 * random.f64());
    stays_in_sync(2, -100.0, 0.04, || 80.0 + 100.0 * random.f64());
}

#[test]
fn twenty_bpm_stays_in_sync_for_three_hours() {
    stays_in_sync(3, 100.0, -0.05, || 20.0);
}

#[test]
fn nine_hundred_and_ninety_nine_bpm_stays_in_sync_for_three_hours() {
    stays_in_sync(4, -100.0, 0.0, || 999.0);
}

#[test]
fn the_real_time_pip_is_the_exact_maps_to_within_half_a_frame() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..50 {
        let mut anchor = (random.i64(-2_000_000..2_000_000), random.i64(-8..8));
        let map = beat_map((0..6).map(|_| {
            anchor = (anchor.0 + random.i64(60_000..3_000_000), anchor.1 + random.i64(1..4));
            anchor
        }));
        let song = song(&map, Vec::new());
        for frame in (0..100).map(|_| random.i64(-200_000..1_000_000)) {
            let exact = |half_frames| map.pip_at(&Exact::ratio(2 * frame + half_frames, 96_000)).unwrap();
            assert!((exact(-1)..=exact(1)).contains(&song.grid.pip_at(Frame(frame))));
        }
    }
}

#[test]
fn the_pose_stands_still_when_the_device_stops_asking_for_sound() {
    let mut stage = Stage::recorded(0.0);
    stage.play(song(&steady(), counting(480_000)), 0);
    stage.run(1.0);
    stage.device_runs = false;
    stage.run(0.1);
    assert_eq!(pips(stage.run(5.0)).len(), 1);
    let moment = Follower::new(Seconds(0.0)).poll(stage.handle.latest(), HostTime(stage.now)).unwrap();
    assert!(moment.starved_for > Seconds(5.0));
}

#[test]
fn outside_a_bounded_map_the_pip_is_its_first_or_last() {
    let mut map = beat_map([(500_000, 1), (1_000_000, 2)]);
    map.extrapolate = false;
    let mut stage = Stage::recorded(0.0);
    stage.play(song(&map, counting(96_000)), 0);
    assert_eq!(pips(stage.run(3.0)), Vec::from_iter(64..=128));
}

#[test]
fn an_absurd_tempo_does_not_keep_the_sender_awake() {
    let mut stage = Stage::recorded(0.0);
    stage.play(
        Song { click: Some(Click::default()), ..song(&beat_map([(0, 0), (1, 1)]), counting(48_000)) },
        0,
    );
    assert!(stage.run(1.0).len() < 4200);
}

#[test]
fn a_device_that_has_settled_while_the_song_loaded_plays_in_its_first_block() {
    for (idle_blocks, silent_blocks) in [(0, 4), (10, 0)] {
        let (mut playhead, mut handle, _) = PlayheadHandle::new(RATE, 1);
        let mut times = (0..).map(|block| HostTime(f64::from(block) * 500.0 / 48_000.0));
        let mut clock = DeviceClock::new(RATE);
        times.by_ref().take(idle_blocks).for_each(|now| clock.idle(500, now, now + Seconds(0.01)));
        playhead.adopt(clock);
        let song = song(&steady(), vec![1.0; 48_000]).into();
        handle.send(Command::Load { song, position: Frame(0), state: PlayState::Playing });
        let mut block = [0.0; 500];
        let first_sound = times.position(|now| {
            playhead.render(&mut block, now, now + Seconds(0.01));
            block != [0.0; 500]
        });
        assert_eq!(first_sound, Some(silent_blocks));
        assert_eq!(block, [1.0; 500], "the first attack is not faded in");
    }
}
