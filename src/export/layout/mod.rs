//! Formats with a layout of their own, written item by item. Each is one file that implements [`Layout`].

mod alpaca;
mod chunks;
mod conversation;
mod dpo;
mod findings;
mod judged;
mod kto;
mod message;
mod messages;
mod nbme;
mod nbme_submission;
mod opengpt;
mod sharegpt;
mod spans;
mod tokens;
mod tools;
mod windows;

use std::io::{BufWriter, IntoInnerError, Seek, Write};
use std::path::Path;

use tempfile::SpooledTempFile;

pub use chunks::admissions;
pub use findings::Unfit;
pub use tokens::TokenOptions;

use super::companions::Companion;
use super::folder::Folder;
use super::review_columns::ReviewColumns;
use super::{Format, Request};
use crate::dataset::Row;
use crate::error::Result;
use crate::format::{Input, Record, Value};
use crate::model::Item;
use crate::progress::Progress;
use crate::review::Snapshot;
use conversation::Reader;
use findings::{Finding, Findings};
use judged::Judged;

/// More than this waits in a temporary file that has no name.
const LARGEST_IN_MEMORY: usize = 64 << 20;

const LACKS_CONTENT: Finding = Finding::unusable(
    "item",
    "whose spans cannot be read, or whose joined text is missing",
    "correct the file, or leave such items out with --where -has:problem",
);

pub trait Layout: Sync {
    fn opening(&self, _out: &mut Vec<u8>) {}

    /// Appends one item, and tells `findings` whatever the format cannot hold or the user should hear.
    fn write(&self, entry: &Entry, out: &mut Vec<u8>, findings: &mut Findings) -> Result<()>;

    /// What stands between two written items. `None` is the start or the end of the file.
    fn between(&self, _: &Snapshot, _previous: Option<Row>, _next: Option<Row>) -> String {
        String::new()
    }

    /// Whether an item whose spans or joined texts could not be read may be handed to [`Self::write`].
    fn takes_faulty(&self, _item: &Item) -> bool {
        false
    }

    /// The other files that must go with this one.
    fn companions<'r>(&self, _: &'r Snapshot, _rows: &[Row], _out: Option<&Path>) -> Result<Vec<Companion<'r>>> {
        Ok(Vec::new())
    }

    /// Lines for the report, once every item is written.
    fn summary(&self) -> Vec<String> {
        Vec::new()
    }
}

/// `None` for a format that is a plain table.
pub fn of(
    format: Format,
    review: &Snapshot,
    request: &Request,
    rows: &[Row],
    progress: &Progress,
) -> Result<Option<Box<dyn Layout>>> {
    Ok(Some(match format {
        Format::Csv | Format::Tsv | Format::Jsonl | Format::Json | Format::Parquet | Format::Xlsx => return Ok(None),
        Format::Messages => Box::new(messages::Messages(Reader::new(review, &request.options)?)),
        Format::Alpaca => Box::new(alpaca::Alpaca(Reader::new(review, &request.options)?)),
        Format::Sharegpt => Box::new(sharegpt::ShareGpt(Reader::new(review, &request.options)?)),
        Format::Opengpt => Box::new(opengpt::OpenGpt(Reader::new(review, &request.options)?)),
        Format::Dpo => Box::new(dpo::Dpo(Judged::new(review, &request.options)?)),
        Format::Kto => Box::new(kto::Kto(Judged::new(review, &request.options)?)),
        Format::Nbme => Box::new(nbme::Train::new(review)?),
        Format::NbmeSubmission => Box::new(nbme_submission::Submission::new(review)?),
        Format::Spans => Box::new(spans::Spans::new(review)?),
        Format::Brat => Box::new(tools::brat::Brat::new(review)?),
        Format::Conll => Box::new(tools::conll::Conll::new(review)?),
        Format::Doccano => Box::new(tools::doccano::Doccano::new(review)?),
        Format::LabelStudio => Box::new(tools::label_studio::LabelStudio::new(review)?),
        Format::Chunks => Box::new(chunks::Chunks::new(review, &request.options, rows, progress)?),
        Format::Tokens => Box::new(tokens::Tokens::new(review, &request.tokens)?),
    }))
}

pub struct Entry<'e> {
    pub review: &'e Snapshot,
    pub row: Row,
    /// As the file writes it, or else the item's number.
    pub id: Value<'e>,
    pub item: Item,
    /// The row as the file has it, with no edit or redaction.
    pub record: &'e Record<'e>,
}

