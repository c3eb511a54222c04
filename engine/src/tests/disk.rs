//! Songs that are played from a store, which may stop answering.

use std::io;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::*;

/// Each sample is its frame plus one.
struct CountingStore(Arc<AtomicBool>);

impl SoundStore for CountingStore {
    fn read(&self, first_sample: u64, out: &mut [f32]) -> io::Result<()> {
        out.iter_mut().zip(first_sample + 1..).for_each(|(sample, count)| *sample = count as f32);
        if self.0.load(Relaxed) { Err(io::Error::other("it is gone")) } else { Ok(()) }
    }
}

/// Twenty seconds, with a chorus at 15. The flag takes its disk away.
fn streamed() -> (Show, Arc<AtomicBool>) {
    let (mut programme, is_gone) = (programme(&[false], 2560, &[0.0]), Arc::<AtomicBool>::default());
    let sound = Sound::stored(RATE, 1, Frame(960_000), Box::new(CountingStore(Arc::clone(&is_gone))));
    let sections = vec![Section { name: "chorus".into(), beat: Beat(30.0) }];
    programme.first.song =
        Song::new("long", sound, BeatGrid { sections, ..programme.first.song.grid.clone() }).into();
    (Show::new(programme, PlayState::Playing), is_gone)
}

/// The first and the last sample of each stretch that plays straight on.
fn stretches(show: &Show) -> Vec<(f32, f32)> {
    let straight = show.sound.chunk_by(|a, b| b - a == 1.0).filter(|it| it.len() > 1000);
    straight.map(|it| (it[0], it[it.len() - 1])).collect()
}

#[test]
fn seeks_and_loops_in_a_stored_song_are_the_very_samples_of_one_in_memory() {
    let (mut shows, mut random) = (
        [streamed().0, Show::new(programme(&[false], 2560, &[0.0]), PlayState::Playing)],
        fastrand::Rng::with_seed(1),
    );
    for _ in 0..100 {
        let (beat, seconds) = (36.0 * random.f64(), 0.6 * random.f64());
        let control = match random.u8(..4) {
            0 => Control::Loop(Beat(beat), Beat(beat + 0.3)),
            1 => Control::ReleaseLoop,
            _ => Control::SeekBeat(Beat(beat)),
        };
        shows.iter_mut().for_each(|show| _ = show.run(seconds).obey(control.clone()));
    }
    assert!(shows[0].sound == shows[1].sound && stretches(&shows[0]).len() > 50);
    assert_eq!(shows[0].events(), [""; 0]);
}

#[test]
fn two_seconds_without_the_disk_are_an_alarm_but_are_not_heard_even_through_a_jump_to_a_section() {
    let (mut show, is_gone) = streamed();
    show.run(1.0);
    is_gone.store(true, Relaxed);
    show.run(0.5).obey(Control::Section("chorus".into())).run(1.5);
    is_gone.store(false, Relaxed);
    let [_, chorus] = stretches(show.run(4.0))[..] else { panic!("{:?}", stretches(&show)) };
    assert_eq!(chorus, (720_241.0, 960_000.0));
    let alarm =
        "DISK: the cache of the songs cannot be read (it is gone); the sound in memory lasts a few seconds";
    assert_eq!(show.events(), [alarm, "the disk keeps up again"]);
}

#[test]
fn a_seek_to_what_is_not_in_memory_waits_for_the_disk_while_the_song_plays_on() {
    let (mut show, is_gone) = streamed();
    show.run(1.0);
    is_gone.store(true, Relaxed);
    show.obey(Control::Seek(Seconds(10.0))).run(2.0);
    is_gone.store(false, Relaxed);
    let [before, after] = stretches(show.run(1.0))[..] else { panic!("{:?}", stretches(&show)) };
    assert!(before.1 > 2.9 * 48_000.0 && after.0 == 480_241.0, "{before:?} {after:?}");
}

#[test]
fn with_the_disk_gone_for_long_the_sound_drops_out_and_comes_back_in_its_place_and_no_pose_is_lost() {
    let (mut show, is_gone) = streamed();
    show.run(1.0);
    is_gone.store(true, Relaxed);
    show.run(8.0);
    is_gone.store(false, Relaxed);
    let [before, after] = stretches(show.run(2.0))[..] else { panic!("{:?}", stretches(&show)) };
    let index_of = |sample: f32| show.sound.iter().rposition(|&it| it == sample).unwrap() as f32;
    assert!(before.1 > 5.9 * 48_000.0 && index_of(after.1) - index_of(48_000.0) == after.1 - 48_000.0);
    assert!(show.events()[1].ends_with("the stems drop out, and the click and the poses go on"));
    assert!(
        show.poses.windows(2).all(|it| it[1].pip == it[0].pip + 1)
            && show.poses_matching_the_sound(0.0, &[0.0]) > 900
    );
}
