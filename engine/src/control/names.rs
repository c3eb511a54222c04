//! Matching the names that an operator gives to those of the show.

use crate::{NameKind, Refusal};

const MAX_NAMES_LISTED: usize = 8;

/// The place of a name that the operator gave. Letter case counts only if it must, and `_` can stand for what
/// an OSC address may not hold.
pub(crate) fn find<'a>(
    kind: NameKind,
    wanted: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, Refusal> {
    let loosely = || names.clone().position(|name| name.to_lowercase() == wanted.trim().to_lowercase());
    let stands_for = |(given, own): (char, char)| {
        given.to_lowercase().eq(own.to_lowercase()) || (given == '_' && !own.is_ascii_alphanumeric())
    };
    let is_spelt = |name: &str| {
        name.chars().count() == wanted.chars().count() && wanted.chars().zip(name.chars()).all(stands_for)
    };
    let as_in_an_address = || names.clone().position(is_spelt);
    let found = names.clone().position(|name| name == wanted).or_else(loosely).or_else(as_in_an_address);
    found.filter(|_| !wanted.is_empty()).ok_or_else(|| {
        let mut known: Vec<_> = names.filter(|name| !name.is_empty()).map(String::from).collect();
        known.dedup();
        known.truncate(MAX_NAMES_LISTED);
        Refusal::NoSuchName(kind, wanted.into(), known)
    })
}
