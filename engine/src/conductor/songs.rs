//! Going from one song to another, and waiting for one that has yet to load.

use std::sync::Arc;

use player_motion::Seconds;
use player_transport::PlayState::{Paused, Playing, Stopped};
use player_transport::{Command, HostTime, PlayState, Song};

use super::{AwaitedSong, Conductor, VOLUME_GLIDE};
use crate::{Alarm, Event};

/// A song that keeps the operator waiting for longer than this is said to be loading.
const LONG_LOAD: Seconds = Seconds(0.5);

impl Conductor {
    /// The song to have ready.
    pub(crate) fn next_song(&self) -> Option<usize> {
        let after = Some(self.song.number + 1).filter(|&number| number < self.entries.len());
        self.awaited.as_ref().map(|awaited| awaited.number).or(after)
    }

    pub(super) fn tend_songs(&mut self, now: HostTime) {
        if let Some((number, warnings)) = self.cache.tend(self.next_song(), now) {
            self.events
                .extend(warnings.into_iter().map(Event::Warning).chain(self.failure().map(Event::Alarm)));
            self.awaited.take_if(|awaited| awaited.number == number && self.cache.has_failed(number));
        }
        let in_memory = self.cache.arrangements();
        if !in_memory.clone().map(Arc::as_ptr).eq(self.settings.arrangements.iter().map(Arc::as_ptr)) {
            let arrangements = in_memory.cloned().collect();
            self.tell_sender(|settings| settings.arrangements = arrangements);
        }
    }

    pub(super) fn report_long_load(&mut self, now: HostTime) {
        let Some(awaited) = &mut self.awaited else { return };
        awaited.report_at = awaited.report_at.map(|at| at.min(now + LONG_LOAD));
        if let Some(number) = awaited.report_at.take_if(|at| *at <= now).and(Some(awaited.number)) {
            self.events.push(Event::WaitingToLoad(self.title(number)));
        }
    }

    pub(crate) fn failure(&self) -> Option<Alarm> {
        self.cache.failed.clone().map(|(number, cause)| Alarm::SongFailed(self.title(number), cause))
    }

    /// Learns what the playhead did by itself: go on to the next song, or stop at the end of this one.
    pub(super) fn observe(&mut self) {
        let Some(planned) = self.playhead.confirmed().and_then(|snapshot| snapshot.planned()) else { return };
        // A song from before a reload must not take the place of the one that replaced it.
        if planned.song.revision != self.song.revision {
            return;
        }
        self.has_run_on |= planned.song.number != self.song.number;
        self.song = Arc::clone(planned.song);
        if planned.has_ended() {
            let (next, was_playing) = (self.song.number + 1, self.state == Playing);
            (self.state, self.has_ended) = (Stopped, true);
            if was_playing
                && self.entries[next - 1].continues
                && next < self.entries.len()
                && self.awaited.is_none()
            {
                self.events.push(Event::NotReadyToFollow(self.title(next)));
                self.change_song(next, Playing);
            }
        }
    }

    /// If the song has yet to load, the current one carries on until it has.
    pub(super) fn change_song(&mut self, number: usize, state: PlayState) {
        let Some(song) = self.cache.song(number) else {
            self.cache.failed = None;
            self.awaited =
                Some(AwaitedSong { number, state, controls: Vec::new(), report_at: Some(HostTime::NEVER) });
            return;
        };
        let state = self.switch_to(&song, state);
        self.playhead.send(Command::Load { position: song.start, song, state });
    }

    /// As `enter` and `request_state` together, in place of any song that was waited for.
    pub(super) fn switch_to(&mut self, song: &Arc<Song>, state: PlayState) -> PlayState {
        self.awaited = None;
        self.enter(song);
        self.request_state(state)
    }

    /// Notes that a command is about to put the playhead in this song.
    pub(super) fn enter(&mut self, song: &Arc<Song>) {
        (self.song, self.has_ended, self.has_run_on) = (Arc::clone(song), false, false);
    }

    /// Records the state that the operator wants, and gives the one that the playhead can have now.
    pub(super) fn request_state(&mut self, state: PlayState) -> PlayState {
        self.state = state;
        if state != Playing {
            return state;
        }
        self.stop_at = None;
        self.tell_sender(|settings| settings.is_panicked = false);
        self.playhead.set_volume(self.volume, VOLUME_GLIDE);
        if self.is_held() { Paused } else { Playing }
    }
}
