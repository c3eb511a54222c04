//! A main and its standby, each on a clock of its own, over a network that loses and delays.

use super::*;
use crate::heartbeat::Heartbeat;
use crate::standby::Pair;

/// How far the standby's clock is ahead.
const AHEAD: f64 = 30.0 * 256.0 / 48_000.0;

struct TwoPlayers {
    /// The main, and the standby.
    players: [(Show, Pair); 2],
    is_alive: [bool; 2],
    loss: f64,
    random: fastrand::Rng,
}

fn player(id: u64, is_standby: bool, is_active: bool) -> (Show, Pair) {
    let (mut show, mut pair) = (
        Show::new(programme(&[false; 3], 1280, &[0.0]), PlayState::Stopped),
        Pair::new(id, is_standby, is_active),
    );
    show.rehearsal.conductor.set_silent(!is_active);
    pair.set_show(Some("same".into()));
    (show, pair)
}

impl TwoPlayers {
    fn new(seed: u64) -> Self {
        let mut players = [player(1, false, true), player(2, true, false)];
        players[1].0.run(AHEAD - 1e-3);
        let mut both =
            Self { players, is_alive: [true; 2], loss: 0.05, random: fastrand::Rng::with_seed(seed) };
        both.run(0.3);
        both
    }

    fn run(&mut self, seconds: f64) -> &mut Self {
        for _ in 0..(seconds * 48_000.0 / 512.0) as usize {
            (0..2).filter(|&it| self.is_alive[it]).for_each(|it| _ = self.players[it].0.run(0.01));
            self.exchange();
        }
        self
    }

    fn exchange(&mut self) {
        for from in (0..2).filter(|&it| self.is_alive[it]) {
            let (show, pair) = &mut self.players[from];
            let datagram = pair.tick(show.rehearsal.now, &mut show.rehearsal.conductor).encode();
            let ((show, pair), delay) = (&mut self.players[1 - from], Seconds(0.002 * self.random.f64()));
            if self.is_alive[1 - from] && self.random.f64() >= self.loss {
                pair.hear(
                    Heartbeat::decode(&datagram).unwrap(),
                    show.rehearsal.now + delay,
                    &mut show.rehearsal.conductor,
                );
            }
        }
    }

    fn obey(&mut self, who: usize, control: Control) -> &mut Self {
        let (show, pair) = &mut self.players[who];
        pair.obey(control, show.rehearsal.now, &mut show.rehearsal.conductor);
        self
    }

    fn active(&self) -> [bool; 2] {
        self.players.each_ref().map(|(show, _)| !show.rehearsal.conductor.is_silent())
    }
}

#[test]
fn after_any_operating_the_standby_sends_and_plays_what_the_main_would_have() {
    for seed in 0..100 {
        let mut both = TwoPlayers::new(seed);
        both.obey(0, Control::Go);
        for _ in 0..4 {
            let beat = f64::from(both.random.u8(..8));
            let controls = [
                Control::SeekBeat(Beat(beat)),
                Control::Loop(Beat(beat), Beat(beat + 1.0)),
                Control::Launch("main".into(), "solo".into()),
                Control::Song(SongChoice::Number(both.random.usize(1..=3))),
                Control::Queue(Some("chorus".into())),
                Control::Volume(0.5),
                Control::Lead(Seconds(0.02)),
            ];
            let (control, wait) = (both.random.choice(controls).unwrap(), 0.15 + 0.4 * both.random.f64());
            both.obey(0, control).run(wait);
        }
        let [(main, _), (standby, _)] = &both.players;
        assert!(
            standby.poses.is_empty()
                && standby.statuses.is_empty()
                && standby.sound.iter().all(|&it| it == 0.0)
        );
        let cut_at = main.now();
        both.loss = 1.0;
        let [(main, _), (standby, _)] = &both.run(1.5).players;
        assert!(standby.poses[0].time - AHEAD - cut_at < 0.16, "{seed}");
        for pose in standby.poses[1..standby.poses.len() - 2].iter() {
            let is_its_twin = |it: &Pose| {
                it.pip == pose.pip && (it.time + AHEAD - pose.time).abs() < 1e-3 && it.value == pose.value
            };
            assert!(main.poses.iter().rev().any(is_its_twin), "{seed}: {pose:?}");
        }
        let [own, theirs] = [standby, main].map(|it| it.sound[it.sound.len() - 2000..].iter().sum::<f32>());
        assert!((own / theirs - 1.0).abs() < 0.05, "{seed}");
    }
}

