//! `player blender`.

use std::io;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use player_authoring::outputs;
use player_blender::BlenderCommand;
use player_documents::json::Value;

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
    InBlender(BlenderCommand),
}

pub(crate) fn run(command: &Command) -> Result<ExitCode> {
    let result = match command {
        Command::Extension { output, overwrite } => write_extension(output, *overwrite),
        Command::InBlender(command) => in_blender(command),
    }?;
    report::json(&result)?;
    // A failed gate is an answer, not bad input.
    let failed = matches!(result.get("passed"), Some(Value::Boolean(false)));
    Ok(ExitCode::from(u8::from(failed)))
}

fn in_blender(command: &BlenderCommand) -> Result<Value> {
    signals::catch_interrupts();
    player_blender::run(command, |text| report::note(text), signals::interrupted)
}

fn write_extension(output: &Path, overwrite: bool) -> Result<Value> {
    outputs::bytes(output, overwrite, player_blender::EXTENSION)?;
    report::note(
        "to install it, drag it into Blender, or use Preferences > Get Extensions > Install from Disk",
    );
    Ok(Value::object([("path", output.display().to_string().into())]))
}

#[derive(clap::Args)]
pub(crate) struct Ask {
    #[arg(required = true, allow_hyphen_values = true)]
    protocol: Vec<std::ffi::OsString>,
}

pub(crate) fn answer(args: &Ask) -> Result<()> {
    player_blender::answer(&args.protocol[0].to_string_lossy(), io::stdin().lock(), io::stdout().lock())
}
