//! Results go to standard output, and everything else to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use player_profiles::json::Value;

pub(crate) fn json(value: &Value) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    value.write_indented(&mut out)?;
    out.flush()
}

pub(crate) fn note(message: impl Display) {
    let lines: Vec<_> = message.to_string().lines().map(printable).collect();
    // A closed terminal must not stop a show.
    let _ = writeln!(io::stderr(), "{}", lines.join("\n"));
}

pub(crate) fn warning(message: impl Display) {
    note(format_args!("warning: {message}"));
}

pub(crate) fn error(error: &anyhow::Error) {
    note(format_args!("error: {error:#}"));
}

/// Text from a file or the network, made unable to move the cursor or otherwise drive the terminal.
pub(crate) fn printable(text: &str) -> String {
    let reorders = |c: char| matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    text.chars()
        .map(|c| if c.is_control() || reorders(c) { c.escape_default().to_string() } else { c.into() })
        .collect()
}

/// To two decimals, without trailing zeros.
pub(crate) fn number(value: f64) -> String {
    ((value * 100.0).round() / 100.0 + 0.0).to_string()
}
