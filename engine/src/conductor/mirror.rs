//! Copies a show's state to and from the other player of a pair.

use player_motion::Seconds;
use player_osc::Run;
use player_transport::PlayState::Stopped;
use player_transport::{Command, HostTime};

use super::{Conductor, VOLUME_GLIDE, checked_lead};
use crate::VOLUMES;
use crate::heartbeat::ShowReplica;

impl Conductor {
    pub(crate) fn replica(&mut self) -> Option<ShowReplica> {
        let snapshot = self.playhead.latest();
        let ((place, launches, at, speed), planned) = (snapshot.replica()?, snapshot.planned()?);
        let song = self.numbering.place_of(planned.song);
        Some(ShowReplica {
            song,
            name: start_of(&self.entries[song].name).collect(),
            place,
            at: at.0,
            speed,
            launches,
            commands: snapshot.commands_applied,
            wanted: self.state,
            volume: self.volume,
            leads: [self.lead]
                .into_iter()
                .chain(self.destinations.iter().map(|it| it.lead))
                .map(|it| it.0)
                .collect(),
            holds: self.settings.holds.clone(),
            is_panicked: self.settings.is_panicked,
            is_blackout: self.settings.is_blackout,
            following: self
                .followed
                .as_ref()
                .map(|it| ([it.is_on, it.is_suspended, it.is_waited_for], it.offset.0)),
        })
    }

    /// Takes all of a replica but its place.
    pub(crate) fn mirror_settings(&mut self, theirs: &ShowReplica) {
        let holds = self.rigs.iter().zip(0..).map(|(rig, number)| {
            theirs.holds.get(number).copied().flatten().filter(|&pose| pose < rig.registry.poses.len())
        });
        let wanted = (Vec::from_iter(holds), theirs.is_panicked, theirs.is_blackout);
        if wanted != (self.settings.holds.clone(), self.settings.is_panicked, self.settings.is_blackout) {
            self.tell_sender(|it| (it.holds, it.is_panicked, it.is_blackout) = wanted);
        }
        self.volume = Some(theirs.volume).filter(|&it| VOLUMES.contains(&it.into())).unwrap_or(self.volume);
        if theirs.is_panicked {
            self.playhead.fade_out(VOLUME_GLIDE)
        } else {
            self.playhead.set_volume(self.volume, VOLUME_GLIDE)
        }
        let (own, mut has_changed) =
            ([&mut self.lead].into_iter().chain(self.destinations.iter_mut().map(|it| &mut it.lead)), false);
        for (own, &lead) in own.zip(&theirs.leads) {
            has_changed |= std::mem::replace(own, checked_lead(Seconds(lead)).unwrap_or(*own)) != *own;
        }
        if has_changed {
            self.apply_leads();
        }
        if let Some((clock, (switches, offset))) = self.followed.as_mut().zip(theirs.following) {
            [clock.is_on, clock.is_suspended, clock.is_waited_for] = switches;
            clock.offset = checked_lead(Seconds(offset)).unwrap_or(clock.offset);
            self.playhead.set_speed(theirs.speed);
        }
    }

    /// `at` is the replica's time on our clock. Says whether it was taken, which it is not while its song loads.
    pub(crate) fn mirror_place(&mut self, theirs: &ShowReplica, at: HostTime) -> bool {
        let namesakes =
            (0..self.entries.len()).filter(|&it| start_of(&self.entries[it].name).eq(theirs.name.chars()));
        let number = namesakes.min_by_key(|it| it.abs_diff(theirs.song)).unwrap_or(theirs.song);
        let Some(song) = self.cache.song(number) else {
            let is_asked_for =
                self.awaited.as_ref().is_some_and(|it| it.number == number) || self.cache.has_failed(number);
            if number < self.entries.len() && !is_asked_for {
                self.change_song(number, Stopped);
            }
            return false;
        };
        if self.playhead.confirmed().is_none() {
            return false;
        }
        self.enter(&song);
        (self.awaited, self.state, self.stop_at) = (None, theirs.wanted, None);
        self.playhead.send(Command::Restore(song, theirs.place, at));
        theirs
            .launches
            .iter()
            .take(3 * self.rigs.len())
            .for_each(|&it| self.playhead.send(Command::RestoreLaunch(it)));
        self.read_ahead();
        true
    }

    /// While it is silent, nothing is heard or sent.
    pub(crate) fn set_silent(&mut self, is_silent: bool) {
        self.playhead.set_muted(is_silent);
        self.tell_sender(|settings| settings.is_silent = is_silent);
        // The other player may have died during its panic's fade.
        if !is_silent && self.settings.is_panicked {
            self.playhead.send(Command::Stop);
        }
    }

    /// The run and the highest sequence of the pose streams.
    pub(crate) fn stream(&self) -> (i32, i32) {
        (self.settings.carried_on.map_or(self.run, |it| it.0).0, self.sender.sequence())
    }

    /// Makes the pose streams go on from another player's.
    pub(crate) fn carry_on(&mut self, run: i32, sequence: i32) {
        self.tell_sender(|settings| settings.carried_on = Some((Run(run.max(0)), sequence)));
    }

    pub(crate) fn outrank(&mut self, outranks: bool) {
        if self.settings.outranks != outranks {
            self.tell_sender(|settings| settings.outranks = outranks);
        }
    }
}

fn start_of(name: &str) -> impl Iterator<Item = char> {
    name.chars().take(64)
}
