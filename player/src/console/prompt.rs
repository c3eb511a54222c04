//! Commands that the operator types.

use player_motion::Beat;
use player_osc::{Control, SongChoice};

use crate::values;

pub(super) const HELP: &str = "seek T, beat N, song N, section S, loop A B, launch|hold RIG X, lead [OUT] MS";

pub(super) fn parse(line: &str) -> Result<Control, String> {
    read(line.trim()).map_err(|cause| format!("{}: {cause}", line.trim()))
}

fn read(line: &str) -> Result<Control, String> {
    let split =
        |text| str::split_once(text, ' ').map_or((text, ""), |(first, rest): (_, &str)| (first, rest.trim()));
    let beat = |text| values::finite(text).map(Beat);
    let (word, rest) = split(line);
    Ok(match (word.to_lowercase().as_str(), split(rest)) {
        ("go", ("", _)) => Control::Go,
        ("play", ("", _)) => Control::Play,
        ("pause", ("", _)) => Control::Pause,
        ("stop", ("", _)) => Control::Stop,
        ("panic", ("", _)) => Control::Panic,
        ("quit", ("", _)) => Control::Quit,
        ("release", ("", _)) => Control::ReleaseLoop,
        ("seek", _) => Control::Seek(values::time(rest)?),
        ("beat", _) => Control::SeekBeat(beat(rest)?),
        ("song", _) => {
            Control::Song(rest.parse().map_or_else(|_| SongChoice::Name(rest.into()), SongChoice::Number))
        }
        ("section", _) => Control::Section(rest.into()),
        ("loop", (from, to)) => Control::Loop(beat(from)?, beat(to)?),
        ("launch", (rig, clip)) => Control::Launch { rig: rig.into(), clip: clip.into() },
        ("hold", (rig, pose)) => Control::Hold { rig: rig.into(), pose: Some(pose.into()) },
        ("release", (rig, "")) => Control::Hold { rig: rig.into(), pose: None },
        ("volume", _) => Control::Volume(values::finite(rest)? as f32),
        ("lead", (lead, "")) => Control::Lead(values::milliseconds(lead)?),
        ("lead", (output, lead)) => {
            Control::OutputLead { output: output.into(), lead: values::milliseconds(lead)? }
        }
        _ => return Err(format!("type one of {HELP}")),
    })
}

#[cfg(test)]
mod tests {
    use player_motion::Seconds;

    use super::*;

    #[test]
    fn typed_commands_take_times_names_with_spaces_and_any_case() {
        assert_eq!(parse(" Seek 1:30 "), Ok(Control::Seek(Seconds(90.0))));
        assert_eq!(parse("song Last Dance"), Ok(Control::Song(SongChoice::Name("Last Dance".into()))));
        assert_eq!(parse("loop 4  8"), Ok(Control::Loop(Beat(4.0), Beat(8.0))));
        assert_eq!(
            parse("lead wall -20"),
            Ok(Control::OutputLead { output: "wall".into(), lead: Seconds(-0.02) })
        );
        assert_eq!(parse("volume 0,5"), Err("volume 0,5: write decimals with a point, as in 0.5".into()));
    }
}
