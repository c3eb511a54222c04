use std::sync::Arc;

use player_motion::{Pip, Seconds};

use crate::launch::{Launches, Progress};
use crate::timeline::{Place, Timeline};
use crate::{Clip, Frame, Song, State};

/// A place in a song, as one output should show it now.
#[derive(Clone, Copy, Debug)]
pub struct Moment<'a> {
    pub song: &'a Arc<Song>,
    pub state: State,
    pub position: Frame,
    pub pip: Pip,
    /// For how long the device has had nothing to play. The position stands still meanwhile.
    pub starved_for: Seconds,
    /// The start of the loop that led here, once it has repeated.
    pub(crate) wrapped_to: Option<Pip>,
    pub(crate) progress: Progress,
    pub(crate) launches: &'a Launches,
}

/// What a track is doing, for the operator to see.
#[derive(Clone, Copy, Debug)]
pub struct Activity<'a> {
    /// `None` before the first clip.
    pub clip: Option<&'a Clip>,
    /// Whether that clip has ended, and its last pose is held.
    pub is_holding: bool,
    /// A launched clip that waits for its bar.
    pub waiting: Option<&'a Clip>,
}

impl<'a> Moment<'a> {
    pub(crate) fn new(timeline: &'a Timeline, place: &Place<'a>, starved_for: Seconds) -> Self {
        let (song, position) = (&place.segment.song, place.position);
        let pip = song.pip_at(position);
        Self {
            song,
            state: place.segment.state,
            position,
            pip,
            starved_for,
            wrapped_to: place.wrapped_to(),
            progress: place.progress(pip),
            launches: &timeline.launches,
        }
    }

    pub fn activity(&self, track: usize) -> Activity<'a> {
        let own = &self.song.tracks[track];
        let newest = self.launches.of(track, self.progress).next();
        let waiting = newest.filter(|(_, age)| age.0 < 0).and_then(|(clip, _)| own.launchable().get(clip));
        let is_showing = |&(clip, age): &(&Clip, Pip)| {
            age < clip.span.end || own.launched_weight(clip, age, self.pip) > 0.5
        };
        let launched = self.launched(track).next().and_then(|launch| own.launched(launch)).filter(is_showing);
        let shown = launched.or(own.begun(self.pip).last().map(|clip| (clip, self.pip)));
        Activity {
            clip: shown.map(|(clip, _)| clip),
            is_holding: shown.is_none_or(|(clip, pip)| pip >= clip.span.end),
            waiting,
        }
    }

    /// The launches whose bar has come, newest first, as places among the launchable clips, with their ages.
    pub(crate) fn launched(&self, track: usize) -> impl Iterator<Item = (usize, Pip)> + use<'a> {
        self.launches.of(track, self.progress).filter(|(_, age)| age.0 >= 0)
    }
}
