//! `curate FILE`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use super::checking::CheckArgs;
use super::config::{Config, variable};
use super::console::say;
use super::model::ModelArgs;
use super::open;
use super::share::ShareArgs;
use crate::error::{Error, Result};
use crate::tui::{self, Colours, Settings, Theme};

#[derive(clap::Args, Default)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    open: open::Args,
    /// default, dark, light, high-contrast, colour-blind, terminal, or a TOML file of your own
    #[arg(long, value_name = "NAME|FILE.toml", env = "CURATE_THEME", help_heading = "Review")]
    theme: Option<String>,
    #[command(flatten)]
    share: ShareArgs,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    checks: CheckArgs,
}

impl Args {
    /// As `curate FILE` with no flags.
    pub fn of(file: PathBuf) -> Self {
        Self { open: open::Args::of(file, None, None), theme: variable("CURATE_THEME"), ..Self::default() }
    }
}

/// With data on standard input, keys are read from the terminal itself.
pub fn has_terminal(is_piped: bool) -> bool {
    io::stdout().is_terminal() && (io::stdin().is_terminal() || is_piped) && variable("TERM").as_deref() != Some("dumb")
}

pub fn run(args: Args) -> Result<()> {
    let colours = match variable("COLORTERM").as_deref() {
        _ if variable("NO_COLOR").is_some() => Colours::None,
        Some("truecolor" | "24bit") => Colours::True,
        _ => Colours::Indexed,
    };
    let fallback_editor = if cfg!(windows) { "notepad" } else { "vi" };
    let editor = variable("VISUAL").or_else(|| variable("EDITOR")).unwrap_or_else(|| fallback_editor.into());
    let config = Config::get()?;
    let has_few_colours =
        variable("TERM").is_some_and(|term| term == "linux" || term.starts_with("vt") || term.ends_with("-16color"));
    let usual = || Theme::load(if has_few_colours { "terminal" } else { "default" }, colours);
    let theme =
        args.theme.map(|name| Theme::load(&name, colours)).or_else(|| config.theme(colours)).unwrap_or_else(usual)?;
    let review = open::start(args.open.options())?;
    let settings = Settings {
        theme,
        keys: config.keymap.clone(),
        editor,
        share: args.share.get(),
        checker: args.checks.checker(&review)?,
        home: std::env::home_dir(),
        model: args.model.setup()?,
    };
    if !has_terminal(review.dataset.table.input.is_stream) {
        return Err(Error::new("the reviewer needs a terminal")
            .hint("over SSH, use ssh -t; in a script, use curate stats, list, accept or export"));
    }
    tui::run(review, settings)?.into_iter().for_each(say);
    Ok(())
}
