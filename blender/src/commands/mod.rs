//! The extension's commands. Each option reaches the Python function of its command under its own name.

mod animator;
mod baking;
mod bridge;
mod dayz;
mod passes;
mod posing;
mod staging;
mod values;

use clap::{ArgMatches, Command, Error, FromArgMatches, Subcommand};
use serde::Serialize;

#[derive(Subcommand, Serialize)]
#[serde(untagged)]
enum AnyCommand {
    #[command(flatten)]
    Bridge(bridge::BridgeCommand),
    #[command(flatten)]
    Baking(baking::BakingCommand),
    #[command(flatten)]
    Animator(animator::AnimatorCommand),
    #[command(flatten)]
    Posing(posing::PosingCommand),
    #[command(flatten)]
    Passes(passes::PassesCommand),
    #[command(flatten)]
    Staging(staging::StagingCommand),
    #[command(flatten)]
    Dayz(dayz::DayzCommand),
}

/// One command with its options, as clap reads it and [`run`](crate::run) passes it on. Only Python looks inside.
#[derive(Serialize)]
pub struct BlenderCommand(Box<AnyCommand>);

impl BlenderCommand {
    /// Whether Ctrl-C asks for its result, as for a recording. Any other command is ended at once.
    pub(crate) fn finishes_when_interrupted(&self) -> bool {
        matches!(*self.0, AnyCommand::Bridge(bridge::BridgeCommand::Record { .. }))
    }
}

impl FromArgMatches for BlenderCommand {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        FromArgMatches::from_arg_matches(matches).map(Self)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        self.0.update_from_arg_matches(matches)
    }
}

impl Subcommand for BlenderCommand {
    fn augment_subcommands(command: Command) -> Command {
        AnyCommand::augment_subcommands(command)
    }

    fn augment_subcommands_for_update(command: Command) -> Command {
        AnyCommand::augment_subcommands_for_update(command)
    }

    fn has_subcommand(name: &str) -> bool {
        AnyCommand::has_subcommand(name)
    }
}
