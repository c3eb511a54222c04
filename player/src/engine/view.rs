//! What the operator is shown, copied out so that a slow terminal holds nothing up.

use std::ops::{Range, RangeInclusive};
use std::sync::atomic::Ordering::Relaxed;

use player_motion::{Beat, PIPS_PER_BEAT, Pip, Seconds};
use player_osc::StatusState;
use player_transport::{Activity, Frame, HostTime, Section, State};

use super::conductor::Conductor;
use super::deck::Deck;
use super::outlet::Announcer;
use super::{Cast, Condition};

#[derive(Clone, Debug)]
pub(crate) struct View {
    /// Each song's name, and whether it runs on into the next.
    pub set: Vec<(String, bool)>,
    pub song: usize,
    /// The song to come, and whether it is `ready`, `loading` or `FAILED`.
    pub next: Option<(usize, &'static str)>,
    pub state: State,
    pub status: StatusState,
    pub has_ended: bool,
    pub is_panicked: bool,
    pub seconds: Seconds,
    pub length: Option<Seconds>,
    pub pip: Pip,
    /// From the song's start to its end.
    pub beats: RangeInclusive<f64>,
    pub beats_per_bar: i32,
    pub bpm: f64,
    pub sections: Vec<Section>,
    pub repeat: Option<Range<Beat>>,
    pub rigs: Vec<RigView>,
    pub outputs: Vec<OutputView>,
    pub lead: Seconds,
    pub volume: f32,
    pub peak: f32,
    pub device: String,
    pub no_audio: bool,
    pub xruns: u64,
    /// The 99th percentile and the worst.
    pub lateness: Option<(Seconds, Seconds)>,
}

#[derive(Clone, Debug)]
pub(crate) struct RigView {
    pub name: String,
    pub doing: String,
    pub launchable: Vec<String>,
    pub poses: Vec<String>,
    pub held: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct OutputView {
    pub name: Option<String>,
    pub label: String,
    pub own_lead: Seconds,
    /// With the lead that all outputs share.
    pub lead: Seconds,
    pub condition: Condition,
}

impl View {
    pub(super) fn of(
        conductor: &mut Conductor,
        deck: &Deck,
        conditions: &[Condition],
        now: HostTime,
    ) -> Option<Self> {
        let (switches, shelf) = (&conductor.switches, &conductor.shelf);
        let readiness = |number| match shelf.get(number) {
            Some(_) => "ready",
            None if shelf.failed == Some(number) => "FAILED",
            None => "loading",
        };
        let outputs =
            conductor.destinations.iter().zip(conditions).enumerate().map(|(index, (it, condition))| {
                let name = it.name.as_deref().unwrap_or(conductor.rigs[it.rig].name.as_str());
                OutputView {
                    name: it.name.clone(),
                    label: format!("{name} {it}"),
                    own_lead: it.lead,
                    lead: switches.lead(index),
                    condition: condition.clone(),
                }
            });
        let (outputs, next) =
            (outputs.collect(), conductor.next_song().map(|number| (number, readiness(number))));
        let peak = conductor.remote.take_peak();
        let snapshot = conductor.remote.latest();
        let moment = player_transport::Follower::new(Seconds(0.0)).poll(snapshot, now)?;
        let (song, seconds) = (moment.song, moment.song.seconds_at(moment.position));
        let repeat = snapshot.frontier().and_then(|frontier| frontier.repeat);
        let rig = |(track, Cast { name, registry, .. }): (usize, &Cast)| RigView {
            name: name.to_string(),
            poses: registry.poses.iter().map(|pose| pose.name.clone()).collect(),
            held: switches.held(track).map(|pose| registry.poses[pose].name.clone()),
            doing: describe(moment.activity(track)),
            launchable: song.tracks[track].launchable().iter().map(|clip| clip.name.clone()).collect(),
        };
        Some(Self {
            set: conductor.entries.iter().map(|entry| (entry.name.clone(), entry.continues)).collect(),
            song: song.number,
            next,
            state: moment.state,
            has_ended: conductor.has_ended,
            is_panicked: switches.resting.load(Relaxed),
            seconds,
            length: (song.end != Frame::NEVER).then(|| song.seconds_at(song.end)),
            pip: moment.pip,
            beats: song.pip_at(song.start).beat().0..=song.pip_at(song.last_frame()).beat().0,
            status: Announcer::state(&moment, deck.is_lost()),
            beats_per_bar: song.beats_per_bar.get().into(),
            bpm: song.tempo.bpm_at(seconds),
            sections: song.sections.clone(),
            repeat: repeat.map(|frames| song.pip_at(frames.start).beat()..song.pip_at(frames.end).beat()),
            rigs: conductor.rigs.iter().enumerate().map(rig).collect(),
            outputs,
            lead: conductor.lead,
            volume: conductor.volume,
            peak,
            device: deck.id.clone(),
            no_audio: deck.is_lost(),
            xruns: deck.xruns(),
            lateness: switches.lateness.summary(),
        })
    }

    /// The bar and the beat within it, both from 0.
    pub(crate) fn bar_and_beat(&self) -> (i32, i32) {
        let beat = self.pip.0.div_euclid(PIPS_PER_BEAT);
        (beat.div_euclid(self.beats_per_bar), beat.rem_euclid(self.beats_per_bar))
    }

    /// The place among `sections` of the one that is playing.
    pub(crate) fn section(&self) -> Option<usize> {
        self.sections.iter().rposition(|section| section.beat.0 < Pip(self.pip.0.saturating_add(1)).beat().0)
    }
}

fn describe(Activity { clip, is_holding, waiting }: Activity) -> String {
    let playing = match clip {
        None => "no clip yet".into(),
        Some(clip) if is_holding => format!("{} (held)", clip.name),
        Some(clip) => clip.name.clone(),
    };
    waiting.map_or_else(|| playing.clone(), |next| format!("{playing} > {}", next.name))
}
