//! Chasing timecode and following a tempo.

use player_sync::*;

use super::*;
use crate::follow::Arrival;

/// A thousandth fast.
const SPEED: f64 = 1.001;

/// Three songs of ten seconds. The second starts where the first ends.
fn chasing() -> Show {
    let mut programme = programme(&[false; 3], 1280, &[0.0]);
    for (entry, start) in programme.entries.iter_mut().zip(["01:00:00:00", "01:00:10:00", "02:00:00:00"]) {
        entry.timecode = start.parse().ok();
    }
    programme.sync.follow = "ltc:x".parse().ok();
    Show::new(programme, PlayState::Stopped)
}

fn following(source: &str) -> Show {
    let mut programme = programme(&[false], 12_800, &[0.0]);
    programme.sync.follow = source.parse().ok();
    Show::new(programme, PlayState::Playing)
}

impl Show {
    fn arrive(&mut self, arrival: Arrival) {
        self.rehearsal.conductor.followed.as_mut().unwrap().take(arrival);
    }

    /// Timecode runs for so long, and reads `zero` at time 0.
    fn chase(&mut self, zero: f64, seconds: f64) -> &mut Self {
        for _ in 0..(seconds / 0.0373).round() as usize {
            let at = self.run(0.037).now() - 0.025;
            let position = Seconds(zero + SPEED * at);
            self.arrive(Arrival::Ltc(TimecodeReading { at: Seconds(at), position, rate: FrameRate::Ebu }));
        }
        self
    }

    /// The furthest that the poses since a time are from their places, in seconds. `pip_at` gives pips for a time.
    fn worst_since(&self, since: f64, pip_at: impl Fn(f64) -> f64) -> f64 {
        let errors = Vec::from_iter(
            self.poses.iter().filter(|it| it.time > since).map(|it| pip_at(it.time) - f64::from(it.pip)),
        );
        assert!(errors.len() > 20);
        errors.iter().fold(0.0, |worst, it| (it.abs() / 128.0).max(worst))
    }
}

#[test]
fn timecode_chooses_the_song_and_the_place_and_the_sound_stays_with_it() {
    let mut show = chasing();
    assert_eq!(show.run(0.5).status(), (StatusState::Stopped, "song1"));
    show.chase(7202.0, 3.0);
    assert_eq!(show.status(), (StatusState::Playing, "song3"));
    assert!(show.worst_since(1.0, |time| 128.0 * (2.0 + SPEED * time)) < 1e-4);
    let (frame, heard) = (show.sound.len() - 1, (show.sound.len() - 1) as f64 / 48_000.0 + LATENCY);
    let place = f64::from(show.sound[frame]) - 2.0 * SONG_STRIDE as f64;
    // The resampling filter's gain is 1 only within a few parts in 100,000.
    assert!((place / 48_000.0 - (2.0 + SPEED * heard)).abs() < 0.003, "{place}");
}

#[test]
fn a_dropout_is_freewheeled_a_bad_frame_ignored_and_a_jump_followed() {
    let mut show = chasing();
    show.chase(3600.0, 1.0).run(1.5).chase(3600.0, 1.0).chase(3605.0, 0.04).chase(3600.0, 1.0);
    assert!(show.worst_since(0.5, |time| 128.0 * SPEED * time) < 1e-4);
    let jumped_at = show.now();
    show.chase(3597.0, 2.0);
    assert!(show.worst_since(jumped_at + 0.3, |time| 128.0 * (SPEED * time - 3.0)) < 1e-4);
    assert_eq!(show.run(1.8).status().0, StatusState::Playing);
    assert_eq!(show.run(0.5).status().0, StatusState::Paused);
    let locks = Vec::from_iter(
        show.events().iter().filter_map(|it| it.strip_prefix("LTC from x: ").map(String::from)),
    );
    assert_eq!(locks, ["locked", "freewheeling", "locked", "freewheeling", "stopped"]);
}

#[test]
fn a_song_starts_with_its_first_pose_and_runs_into_one_that_starts_where_it_ends() {
    let mut show = chasing();
    assert_eq!(show.chase(3598.0, 1.0).status(), (StatusState::Stopped, "song1"));
    show.chase(3598.0, 11.5);
    let pips = Vec::from_iter(show.poses.iter().filter(|it| it.time > 1.95).map(|it| it.pip));
    let jumps = Vec::from_iter(pips.windows(2).filter(|it| it[1] != it[0] + 1));
    assert!(pips[0] < 0 && jumps == [[1279, 0]], "{jumps:?}");
    assert_eq!(show.chase(3598.0, 10.0).status(), (StatusState::Stopped, "song3"));
}

