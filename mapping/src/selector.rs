//! How users name the values that they want.

use std::ops::RangeInclusive;
use std::str::FromStr;

use player_documents::{by_likeness, nearest};
use player_profiles::{Channel, Profile};
use wildmatch::WildMatch;

use crate::Error;
use crate::joint_selector::{JointSelector, JointValue, LONGEST_PATTERN};

/// One value that an output can send: a channel, a joint's place or speed, or a part of the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MappedValue {
    /// A column of the pose.
    Channel(usize),
    Joint(JointValue),
    Beat,
    Bar,
    Phase,
    BarPhase,
    Tempo,
}

const CLOCK: [(MappedValue, &str); 5] = [
    (MappedValue::Beat, "beat"),
    (MappedValue::Bar, "bar"),
    (MappedValue::Phase, "phase"),
    (MappedValue::BarPhase, "bar_phase"),
    (MappedValue::Tempo, "tempo"),
];

/// What a value is called, in patterns and in addresses.
#[derive(Default)]
pub(crate) struct MappedNames<'a> {
    pub name: &'a str,
    pub bone: &'a str,
    pub property: &'a str,
    pub escaped_property: &'a str,
    /// A letter if the property has them, or else the index.
    pub axis: String,
    /// Empty for a property that is one value.
    pub index: String,
    pub number: usize,
}

impl MappedValue {
    pub(crate) fn names(self, profile: &Profile) -> MappedNames<'_> {
        if let Self::Joint(value) = self {
            let [bone, property, axis] = value.names(profile);
            return MappedNames {
                name: bone,
                bone,
                property,
                escaped_property: property,
                axis: axis.into(),
                ..Default::default()
            };
        }
        let Self::Channel(column) = self else {
            let name = CLOCK.iter().find(|(value, _)| *value == self).map_or("", |(_, word)| word);
            return MappedNames {
                name,
                bone: "clock",
                property: name,
                escaped_property: name,
                ..Default::default()
            };
        };
        let Channel { name, bone, property, array_index, .. } = &profile.channels()[column];
        let letter = usize::try_from(*array_index).ok().and_then(|index| property.axes().get(index));
        let index = if *array_index < 0 { String::new() } else { array_index.to_string() };
        MappedNames {
            name: name.as_str(),
            bone,
            property: property.name(),
            escaped_property: property.escaped_name(),
            axis: letter.map_or_else(|| index.clone(), |&letter| letter.into()),
            index,
            number: column + 1,
        }
    }
}

/// `267`, `10-20`, `@beat`, `@at/hand.R`, a channel's name, or `bone/property/axis` with its end left off. Names take `*` and `?`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selector(SelectorKind);

#[derive(Clone, Debug, PartialEq, Eq)]
enum SelectorKind {
    Numbers(RangeInclusive<usize>),
    Clock(MappedValue),
    Joints(JointSelector),
    Pattern(String),
}

impl FromStr for Selector {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        if let Some(word) = text.strip_prefix('@') {
            if let Some(joints) = JointSelector::parse(&String::from_iter(word.chars().take(LONGEST_PATTERN)))
            {
                return Ok(Self(SelectorKind::Joints(joints)));
            }
            let found = CLOCK.iter().find(|(_, known)| known.eq_ignore_ascii_case(word));
            return found
                .map(|(value, _)| Self(SelectorKind::Clock(*value)))
                .ok_or_else(|| Error::Clock(text.into()));
        }
        if !text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-') {
            return Ok(Self(SelectorKind::Pattern(text.chars().take(LONGEST_PATTERN).collect())));
        }
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        match (first.parse(), last.parse()) {
            (Ok(first @ 1..), Ok(last)) if first <= last => Ok(Self(SelectorKind::Numbers(first..=last))),
            _ => Err(Error::Numbers),
        }
    }
}

impl Selector {
    /// In the profile's order, and never empty.
    pub(crate) fn select(&self, profile: &Profile) -> Result<Vec<MappedValue>, Error> {
        let count = profile.channels().len();
        match &self.0 {
            SelectorKind::Clock(value) => Ok(vec![*value]),
            SelectorKind::Joints(joints) => {
                Ok(joints.select(profile)?.into_iter().map(MappedValue::Joint).collect())
            }
            SelectorKind::Numbers(numbers) if *numbers.end() > count => {
                Err(Error::NoSuchNumber(*numbers.end(), profile.model().into(), count))
            }
            SelectorKind::Numbers(numbers) => {
                Ok(numbers.clone().map(|number| MappedValue::Channel(number - 1)).collect())
            }
            SelectorKind::Pattern(pattern) => {
                // Letter case counts only where it tells two bones apart.
                let found = [WildMatch::new, WildMatch::new_case_insensitive]
                    .into_iter()
                    .map(|compile| matching(pattern, compile, profile))
                    .find(|values| !values.is_empty());
                found.ok_or_else(|| no_match(pattern, profile))
            }
        }
    }
}

/// The channels whose bone, property and axis fit the pattern, or else those whose own name does.
fn matching(pattern: &str, compile: fn(&str) -> WildMatch, profile: &Profile) -> Vec<MappedValue> {
    let (whole, parts): (_, Vec<_>) = (compile(pattern), pattern.splitn(3, '/').map(compile).collect());
    let by_bone = |it: &MappedNames| {
        let spellings = [[it.bone; 2], [it.property, it.escaped_property], [&it.axis, &it.index]];
        parts.iter().zip(spellings).all(|(part, [one, other])| part.matches(one) || part.matches(other))
    };
    let found: Vec<_> = channels(profile).filter(|it| by_bone(&it.names(profile))).collect();
    match found.is_empty() {
        true => channels(profile).filter(|it| whole.matches(it.names(profile).name)).collect(),
        false => found,
    }
}

fn channels(profile: &Profile) -> impl Iterator<Item = MappedValue> {
    (0..profile.channels().len()).map(MappedValue::Channel)
}

fn no_match(pattern: &str, profile: &Profile) -> Error {
    let depth = pattern.matches('/').count().min(2);
    let path = |it: MappedNames| [it.bone, it.property, &it.axis][..=depth].join("/");
    let clock = CLOCK.iter().map(|(_, word)| format!("@{word}"));
    let clock = clock.filter(|it| nearest(pattern, [&it[1..]]).is_some());
    let paths: Vec<_> = channels(profile).map(|it| path(it.names(profile))).chain(clock).collect();
    let likely = by_likeness(pattern, paths.iter().map(|path| path.trim_end_matches('/')))[0];
    Error::NoMatch(pattern.into(), profile.model().into(), likely.into())
}
