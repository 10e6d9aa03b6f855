//! The settings of the checks, which every command with a query takes.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::open;
use crate::checks::Checker;
use crate::error::{Error, Result};
use crate::model::Mapping;
use crate::review::{Options, Review, Snapshot};

#[derive(clap::Args, Default)]
#[group(skip)]
pub struct CheckArgs {
    /// A test set, for check:test-overlap
    #[arg(long, value_name = "TEST", help_heading = "Checks")]
    against: Option<PathBuf>,
    /// The Jaccard similarity at which items are near-duplicates, from 0.5 to 1 [default: 0.8]
    #[arg(long, value_name = "J", value_parser = similarity, help_heading = "Checks")]
    similarity: Option<f64>,
    #[arg(skip)]
    checker: OnceLock<Checker>,
}

fn similarity(typed: &str) -> Result<f64, &'static str> {
    typed.parse().ok().filter(|value| (0.5..=1.0).contains(value)).ok_or("give a number from 0.5 to 1")
}

impl CheckArgs {
    /// The same one each time, so that a command surveys its file once.
    pub fn checker(&self, review: &Review) -> Result<Checker> {
        if let Some(checker) = self.checker.get() {
            return Ok(checker.clone());
        }
        let against = self.against.as_deref().map(|path| open_test_set(path, review.options())).transpose()?;
        let threshold = self.similarity.unwrap_or(Checker::USUAL_THRESHOLD);
        Ok(self.checker.get_or_init(|| Checker::new(against, threshold)).clone())
    }
}

/// With the columns chosen for the dataset if it has them, and else as it would open by itself.
fn open_test_set(path: &Path, like: &Options) -> Result<Snapshot> {
    if same_file::is_same_file(path, &like.input).unwrap_or(false) {
        return Err(Error::usage("--against names the dataset itself")
            .hint("name the test set; check:duplicate finds repeats within one file"));
    }
    let open = |mapping| Review::open(Options { input: path.to_owned(), review: None, mapping, ..like.clone() });
    let chosen = Mapping { id: None, class: None, encoding: None, ..like.mapping.clone() };
    let test = open::read_whole(open(chosen).or_else(|_| open(Mapping::default()))?)?;
    // A row that cannot be read cannot be looked for.
    open::check_readable(&test)?;
    Ok(Snapshot::clone(&test))
}
