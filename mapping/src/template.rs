//! Text with placeholders, such as `/{bone}/{property}`.

use crate::Error;
use crate::selector::Names;

pub(crate) const PLACEHOLDERS: [&str; 6] = ["rig", "bone", "property", "axis", "name", "number"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Template(Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Part {
    Text(String),
    /// Its place in [`PLACEHOLDERS`].
    Placeholder(usize),
}

impl Template {
    pub fn text(mut text: &str) -> Result<Self, Error> {
        if text.contains('\0') {
            return Err(Error::Character('\0'));
        }
        let mut parts = Vec::new();
        while let Some((before, rest)) = text.split_once('{') {
            let (word, after) = rest.split_once('}').unwrap_or((rest, ""));
            let known = PLACEHOLDERS.iter().position(|known| known.eq_ignore_ascii_case(word));
            let known = known
                .filter(|_| rest.contains('}'))
                .ok_or_else(|| Error::Placeholder(format!("{{{:.40}", &rest[..rest.len() - after.len()])))?;
            parts.extend([Part::Text(before.into()), Part::Placeholder(known)]);
            text = after;
        }
        parts.push(Part::Text(text.into()));
        Ok(Self(parts))
    }

    /// What is typed may hold OSC's wildcards, for the receiver to match.
    pub fn address(text: &str) -> Result<Self, Error> {
        match text.chars().find(|&character| !character.is_ascii_graphic() || character == '#') {
            _ if !text.starts_with('/') => Err(Error::NoSlash),
            Some(character) => Err(Error::Character(character)),
            None => Self::text(text),
        }
    }

    pub(crate) fn fill(&self, rig: &str, names: &Names) -> String {
        self.join(rig, names, |name| name.replace('\0', ""))
    }

    /// A name from a file must not become a wildcard or another level, and an empty one leaves no empty level.
    pub(crate) fn fill_address(&self, rig: &str, names: &Names) -> String {
        let is_plain = |character: char| character.is_ascii_graphic() && !"#*,/?[]{}".contains(character);
        let filled = self.join(rig, names, |name| name.replace(|character| !is_plain(character), "_"));
        let levels: Vec<_> = filled.split('/').filter(|level| !level.is_empty()).collect();
        format!("/{}", levels.join("/"))
    }

    fn join(&self, rig: &str, names: &Names, clean: impl Fn(&str) -> String) -> String {
        let values = [rig, names.bone, names.property, &names.axis, names.name, &names.number.to_string()];
        let part = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::Placeholder(index) => clean(values[*index]),
        };
        self.0.iter().map(part).collect()
    }
}