#[test]
fn timecode_does_not_undo_a_panic_and_the_operator_can_leave_it() {
    let mut show = chasing();
    show.chase(3600.0, 1.0).obey(Control::Seek(Seconds(8.0))).obey(Control::Panic).chase(3600.0, 1.0);
    assert_eq!((show.status().0, show.refusals().len()), (StatusState::Stopped, 1));
    let resumed_at = show.obey(Control::Go).now();
    assert!(show.chase(3600.0, 1.0).worst_since(resumed_at + 0.1, |time| 128.0 * SPEED * time) < 1.0 / 128.0);
    show.obey(Control::Follow(false)).obey(Control::Seek(Seconds(8.0))).chase(3600.0, 0.5);
    assert_eq!(show.pose().pip / 128, 8);
}

#[test]
fn midi_clock_with_2_ms_of_jitter_is_met_within_1_ms_after_a_bar_and_the_dance_never_goes_back() {
    for seed in 0..10 {
        let (mut show, mut random) = (following("midi-clock:x"), fastrand::Rng::with_seed(seed));
        let beat = 60.0 / (90.0 + 8.0 * seed as f64);
        let mut clocks = |show: &mut Show, start: f64, beat: f64, beats: u32| {
            show.arrive(Arrival::Midi(HostTime(start), vec![0xFA]));
            for clock in 0..24 * beats {
                let at = start + f64::from(clock) * beat / 24.0 + 0.004 * (random.f64() - 0.5);
                show.run(at - show.now()).arrive(Arrival::Midi(HostTime(at), vec![0xF8]));
            }
        };
        assert_eq!(show.run(0.5).status().0, StatusState::Paused);
        clocks(&mut show, 0.6, beat, 10);
        let worst = show.worst_since(0.6 + 4.0 * beat, |time| 64.0 * (time - 0.6) / beat) * 2.0 * beat;
        assert!(worst < 1e-3, "{seed}: {worst}");
        show.arrive(Arrival::Midi(HostTime(show.now()), vec![0xFC]));
        assert_eq!(show.run(0.3).status().0, StatusState::Paused);
        let again = show.now();
        clocks(&mut show, again, 0.4, 8);
        assert!(
            show.worst_since(again + 1.6, |time| 64.0 * (12.0 + (time - again) / 0.4)) < 1.3e-3,
            "{seed}"
        );
        assert!(show.poses.is_sorted_by_key(|it| it.pip));
    }
}

#[test]
fn taps_set_the_tempo_and_the_bar_which_can_be_corrected_and_launches_fall_on_it() {
    let mut show = following("tap");
    let (first, beat) = (show.run(0.2).now(), 80.0 * 256.0 / 48_000.0);
    for _ in 0..6 {
        show.obey(Control::Tap).run(beat - 1e-3);
    }
    let beats = |time: f64| (time - first) / beat;
    let is_at = |show: &mut Show, beats: &dyn Fn(f64) -> f64| {
        let pose = show.run(3.0).pose();
        ((beats(pose.time) - f64::from(pose.pip) / 64.0 + 2.0).rem_euclid(4.0) - 2.0).abs() < 0.002
    };
    assert!(is_at(&mut show, &beats));
    let launched = show
        .obey(Control::Launch("main".into(), "solo".into()))
        .run(2.0)
        .poses
        .iter()
        .find(|it| it.value < 0.09);
    assert!(launched.is_some_and(|it| it.pip % 256 == 1 && beats(it.time).rem_euclid(4.0) < 0.02));
    assert!(is_at(show.obey(Control::Nudge(Seconds(0.05))), &|time| beats(time - 0.05)));
    let told = beats(show.now()).round();
    assert!(told % 4.0 != 0.0 && is_at(show.obey(Control::Downbeat), &|time| beats(time - 0.05) - told));
    assert!(is_at(show.obey(Control::Scale(0.5)), &|time| (beats(time - 0.05) - told) / 2.0));
    assert!(is_at(show.obey(Control::Scale(2.0)).obey(Control::Scale(2.0)), &|time| 2.0
        * (beats(time - 0.05) - told)));
    assert!(show.poses.is_sorted_by_key(|it| it.pip) && show.refusals().is_empty());
}
