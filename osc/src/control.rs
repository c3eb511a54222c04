//! The messages that operate the player.

use player_motion::{Beat, Seconds};
use rosc::{OscMessage, OscPacket, OscType};

/// A longer datagram is refused unread.
pub const MAX_CONTROL_DATAGRAM: usize = 1536;
const MAX_BUNDLE_DEPTH: usize = 4;
const BUNDLE: &[u8] = b"#bundle\0";
const TIME_TAG_BYTES: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub enum SongChoice {
    /// From 1.
    Number(usize),
    Name(String),
}

/// Its numbers are finite, but may be out of range.
#[derive(Clone, Debug, PartialEq)]
pub enum Control {
    Play,
    Pause,
    Stop,
    Go,
    Panic,
    Quit,
    Seek(Seconds),
    SeekBeat(Beat),
    Song(SongChoice),
    Section(String),
    Loop(Beat, Beat),
    ReleaseLoop,
    Lead(Seconds),
    Volume(f32),
    Launch {
        rig: String,
        clip: String,
    },
    /// A stored pose to put over the dance, or `None` to release it.
    Hold {
        rig: String,
        pose: Option<String>,
    },
    OutputLead {
        output: String,
        lead: Seconds,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ControlError {
    #[error("not an OSC packet")]
    Malformed,
    #[error("a datagram of more than {MAX_CONTROL_DATAGRAM} bytes")]
    TooLarge,
    #[error("bundles nested more than {MAX_BUNDLE_DEPTH} deep")]
    TooDeep,
    #[error("{0} is not an address that the player knows")]
    UnknownAddress(String),
    #[error("{address} takes {wanted}")]
    Arguments { address: String, wanted: &'static str },
}

impl Control {
    /// Every command in a datagram, or none if any part of it is wrong. Time tags are ignored, because
    /// two computers' clocks seldom agree.
    pub fn decode(datagram: &[u8]) -> Result<Vec<Self>, ControlError> {
        if datagram.len() > MAX_CONTROL_DATAGRAM {
            return Err(ControlError::TooLarge);
        }
        let mut controls = Vec::new();
        unpack(datagram, 0, &mut controls)?;
        Ok(controls)
    }

    /// `None` for a button's release.
    fn from_message(OscMessage { addr: address, args }: OscMessage) -> Result<Option<Self>, ControlError> {
        let wrong = |wanted| ControlError::Arguments { address: address.clone(), wanted };
        let numbers: Option<Vec<f64>> = args.iter().map(number).collect();
        let trigger = |control| match (&args[..], numbers.as_deref()) {
            ([OscType::Bool(false)], _) | (_, Some([0.0])) => Ok(None),
            ([OscType::Bool(true) | OscType::Inf | OscType::Nil], _) | (_, Some([] | [_])) => {
                Ok(Some(control))
            }
            _ => Err(wrong("no argument, or a button's 1 or 0")),
        };
        let one_number = || match numbers.as_deref() {
            Some(&[number]) => Ok(number),
            _ => Err(wrong("one finite number, as an OSC int or float and not as text")),
        };
        let name = || match &args[..] {
            [OscType::String(name)] => Ok(name.clone()),
            _ => Err(wrong("one name, as an OSC string")),
        };
        Ok(Some(match address.split('/').collect::<Vec<_>>()[..] {
            ["", "player", "play"] => return trigger(Self::Play),
            ["", "player", "pause"] => return trigger(Self::Pause),
            ["", "player", "stop"] => return trigger(Self::Stop),
            ["", "player", "go"] => return trigger(Self::Go),
            ["", "player", "panic"] => return trigger(Self::Panic),
            ["", "player", "quit"] => return trigger(Self::Quit),
            ["", "player", "loop", "release"] => return trigger(Self::ReleaseLoop),
            ["", "player", "seek"] | ["", "player", "seek", "seconds"] => Self::Seek(Seconds(one_number()?)),
            ["", "player", "seek", "beat"] => Self::SeekBeat(Beat(one_number()?)),
            ["", "player", "section"] => Self::Section(name()?),
            ["", "player", "lead"] => Self::Lead(Seconds(one_number()? / 1e3)),
            ["", "player", "volume"] => Self::Volume(one_number()? as f32),
            ["", "player", "song"] => Self::Song(match (name(), one_number()) {
                (Ok(name), _) => SongChoice::Name(name),
                (_, Ok(number)) if number >= 1.0 && number.fract() == 0.0 => {
                    SongChoice::Number(number as usize)
                }
                _ => return Err(wrong("a song's name, or its whole number from 1")),
            }),
            ["", "player", "loop"] | ["", "player", "loop", "beats"] => match numbers.as_deref() {
                Some(&[from, to]) => Self::Loop(Beat(from), Beat(to)),
                _ => return Err(wrong("two finite numbers: the first beat, and the beat after the last")),
            },
            ["", "rig", rig, "launch"] => Self::Launch { rig: rig.into(), clip: name()? },
            ["", "rig", rig, "hold"] => Self::Hold { rig: rig.into(), pose: Some(name()?) },
            ["", "rig", rig, "release"] => return trigger(Self::Hold { rig: rig.into(), pose: None }),
            ["", "output", output, "lead"] => {
                Self::OutputLead { output: output.into(), lead: Seconds(one_number()? / 1e3) }
            }
            _ => return Err(ControlError::UnknownAddress(address)),
        }))
    }
}

/// Bundles are opened here because rosc recurses without a limit, and passes over a cut element.
fn unpack(packet: &[u8], depth: usize, controls: &mut Vec<Control>) -> Result<(), ControlError> {
    let Some(bundle) = packet.strip_prefix(BUNDLE) else {
        let is_message = packet.starts_with(b"/");
        // Early senders leave out the type tags of a message that has no arguments.
        let bare = std::str::from_utf8(packet)
            .ok()
            .map(|text| text.trim_end_matches('\0'))
            .filter(|it| !it.contains('\0'));
        let message = match (is_message.then(|| rosc::decoder::decode_udp(packet)), bare) {
            (Some(Ok(([], OscPacket::Message(message)))), _) => message,
            (Some(_), Some(address)) if address.len() < packet.len() => {
                OscMessage { addr: address.into(), args: Vec::new() }
            }
            _ => return Err(ControlError::Malformed),
        };
        controls.extend(Control::from_message(message)?);
        return Ok(());
    };
    if depth == MAX_BUNDLE_DEPTH {
        return Err(ControlError::TooDeep);
    }
    let mut elements = bundle.get(TIME_TAG_BYTES..).ok_or(ControlError::Malformed)?;
    while !elements.is_empty() {
        let (size, rest) = elements.split_first_chunk().ok_or(ControlError::Malformed)?;
        let (element, rest) =
            rest.split_at_checked(u32::from_be_bytes(*size) as usize).ok_or(ControlError::Malformed)?;
        unpack(element, depth + 1, controls)?;
        elements = rest;
    }
    Ok(())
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
