//! The list of commands.

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::commands::{
    beats, blender, channels, check, compile, dance, demo, devices, export, import, inspect, looping,
    monitor, package, play, profile, recording, rehearse, retarget, sample, schema, show, sources,
};

/// Makes a character dance to a song, on the beat, in a browser, in Blender or on a stage.
#[derive(Parser)]
#[command(name = "player", version, args_conflicts_with_subcommands = true, arg_required_else_help = true)]
#[command(
    subcommand_negates_reqs = true,
    after_help = "New here? Try `player demo`, or `player dance song.mp3`. Each command has its own --help."
)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Choreograph songs from your takes, write the show and play it
    Dance(Box<dance::Args>),
    /// Play a generated piece of music with a generated dance
    Demo(demo::Args),
    /// Run a show: a set list of songs, with clips on one or more rigs
    Show(show::Args),
    /// Open all that a show needs, and report every fault at once
    Check(check::Args),
    /// Run a whole show on virtual time, sending nothing
    Rehearse(rehearse::Args),
    /// Print the JSON Schema with which editors complete a show file
    Schema,
    /// List the audio outputs and inputs, and the MIDI ports
    Devices,
    /// Show what arrives on a pose stream's port
    Monitor(monitor::Args),
    /// Check a motion and print what it is, as JSON
    Inspect(inspect::Args),
    /// Print a motion's values at one pip, as JSON
    Sample(sample::Args),
    /// List the built-in Rigify profiles, as JSON
    Catalogue,
    /// Print a built-in profile
    Profile(profile::Args),
    /// Print a profile's channels, as CSV
    Channels(channels::Args),
    /// Write the Blender extension, or run its bridge without a window
    #[command(subcommand)]
    Blender(Box<blender::Command>),
    // Older extensions call the aliases, and are then told to update.
    #[command(hide = true, aliases = ["blender-rows", "blender-song"])]
    BlenderAsk(blender::Ask),
    /// Turn a BVH, FBX, glTF, VRMA or VMD take into a capture
    Import(import::Args),
    /// Put a take, a capture or a motion on a character
    Retarget(Box<retarget::Args>),
    /// Turn a capture into a motion, on beats
    Compile(Box<compile::Args>),
    /// Find the beats of a song or a take, or read them from a tempo file
    Beats(beats::Args),
    /// Cut whole beats out of a motion and close the seam
    Loop(looping::Args),
    /// Write a dance as GLB, VRMA or BVH, for other programs
    Export(Box<export::Args>),
    /// Write a motion's bare recording
    Recording(recording::Args),
    /// Make, check and install motion packages
    #[command(subcommand)]
    Package(package::Command),
    /// List where mocap can be had
    Sources,
    #[command(hide = true)]
    Manuals(crate::commands::manuals::Args),
}

impl Cli {
    pub(crate) fn described() -> clap::Command {
        crate::command_groups::add_to(crate::examples::add_to(Self::command()))
    }

    /// Exits with the help or the error, if that is what the words come to.
    pub(crate) fn from_command_line() -> Result<Self> {
        let words = player_documents::shell_words::own()?;
        let matches =
            Self::described().try_get_matches_from(words).unwrap_or_else(|error| with_a_tip(error).exit());
        Ok(Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()))
    }

    pub(crate) fn run(self) -> Result<ExitCode> {
        match self.command {
            None => play::run(self.play),
            Some(Command::Dance(args)) => dance::run(*args),
            Some(Command::Demo(args)) => demo::run(args),
            Some(Command::Show(args)) => show::run(args),
            Some(Command::Check(args)) => check::run(args),
            Some(Command::Rehearse(args)) => rehearse::run(&args),
            Some(Command::Schema) => schema::run(),
            Some(Command::Devices) => devices::run(),
            Some(Command::Monitor(args)) => monitor::run(&args),
            Some(Command::Inspect(args)) => inspect::run(&args),
            Some(Command::Sample(args)) => sample::run(&args),
            Some(Command::Catalogue) => profile::list(),
            Some(Command::Profile(args)) => profile::run(&args),
            Some(Command::Channels(args)) => channels::run(&args),
            Some(Command::Blender(command)) => return blender::run(&command),
            Some(Command::BlenderAsk(args)) => blender::answer(&args),
            Some(Command::Import(args)) => import::run(&args),
            Some(Command::Retarget(args)) => retarget::run(&args),
            Some(Command::Compile(args)) => compile::run(*args),
            Some(Command::Beats(args)) => beats::run(args),
            Some(Command::Loop(args)) => looping::run(args),
            Some(Command::Export(args)) => export::run(*args),
            Some(Command::Recording(args)) => recording::run(&args),
            Some(Command::Package(command)) => package::run(command),
            Some(Command::Sources) => sources::run(),
            Some(Command::Manuals(args)) => crate::commands::manuals::run(&args, &Self::described()),
        }?;
        Ok(ExitCode::SUCCESS)
    }
}

/// A file in place of a command is how many people first try a player.
fn with_a_tip(mut error: clap::Error) -> clap::Error {
    if error.get(ContextKind::InvalidSubcommand).is_some_and(|word| Path::new(&word.to_string()).exists()) {
        let tip = "`player dance SONG` dances to a song, `player show FILE` runs a show, and `player --motion FILE` plays a motion";
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}
