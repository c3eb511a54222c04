//! A full show with a standby, under seeded faults. `scripts/soak` runs it for a day.

mod faults;
mod judge;
mod material;
mod stage;

use self::faults::{FAULTS, hand_to, operate};
use self::judge::Checked;
use self::stage::{MAIN, SoakedPair};
use crate::{Control, SongChoice, system};

/// The longest that the show plays undisturbed, in seconds. In a short soak it is less.
const LONGEST_CALM: f64 = 40.0;

fn setting(name: &str) -> f64 {
    std::env::var(name).map_or(0.0, |it| it.parse().expect(name))
}

/// The main has the show again, plays it, and is heard.
fn recover(pair: &mut SoakedPair) {
    hand_to(pair.run(0.5), MAIN);
    if pair.rehearsal(MAIN).conductor.has_ended {
        pair.obey(Control::Song(SongChoice::Number(1)));
    }
    let heard = pair.checked.against_the_sound;
    for _ in 0..40 {
        if pair.obey(Control::Play).run(0.25).checked.against_the_sound > heard + 20 {
            return;
        }
    }
    panic!("the show did not play again in 10 s");
}

#[test]
fn every_fault_leaves_each_pose_that_of_the_sound_and_of_the_rehearsal() {
    system::return_freed_memory();
    let (folder, length) = (tempfile::tempdir().unwrap(), setting("SOAK_SECONDS"));
    let mut pair = SoakedPair::new(material::write(folder.path()), setting("SOAK_SEED") as u64);
    let (mut faults, mut count) = (FAULTS, 0);
    while count == 0 || pair.seconds() < length {
        pair.random.shuffle(&mut faults);
        for (name, fault) in faults {
            println!("soak: {:.0} s: {name}", pair.seconds());
            fault(&mut pair);
            for _ in 0..pair.random.usize(..4) {
                let wait = pair.random.f64().powi(2);
                operate(pair.run(wait));
            }
            recover(&mut pair);
            let calm = LONGEST_CALM.min(length / 100.0) * pair.random.f64();
            pair.run(calm);
            count += 1;
        }
    }
    let Checked {
        probes,
        against_the_sound,
        dancer_poses,
        page_poses,
        dmx_frames,
        timecode_frames,
        worst_lateness,
    } = pair.checked;
    assert!(
        [against_the_sound, dancer_poses, page_poses, dmx_frames, timecode_frames].iter().all(|&it| it > 0),
        "{:?}",
        pair.checked
    );
    println!("figure: {:.1} hours, {count} faults", pair.seconds() / 3600.0);
    println!(
        "figure: {probes} poses right for their pip, and {against_the_sound} for the sample that was heard"
    );
    println!("figure: the latest left {worst_lateness} samples after its first");
    println!("figure: {dancer_poses} poses of the character the same as in a rehearsal");
    println!("figure: {page_poses} page poses, {dmx_frames} DMX frames, {timecode_frames} LTC frames right");
}