impl Entry<'_> {
    /// Finding spans is the job and nobody has looked, so having none does not mean that there are none.
    fn is_unanswered(&self) -> bool {
        self.review.schema().asks_spans && !self.item.spans_answered
    }

    /// How many spans do not fit their text or their quote.
    fn misfits(&self) -> usize {
        self.item.count_spans(|span, text| span.problem(text).is_some())
    }
}

/// A whole export, held back so that a refusal leaves nothing half written, even in a pipe.
pub struct Rendered {
    bytes: SpooledTempFile,
    /// Those of the rows that were not left out.
    pub rows: Vec<Row>,
    pub remarks: Vec<String>,
}

impl Rendered {
    pub fn new(
        layout: &dyn Layout,
        format: Format,
        unfit: Unfit,
        added: Option<&ReviewColumns>,
        review: &Snapshot,
        rows: &[Row],
        progress: &Progress,
    ) -> Result<Self> {
        let mut opening = Vec::new();
        layout.opening(&mut opening);
        let mut bytes = BufWriter::with_capacity(128 << 10, SpooledTempFile::new(LARGEST_IN_MEMORY));
        added.inspect(|added| added.extend_header(&mut opening));
        bytes.write_all(&opening)?;
        let (mut findings, mut written) = (Findings::default(), Vec::new());
        review.in_chunks(
            rows,
            progress,
            |chunk| render_chunk(layout, unfit, added, review, chunk),
            |(part, rows, found)| {
                findings.merge(found);
                for (row, at) in rows {
                    bytes.write_all(layout.between(review, written.last().copied(), Some(row)).as_bytes())?;
                    bytes.write_all(&part[at])?;
                    written.push(row);
                }
                Ok(())
            },
        )?;
        bytes.write_all(layout.between(review, written.last().copied(), None).as_bytes())?;
        let mut bytes = bytes.into_inner().map_err(IntoInnerError::into_error)?;
        bytes.rewind()?;
        Ok(Self { bytes, rows: written, remarks: [layout.summary(), findings.into_remarks(format, unfit)?].concat() })
    }

    /// For [`Format::Brat`].
    pub fn unpack(&mut self, input: &Input, out: Option<&Path>) -> Result<()> {
        let folder = Folder::stage(out, input)?;
        tools::brat::unpack(&mut self.bytes, &input.path, &folder)?;
        folder.commit()
    }

    pub fn write(&mut self, out: &mut dyn Write) -> Result<()> {
        self.bytes.rewind()?;
        Ok(std::io::copy(&mut self.bytes, out).map(drop)?)
    }
}

/// A row, and where its bytes are.
type Placed = (Row, crate::text::ByteRange);

fn render_chunk(
    layout: &dyn Layout,
    unfit: Unfit,
    added: Option<&ReviewColumns>,
    review: &Snapshot,
    rows: &[Row],
) -> Result<(Vec<u8>, Vec<Placed>, Findings)> {
    let (mut bytes, mut written_rows, mut findings) = (Vec::new(), Vec::new(), Findings::default());
    review.read_rows(rows, |raw| {
        let (record, item) = (review.dataset.decode(raw.bytes)?, review.item_from(raw.row, raw.bytes)?);
        let written =
            review.schema().id.as_ref().and_then(|column| record.cell(column)).map(|cell| {
                super::redacted::value(review, &cell.name, &cell.value).unwrap_or_else(|| cell.value.clone())
            });
        let id = written.or_else(|| item.id_or_feature_id().map(|id| Value::Text(id.into())));
        let id = id.unwrap_or_else(|| Value::Json((raw.row + 1).to_string().into()));
        let entry = Entry { review, row: raw.row, id, item, record: &record };
        let (start, mut found) = (bytes.len(), Findings::default());
        match entry.item.lacks_content() && !layout.takes_faulty(&entry.item) {
            true => found.add(&LACKS_CONTENT, 1, entry.row),
            false => layout.write(&entry, &mut bytes, &mut found)?,
        }
        if let Some(added) = added {
            let extended = added.extend_item(review, entry.row, bytes.split_off(start))?;
            bytes.extend(extended);
        }
        if found.settle(unfit) {
            written_rows.push((entry.row, start..bytes.len()))
        } else {
            bytes.truncate(start)
        }
        findings.merge(found);
        Ok(())
    })?;
    Ok((bytes, written_rows, findings))
}
