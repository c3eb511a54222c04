//! Controls as OSC messages.

use player_motion::Beat;
use player_osc::pattern::{self, is_pattern};
use player_show::Programme;
use rosc::{OscMessage, OscType};

use super::{Argument, CONTROLS, Control, ControlError, Declaration, Scope, SongChoice};

/// A lower number after `/player/subscribe` is a button's value.
const PORTS: std::ops::RangeInclusive<f64> = 1024.0..=65_535.0;

/// The names that an address pattern can match.
#[derive(Default)]
pub(crate) struct TargetNames {
    pub rigs: Vec<String>,
    pub outputs: Vec<String>,
}

impl Control {
    /// Every control in a datagram, or none if any part of it is wrong. A pattern matches no rig or output here.
    pub fn decode(datagram: &[u8]) -> Result<Vec<Self>, ControlError> {
        TargetNames::default().decode(datagram)
    }
}

impl TargetNames {
    pub(crate) fn of(programme: &Programme) -> Self {
        let mut outputs = Vec::from_iter(programme.destinations.iter().filter_map(|it| it.name.clone()));
        outputs.dedup();
        Self { rigs: programme.rigs.iter().map(|rig| rig.name.to_string()).collect(), outputs }
    }

    pub(crate) fn decode(&self, datagram: &[u8]) -> Result<Vec<Control>, ControlError> {
        let messages = player_osc::unpack(datagram)?;
        Ok(messages.iter().map(|message| self.read(message)).collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// Of the controls that a pattern matches, those that cannot take the arguments are passed over.
    fn read(&self, OscMessage { addr: address, args }: &OscMessage) -> Result<Vec<Control>, ControlError> {
        let port = args.first().and_then(number).filter(|it| PORTS.contains(it)).map(|it| it as u16);
        let subscription = match address.as_str() {
            "/player/subscribe" => Some(Control::Subscribe(port)),
            "/player/unsubscribe" => Some(Control::Unsubscribe(port)),
            _ => None,
        };
        if let Some(control) = subscription {
            return Ok(Vec::from_iter(is_press(args).then_some(control)));
        }
        let mut results = Vec::new();
        // A stray wildcard must not change the show's clock or its standby.
        let may_match = |it: &&Declaration| {
            !(is_pattern(address) && matches!(it.scope, Scope::Following | Scope::Paired))
        };
        for declaration in CONTROLS.iter().filter(may_match) {
            let Some((targets, named)) = self.find(declaration, address) else { continue };
            results
                .extend(targets.into_iter().map(|target| make(&declaration.argument, target, named, args)));
        }
        // Nor may it end the show, or black it out.
        results.retain(|it| {
            !(is_pattern(address) && matches!(it, Ok(Some(Control::Quit | Control::Blackout(_)))))
        });
        match results.iter().find(|result| result.is_ok()).or(results.first()) {
            None => Err(ControlError::UnknownAddress(address.clone())),
            Some(Err(wanted)) => Err(ControlError::Arguments(address.clone(), wanted)),
            Some(Ok(_)) => Ok(results.into_iter().flatten().flatten().collect()),
        }
    }

    /// If the address is this control's: its targets, and the name at its end if it has one in place of an argument.
    fn find<'a>(
        &self,
        declaration: &Declaration,
        address: &'a str,
    ) -> Option<(Vec<String>, Option<&'a str>)> {
        let (first, rest) = address.strip_prefix('/')?.split_once('/')?;
        let (start, names, (target, path)) = match declaration.scope {
            Scope::Player | Scope::Following | Scope::Paired => ("player", &[][..], ("", rest)),
            Scope::Rig | Scope::RigWithPoses => ("rig", &self.rigs[..], rest.split_once('/')?),
            Scope::Output => ("output", &self.outputs[..], rest.split_once('/')?),
        };
        pattern::matches(first, start).then_some(())?;
        let targets = match is_pattern(target) {
            true => names.iter().filter(|name| pattern::matches(target, name)).cloned().collect(),
            false => vec![target.into()],
        };
        if declaration.paths.iter().any(|own| pattern::matches(path, own)) {
            return Some((targets, None));
        }
        let takes_a_name = matches!(declaration.argument, Argument::Name(..) | Argument::Song);
        let name_after = |own: &&str| {
            let (end, _) = path.match_indices('/').nth(own.matches('/').count())?;
            pattern::matches(&path[..end], own).then_some(&path[end + 1..])
        };
        let name = declaration.paths.iter().filter(|_| takes_a_name).find_map(name_after)?;
        Some((targets, Some(name)))
    }
}

/// `None` for a button's release. The error says what the control takes.
fn make(
    argument: &Argument,
    target: String,
    named: Option<&str>,
    args: &[OscType],
) -> Result<Option<Control>, &'static str> {
    let numbers: Option<Vec<f64>> = args.iter().map(number).collect();
    // What follows the name or the number is a button's value.
    let (name, value) = match (named, args) {
        (Some(name), _) => (Some(name), args),
        (None, [OscType::String(name), value @ ..]) => (Some(name.as_str()), value),
        (None, _) => (None, args.get(1..).unwrap_or_default()),
    };
    let (control, value) = match (argument, numbers.as_deref()) {
        (Argument::Button(make), _) => (make(target), args),
        (Argument::Switch(make, _), _) => return Ok(Some(make(is_press(args)))),
        (Argument::Name(make, _), _) => {
            (make(target, name.ok_or("one name, as an OSC string")?.into()), value)
        }
        (Argument::Song, _) => (Control::Song(song(named, name, args)?), value),
        (Argument::Number(_, make, _), Some(&[number])) => return Ok(Some(make(target, number))),
        (Argument::Number(..), _) => return Err("one finite number, as an OSC int or float and not as text"),
        (Argument::Loop, Some(&[from, to])) => return Ok(Some(Control::Loop(Beat(from), Beat(to)))),
        (Argument::Loop, _) => return Err("two finite numbers: the first beat, and the beat after the last"),
    };
    Ok(Some(control).filter(|control| *control == Control::Panic || is_press(value)))
}

fn song(named: Option<&str>, name: Option<&str>, args: &[OscType]) -> Result<SongChoice, &'static str> {
    match (named.and_then(|it| it.parse().ok()), name, args.first().and_then(number)) {
        (Some(number), ..) => Ok(SongChoice::Number(number)),
        (_, Some(name), _) => Ok(SongChoice::Name(name.into())),
        (.., Some(number)) if number >= 1.0 && number.fract() == 0.0 => {
            Ok(SongChoice::Number(number as usize))
        }
        _ => Err("a song's name, or its whole number from 1"),
    }
}

/// A button that sends several arguments has its value last.
fn is_press(args: &[OscType]) -> bool {
    match args.last() {
        Some(OscType::String(word)) => !["0", "0.0", "false", "off"].contains(&word.to_lowercase().as_str()),
        Some(&OscType::Bool(is_on)) => is_on,
        last => last.and_then(number) != Some(0.0),
    }
}

fn number(argument: &OscType) -> Option<f64> {
    match *argument {
        OscType::Int(whole) => Some(whole.into()),
        OscType::Long(whole) => Some(whole as f64),
        OscType::Float(number) => Some(number.into()),
        OscType::Double(number) => Some(number),
        _ => None,
    }
    .filter(|number| number.is_finite())
}
