//! Writing the reviewed set.

mod as_input;
mod bundle;
mod card;
mod companions;
mod converted;
mod destination;
mod folder;
mod format;
mod layout;
mod options;
mod prepared;
mod redacted;
mod relations;
mod report;
mod review_columns;
mod rows;
mod split;
mod staging;
mod typed;

use std::io::Write;
use std::path::{Path, PathBuf};

pub use format::Format;
pub use layout::{TokenOptions, Unfit};
pub use options::{Direction, Options};
pub use report::Report;
pub use review_columns::ReviewColumns;

use crate::checks::Checker;
use crate::dataset::Row;
use crate::error::Result;
use crate::progress::Progress;
use crate::query::Query;
use crate::review::Snapshot;
use destination::Guard;
use prepared::Prepared;

#[derive(Clone)]
pub struct Request {
    /// `None` writes to the stream given to [`export`].
    pub out: Option<PathBuf>,
    pub format: Option<Format>,
    pub tokens: TokenOptions,
    pub unfit: Unfit,
    pub options: Options,
    /// Finds the duplicates that a split keeps together.
    pub checker: Checker,
    pub query: Query,
    /// The review file, which an export must not replace.
    pub review_path: PathBuf,
}

impl Request {
    /// The accepted items in the input's format, to the stream.
    pub fn new(review_path: PathBuf) -> Self {
        Self {
            out: None,
            format: None,
            tokens: TokenOptions::default(),
            unfit: Unfit::default(),
            options: Options::default(),
            checker: Checker::default(),
            query: Query::everything(),
            review_path,
        }
    }

    /// Protects every file that the export reads.
    fn guard(&self, review: &Snapshot) -> Guard {
        let mut guard = Guard::new(review, &self.review_path);
        self.tokens.tokenizer.iter().for_each(|path| guard.protect(path, "the tokenizer"));
        let test_tables = self.checker.test_set().into_iter().flat_map(|test| test.dataset.tables());
        test_tables.flat_map(|table| table.input.paths()).for_each(|path| guard.protect(path, "the test set"));
        guard
    }
}

/// Fails if the path is the input, a joined file or a review.
pub fn check_destination(review: &Snapshot, review_path: &Path, out: &Path) -> Result<()> {
    Guard::new(review, review_path).check(out)
}

pub fn export(review: &Snapshot, request: &Request, stream: &mut dyn Write, progress: &Progress) -> Result<Report> {
    let rows = review.select(&request.query, Format::scope(request.format), progress)?;
    export_rows(review, request, rows, stream, progress)
}

/// Exports these rows, whatever the request's query, but for any that the team disputes.
pub fn export_rows(
    review: &Snapshot,
    request: &Request,
    mut rows: Vec<Row>,
    stream: &mut dyn Write,
    progress: &Progress,
) -> Result<Report> {
    if review.is_team_view() {
        let disputed = review.disputed_rows();
        rows.retain(|row| disputed.binary_search(row).is_err());
    }
    if request.options.split.is_some() || request.options.card {
        return bundle::write(review, request, rows, progress);
    }
    let (report, outputs) = Prepared::new(review, request, rows, progress)?.stage(stream)?;
    outputs.commit().map(|()| report)
}
