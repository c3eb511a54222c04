//! The list of commands in `player --help`, grouped by what the user is doing.

use std::fmt::Write;

use clap::Command;

const GROUPS: [(&str, &[&str]); 6] = [
    ("Start here", &["dance", "demo"]),
    ("Run a show", &["show", "check", "rehearse", "devices", "monitor", "schema"]),
    ("Make a motion", &["beats", "import", "retarget", "compile", "loop", "sources"]),
    ("Work with other programs", &["blender", "export", "package", "recording"]),
    ("Look inside a file", &["inspect", "sample", "channels"]),
    ("Look up a built-in rig", &["catalogue", "profile"]),
];

/// clap has headings for options only, so the list is written into its template.
pub(crate) fn add_to(command: Command) -> Command {
    let (heading, literal) = (command.get_styles().get_header(), command.get_styles().get_literal());
    let mut list = format!("{heading}Commands:{heading:#}\n");
    for (title, names) in GROUPS {
        let _ = writeln!(list, " {title}");
        for inner in names.iter().filter_map(|name| command.find_subcommand(name)) {
            let (name, about) = (inner.get_name(), inner.get_about().unwrap_or_default());
            let _ = writeln!(list, "  {literal}{name:10}{literal:#} {about}");
        }
        list.push('\n');
    }
    let options =
        format!("{heading}Options:{heading:#}\n Play one motion, with no command and no show\n{{options}}");
    let template = format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}{options}{{after-help}}");
    command.help_template(template)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::Cli;

    #[test]
    fn every_command_is_in_one_group() {
        let whole = Cli::described();
        let mut shown =
            Vec::from_iter(whole.get_subcommands().filter(|it| !it.is_hide_set()).map(Command::get_name));
        let mut grouped = GROUPS.map(|(_, names)| names).concat();
        shown.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(grouped, shown);
    }
}
