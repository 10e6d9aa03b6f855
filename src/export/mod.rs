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
mod redacted;
mod report;
mod review_columns;
mod rows;
mod split;
mod typed;

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

pub use format::Format;
pub use layout::{TokenOptions, Unfit};
pub use options::{Direction, Options};
pub use report::Report;
pub use review_columns::ReviewColumns;

use crate::checks::Checker;
use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::query::Query;
use crate::review::Snapshot;
use destination::{Guard, Staged};
use layout::Rendered;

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
    let (report, files) = stage(review, request, rows, stream, progress)?;
    // Nothing takes its place until everything is written.
    files.into_iter().try_for_each(Staged::commit).map(|()| report)
}

/// Writes to the stream, or to files that are not yet in their place.
fn stage(
    review: &Snapshot,
    request: &Request,
    mut rows: Vec<Row>,
    stream: &mut dyn Write,
    progress: &Progress,
) -> Result<(Report, Vec<Staged>)> {
    let table = &review.dataset.table;
    let conversion = Format::conversion(table, request.format, request.out.as_deref());
    let conversion = conversion.or(request.options.with_review.then(|| Format::of(table)));
    if conversion.is_some() || table.input.is_spooled() {
        rows.retain(|&row| !review.is_unreadable(row));
    }
    if !review.state.redactions.is_empty() {
        // An unreadable row is copied as it is, so one that holds redacted text is left out.
        let is_clean = |row| review.item(row).is_ok_and(|item| !item.is_edited());
        rows.retain(|&row| !review.is_unreadable(row) || is_clean(row));
    }
    let format = conversion.unwrap_or(Format::of(table));
    request.options.check(format)?;
    let layout = layout::of(format, review, request, &rows, progress)?;
    let added =
        request.options.with_review.then(|| ReviewColumns::new(review, format, layout.is_none())).transpose()?;
    let render = |layout| Rendered::new(layout, format, request.unfit, added.as_ref(), review, &rows, progress);
    let mut rendered = layout.as_deref().map(render).transpose()?;
    let rows = rendered.as_ref().map_or(rows, |rendered| rendered.rows.clone());
    let mut companions = match (&layout, conversion) {
        (Some(layout), _) => layout.companions(review, &rows, request.out.as_deref())?,
        (None, None) => companions::needed(review, &rows, request.out.as_deref())?,
        (None, Some(_)) => Vec::new(),
    };
    if request.options.split.is_some() {
        companions.iter_mut().for_each(companions::Companion::make_private);
    }
    let mut guard = Guard::new(review, &request.review_path);
    request.tokens.tokenizer.iter().for_each(|path| guard.protect(path, "the tokenizer"));
    let mut report = Report::new(review, &rows, format, request.out.clone(), progress)?;
    report.remarks.extend(rendered.iter().flat_map(|rendered| rendered.remarks.clone()));
    if let Some(rendered) = rendered.as_mut().filter(|_| format == Format::Brat) {
        return rendered.unpack(&table.input, request.out.as_deref()).map(|()| (report, Vec::new()));
    }
    let mut write = |out: &mut dyn Write| match (&mut rendered, conversion) {
        (Some(rendered), _) => typed::layout(format, request.out.as_deref(), out, |out| rendered.write(out)),
        (None, None) => as_input::write(review, &rows, out, progress),
        (None, Some(format)) => converted::write(review, &rows, format, added.as_ref(), out, progress),
    };
    let mut files = Vec::new();
    match &request.out {
        None if format.is_binary() && std::io::stdout().is_terminal() => {
            return Err(Error::usage(format!("{} is not text, so it cannot go to a terminal", format.name()))
                .hint("name a file with -o FILE, or use --format jsonl"));
        }
        None if companions.is_empty() => {
            guard.check_standard_output()?;
            write(stream)?;
            stream.flush()?;
        }
        None => {
            return Err(Error::usage(
                "text that belongs in a joined file was edited, so the export is more than one file",
            )
            .hint("name the output with -o FILE, or use --format jsonl, which holds the joined text in each row"));
        }
        Some(out) => {
            for companion in &companions {
                files.push(guard.stage(&companion.path, |out| companion.write(out))?);
                report.companions.push(companion.path.clone());
            }
            files.push(guard.stage(out, write)?);
        }
    }
    Ok((report, files))
}
