//! The key and command references in `docs/` are made from the definitions, so they cannot go stale.

use clap::CommandFactory;

use super::Cli;

const NOTICE: &str = "<!-- Generated. To update: CURATE_UPDATE_DOCS=1 cargo test --lib reference -->";

fn assert_page(name: &str, expected: String) {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(name);
    if std::env::var_os("CURATE_UPDATE_DOCS").is_some() {
        std::fs::write(&path, &expected).unwrap();
    }
    let written = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(written == expected, "docs/{name} is out of date: {NOTICE}");
}

fn option_rows<'a>(arguments: impl Iterator<Item = &'a clap::Arg>) -> String {
    let row = |argument: &clap::Arg| {
        let mut about = argument.get_help().map(ToString::to_string).unwrap_or_default();
        let values: Vec<String> =
            argument.get_possible_values().iter().map(|value| format!("`{}`", value.get_name())).collect();
        if argument.get_action().takes_values() && !values.is_empty() {
            about += &format!(". One of {}", values.join(", "));
        }
        about.extend(argument.get_env().map(|name| format!(". Or set `{}`", name.display())));
        if let ([default], true) = (argument.get_default_values(), argument.get_action().takes_values()) {
            about += &format!(" [default: {}]", default.display());
        }
        let short = argument.get_short().map_or(String::new(), |short| format!("`-{short}`, "));
        format!("| {short}`{}` | {} |\n", argument.to_string().replace('|', "\\|"), about.replace('|', "\\|"))
    };
    let rows: String =
        arguments.filter(|argument| !matches!(argument.get_id().as_str(), "help" | "version")).map(row).collect();
    if rows.is_empty() { rows } else { format!("\n| Argument | Meaning |\n|---|---|\n{rows}") }
}

#[test]
fn the_key_reference_is_current() {
    let lead = "`?` shows these in the reviewer, and `:` runs any of the main screen's commands by name.";
    assert_page("keys.md", format!("{NOTICE}\n# Keys\n\n{lead}\n{}", crate::tui::key_reference()));
}

#[test]
fn the_command_reference_is_current() {
    let mut cli = Cli::command();
    cli.build();
    let lead = "Opens the reviewer. The other commands that take a FILE share its column and review options, and those that use a model share its model options.";
    let mut page = format!("{NOTICE}\n# Commands\n\n## curate FILE\n\n{lead}\n{}", option_rows(cli.get_arguments()));
    for command in cli.get_subcommands().filter(|command| command.get_name() != "help") {
        let own =
            command.get_arguments().filter(|own| cli.get_arguments().all(|shared| shared.get_help() != own.get_help()));
        page +=
            &format!("\n## curate {}\n\n{}.\n{}", command.get_name(), command.get_about().unwrap(), option_rows(own));
    }
    assert_page("commands.md", page);
}
