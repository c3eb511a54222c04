//! One of the extension's commands, in a Blender process of its own.
//!
//! The two sides share a temporary folder. Blender reads `request.json`, and adds a line of JSON to
//! `replies.jsonl` for each note and for its result. What it prints goes to `log`, which is shown only if it crashes.
//! It adds each module that it compiles to `bytecode`, which the next command gets from the cache.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result, anyhow, bail};
use player_documents::json::{self, Value};
use player_documents::{CacheEntry, Faults};

use crate::commands::BlenderCommand;
use crate::find;

/// The extension as a zip, ready to install. It is GPL-3.0-or-later, and carries its own licence.
pub const EXTENSION: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/player_receiver.zip"));

const LOG_LINES_SHOWN: usize = 30;

/// Blocks until Blender ends, and returns the command's result.
///
/// `note` gets each line for the user as it comes. `is_interrupted` is polled every 10 ms, and must stay true once it is.
/// The extension asks its questions of the running program, which must pass `blender-ask` to [`answer`](crate::answer).
pub fn run(
    command: &BlenderCommand,
    mut note: impl FnMut(&str),
    is_interrupted: impl Fn() -> bool,
) -> Result<Value> {
    let player = env::current_exe().context("cannot tell where this program is")?;
    let request = serde_json::to_vec(&(player, command)).context("Blender cannot be given that")?;
    let program = find::blender()?;
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let folder = scratch.path();
    let cache = CacheEntry::new("bytecode", EXTENSION);
    let bytecode: Vec<u8> = cache.as_ref().and_then(CacheEntry::read).unwrap_or_default();
    for (name, bytes) in [
        ("extension.zip", EXTENSION),
        ("launch.py", include_bytes!("launch.py")),
        ("bytecode", &bytecode),
        ("request.json", &request),
        ("replies.jsonl", b""),
    ] {
        fs::write(folder.join(name), bytes).with_context(|| folder.display().to_string())?;
    }

    let mut replies = BufReader::new(File::open(folder.join("replies.jsonl"))?);
    let mut child = start(&program, folder)
        .map_err(|error| anyhow!("{} does not start: {error}; {}", program.display(), find::ADVICE))?;
    let (mut line, mut last) = (Vec::new(), Value::Null);
    let status = loop {
        // Checked before reading, so that the last read sees all that Blender wrote.
        let ended = child.try_wait()?;
        while replies.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            last = json::parse(&std::mem::take(&mut line)).unwrap_or(Value::Null);
            if let Some(Value::Text(text)) = last.get("note") {
                note(text);
            }
        }
        match (ended, is_interrupted()) {
            (Some(status), _) => break status,
            (_, true) if command.finishes_when_interrupted() => fs::write(folder.join("interrupt"), "")?,
            (_, true) => child.kill()?,
            (_, false) => {}
        }
        thread::sleep(Duration::from_millis(10));
    };

    // One that was killed may have left the file half written.
    let compiled = fs::read(folder.join("bytecode")).ok().filter(|it| status.success() && *it != bytecode);
    let _ = cache.zip(compiled).map(|(cache, compiled)| cache.write(&compiled));

    let program = program.display();
    match (last.get("result"), last.get("refusal"), last.get("unfit")) {
        (Some(result), ..) => Ok(result.clone()),
        (_, Some(Value::Text(refusal)), _) => bail!("{refusal}"),
        (.., Some(Value::Text(unfit))) => bail!("{program} {unfit}; {}", find::ADVICE),
        _ if is_interrupted() => bail!("interrupted"),
        _ => {
            let each = vec![format!("{program} ended without an answer ({status}); it last said:")];
            bail!(Faults { each, details: end_of_log(folder) })
        }
    }
}

fn start(program: &Path, folder: &Path) -> io::Result<Child> {
    let mut command = Command::new(program);
    if !find::is_python(program) {
        command.args(["--background", "--factory-startup", "--python-exit-code", "1", "--python"]);
    }
    // Blender's temporary files are then removed with the folder, even if it is killed.
    command.envs(["TMPDIR", "TEMP", "TMP"].map(|name| (name, folder)));
    let log = File::create(folder.join("log"))?;
    command.arg(folder.join("launch.py")).stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log).spawn()
}

fn end_of_log(folder: &Path) -> Vec<String> {
    let log = fs::read(folder.join("log")).unwrap_or_default();
    let log = String::from_utf8_lossy(&log);
    let lines: Vec<_> = log.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
    lines[lines.len().saturating_sub(LOG_LINES_SHOWN)..].iter().map(|&line| line.into()).collect()
}
