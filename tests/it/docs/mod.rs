//! The README and `docs/` are held to the product: their commands run, their keys are played and their links resolve.

mod examples;
mod fixtures;
mod links;
mod picture;
mod steps;

use std::fs;
use std::path::{Path, PathBuf};

fn in_repository(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[track_caller]
fn read(page: impl AsRef<Path>) -> String {
    fs::read_to_string(in_repository(page)).unwrap().replace("\r\n", "\n")
}

/// The README and each page of the manual, by its path in the repository.
fn pages() -> Vec<String> {
    let names = fs::read_dir(in_repository("docs")).unwrap().map(|entry| entry.unwrap().file_name());
    let manual = names.map(|name| format!("docs/{}", name.display())).filter(|name| name.ends_with(".md"));
    manual.chain(["README.md".into()]).collect()
}

/// Each line but the fences, with the language of the code block that it is in.
fn lines(markdown: &str) -> impl Iterator<Item = (Option<&str>, &str)> {
    let mut block = None;
    markdown.lines().filter_map(move |line| match line.trim_start().strip_prefix("```") {
        Some(language) => {
            block = block.xor(Some(language));
            None
        }
        None => Some((block, line)),
    })
}
