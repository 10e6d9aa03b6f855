//! `curate completions` and `curate man`, both made from the command definitions.

use std::path::PathBuf;

use clap::CommandFactory;
use clap_complete::Shell;

use super::Cli;
use super::console::{data_out, say};
use crate::error::{Error, Result};

#[derive(clap::Args)]
pub struct CompletionsArgs {
    /// The shell to complete in
    shell: Shell,
}

#[derive(clap::Args)]
pub struct ManArgs {
    /// Write a page for each command into this folder, such as ~/.local/share/man/man1
    dir: Option<PathBuf>,
}

pub fn completions(args: CompletionsArgs) -> Result<()> {
    // The generator panics if it cannot write, as it cannot to a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "curate", &mut script);
    print(&script)
}

pub fn man(args: ManArgs) -> Result<()> {
    let Some(dir) = args.dir else {
        let mut page = Vec::new();
        clap_mangen::Man::new(Cli::command()).render(&mut page)?;
        return print(&page);
    };
    let written = std::fs::create_dir_all(&dir).and_then(|()| clap_mangen::generate_to(Cli::command(), &dir));
    written.map_err(|error| Error::file("write to", &dir, error))?;
    say(format!("wrote curate.1 and a page for each command to {}", dir.display()));
    Ok(())
}

fn print(bytes: &[u8]) -> Result<()> {
    let mut out = data_out();
    out.write_all(bytes)?;
    Ok(out.flush()?)
}
