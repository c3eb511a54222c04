//! `player blender`. Each option reaches the Python function of its command under its own name.

mod animator;
mod baking;
mod bridge;
mod dayz;
mod passes;
mod posing;
mod staging;

use std::io;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use player_blender::Interrupt;
use player_documents::file;
use player_documents::json::Value;

use self::animator::AnimatorCommand;
use self::baking::BakingCommand;
use self::bridge::BridgeCommand;
use self::dayz::DayzCommand;
use self::passes::PassesCommand;
use self::posing::PosingCommand;
use self::staging::StagingCommand;
use crate::{report, signals};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Write the extension as a zip, to install from Blender's preferences
    Extension {
        #[arg(long, value_name = "FILE", default_value = "player_receiver.zip")]
        output: PathBuf,
        /// Replace the output if it exists
        #[arg(long)]
        overwrite: bool,
    },
    #[command(flatten)]
    Bridge(BridgeCommand),
    #[command(flatten)]
    Animator(AnimatorCommand),
    #[command(flatten)]
    Baking(BakingCommand),
    #[command(flatten)]
    Posing(PosingCommand),
    #[command(flatten)]
    Passes(PassesCommand),
    #[command(flatten)]
    Staging(StagingCommand),
    #[command(flatten)]
    Dayz(DayzCommand),
}

pub(crate) fn run(command: &Command) -> Result<ExitCode> {
    let result = match command {
        Command::Extension { output, overwrite } => write_extension(output, *overwrite),
        Command::Bridge(command @ BridgeCommand::Record { .. }) => in_blender(command, Interrupt::Finish),
        Command::Bridge(command) => in_blender(command, Interrupt::Kill),
        Command::Animator(command) => in_blender(command, Interrupt::Kill),
        Command::Baking(command) => in_blender(command, Interrupt::Kill),
        Command::Posing(command) => in_blender(command, Interrupt::Kill),
        Command::Passes(command) => in_blender(command, Interrupt::Kill),
        Command::Staging(command) => in_blender(command, Interrupt::Kill),
        Command::Dayz(command) => in_blender(command, Interrupt::Kill),
    }?;
    report::json(&result)?;
    // A failed gate is an answer, not bad input.
    let failed = matches!(result.get("passed"), Some(Value::Boolean(false)));
    Ok(ExitCode::from(u8::from(failed)))
}

fn in_blender(command: &impl serde::Serialize, on_ctrl_c: Interrupt) -> Result<Value> {
    signals::catch_interrupts();
    player_blender::run(command, |text| report::note(text), || signals::interrupted().then_some(on_ctrl_c))
}

fn write_extension(output: &Path, overwrite: bool) -> Result<Value> {
    let path = output.display().to_string();
    file::write(output, overwrite, |out| Ok(out.write_all(player_blender::EXTENSION)?))
        .context(path.clone())?;
    report::note(
        "to install it, drag it into Blender, or use Preferences > Get Extensions > Install from Disk",
    );
    Ok(Value::object([("path", path.into())]))
}

#[derive(clap::Args)]
pub(crate) struct Ask {
    #[arg(required = true, allow_hyphen_values = true)]
    protocol: Vec<std::ffi::OsString>,
}

pub(crate) fn answer(args: &Ask) -> Result<()> {
    player_blender::answer(&args.protocol[0].to_string_lossy(), io::stdin().lock(), io::stdout().lock())
}
