//! The `player` command.

mod cli;
mod command_groups;
mod commands;
mod examples;
mod progress;
mod report;
mod signals;
mod values;

use std::process::ExitCode;

use anyhow::Context;

fn main() -> ExitCode {
    let run = |cli: cli::Cli| signals::watch().context("cannot catch Ctrl-C").and_then(|()| cli.run());
    cli::Cli::from_command_line().and_then(run).unwrap_or_else(|error| {
        report::error(&error);
        report::status(&error).into()
    })
}
