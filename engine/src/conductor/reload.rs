//! Taking a new programme in the middle of a show.

use std::io;
use std::sync::Arc;

use player_animation::Arrangement;
use player_mapping::SacnSource;
use player_motion::Seconds;
use player_osc::Run;
use player_show::{Destination, PreparedSong, Programme, Rig};
use player_transport::PlayState::{Playing, Stopped};
use player_transport::{Command, HostTime, Song};

use super::Conductor;
use crate::link::Wire;
use crate::numbering::SetNumbering;
use crate::routing::Routing;
use crate::song_cache::SongCache;

/// A reload waits while a song is this near to running on into the next, which would have no time to load again.
const LAST_SECONDS: Seconds = Seconds(8.0);

/// What of the running show each part of a new programme carries on from.
pub(crate) struct Succession<'a> {
    pub programme: &'a Programme,
    /// For each destination, the place of the one that went the same way.
    pub destinations: Vec<Option<usize>>,
    /// For each rig, whether it is the very one that had its place.
    pub is_same_rig: Vec<bool>,
}

impl Succession<'_> {
    /// There is a wire for each destination. One that has a predecessor is exchanged for that one's.
    pub(crate) fn routing<W: Wire + ?Sized>(
        self,
        wires: Vec<Box<W>>,
        sender: (Run, &SacnSource),
    ) -> Routing<W> {
        Routing {
            predecessors: self.destinations,
            is_same_rig: self.is_same_rig,
            ..Routing::new(self.programme, wires, sender)
        }
    }
}

impl Conductor {
    /// The song that the operator's controls go to.
    pub(crate) fn current_song(&self) -> &Song {
        &self.song
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.state == Playing
    }

    /// False while one song is giving way to another.
    pub(crate) fn can_reload(&mut self, now: HostTime) -> bool {
        self.observe();
        let (song, runs_on) = (Arc::clone(&self.song), self.runs_on_to.is_some() && self.state == Playing);
        let is_settled = self.heard_song(now) == Some(song.number);
        let Some(heard) = self.heard(now) else { return false };
        let is_ending =
            heard.repeat.is_none() && song.grid.seconds_at(song.end).0 - heard.seconds().0 < LAST_SECONDS.0;

        is_settled && !(runs_on && is_ending) && self.awaited.is_none()
    }

    /// The programme's first song takes the current one's place: on the next bar line if it `is_same_song`, and
    /// otherwise at once. `reroute` must give the sender its new outputs.
    pub(crate) fn reload(
        &mut self,
        programme: Programme,
        is_same_song: bool,
        reroute: impl FnOnce(Succession) -> io::Result<()>,
    ) -> io::Result<()> {
        let song = Arc::clone(&programme.first.song);
        let is_alike = |old: &Rig, new: &Rig| {
            (&old.name, old.profile.fingerprint()) == (&new.name, new.profile.fingerprint())
        };
        let rigs = Vec::from_iter(
            programme.rigs.iter().map(|new| self.rigs.iter().position(|old| is_alike(old, new))),
        );
        let predecessors = self.predecessors(&programme);
        let is_same = |(place, new): (usize, &Rig)| {
            rigs[place] == Some(place) && self.rigs[place].registry == new.registry
        };
        let is_same_rig = programme.rigs.iter().enumerate().map(is_same).collect();
        reroute(Succession { programme: &programme, destinations: predecessors.clone(), is_same_rig })?;

        // The songs that are still heard keep their clips, on the rigs that are still there.
        let on_new_rigs = |PreparedSong { song, arrangement }: PreparedSong| {
            let tracks = rigs
                .iter()
                .map(|old| old.map(|it| arrangement.tracks[it].clone()).unwrap_or_default())
                .collect();
            PreparedSong { song, arrangement: Arrangement { tracks, ..*arrangement }.into() }
        };
        let held = |(new, old): (&Rig, &Option<usize>)| {
            let pose = &self.rigs[(*old)?].registry.poses[self.settings.holds[(*old)?]?];
            new.registry.poses.iter().position(|it| it.name == pose.name)
        };
        let holds = programme.rigs.iter().zip(&rigs).map(held).collect();
        let Programme {
            identity,
            entries,
            rigs: new_rigs,
            mut destinations,
            first,
            load,
            on_audio_loss,
            go_releases,
            ..
        } = programme;
        self.cache = SongCache::after(&mut self.cache, on_new_rigs, first, load);
        // A lead that the operator has set stays, unless the file now gives another.
        let written_leads = Vec::from_iter(destinations.iter().map(|it| it.lead));
        for (new, old) in destinations.iter_mut().zip(predecessors) {
            new.lead = old
                .filter(|&it| self.written_leads[it] == new.lead)
                .map_or(new.lead, |it| self.destinations[it].lead);
        }
        (self.identity, self.entries, self.rigs, self.on_audio_loss) =
            (identity, entries, new_rigs, on_audio_loss);
        (self.go_releases, self.numbering) = (go_releases, SetNumbering::starting_with(&song));
        (self.destinations, self.written_leads) = (destinations, written_leads);
        (self.settings.holds, self.settings.revision) = (holds, song.revision);
        self.settings.arrangements = self.cache.arrangements().cloned().collect();
        self.apply_leads();

        self.runs_on_to = None;
        self.playhead.send(Command::Follow(None));
        (self.song, self.has_run_on) = (Arc::clone(&song), false);
        if is_same_song {
            self.playhead.send(Command::Replace(song));
        } else {
            self.change_song(song.number, Stopped);
        }
        Ok(())
    }

    fn predecessors(&self, programme: &Programme) -> Vec<Option<usize>> {
        let mut free = Vec::from_iter(self.destinations.iter().map(Some));
        let predecessor = |new: &Destination| {
            let is_alike = |old: &Destination| {
                (&old.route, old.to_string(), &self.rigs[old.rig].name)
                    == (&new.route, new.to_string(), &programme.rigs[new.rig].name)
                    && std::mem::discriminant(&old.payload) == std::mem::discriminant(&new.payload)
            };
            free.iter().position(|it| it.is_some_and(is_alike)).inspect(|&place| free[place] = None)
        };
        programme.destinations.iter().map(predecessor).collect()
    }
}
