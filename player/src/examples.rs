//! The examples that end each `--help`.

use clap::Command;

/// Each is shown by the command that it uses.
const EXAMPLES: &str = include_str!("examples.txt");

pub(crate) fn add_to(command: Command) -> Command {
    add_below(command, "player")
}

fn add_below(mut command: Command, path: &str) -> Command {
    let names: Vec<_> = command.get_subcommands().map(|it| it.get_name().to_owned()).collect();
    for name in &names {
        command = command.mut_subcommand(name, |inner| add_below(inner, &format!("{path} {name}")));
    }
    let is_own = |example: &String| {
        let rest = format!("{example} ").strip_prefix(&format!("{path} ")).map(str::to_owned);
        rest.is_some_and(|rest| !names.iter().any(|name| rest.split(' ').next() == Some(name)))
    };
    let own: Vec<_> =
        all().filter(is_own).map(|example| format!("\n  {}", example.replace('\n', "\n  "))).collect();
    if own.is_empty() {
        return command;
    }
    let remarks = command.get_after_help().map(|text| format!("{text}\n\n")).unwrap_or_default();
    command.after_help(format!("{remarks}Examples:{}", own.concat()))
}

fn all() -> impl Iterator<Item = String> {
    EXAMPLES.trim_end().trim_start_matches("player ").split("\nplayer ").map(|rest| format!("player {rest}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::Cli;

    #[test]
    fn every_example_is_a_valid_command_line() {
        for example in all() {
            let parsed =
                Cli::described().try_get_matches_from(shlex::split(&example.replace("\\\n", "")).unwrap());
            assert!(parsed.is_ok(), "{example}: {}", parsed.unwrap_err());
        }
    }

    #[test]
    fn every_command_has_an_example() {
        fn check(command: &Command) {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(command.has_subcommands() || help.contains("Examples:"), "{}", command.get_name());
            command.get_subcommands().filter(|inner| !inner.is_hide_set()).for_each(check);
        }
        check(&Cli::described());
    }
}
