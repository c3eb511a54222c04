//! The list of commands.

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::commands::{
    blender, blender_rows, channels, demo, devices, inspect, monitor, play, profile, sample,
};

/// Plays a rig motion in time with a song, and streams its poses over OSC.
#[derive(Parser)]
#[command(name = "player", version, args_conflicts_with_subcommands = true, arg_required_else_help = true)]
#[command(subcommand_negates_reqs = true, after_help = EXAMPLES)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::Args,
}

const EXAMPLES: &str = "\
Examples:
  player demo
  player --motion dance.json --audio song.wav --bpm 124 --beat-zero 0.35 --click
  player --motion dance.json --audio song.flac --beat-map song.beats.json --loop --lead 30";

#[derive(Subcommand)]
enum Command {
    /// Play a generated piece of music with a generated dance
    Demo(demo::Args),
    /// List the audio outputs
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
    Blender(blender::Command),
    #[command(hide = true)]
    BlenderRows(blender_rows::Args),
}

impl Cli {
    pub(crate) fn run(self) -> Result<()> {
        match self.command {
            None => play::run(self.play),
            Some(Command::Demo(args)) => demo::run(args),
            Some(Command::Devices) => devices::run(),
            Some(Command::Monitor(args)) => monitor::run(&args),
            Some(Command::Inspect(args)) => inspect::run(&args),
            Some(Command::Sample(args)) => sample::run(&args),
            Some(Command::Catalogue) => profile::list(),
            Some(Command::Profile(args)) => profile::run(&args),
            Some(Command::Channels(args)) => channels::run(&args),
            Some(Command::Blender(command)) => blender::run(&command),
            Some(Command::BlenderRows(args)) => blender_rows::run(&args),
        }
    }
}
