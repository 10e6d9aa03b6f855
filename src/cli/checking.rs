//! The settings of the checks, which every command with a query takes, and findings as JSON.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde_json::{Value, json};

use super::console::with_progress;
use super::open;
use crate::checks::Checker;
use crate::error::{Error, Result};
use crate::model::{Finding, Item, Mapping};
use crate::review::{Options, Review, Snapshot};
use crate::text::{ByteRange, CharRange, Offsets};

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

    /// A checker that is ready to give every finding of any item.
    pub fn surveyed(&self, review: &Review) -> Result<Checker> {
        let checker = self.checker(review)?;
        with_progress("comparing", |progress| checker.survey(review, progress))?;
        Ok(checker)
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

/// Rows count from 1, and ranges in code points.
pub fn finding_json(item: &Item, finding: &Finding) -> Value {
    let in_one_text = |marks: &[(Arc<str>, ByteRange)]| {
        let text = item.text(&marks[0].0)?;
        let offsets = Offsets::new(&text.text);
        let ranges: Vec<CharRange> = marks.iter().map(|(_, bytes)| offsets.chars(bytes)).collect();
        Some(json!({"in": item.exported_name(text), "ranges": ranges, "text": offsets.quote(&ranges)}))
    };
    let marks: Vec<Value> = finding.marks.chunk_by(|a, b| a.0 == b.0).filter_map(in_one_text).collect();
    let mut all = json!({"check": finding.check, "reason": finding.reason, "marks": marks});
    for (key, twin) in [("twin", finding.twin), ("test_twin", finding.test_twin)] {
        twin.into_iter().for_each(|row| all[key] = json!(row + 1));
    }
    all
}
