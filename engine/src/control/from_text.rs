//! Controls as the operator types them.

use player_motion::{Beat, typed};

use super::{Argument, CONTROLS, Control, Declaration, Quantity, Scope, SongChoice};

impl Control {
    /// The error is `None` if the line is no command at all, and otherwise says what is wrong with its number.
    pub fn parse(line: &str) -> Result<Self, Option<String>> {
        let (word, rest) = first_word(line.trim());
        // Two controls may share a word, and then the one with a target comes later.
        let declared = CONTROLS.iter().rev().filter(|it| it.word.eq_ignore_ascii_case(word));
        declared.filter_map(|it| read(it, rest)).next().ok_or(None)?.map_err(Some)
    }
}

/// `None` if the words do not have this control's form.
fn read(declaration: &Declaration, words: &str) -> Option<Result<Control, String>> {
    let (target, rest) = match declaration.scope {
        Scope::Player | Scope::Following | Scope::Paired => ("", words),
        _ => Some(first_word(words)).filter(|(target, _)| !target.is_empty())?,
    };
    let (target, beat) = (target.to_owned(), |text| typed::finite(text).map(Beat));
    Some(match declaration.argument {
        Argument::Button(make) => Ok(rest.is_empty().then(|| make(target))?),
        Argument::Switch(make, _) => match &*rest.to_lowercase() {
            "" | "on" | "1" => Ok(make(true)),
            "off" | "0" => Ok(make(false)),
            _ => Err("write on or off".into()),
        },
        Argument::Number(..) if rest.is_empty() => return None,
        Argument::Number(Quantity::Time, make, _) => typed::time(rest).map(|time| make(target, time.0)),
        Argument::Number(_, make, _) => typed::finite(rest).map(|number| make(target, number)),
        Argument::Name(make, _) => Ok(make(target, rest.into())),
        Argument::Song => {
            Ok(Control::Song(rest.parse().map_or_else(|_| SongChoice::Name(rest.into()), SongChoice::Number)))
        }
        Argument::Loop => {
            beat(first_word(rest).0).and_then(|from| Ok(Control::Loop(from, beat(first_word(rest).1)?)))
        }
    })
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(' ').map_or((text, ""), |(first, rest)| (first, rest.trim()))
}

#[cfg(test)]
mod tests {
    use player_motion::Seconds;

    use super::*;

    #[test]
    fn typed_commands_take_times_names_with_spaces_and_any_case() {
        let parse = Control::parse;
        assert_eq!(parse(" Seek 1:30 "), Ok(Control::Seek(Seconds(90.0))));
        assert_eq!(parse("song Last Dance"), Ok(Control::Song(SongChoice::Name("Last Dance".into()))));
        assert_eq!(parse("loop 4  8"), Ok(Control::Loop(Beat(4.0), Beat(8.0))));
        assert_eq!(parse("lead wall -20"), Ok(Control::OutputLead("wall".into(), Seconds(-0.02))));
        assert_eq!(parse("volume 0,5"), Err(Some("write decimals with a point, as in 0.5".into())));
    }

    #[test]
    fn a_word_that_two_controls_share_is_told_apart_by_its_target() {
        assert_eq!(Control::parse("lead -20"), Ok(Control::Lead(Seconds(-0.02))));
        assert_eq!(Control::parse("release"), Ok(Control::ReleaseLoop));
        assert_eq!(Control::parse("release lead"), Ok(Control::Hold("lead".into(), None)));
        assert_eq!(Control::parse("go away"), Err(None));
    }
}
