//! `curate demo`

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::console::say;
use super::review;
use crate::error::{Error, Result};

macro_rules! bundled {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_bytes!(concat!("../../sample-data/", $name)))),*]
    };
}

const FILES: [(&str, &[u8]); 8] = bundled![
    "README.md",
    "samples.csv",
    "articles.csv",
    "notes/train.csv",
    "notes/patient_notes.csv",
    "notes/features.csv",
    "readmission/test.csv",
    "readmission/logits_chunks.csv",
];

/// The first is the one that opens.
const JOBS: [(&str, &str); 4] = [
    ("samples.csv", "generated pairs beside their source"),
    ("notes/train.csv", "patient notes with feature spans"),
    ("articles.csv", "articles and their tags"),
    ("readmission/test.csv", "a model's readmission predictions"),
];

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Where to write the samples; files that are there already are kept
    #[arg(default_value = "curate-demo")]
    dir: PathBuf,
}

pub fn run(Args { dir }: Args) -> Result<()> {
    for (name, content) in FILES {
        let path = dir.join(name);
        write_new(&path, content).map_err(|error| Error::file("write", &path, error))?;
    }
    if review::has_terminal(false) {
        review::run(review::Args::of(dir.join(JOBS[0].0)))?;
    }
    say("the samples are synthetic and model-written; to open one:");
    let commands = JOBS.map(|(name, _)| format!("curate {}", shell_words::quote(&dir.join(name).to_string_lossy())));
    let width = commands.iter().map(|command| command.chars().count()).max().unwrap_or(0);
    std::iter::zip(commands, JOBS).for_each(|(command, (_, about))| say(format!("  {command:width$}  # {about}")));
    Ok(())
}

fn write_new(path: &Path, content: &[u8]) -> std::io::Result<()> {
    fs::create_dir_all(path.with_file_name(""))?;
    match File::create_new(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
        // Half a file would be kept by the next run.
        file => file?.write_all(content).inspect_err(|_| drop(fs::remove_file(path))),
    }
}
