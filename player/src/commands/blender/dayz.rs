//! The options of `txa`.

use serde::Serialize;

#[derive(clap::Subcommand, Serialize)]
#[serde(tag = "command", rename_all = "kebab-case")]
pub(crate) enum DayzCommand {
    /// Txa
    Txa {},
}