#[test]
fn an_hour_of_5_percent_loss_causes_no_takeover() {
    let mut both = TwoPlayers::new(0);
    for _ in 0..360_000 {
        both.players.iter_mut().for_each(|(show, _)| show.rehearsal.now.0 += 0.01);
        both.exchange();
        assert_eq!(both.active(), [true, false]);
    }
    assert_eq!(both.players[1].1.state, Some(PairState::StandingBy { is_ready: true }));
}

#[test]
fn the_operator_hands_over_either_way_and_a_panic_on_the_standby_reaches_the_main() {
    let mut both = TwoPlayers::new(1);
    assert_eq!(
        both.obey(0, Control::Go).run(0.3).obey(0, Control::HandOver).run(0.1).active(),
        [false, true]
    );
    assert_eq!(
        both.run(0.3).obey(0, Control::Stop).obey(0, Control::TakeOver).run(0.1).active(),
        [true, false]
    );
    assert_eq!((both.players[0].0.status().0, both.players[0].0.refusals().len()), (StatusState::Playing, 1));
    assert_eq!(both.obey(1, Control::Panic).run(0.6).players[0].0.status().0, StatusState::Stopped);
}

#[test]
fn after_a_split_the_one_that_was_operated_stays_and_otherwise_the_standby() {
    for (operated, active) in [(None, [false, true]), (Some(0), [true, false]), (Some(1), [false, true])] {
        let mut both = TwoPlayers::new(2);
        both.obey(0, Control::Go).run(0.3).loss = 1.0;
        assert_eq!(both.run(0.5).active(), [true; 2]);
        operated.into_iter().for_each(|who| _ = both.obey(who, Control::Seek(Seconds(6.0))));
        both.run(0.3).loss = 0.05;
        assert_eq!(both.run(0.3).active(), active);
        let seconds = both
            .players
            .each_mut()
            .map(|(show, _)| show.rehearsal.conductor.heard(show.rehearsal.now).unwrap().seconds().0);
        assert!(
            (seconds[0] - seconds[1]).abs() < 0.002 && (seconds[0] > 6.0) == operated.is_some(),
            "{seconds:?}"
        );
    }
}

#[test]
fn a_main_that_is_started_again_stands_by_however_soon_that_is() {
    for away in [0.0, 1.0] {
        let mut both = TwoPlayers::new(3);
        both.obey(0, Control::Go).run(2.0).is_alive[0] = false;
        both.run(away).players[0] = player(3, false, true);
        both.is_alive[0] = true;
        assert_eq!(both.run(0.6).active(), [false, true]);
        assert!(
            both.players[1].0.pose().pip > 256
                && both.players[0].1.state == Some(PairState::StandingBy { is_ready: true })
        );
    }
}

#[test]
fn a_damaged_heartbeat_is_dropped_or_harmless() {
    let mut both = TwoPlayers::new(4);
    both.obey(0, Control::Go)
        .obey(0, Control::Loop(Beat(1.0), Beat(2.0)))
        .obey(0, Control::Launch("main".into(), "solo".into()));
    let mut understood = 0;
    for _ in 0..3000 {
        let (show, pair) = &mut both.players[0];
        let mut datagram = pair.tick(show.run(0.005).rehearsal.now, &mut show.rehearsal.conductor).encode();
        let place = both.random.usize(60..datagram.len());
        datagram[place] = both.random.u8(..);
        let (show, pair) = &mut both.players[1];
        if let Some(heartbeat) = Heartbeat::decode(&datagram) {
            understood += usize::from(pair.hear(
                heartbeat,
                show.run(0.005).rehearsal.now,
                &mut show.rehearsal.conductor,
            ));
            pair.tick(show.rehearsal.now, &mut show.rehearsal.conductor);
        }
    }
    assert!(understood > 1000);
}

#[test]
fn while_only_the_main_has_been_reloaded_its_song_is_found_by_name_and_there_is_an_alarm() {
    let mut both = TwoPlayers::new(5);
    both.players[0].0.rehearsal.conductor.entries.rotate_right(1);
    both.players[0].1.set_show(Some("changed".into()));
    both.obey(0, Control::Song(SongChoice::Name("song1".into()))).obey(0, Control::Go).run(0.5).is_alive[0] =
        false;
    let standby = &both.run(0.3).players[1].0;
    assert_eq!(standby.status(), (StatusState::Playing, "song1"));
    assert_eq!(standby.events().iter().filter(|it| it.contains("has another show")).count(), 1);
}
