//! `player sources`.

use std::io::{self, IsTerminal, Write};

use anyhow::Result;

use crate::report;

/// A table for a person, and JSON for a program.
pub(crate) fn run() -> Result<()> {
    let (list, mut out) = (player_authoring::sources::list(), io::stdout());
    Ok(if out.is_terminal() {
        report::ignore_closed_pipe(write!(out, "{list}"))
    } else {
        report::json(&list)
    }?)
}
