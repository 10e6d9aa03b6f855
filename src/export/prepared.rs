//! One output from start to end: which rows its format takes, writing them, and putting the result in place.

use std::io::{IsTerminal, Write};

use super::companions::{self, Companion};
use super::destination::Staged;
use super::folder::Folder;
use super::layout::{self, Layout, Rendered};
use super::{Format, Report, Request, ReviewColumns, as_input, converted, typed};
use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::review::Snapshot;

/// An export that its format has taken, of which nothing is written yet.
pub struct Prepared<'p> {
    review: &'p Snapshot,
    request: &'p Request,
    progress: &'p Progress,
    body: Body,
    pub report: Report,
}

enum Body {
    AsInput,
    Converted(Option<ReviewColumns>),
    LaidOut(Box<dyn Layout>, Rendered),
}

/// What is written and not yet in its place. Dropping it removes it.
#[derive(Default)]
pub struct Outputs {
    pub files: Vec<Staged>,
    folders: Vec<Folder>,
}

impl Outputs {
    pub fn extend(&mut self, more: Self) {
        self.files.extend(more.files);
        self.folders.extend(more.folders);
    }

    pub fn commit(self) -> Result<()> {
        self.folders.into_iter().try_for_each(Folder::commit)?;
        self.files.into_iter().try_for_each(Staged::commit)
    }
}

impl<'p> Prepared<'p> {
    pub fn new(review: &'p Snapshot, request: &'p Request, mut rows: Vec<Row>, progress: &'p Progress) -> Result<Self> {
        let (table, with_review) = (&review.dataset.table, request.options.with_review);
        let conversion = Format::conversion(table, request.format, request.out.as_deref());
        let conversion = conversion.or(with_review.then(|| Format::of(table)));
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
        let added = with_review.then(|| ReviewColumns::new(review, format, layout.is_none())).transpose()?;
        let mut remarks = Vec::new();
        let body = match (layout, conversion) {
            (Some(layout), _) => {
                let mut rendered =
                    Rendered::new(&*layout, format, request.unfit, added.as_ref(), review, &rows, progress)?;
                (rows, remarks) = (std::mem::take(&mut rendered.rows), std::mem::take(&mut rendered.remarks));
                Body::LaidOut(layout, rendered)
            }
            (None, Some(_)) => Body::Converted(added),
            (None, None) => Body::AsInput,
        };
        let mut report = Report::new(review, &rows, format, request.out.clone(), progress)?;
        report.remarks.extend(remarks);
        Ok(Self { review, request, progress, body, report })
    }

    /// Frees what was rendered.
    pub fn into_report(self) -> Report {
        self.report
    }

    /// Writes to the stream, or to outputs that are not yet in their place.
    pub fn stage(mut self, stream: &mut dyn Write) -> Result<(Report, Outputs)> {
        let (out, format, progress) = (self.request.out.as_deref(), self.report.format, self.progress);
        let (guard, companions) = (self.request.guard(self.review), self.companions()?);
        let mut outputs = Outputs::default();
        match (&mut self.body, out) {
            (Body::LaidOut(_, rendered), _) if format == Format::Brat => {
                outputs.folders.push(rendered.unpack(&self.review.dataset.table.input, out)?);
            }
            (_, None) if format.is_binary() && std::io::stdout().is_terminal() => {
                return Err(Error::usage(format!("{} is not text, so it cannot go to a terminal", format.name()))
                    .hint("name a file with -o FILE, or use --format jsonl"));
            }
            (_, None) if companions.is_empty() => {
                guard.check_standard_output()?;
                self.write(stream)?;
                stream.flush()?;
            }
            (_, None) => {
                return Err(Error::usage(
                    "text that belongs in a joined file was edited, so the export is more than one file",
                )
                .hint("name the output with -o FILE, or use --format jsonl, which holds the joined text in each row"));
            }
            (_, Some(out)) => {
                for companion in &companions {
                    outputs.files.push(guard.stage(&companion.path, |out| companion.write(out, progress))?);
                    self.report.companions.push(companion.path.clone());
                }
                outputs.files.push(guard.stage(out, |out| self.write(out))?);
            }
        }
        Ok((self.report, outputs))
    }

    fn companions(&self) -> Result<Vec<Companion<'p>>> {
        let (rows, out) = (&self.report.rows, self.request.out.as_deref());
        let mut companions = match &self.body {
            Body::AsInput => companions::needed(self.review, rows, out, self.progress)?,
            Body::Converted(_) => Vec::new(),
            Body::LaidOut(layout, _) => layout.companions(self.review, rows, out, self.progress)?,
        };
        if self.request.options.split.is_some() {
            companions.iter_mut().for_each(Companion::make_private);
        }
        Ok(companions)
    }

    fn write(&mut self, out: &mut dyn Write) -> Result<()> {
        let (rows, format) = (&self.report.rows, self.report.format);
        match &mut self.body {
            Body::AsInput => as_input::write(self.review, rows, out, self.progress),
            Body::Converted(added) => converted::write(self.review, rows, format, added.as_ref(), out, self.progress),
            Body::LaidOut(_, rendered) => {
                typed::layout(format, self.request.out.as_deref(), out, |out| rendered.write(out))
            }
        }
    }
}
