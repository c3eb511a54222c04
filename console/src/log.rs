//! Lines on standard error.

use std::fmt::Display;
use std::io::{self, Write};

use player_documents::printable;

/// Always one line, whatever the names in the message hold.
pub fn note(message: impl Display) {
    // A closed terminal must not stop a show.
    let _ = io::stderr().write_all(format!("{}\n", printable(&message.to_string())).as_bytes());
}

/// As [`note`], marked as a warning.
pub fn warning(message: impl Display) {
    note(format_args!("warning: {message}"));
}
