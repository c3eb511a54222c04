//! What goes wrong in the soak, and what its operator does.
//!
//! Only the standby is killed or loses its card, so that the main counts its frames and its time to the end.

use std::fs;

use player_motion::{Beat, Seconds};

use super::material::SONGS;
use super::stage::{MAIN, STANDBY, SoakedPair, USUAL_LOSS};
use crate::rehearsal::Rehearsal;
use crate::{Control, SongChoice};

pub(super) type Fault = (&'static str, fn(&mut SoakedPair));

pub(super) const FAULTS: [Fault; 8] = [
    ("a bad network", |it| lose(it, 0.6)),
    ("a pulled cable", |it| lose(it, 1.0)),
    ("a killed player", kill),
    ("a lost sound card", lose_the_card),
    ("a missing stem", lose_a_stem),
    ("a flood of controls", |it| (0..300).for_each(|_| operate(it))),
    ("a panic", panic),
    ("a reload", |it| [MAIN, STANDBY].into_iter().for_each(|who| it.reload(who))),
];

pub(super) fn operate(pair: &mut SoakedPair) {
    let (beat, song) = (62.0 * pair.random.f64(), pair.random.usize(1..=SONGS));
    let controls = [
        Control::Go,
        Control::Play,
        Control::Pause,
        Control::Stop,
        Control::Song(SongChoice::Number(song)),
        Control::SeekBeat(Beat(beat)),
        Control::Loop(Beat(beat), Beat(beat + 2.0)),
        Control::ReleaseLoop,
        Control::Section("chorus".into()),
        Control::Queue(Some("verse".into())),
        Control::Launch("guest".into(), "clap".into()),
        Control::Unlaunch("guest".into()),
        Control::OutputLead("avatar".into(), Seconds(beat / 100.0 - 0.3)),
    ];
    let control = pair.random.choice(controls).unwrap();
    pair.obey(control);
}

/// Makes one player the active one, by asking the other to hand over.
pub(super) fn hand_to(pair: &mut SoakedPair, who: usize) {
    for _ in 0..100 {
        if pair.run(0.1).active() == [who == MAIN, who == STANDBY] {
            return;
        }
        pair.players[1 - who].as_mut().unwrap().0.obey(Control::HandOver);
    }
    panic!("player {who} was not given the show in 10 s: {:?}", pair.active());
}

fn lose(pair: &mut SoakedPair, share: f64) {
    pair.loss = share;
    operate(pair.run(1.0));
    pair.run(1.0).loss = USUAL_LOSS;
}

fn kill(pair: &mut SoakedPair) {
    hand_to(pair, STANDBY);
    operate(pair.run(0.5));
    pair.run(0.5).players[STANDBY] = None;
    assert_eq!(pair.run(0.2).active(), [true, false], "the main did not take over");
    pair.start(STANDBY);
}

fn lose_the_card(pair: &mut SoakedPair) {
    hand_to(pair, STANDBY);
    pair.rehearsal(STANDBY).card.0 = None;
    for (wait, has_audio) in [(0.18, false), (1.0, true)] {
        operate(pair);
        let Rehearsal { conductor, card, now, .. } = pair.run(wait).rehearsal(STANDBY);
        conductor.change_clock(card, has_audio, *now);
    }
}

fn lose_a_stem(pair: &mut SoakedPair) {
    let song = pair.random.usize(1..=SONGS);
    let [stem, away] = ["wav", "away"].map(|it| pair.file.with_file_name(format!("count_{song}.{it}")));
    fs::rename(&stem, &away).unwrap();
    pair.obey(Control::Song(SongChoice::Number(song))).run(1.0);
    fs::rename(&away, &stem).unwrap();
    pair.obey(Control::Song(SongChoice::Number(song)));
}

fn panic(pair: &mut SoakedPair) {
    pair.is_easing = true;
    pair.obey(Control::Panic).run(1.5).obey(Control::Play).run(1.5).is_easing = false;
}
