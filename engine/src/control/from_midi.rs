//! Controls as MIDI messages: a show's own map, and MIDI Show Control.

use std::collections::HashSet;

use player_show::{At, Findings, MidiInputPlan, MidiRule};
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

    /// Adds a fault for each entry whose command is none.
    pub(crate) fn check(plan: &MidiInputPlan, findings: &mut Findings) {
        for At { line, value: rule } in &plan.rules {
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
