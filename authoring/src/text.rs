//! Text files as people's programs save them.

use std::borrow::Cow;

use player_profiles::json::{Value, to_utf8};
use player_profiles::{Error, Result, require};

/// Reads UTF-8 or UTF-16, and takes anything else for Latin-1, which leaves the numbers as they are.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let latin_1 = |bytes: &[u8]| bytes.iter().copied().map(char::from).collect::<String>();
    let text = match to_utf8(bytes)? {
        Cow::Borrowed(bytes) => str::from_utf8(bytes).map_or_else(|_| latin_1(bytes).into(), Cow::Borrowed),
        Cow::Owned(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
    };
    require!(!text.trim().is_empty(), "the file is empty");
    Ok(text)
}

/// The lines that are not blank, each with its number from 1. They may end in LF, CRLF or CR.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    // Joined files have a mark in the middle, and DOS ends one with Ctrl-Z.
    let is_litter = |c: char| matches!(c, '\u{feff}' | '\u{200b}' | '\x1a');
    let lines = text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
    (1..).zip(lines.map(move |line| line.trim_matches(is_litter))).filter(|(_, line)| !line.trim().is_empty())
}

pub(crate) fn at_line(line: usize, cause: impl Into<String>) -> Error {
    Error::malformed(cause).within(format!("line {line}"))
}

/// A user's text, made short and safe for a terminal.
pub(crate) fn quoted(text: &str) -> String {
    Value::from(text).describe()
}
