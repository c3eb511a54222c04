//! Results go to standard output, and everything else to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

pub(crate) use player_console::{note, warning};
use player_documents::Faults;
use player_documents::json::write_indented;
pub(crate) use player_documents::{number, printable};
use serde::Serialize;

pub(crate) fn json(answer: &impl Serialize) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    ignore_closed_pipe(write_indented(answer, &mut out).and_then(|()| out.flush()))
}

pub(crate) fn line(text: impl Display) -> io::Result<()> {
    ignore_closed_pipe(writeln!(io::stdout(), "{text}"))
}

/// A reader such as `head` closes the pipe once it has seen enough. The command goes on, so that its exit status
/// is still its verdict.
pub(crate) fn ignore_closed_pipe(written: io::Result<()>) -> io::Result<()> {
    const PIPE_NOT_CONNECTED: i32 = 233;
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        Err(error) if cfg!(windows) && error.raw_os_error() == Some(PIPE_NOT_CONNECTED) => Ok(()),
        other => other,
    }
}

pub(crate) fn error(error: &anyhow::Error) {
    let Some(Faults { each, details }) = error.downcast_ref() else {
        return note(format_args!("error: {error:#}"));
    };
    each.iter().for_each(|fault| note(format_args!("error: {fault}")));
    details.iter().for_each(note);
}

/// The exit status: 2 for bad input, and 1 for a failure while playing.
pub(crate) fn status(error: &anyhow::Error) -> u8 {
    if error.is::<player_audio::DeviceFault>() || error.is::<player_engine::Alarm>() { 1 } else { 2 }
}
