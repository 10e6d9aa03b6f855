//! Running a layout over the items.

use std::io::{BufWriter, IntoInnerError, Seek, Write};
use std::path::Path;

use tempfile::SpooledTempFile;

use super::findings::{Finding, Findings, Unfit};
use super::{Entry, Layout, tools};
use crate::dataset::Row;
use crate::error::Result;
use crate::export::folder::Folder;
use crate::export::{Format, ReviewColumns, redacted};
use crate::format::{Input, Value};
use crate::progress::Progress;
use crate::review::Snapshot;
use crate::text::ByteRange;

/// More than this waits in a temporary file that has no name.
const LARGEST_IN_MEMORY: usize = 64 << 20;

const LACKS_CONTENT: Finding = Finding::unusable(
    "item",
    "whose spans cannot be read, or whose joined text is missing",
    "correct the file, or leave such items out with --where -has:problem",
);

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
    pub fn unpack(&mut self, input: &Input, out: Option<&Path>) -> Result<Folder> {
        let folder = Folder::stage(out, input)?;
        tools::brat::unpack(&mut self.bytes, &input.path, &folder)?;
        Ok(folder)
    }

    pub fn write(&mut self, out: &mut dyn Write) -> Result<()> {
        self.bytes.rewind()?;
        Ok(std::io::copy(&mut self.bytes, out).map(drop)?)
    }
}

/// A row, and where its bytes are.
type Placed = (Row, ByteRange);

fn render_chunk(
    layout: &dyn Layout,
    unfit: Unfit,
    added: Option<&ReviewColumns>,
    review: &Snapshot,
    rows: &[Row],
) -> Result<(Vec<u8>, Vec<Placed>, Findings)> {
    let (mut bytes, mut written_rows, mut findings) = (Vec::new(), Vec::new(), Findings::default());
    review.read_rows(rows, |raw| {
        let (record, mut item) = (review.dataset.decode(raw.bytes)?, review.item_from(raw.row, raw.bytes)?);
        redacted::cover_labels(review, &mut item);
        let written = review
            .schema()
            .id
            .as_ref()
            .and_then(|column| record.cell(column))
            .map(|cell| redacted::value(review, &cell.name, &cell.value).unwrap_or_else(|| cell.value.clone()));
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
