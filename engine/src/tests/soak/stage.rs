//! A main and its standby, the network between them, and a page on whichever is active.

use std::path::PathBuf;

use player_mapping::SacnSource;
use player_show::{DEFAULT_FORMAT, Programme, Reload, Reloaded, SongLoader};

use super::judge::{Checked, Judge, Rehearsed, check_page, rehearsed};
use crate::rehearsal::{DatagramBuffer, Rehearsal};
use crate::{Control, VirtualPlayer};

pub(super) const MAIN: usize = 0;
pub(super) const STANDBY: usize = 1;
pub(super) const USUAL_LOSS: f64 = 0.05;
/// Two blocks, which is about how often a pair exchanges heartbeats.
const TICK: f64 = 512.0 / 48_000.0;
const TICKS_TO_A_LOOK: u64 = 4;

pub(super) struct SoakedPair {
    pub file: PathBuf,
    pub players: [Option<(VirtualPlayer, Judge)>; 2],
    /// The share of the heartbeats that are lost.
    pub loss: f64,
    /// While the rigs ease into a panic and out of it, a pose is not that of its place.
    pub is_easing: bool,
    pub random: fastrand::Rng,
    pub checked: Checked,
    rehearsed: Rehearsed,
    ticks: u64,
}

fn load(file: &std::path::Path) -> Programme {
    let (plan, findings) = player_show::read(file).unwrap();
    findings.verdict().unwrap();
    SongLoader::new(plan).start(|| DEFAULT_FORMAT, &mut |_, _| {}).unwrap().0
}

impl SoakedPair {
    pub(super) fn new(file: PathBuf, seed: u64) -> Self {
        let mut pair = Self {
            rehearsed: rehearsed(load(&file)),
            file,
            players: [None, None],
            loss: USUAL_LOSS,
            is_easing: false,
            random: fastrand::Rng::with_seed(seed),
            checked: Checked::default(),
            ticks: 0,
        };
        pair.start(MAIN).start(STANDBY).run(1.0);
        pair
    }

    pub(super) fn start(&mut self, who: usize) -> &mut Self {
        let player = VirtualPlayer::new(load(&self.file), self.random.u64(..), who == STANDBY);
        self.players[who] = Some((player, Judge::new()));
        self
    }

    pub(super) fn seconds(&self) -> f64 {
        self.ticks as f64 * TICK
    }

    pub(super) fn rehearsal(&mut self, who: usize) -> &mut Rehearsal {
        &mut self.players[who].as_mut().unwrap().0.rehearsal
    }

    pub(super) fn active(&self) -> [bool; 2] {
        self.players.each_ref().map(|it| it.as_ref().is_some_and(|it| !it.0.rehearsal.conductor.is_silent()))
    }

    /// As from a desk that sends its cues to both.
    pub(super) fn obey(&mut self, control: Control) -> &mut Self {
        self.players.iter_mut().flatten().for_each(|(player, _)| player.obey(control.clone()));
        self
    }

    pub(super) fn run(&mut self, seconds: f64) -> &mut Self {
        (0..(seconds / TICK).ceil() as usize).for_each(|_| self.tick());
        self
    }

    fn tick(&mut self) {
        let Self { players, checked, rehearsed, is_easing, .. } = self;
        self.ticks += 1;
        for (player, judge) in players.iter_mut().flatten() {
            let is_silent = player.rehearsal.conductor.is_silent();
            for _ in 0..2 {
                let block = player.step(|datagram| match *is_easing {
                    true => judge.lose_the_place(),
                    false => judge.receive(&datagram, rehearsed, checked),
                });
                judge.hear(block, checked);
            }
            if is_silent {
                judge.lose_the_place();
                player.rehearsal.conductor.events.clear();
            } else if self.ticks.is_multiple_of(TICKS_TO_A_LOOK) {
                let (.., frames) = player.look();
                check_page(if *is_easing { &[] } else { &frames }, checked);
            }
        }
        for from in [MAIN, STANDBY] {
            let datagram = self.players[from].as_mut().map(|it| it.0.heartbeat());
            let arrives = self.random.f64() >= self.loss;
            if let Some((datagram, (other, _))) =
                datagram.filter(|_| arrives).zip(self.players[1 - from].as_mut())
            {
                other.hear_heartbeat(&datagram);
            }
        }
    }

    /// Does nothing while one song is giving way to another.
    pub(super) fn reload(&mut self, who: usize) {
        let file = self.file.clone();
        let Rehearsal { conductor, routings, now, .. } = self.rehearsal(who);
        if !conductor.can_reload(*now) {
            return;
        }
        let (song, format) = (conductor.current_song(), conductor.format);
        let (set, is_playing, revision) =
            (conductor.entries.clone(), conductor.is_playing(), song.revision + 1);
        let reload = Reload {
            file,
            set,
            song: song.number,
            is_playing,
            format,
            outputs: format.1,
            follow: None,
            revision,
        };
        let Reloaded { programme, is_same_song, .. } = reload.load().unwrap();
        let reloaded = conductor.reload(programme, is_same_song, |succession| {
            let wires = succession.destinations.iter().map(|_| DatagramBuffer::new()).collect();
            routings.send(succession.routing(wires, (player_osc::Run(0), &SacnSource::new("", &[]))));
            Ok(())
        });
        reloaded.unwrap();
    }
}
