//! What a front end shows. It is a copy, so that a slow front end holds nothing up.

use std::ops::{Range, RangeInclusive};

use player_animation::TrackActivity;
use player_motion::{Bar, Bars, Beat, Seconds};
use player_osc::{Run, Status};
use player_show::SetEntry;
use player_sync::Timecode;
use player_transport::{PlayState, Section, section_at};

use crate::{Alarm, Armed, Event, FormChange, GoAction, LinkState, PairState, SourceState};

/// The whole show at one instant, as it is heard.
#[derive(Clone, Debug)]
pub struct ShowState {
    /// Tells this process's streams from another's.
    pub run: Run,
    /// All that is wrong now.
    pub alarms: Vec<Alarm>,
    /// How many events the front end has lost by taking them too slowly.
    pub lost_events: u64,
    /// The latest events, each with its number among them all.
    pub log: Vec<(u64, Event)>,
    /// How often the show had been reloaded when the song that is heard was made.
    pub revision: u32,
    /// Whether the show file is no longer the one that is running.
    pub file_has_changed: bool,
    /// From when a reload is asked for until it is heard.
    pub is_reloading: bool,
    /// The set list.
    pub set: Vec<SetEntry>,
    /// The current song's place in it.
    pub song: usize,
    /// The place of the song to come.
    pub next: Option<(usize, Readiness)>,
    /// Whether the position moves.
    pub play_state: PlayState,
    /// The position and the tempo, as `/player/status` gives them.
    pub status: Status,
    /// Whether the current song has played to its end.
    pub has_ended: bool,
    /// From a panic until the next play or GO.
    pub is_panicked: bool,
    /// `None` for a song that goes on until it is stopped.
    pub length: Option<Seconds>,
    /// From the song's start to its end.
    pub beats: RangeInclusive<f64>,
    /// The current song's.
    pub bars: Bars,
    /// The current song's, in order.
    pub sections: Vec<Section>,
    /// The loop that is armed or playing.
    pub repeat: Option<Range<Beat>>,
    /// What is about to change the song's form.
    pub armed: Option<Armed>,
    /// The song's own, while it is sent.
    pub timecode: Option<Timecode>,
    /// The clock that is followed.
    pub source: Option<SourceState>,
    /// This player's part, if it has a standby or is one.
    pub pair: Option<PairState>,
    /// What a GO would do.
    pub go: GoAction,
    /// Whether the operator has blacked the lights out.
    pub is_blackout: bool,
    /// In the show's order.
    pub rigs: Vec<RigState>,
    /// One for each destination.
    pub outputs: Vec<OutputState>,
    /// Added to every output's own lead.
    pub lead: Seconds,
    /// A gain.
    pub volume: f32,
    /// The largest sample since the state before.
    pub peak: f32,
    /// The id of the chosen audio output.
    pub device: String,
    /// Its dropouts so far.
    pub xruns: u64,
    /// How long after its deadline a pose has left: the 99th percentile, and the worst.
    pub lateness: Option<(Seconds, Seconds)>,
}

/// Whether a song can be played at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readiness {
    /// It is in memory.
    Ready,
    /// It will be.
    Loading,
    /// It is not tried again until it is asked for.
    Failed,
}

/// What a rig is doing, and what it can be told to.
#[derive(Clone, Debug)]
pub struct RigState {
    /// What controls call it.
    pub name: String,
    /// Its clips now.
    pub activity: TrackActivity,
    /// The clips that it can launch in the current song.
    pub launchable: Vec<String>,
    /// The stored poses that it can hold.
    pub poses: Vec<String>,
    /// The one that it holds.
    pub held: Option<String>,
}

/// How one destination is doing.
#[derive(Clone, Debug)]
pub struct OutputState {
    /// What controls call its output.
    pub name: Option<String>,
    /// The place of its rig in [`ShowState::rigs`].
    pub rig: usize,
    /// Its address, and for DMX its universe.
    pub place: String,
    /// The lead that the show file or a control gave it.
    pub own_lead: Seconds,
    /// With the lead that all outputs share.
    pub lead: Seconds,
    /// Whether its packets are getting there.
    pub link: LinkState,
}

impl ShowState {
    /// The bar that is playing.
    pub fn bar(&self) -> Bar {
        self.bars.at(self.status.pip)
    }

    /// The bar and the beat within it, both from 0.
    pub fn bar_and_beat(&self) -> (i32, i32) {
        let bar = self.bar();
        (bar.number as i32, bar.beat_of(self.status.pip) as i32)
    }

    /// The place among `sections` of the one that is playing.
    pub fn section(&self) -> Option<usize> {
        section_at(&self.sections, self.status.pip)
    }

    /// The name of the section that is queued.
    pub fn queued_section(&self) -> Option<&str> {
        if let FormChange::GoToSection(name) = &self.armed.as_ref()?.change { Some(name) } else { None }
    }

    /// What the show is doing, in a word or two.
    pub fn headline(&self) -> &'static str {
        match self.play_state {
            _ if self.has_no_audio() => "NO AUDIO",
            _ if self.is_panicked => "PANIC",
            _ if self.pair.is_some_and(|it| !it.is_active()) => "STANDBY",
            PlayState::Playing => "PLAYING",
            PlayState::Paused => "PAUSED",
            PlayState::Stopped if self.has_ended => "ENDED",
            PlayState::Stopped => "READY",
        }
    }

    /// Whether the audio output is lost.
    pub fn has_no_audio(&self) -> bool {
        self.alarms.iter().any(|alarm| matches!(alarm, Alarm::NoAudio(..)))
    }
}
