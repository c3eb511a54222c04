//! Parsers of the options' values, which reach Python as plain numbers and words.

use clap::builder::PossibleValuesParser;
use player_documents::json::Choice;
pub(super) use player_motion::typed::finite;
use player_motion::typed::{TEMPI, in_range, time};

/// One of the words that documents use, which `--help` then lists.
pub(super) fn word<T: Choice>() -> PossibleValuesParser {
    PossibleValuesParser::new(T::WORDS.iter().map(|(_, word)| word))
}

pub(super) fn rate(text: &str) -> Result<f64, String> {
    in_range(finite(text)?, &TEMPI)
}

pub(super) fn seconds(text: &str) -> Result<f64, String> {
    time(text).map(|time| time.0)
}
