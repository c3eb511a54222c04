//! The options of `camera` and `simulate`.

use serde::Serialize;

#[derive(clap::Subcommand, Serialize)]
#[serde(tag = "command", rename_all = "kebab-case")]
pub(crate) enum StagingCommand {
    /// Camera
    Camera {},
    /// Simulate
    Simulate {},
}
