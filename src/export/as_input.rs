//! Export in the input's own format: untouched rows are their own bytes, and an edit splices one value.

use std::collections::BTreeMap;
use std::io::Write;

use super::rows::{Cells, added_columns, all_changed_cells};
use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::format::json::{self, Shape};
use crate::format::{Container, RowPlace, Table, Value};
use crate::progress::Progress;
use crate::review::Snapshot;

/// A copy of some of a table's rows, with some cells changed.
pub struct Copy<'t> {
    /// For its redactions, which reach the names of columns too.
    pub review: &'t Snapshot,
    pub table: &'t Table,
    pub places: &'t [RowPlace],
    /// Rows written by hand.
    pub added_rows: &'t [String],
    pub rows: &'t [Row],
    pub changes: &'t BTreeMap<Row, Cells>,
    /// Columns that a CSV gains.
    pub added: Vec<String>,
}

pub fn write(review: &Snapshot, rows: &[Row], out: &mut dyn Write, progress: &Progress) -> Result<()> {
    let table = &review.dataset.table;
    let mut changes = BTreeMap::from_iter(all_changed_cells(review, rows, progress)?);
    let is_joined = |name: &String| review.dataset.joins.iter().any(|join| join.columns.contains(name));
    changes.values_mut().for_each(|cells| cells.retain(|(name, _)| !is_joined(name)));
    let added = if table.header().is_empty() { Vec::new() } else { added_columns(changes.values(), table.header()) };
    let copy = Copy {
        review,
        table,
        places: &review.index.places,
        added_rows: &review.index.added,
        rows,
        changes: &changes,
        added,
    };
    out.write_all(&copy.opening()?)?;
    review.in_chunks(rows, progress, |chunk| copy.body(chunk), |bytes| Ok(out.write_all(&bytes)?))?;
    Ok(out.write_all(&copy.closing()?)?)
}

impl Copy<'_> {
    fn is_array(&self) -> bool {
        self.table.container == Container::Json(Shape::Array)
    }

    fn read_between(&self, start: u64, end: u64) -> Result<Vec<u8>> {
        self.table.input.read(start, (end - start) as usize)
    }

    pub fn opening(&self) -> Result<Vec<u8>> {
        let mut bytes = self.table.opening(&self.added, |name| self.review.redacted_name(name))?;
        let end = if self.is_array() { self.table.body_start() } else { self.table.input.length() };
        let gap = self.read_between(self.table.body_start(), self.places.first().map_or(end, |place| place.start))?;
        let needs_line_end = gap.is_empty() && self.places.is_empty() && !self.rows.is_empty() && !bytes.is_empty();
        bytes.extend(if needs_line_end { b"\n".to_vec() } else { gap });
        self.encoded(bytes)
    }

    pub fn body(&self, chunk: &[Row]) -> Result<Vec<u8>> {
        let blanks: Cells = self.added.iter().map(|name| (name.clone(), Value::Text("".into()))).collect();
        let mut bytes = Vec::with_capacity(
            chunk.iter().filter_map(|&row| self.places.get(row as usize)).map(|place| place.length as usize + 2).sum(),
        );
        let line_end = if self.added_rows.is_empty() { "" } else { self.table.line_end()? };
        self.table.read_rows(self.places, self.added_rows, chunk, |raw| {
            let start = bytes.len();
            let changed = self.changes.get(&raw.row).map_or(&[][..], Vec::as_slice);
            match (!changed.is_empty() || !blanks.is_empty()).then(|| self.table.decode(raw.bytes).ok()).flatten() {
                Some(record) => {
                    bytes.extend(self.table.rewrite(&record, &self.added, &[changed, &blanks].concat()).bytes())
                }
                None => bytes.extend_from_slice(raw.bytes),
            }
            if let Some(renamed) = self.with_redacted_keys(&bytes[start..]) {
                bytes.splice(start.., renamed.bytes());
            }
            let (is_last_written, position) = (self.rows.last() == Some(&raw.row), raw.row as usize);
            match (self.is_array(), is_last_written) {
                // An array's last element is followed by the array's end, not by a comma.
                (true, true) => {}
                (true, false) if position + 1 >= self.places.len() => bytes.extend(format!(",{line_end}").bytes()),
                (false, _) if raw.gap.is_empty() && (!is_last_written || position >= self.places.len()) => {
                    bytes.extend(line_end.bytes())
                }
                _ => bytes.extend_from_slice(raw.gap),
            }
            Ok(())
        })?;
        self.encoded(bytes)
    }

    fn with_redacted_keys(&self, row: &[u8]) -> Option<String> {
        if self.review.state.redactions.is_empty() || !matches!(self.table.container, Container::Json(_)) {
            return None;
        }
        json::rename_keys(&self.table.decode(row).ok()?, |name| self.review.redacted_name(name))
    }

    pub fn closing(&self) -> Result<Vec<u8>> {
        let after_rows = self.places.last().map_or(self.table.body_start(), RowPlace::end);
        self.encoded(if self.is_array() {
            self.read_between(after_rows, self.table.input.length())?
        } else {
            Vec::new()
        })
    }

    /// In the input's own encoding.
    fn encoded(&self, utf8: Vec<u8>) -> Result<Vec<u8>> {
        let encoding = self.table.input.encoding;
        if encoding == encoding_rs::UTF_8 {
            return Ok(utf8);
        }
        let text = String::from_utf8_lossy(&utf8);
        if encoding.output_encoding() != encoding {
            let unit_bytes = if encoding == encoding_rs::UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
            return Ok(text.encode_utf16().flat_map(unit_bytes).collect());
        }
        match encoding.encode(&text) {
            (bytes, _, false) => Ok(bytes.into_owned()),
            _ => Err(Error::new(format!(
                "the text has characters that the input's encoding, {}, cannot hold",
                encoding.name()
            ))
            .hint("name a format, such as --format csv, to write UTF-8")),
        }
    }
}
