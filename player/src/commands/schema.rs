//! `player schema`.

use std::io::{self, Write};

use anyhow::Result;

use crate::report;

pub(crate) fn run() -> Result<()> {
    let schema = include_bytes!("../../../docs/show.schema.json");
    Ok(report::ignore_closed_pipe(io::stdout().write_all(schema))?)
}
