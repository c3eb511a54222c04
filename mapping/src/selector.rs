//! How users name the values that they want.

use std::ops::RangeInclusive;
use std::str::FromStr;

use player_profiles::{Channel, Profile};
use wildmatch::WildMatch;

use crate::Error;

/// Longer than any name, and it bounds the work of matching.
const LONGEST_PATTERN: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    /// A column of the pose.
    Channel(usize),
    Beat,
    Bar,
    Phase,
    BarPhase,
    Tempo,
}

const CLOCK: [(Source, &str); 5] = [
    (Source::Beat, "beat"),
    (Source::Bar, "bar"),
    (Source::Phase, "phase"),
    (Source::BarPhase, "bar_phase"),
    (Source::Tempo, "tempo"),
];

/// What a source is called, in patterns and in addresses.
pub(crate) struct Names<'a> {
    pub name: &'a str,
    pub bone: &'a str,
    pub property: &'a str,
    /// Empty for a property that is one value.
    pub axis: String,
    pub number: usize,
}

impl Source {
    pub(crate) fn names(self, profile: &Profile) -> Names<'_> {
        let Self::Channel(column) = self else {
            let word = CLOCK.iter().find(|(source, _)| *source == self).map_or("", |(_, word)| word);
            return Names { name: word, bone: "clock", property: word, axis: String::new(), number: 0 };
        };
        let channel = &profile.channels()[column];
        let (name, bone) = (channel.name.as_str(), &channel.bone);
        Names { name, bone, property: channel.property(), axis: axis(channel), number: column + 1 }
    }
}

fn axis(channel: &Channel) -> String {
    let letters: &[&str] = match channel.data_path.as_str() {
        "location" | "scale" | "rotation_euler" => &["x", "y", "z"],
        "rotation_quaternion" | "rotation_axis_angle" => &["w", "x", "y", "z"],
        _ => &[],
    };
    let Ok(index) = usize::try_from(channel.array_index) else { return String::new() };
    letters.get(index).map_or_else(|| index.to_string(), |letter| (*letter).into())
}

/// `267`, `10-20`, `@beat`, a channel's name, or `bone/property/axis` with its end left off. Names take `*` and `?`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selector(Kind);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Kind {
    Numbers(RangeInclusive<usize>),
    Clock(Source),
    Pattern(String),
}

impl FromStr for Selector {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        if let Some(word) = text.strip_prefix('@') {
            let found = CLOCK.iter().find(|(_, known)| known.eq_ignore_ascii_case(word));
            return found
                .map(|(source, _)| Self(Kind::Clock(*source)))
                .ok_or_else(|| Error::Clock(text.into()));
        }
        if !text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-') {
            return Ok(Self(Kind::Pattern(text.chars().take(LONGEST_PATTERN).collect())));
        }
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        match (first.parse(), last.parse()) {
            (Ok(first @ 1..), Ok(last)) if first <= last => Ok(Self(Kind::Numbers(first..=last))),
            _ => Err(Error::Numbers),
        }
    }
}

impl Selector {
    /// In the profile's order, and never empty.
    pub(crate) fn select(&self, profile: &Profile) -> Result<Vec<Source>, Error> {
        let count = profile.channels().len();
        match &self.0 {
            Kind::Clock(source) => Ok(vec![*source]),
            Kind::Numbers(numbers) if *numbers.end() > count => {
                Err(Error::NoSuchNumber { number: *numbers.end(), model: profile.model().into(), count })
            }
            Kind::Numbers(numbers) => Ok(numbers.clone().map(|number| Source::Channel(number - 1)).collect()),
            Kind::Pattern(pattern) => {
                // Letter case counts only where it tells two bones apart.
                let found = [WildMatch::new, WildMatch::new_case_insensitive]
                    .into_iter()
                    .map(|compile| matching(pattern, compile, profile))
                    .find(|sources| !sources.is_empty());
                found.ok_or_else(|| no_match(pattern, profile))
            }
        }
    }
}

fn matching(pattern: &str, compile: fn(&str) -> WildMatch, profile: &Profile) -> Vec<Source> {
    let (whole, parts): (_, Vec<_>) = (compile(pattern), pattern.splitn(3, '/').map(compile).collect());
    let sources = (0..profile.channels().len()).map(Source::Channel);
    let by_bone = |source: &Source| {
        let Names { bone, property, axis, .. } = source.names(profile);
        let fits =
            |axis: &str| parts.iter().zip([bone, property, axis]).all(|(part, name)| part.matches(name));
        let index = |column: usize| usize::try_from(profile.channels()[column].array_index).ok();
        fits(&axis)
            || matches!(*source, Source::Channel(column) if index(column).is_some_and(|it| fits(&it.to_string())))
    };
    let found: Vec<_> = sources.clone().filter(by_bone).collect();
    if found.is_empty() {
        sources.filter(|it| whole.matches(it.names(profile).name)).collect()
    } else {
        found
    }
}

fn no_match(pattern: &str, profile: &Profile) -> Error {
    let depth = pattern.matches('/').count();
    let paths = (0..profile.channels().len()).map(|column| {
        let Names { bone, property, axis, .. } = Source::Channel(column).names(profile);
        [bone, property, &axis][..=depth.min(2)].join("/").trim_end_matches('/').to_owned()
    });
    let typed: String = pattern.to_lowercase().chars().take(64).collect();
    let nearest = paths.min_by_key(|path| strsim::levenshtein(&path.to_lowercase(), &typed));
    let advice =
        format!("the nearest is {:?}, and `player channels` lists them", nearest.unwrap_or_default());
    Error::NoMatch { pattern: pattern.into(), model: profile.model().into(), advice }
}
