//! Controls as MIDI messages: a show's own map, and MIDI Show Control.

use std::collections::HashSet;

use player_show::{At, Findings, MidiInputPlan, MidiRule, Plan};
use player_sync::{ChannelMessage, MidiKind, ShowControl};

use super::{Control, SongChoice};

const VALUE: &str = "{}";
/// A controller that is a button is pressed from this value up.
const PRESSED: u8 = 64;

pub(crate) struct MidiMap {
    plan: MidiInputPlan,
    /// The channel and the number of each controller that is pressed.
    pressed: HashSet<(u8, u8)>,
}

impl MidiMap {
    pub(crate) fn new(plan: MidiInputPlan) -> Self {
        Self { plan, pressed: HashSet::new() }
    }

    /// Adds a fault for each entry whose command is none, and a warning for one that the show would refuse.
    pub(crate) fn check(plan: &MidiInputPlan, show: &Plan, findings: &mut Findings) {
        for At { line, value: rule } in &plan.rules {
            if let Some(missing_target) = command(rule, 0).ok().and_then(|it| missing_target(&it, show)) {
                findings.warn(
                    *line,
                    format_args!("command: {:?}: the show has no such {missing_target}", rule.command),
                );
            }
            if let Some(cause) = [0, 127].into_iter().find_map(|value| command(rule, value).err()) {
                let cause =
                    cause.unwrap_or("this is no command; write it as it is typed on the screen".into());
                findings.fault(*line, format_args!("command: {:?}: {cause}", rule.command));
            }
        }
    }

    pub(crate) fn read(&mut self, bytes: &[u8]) -> Vec<Control> {
        if let Some(order) = self.plan.msc.and_then(|device| ShowControl::read(bytes, device)) {
            return of_show_control(order);
        }
        let Some(ChannelMessage { kind, channel, number, value }) = ChannelMessage::read(bytes) else {
            return Vec::new();
        };
        let is_press = match kind {
            MidiKind::Note => value > 0,
            MidiKind::Program => true,
            // Some buttons send 127 each time and never 0.
            MidiKind::Controller if value >= PRESSED => {
                self.pressed.insert((channel, number)) || value == 127
            }
            MidiKind::Controller => {
                self.pressed.remove(&(channel, number));
                false
            }
        };
        let answers = |it: &&MidiRule| {
            let is_its_own = it.kind == kind
                && it.number.is_none_or(|it| it == number)
                && it.channel.is_none_or(|it| it == channel);
            is_its_own && (is_press || (kind == MidiKind::Controller && it.command.contains(VALUE)))
        };
        self.plan
            .rules
            .iter()
            .map(|it| &it.value)
            .filter(answers)
            .filter_map(|it| command(it, value).ok())
            .collect()
    }
}

fn command(
    MidiRule { command, to: [low, high], .. }: &MidiRule,
    value: u8,
) -> Result<Control, Option<String>> {
    let value = low + (high - low) * f64::from(value) / 127.0;
    let value = if command.trim().to_lowercase().starts_with("song") { value.round() } else { value };
    Control::parse(&command.replace(VALUE, &value.to_string()))
}

/// What kind of thing a control names that the show lacks.
fn missing_target(control: &Control, show: &Plan) -> Option<&'static str> {
    let is_called =
        |own: &str, given: &str| own.to_lowercase() == given.to_lowercase() || given.contains('_');
    let rig = |name: &str| show.rigs.iter().position(|it| is_called(it.as_str(), name));
    let mut clips = show.songs.iter().flat_map(|song| &song.clips);
    // A song with no sections of its own may get some with its beats.
    let may_have = |name: &str| {
        show.songs.iter().any(|song| {
            let are_found = song.sections.is_empty() && song.tempo.value.file().is_some();
            are_found || song.sections.iter().any(|it| is_called(&it.value.name, name))
        })
    };
    match control {
        Control::Song(SongChoice::Number(number)) => {
            (!(1..=show.songs.len()).contains(number)).then_some("song")
        }
        Control::Song(SongChoice::Name(name)) => {
            show.songs.iter().all(|it| !is_called(&it.name, name)).then_some("song")
        }
        Control::Section(name) | Control::Queue(Some(name)) => (!may_have(name)).then_some("section"),
        Control::Launch(name, _) | Control::Unlaunch(name) | Control::Hold(name, _)
            if rig(name).is_none() =>
        {
            Some("rig")
        }
        Control::Launch(_, name) => {
            clips.all(|it| it.name.as_ref().is_none_or(|own| !is_called(own, name))).then_some("clip")
        }
        _ => None,
    }
}

fn of_show_control(order: ShowControl) -> Vec<Control> {
    // Desks send cue 3 as "3", "03" or "3.00".
    let song = |cue: String| match cue.parse::<f64>() {
        Ok(number) if number.fract() == 0.0 => SongChoice::Number(number as usize),
        _ => SongChoice::Name(cue),
    };
    match order {
        ShowControl::Go(cue) if cue.is_empty() => vec![Control::Go],
        ShowControl::Go(cue) => vec![Control::Cue(song(cue), true)],
        ShowControl::Load(cue) => vec![Control::Cue(song(cue), false)],
        ShowControl::Stop => vec![Control::Pause],
        ShowControl::Resume => vec![Control::Play],
        ShowControl::GoOff => vec![Control::Stop],
        ShowControl::AllOff => vec![Control::Panic],
        ShowControl::Reset => vec![Control::Stop, Control::Song(SongChoice::Number(1))],
    }
}
