//! `player rehearse`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use player_authoring::{inputs, outputs};
use player_documents::{Error, file};
use player_engine::transcribe;
use player_show::{DEFAULT_FORMAT, SongLoader};

use crate::report;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The show file, or the folder that has it as show.toml
    #[arg(value_parser = crate::values::show_file())]
    file: PathBuf,
    /// Write each datagram as a line: its time in seconds, its output's number, its address, and its bytes in hexadecimal
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace an output that exists
    #[arg(long)]
    overwrite: bool,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let (plan, findings) = player_show::read(&args.file)?;
    findings.verdict()?.iter().for_each(report::warning);
    if let Some(path) = &args.output {
        outputs::keep_apart(path, plan.files().map(|(_, path)| path).chain([args.file.as_path()]))?;
    }
    let (programme, warnings) = SongLoader::new(plan).start(|| DEFAULT_FORMAT, &mut |_, _| {})?;
    warnings.iter().for_each(report::warning);
    let rehearse = |out: Option<&mut dyn Write>| transcribe(programme, out, report::note);
    let Some(path) = &args.output else {
        return Ok(report::json(&rehearse(None)?)?);
    };
    // A fault of the show must stop the file from being kept, but is not the file's own.
    let mut outcome = None;
    let written = file::write(path, args.overwrite, |out| {
        outcome
            .insert(rehearse(Some(out)))
            .as_ref()
            .map(drop)
            .map_err(|error| Error::malformed(error.to_string()))
    });
    let totals = outcome.filter(|it| !it.as_ref().is_err_and(|error| error.is::<io::Error>())).transpose()?;
    inputs::named(path, written)?;
    Ok(report::json(&totals)?)
}
