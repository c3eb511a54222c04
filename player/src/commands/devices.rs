//! `player devices`.

use anyhow::Result;
use player_audio::{DeviceError, SilentClock};
use player_midi::Direction;

use crate::report::{self, printable};

pub(crate) fn run() -> Result<()> {
    let (table, timeout) = table();
    timeout.iter().for_each(report::warning);
    report::line(table)?;
    // A sound server that hangs would hold up the other lists too.
    if timeout.is_some() {
        return Ok(());
    }
    let (inputs, timeout) = player_audio::inputs();
    timeout.iter().for_each(report::warning);
    let inputs = inputs.into_iter().map(|it| format!("{}  {}", it.id, it.name)).collect();
    let [midi_in, midi_out] = [Direction::In, Direction::Out].map(player_midi::ports);
    for (kind, names) in [("audio-in", inputs), ("midi-in", midi_in), ("midi-out", midi_out)] {
        names.iter().try_for_each(|name| report::line(format_args!("{kind:8}  {}", printable(name))))?;
    }
    Ok(())
}

/// Each id that `--device` takes, with its name, and the error for any back end that did not answer.
pub(crate) fn table() -> (String, Option<DeviceError>) {
    let (outputs, timeout) = player_audio::devices();
    let mut rows: Vec<_> = (outputs.into_iter())
        .map(|device| {
            (device.id, format!("{}{}", device.name, if device.is_default { " (default)" } else { "" }))
        })
        .collect();
    rows.push((SilentClock::ID.into(), "No sound: the computer's clock keeps time".into()));
    let width = rows.iter().map(|(id, _)| id.chars().count()).max().unwrap_or(0);
    let lines: Vec<_> = rows.iter().map(|(id, name)| printable(&format!("{id:width$}  {name}"))).collect();
    (lines.join("\n"), timeout)
}
