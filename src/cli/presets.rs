//! `curate presets`

use super::console::print_lines;
use crate::dataset::Preset;
use crate::error::Result;

#[derive(clap::Args)]
pub struct Args {
    /// Print this one's TOML, to copy and change
    name: Option<String>,
}

pub fn run(args: Args) -> Result<()> {
    match args.name {
        Some(name) => print_lines([Preset::built_in_source(&name)?.trim_end().to_owned()]),
        None => print_lines(Preset::built_in()?.iter().map(|preset| format!("{:<19}{}", preset.name, preset.about))),
    }
}
