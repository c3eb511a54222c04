//! The one declaration of the controls. OSC, typed commands and OSCQuery are all made from it.

use std::ops::RangeInclusive;

use player_motion::typed::LEAD_MS;
use player_motion::{Beat, Seconds};

use self::Argument::{Button, Loop, Name, Number, Song, Switch};
use self::Scope::{Following, Output, Paired, Player, Rig, RigWithPoses};
use super::{Control, VOLUMES};
use crate::ShowState;

/// One control.
pub struct Declaration {
    /// What it acts on, which also gives the start of its addresses.
    pub scope: Scope,
    /// The rest of its address. Some tools show no control for an address that has others below it, so such a
    /// control has a second one.
    pub paths: &'static [&'static str],
    /// What is typed for it, before the name of its target if it has one.
    pub word: &'static str,
    /// What it does.
    pub description: &'static str,
    /// What it takes.
    pub argument: Argument,
}

/// What a control acts on: its target.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// `/player/...`
    Player,
    /// As `Player`, but offered only by a show that follows a clock.
    Following,
    /// As `Player`, but offered only by one of a pair.
    Paired,
    /// `/rig/<name>/...`
    Rig,
    /// As `Rig`, but offered only for those that have stored poses.
    RigWithPoses,
    /// `/output/<name>/...`
    Output,
}

/// Gives a control's current value and its choices, from the state and the target's place in it.
type Current<Value, Choices> = fn(&ShowState, usize) -> (Value, Choices);

/// What a control takes. The first function makes the control from its target's name and the argument.
pub enum Argument {
    /// Nothing.
    Button(fn(String) -> Control),
    /// On or off, and on if nothing is given.
    Switch(fn(bool) -> Control, fn(&ShowState) -> bool),
    /// One number.
    Number(Quantity, fn(String, f64) -> Control, Current<f64, RangeInclusive<f64>>),
    /// One of a list of names.
    Name(fn(String, String) -> Control, Current<Option<String>, Vec<String>>),
    /// A song's number or name, for [`Control::Song`].
    Song,
    /// Two beats, for [`Control::Loop`].
    Loop,
}

/// What a control's number counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quantity {
    /// Beats, or a gain.
    Plain,
    /// Seconds, which may be typed with minutes.
    Time,
    /// Milliseconds.
    Lead,
}

/// Every control.
pub const CONTROLS: &[Declaration] = &[
    Player.has(
        &["go"],
        "go",
        "Play a song that is ready, leave a vamp, or start the next",
        Button(|_| Control::Go),
    ),
    Player.has(&["play"], "play", "Play", Button(|_| Control::Play)),
    Player.has(&["pause"], "pause", "Pause", Button(|_| Control::Pause)),
    Player.has(&["stop"], "stop", "Stop, and go back to the song's start", Button(|_| Control::Stop)),
    Player.has(
        &["panic"],
        "panic",
        "Fade the sound, and ease every rig to neutral",
        Button(|_| Control::Panic),
    ),
    Player.has(&["song"], "song", "Choose a song", Song),
    Player.has(&["section"], "section", "Seek to a section", SECTION),
    Player.has(&["queue/section"], "queue", "Go to a section on the next bar line", QUEUE),
    Player.has(&["queue/cancel"], "unqueue", "Take that back", Button(|_| Control::Queue(None))),
    Player.has(&["seek", "seek/seconds"], "seek", "Seek to a time, in seconds", SEEK),
    Player.has(&["seek/beat"], "beat", "Seek to a beat", SEEK_BEAT),
    Player.has(&["loop", "loop/beats"], "loop", "Repeat from the first beat to the second", Loop),
    Player.has(&["loop/release"], "release", "Let the loop run out", Button(|_| Control::ReleaseLoop)),
    Rig.has(&["launch"], "launch", "Start a clip on the next bar", LAUNCH),
    Rig.has(&["unlaunch"], "unlaunch", "Let the launched clip go on the next bar", Button(Control::Unlaunch)),
    RigWithPoses.has(&["hold"], "hold", "Put a stored pose over the dance", HOLD),
    RigWithPoses.has(
        &["release"],
        "release",
        "Let the stored pose go",
        Button(|rig| Control::Hold(rig, None)),
    ),
    Player.has(
        &["blackout"],
        "blackout",
        "Black the lights out, or bring them back",
        Switch(Control::Blackout, |state| state.is_blackout),
    ),
    Player.has(&["volume"], "volume", "Set the gain of the sound", VOLUME),
    Player.has(&["lead"], "lead", "Add to every output's lead", LEAD),
    Output.has(&["lead"], "lead", "Set one output's own lead", OUTPUT_LEAD),
    Following.has(&["follow"], "follow", "Follow the source's clock, or run free", FOLLOW),
    Following.has(&["nudge"], "nudge", "Move later against that clock, or earlier", NUDGE),
    Following.has(&["tap"], "tap", "Tap a beat, starting on a bar's first", Button(|_| Control::Tap)),
    Following.has(&["downbeat"], "downbeat", "Start the bar on this beat", Button(|_| Control::Downbeat)),
    Following.has(&["half"], "half", "Dance at half the tempo", Button(|_| Control::Scale(0.5))),
    Following.has(&["double"], "double", "Dance at twice the tempo", Button(|_| Control::Scale(2.0))),
    Paired.has(&["takeover"], "takeover", "Play the show from this computer", Button(|_| Control::TakeOver)),
    Paired.has(
        &["handover"],
        "handover",
        "Give the show to the other computer",
        Button(|_| Control::HandOver),
    ),
    Player.has(&["reload"], "reload", "Take the changes in the show file", Button(|_| Control::Reload)),
    Player.has(&["quit"], "quit", "Fade out and exit", Button(|_| Control::Quit)),
];

