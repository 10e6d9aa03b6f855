//! `curate new`

use std::fs::File;
use std::io::{ErrorKind, Write};

use super::console::say;
use super::open;
use crate::dataset::Preset;
use crate::error::{Error, Result};
use crate::review::Review;

pub fn run(args: open::Args) -> Result<()> {
    let mut options = args.options();
    let (path, preset) = (options.input.clone(), options.mapping.preset.get_or_insert_with(|| "pairs".into()));
    let content = Preset::load(preset)?.empty_file(&path.extension().unwrap_or_default().to_string_lossy())?;
    let exists = |path: &std::path::Path| {
        Error::new(format!("{} exists already", path.display()))
            .hint("choose another name, or open it to add items with o")
    };
    if options.review_path().exists() {
        return Err(exists(&options.review_path()));
    }
    File::create_new(&path).and_then(|mut file| file.write_all(&content)).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => exists(&path),
        _ => Error::file("create", &path, error),
    })?;
    Review::open(options)?.start()?;
    say(format!("started {0}; run curate {0} and press o to write an item", path.display()));
    Ok(())
}
