//! For `scripts/release`, and hidden from users: the man pages and the shells' completions.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Command;
use clap_complete::Shell;

#[derive(clap::Args)]
pub(crate) struct Args {
    folder: PathBuf,
}

pub(crate) fn run(args: &Args, whole: &Command) -> Result<()> {
    let write = || {
        let (pages, completions) = (args.folder.join("man/man1"), args.folder.join("completions"));
        fs::create_dir_all(&pages)?;
        fs::create_dir_all(&completions)?;
        clap_mangen::generate_to(whole.clone(), pages)?;
        let mut offered = without_hidden_commands(whole);
        [Shell::Bash, Shell::Zsh, Shell::Fish, Shell::PowerShell].into_iter().try_for_each(|shell| {
            clap_complete::generate_to(shell, &mut offered, "player", &completions).map(drop)
        })
    };
    write().with_context(|| args.folder.display().to_string())
}

/// clap_complete would offer them too.
fn without_hidden_commands(whole: &Command) -> Command {
    Command::new("player")
        .version(env!("CARGO_PKG_VERSION"))
        .args(whole.get_arguments().cloned())
        .groups(whole.get_groups().cloned())
        .subcommands(whole.get_subcommands().filter(|command| !command.is_hide_set()).cloned())
}