const SECTION: Argument = Name(
    |_, name| Control::Section(name),
    |state, _| {
        let names: Vec<_> = state.sections.iter().map(|section| section.name.clone()).collect();
        (state.section().map(|index| names[index].clone()), names)
    },
);
const QUEUE: Argument = Name(
    |_, name| Control::Queue(Some(name)),
    |state, _| {
        (state.queued_section().map(Into::into), state.sections.iter().map(|it| it.name.clone()).collect())
    },
);
const SEEK: Argument = Number(
    Quantity::Time,
    |_, time| Control::Seek(Seconds(time)),
    |state, _| (state.status.seconds.0, 0.0..=state.length.map_or(f64::INFINITY, |length| length.0)),
);
const SEEK_BEAT: Argument = Number(
    Quantity::Plain,
    |_, beat| Control::SeekBeat(Beat(beat)),
    |state, _| (state.status.pip.beat().0, state.beats.clone()),
);
const LAUNCH: Argument = Name(Control::Launch, |state, rig| (None, state.rigs[rig].launchable.clone()));
const HOLD: Argument = Name(
    |rig, pose| Control::Hold(rig, Some(pose)),
    |state, rig| (state.rigs[rig].held.clone(), state.rigs[rig].poses.clone()),
);
const FOLLOW: Argument =
    Switch(Control::Follow, |state| state.source.as_ref().is_some_and(|it| it.is_followed));
const NUDGE: Argument =
    Number(Quantity::Lead, |_, ms| Control::Nudge(Seconds(ms / 1e3)), |_, _| (0.0, LEAD_MS));
const VOLUME: Argument = Number(
    Quantity::Plain,
    |_, gain| Control::Volume(gain as f32),
    |state, _| (state.volume.into(), VOLUMES),
);
const LEAD: Argument = Number(
    Quantity::Lead,
    |_, ms| Control::Lead(Seconds(ms / 1e3)),
    |state, _| (state.lead.0 * 1e3, LEAD_MS),
);
const OUTPUT_LEAD: Argument = Number(
    Quantity::Lead,
    |output, ms| Control::OutputLead(output, Seconds(ms / 1e3)),
    |state, output| (state.outputs[output].own_lead.0 * 1e3, LEAD_MS),
);

impl Scope {
    const fn has(
        self,
        paths: &'static [&'static str],
        word: &'static str,
        description: &'static str,
        argument: Argument,
    ) -> Declaration {
        Declaration { scope: self, paths, word, description, argument }
    }
}

impl Declaration {
    /// How it is typed, as in `hold RIG NAME`.
    pub fn usage(&self) -> String {
        let target = match self.scope {
            Player | Following | Paired => "",
            Rig | RigWithPoses => " RIG",
            Output => " OUTPUT",
        };
        let argument = match self.argument {
            Button(_) => "",
            Switch(..) => " on|off",
            Number(Quantity::Plain, ..) => " NUMBER",
            Number(Quantity::Time, ..) => " TIME",
            Number(Quantity::Lead, ..) => " MS",
            Name(..) => " NAME",
            Song => " NUMBER|NAME",
            Loop => " BEAT BEAT",
        };
        format!("{}{target}{argument}", self.word)
    }

    /// Each address that it has in this show, with the place of that address's target in the state.
    pub fn addresses(&self, state: &ShowState) -> Vec<(String, usize)> {
        let rigs = state.rigs.iter().zip(0..).filter(|(rig, _)| self.scope == Rig || !rig.poses.is_empty());
        let outputs =
            state.outputs.iter().zip(0..).filter_map(|(it, place)| Some((it.name.as_ref()?, place)));
        let targets: Vec<_> = match self.scope {
            Following if state.source.is_none() => Vec::new(),
            Paired if state.pair.is_none() => Vec::new(),
            Player | Following | Paired => vec![("/player".into(), 0)],
            Rig | RigWithPoses => rigs.map(|(rig, place)| (format!("/rig/{}", rig.name), place)).collect(),
            Output => outputs.map(|(name, place)| (format!("/output/{name}"), place)).collect(),
        };
        let paths = targets.iter().flat_map(|target| self.paths.iter().map(move |path| (target, path)));
        paths.map(|((start, place), path)| (format!("{start}/{path}"), *place)).collect()
    }
}
