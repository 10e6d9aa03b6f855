//! Export as another kind of table. Each row takes its joined columns along, so the file stands alone.

use std::io::Write;

use super::Format;
use super::review_columns::ReviewColumns;
use super::rows::{added_columns, all_changed_cells, changed_cells};
use crate::dataset::Row;
use crate::error::Result;
use crate::format::delimited::Dialect;
use crate::format::{Rows, Value, cell, json};
use crate::model::{Encoding, SpanColumn, Text};
use crate::progress::Progress;
use crate::review::Snapshot;

type Members<'m> = [(&'m str, &'m Value<'m>)];
type WriteRow<'w> = dyn Fn(&mut Vec<u8>, Row, &Members) -> Result<()> + Sync + 'w;

pub fn write(
    review: &Snapshot,
    rows: &[Row],
    format: Format,
    added: Option<&ReviewColumns>,
    out: &mut dyn Write,
    progress: &Progress,
) -> Result<()> {
    let mut write_rows = |opening: &[u8], closing: &[u8], write_row: &WriteRow| {
        out.write_all(opening)?;
        let in_chunk = |chunk: &[Row]| {
            let mut bytes = Vec::with_capacity(
                chunk
                    .iter()
                    .filter_map(|&row| review.index.places.get(row as usize))
                    .map(|place| place.length as usize + 128)
                    .sum(),
            );
            each_reviewed_row(review, chunk, added, |row, members| write_row(&mut bytes, row, members))?;
            Ok(bytes)
        };
        review.in_chunks(rows, progress, in_chunk, |bytes| Ok(out.write_all(&bytes)?))?;
        Ok(out.write_all(closing)?)
    };
    match format {
        Format::Csv | Format::Tsv => {
            let dialect = Dialect::new(if format == Format::Tsv { b'\t' } else { b',' });
            let columns = columns(review, rows, added, progress)?;
            let mut header = Vec::new();
            dialect.write_row(&mut header, columns.iter().map(String::as_str));
            write_rows(&header, b"", &|bytes, _, members| {
                let value = |column: &String| {
                    members.iter().rfind(|(name, _)| name == column).map_or("", |(_, value)| value.as_str())
                };
                dialect.write_row(bytes, columns.iter().map(value));
                Ok(())
            })
        }
        Format::Parquet | Format::Xlsx => {
            let as_lines = |lines: &mut dyn Write| write(review, rows, Format::Jsonl, added, lines, progress);
            let gathered = Rows::gather(columns(review, rows, added, progress)?, as_lines)?;
            super::typed::write(format, &gathered, review.dataset.table.input.origin(), out)
        }
        Format::Json => write_rows(b"[", b"\n]\n", &|bytes, row, members| {
            bytes.extend_from_slice(if rows.first() == Some(&row) { b"\n" } else { b",\n" });
            Ok(json::write_object(bytes, members.iter().copied())?)
        }),
        _ => write_rows(b"", b"", &|bytes, _, members| {
            json::write_object(bytes, members.iter().copied())?;
            Ok(bytes.write_all(b"\n")?)
        }),
    }
}

fn columns(review: &Snapshot, rows: &[Row], added: Option<&ReviewColumns>, progress: &Progress) -> Result<Vec<String>> {
    let joined = review.dataset.joins.iter().flat_map(|join| &join.columns);
    let mut columns: Vec<String> = review.index.columns.iter().chain(joined).cloned().collect();
    columns.extend(added_columns(all_changed_cells(review, rows, progress)?.iter().map(|(_, cells)| cells), &columns));
    columns.extend(added.into_iter().flat_map(|added| added.names.clone()));
    Ok(columns.iter().map(|name| review.redacted_name(name).into_owned()).collect())
}

/// Hands over each row's columns as reviewed: its own, then joined ones, then any that it gains.
fn each_reviewed_row(
    review: &Snapshot,
    rows: &[Row],
    added: Option<&ReviewColumns>,
    mut each: impl FnMut(Row, &Members) -> Result<()>,
) -> Result<()> {
    let (dataset, schema) = (&review.dataset, review.schema());
    let chats = schema.fields.iter().filter(|field| field.encoding == Encoding::Messages).map(|field| &*field.column);
    let span_lists = schema
        .span_columns
        .iter()
        .filter(|column| matches!(column, SpanColumn::Json { .. }))
        .flat_map(SpanColumn::columns);
    let lists: Vec<&str> = chats.chain(span_lists.map(String::as_str)).collect();
    let may_be_printed =
        |name: &str| Text::LIST_COLUMNS.contains(&name) || schema.field(name).is_some_and(|field| field.holds_tags);
    review.read_rows(rows, |raw| {
        let record = dataset.decode(raw.bytes)?;
        let joined = dataset.joined_values(raw.row, &record)?.values;
        let mut changed = changed_cells(review, raw.row, &record)?;
        changed.extend(added.into_iter().flat_map(|added| added.cells(review, raw.row)));
        let own = record.cells.iter().map(|cell| (&*cell.name, &cell.value));
        let mut members: Vec<(&str, &Value)> = own.chain(joined.iter().map(|(name, value)| (*name, value))).collect();
        for (name, value) in &changed {
            match members.iter_mut().rfind(|(own, _)| own == name) {
                Some(member) => member.1 = value,
                None => members.push((name, value)),
            }
        }
        // A CSV can only hold a list as text, but in JSON it is a list again.
        let as_list = |(position, (name, value)): (usize, &(&str, &Value))| match value {
            Value::Text(text) if lists.contains(name) && text.is_empty() => {
                Some((position, Value::Json("null".into())))
            }
            Value::Text(text) if lists.contains(name) && json::is_unquoted_value(text) => {
                Some((position, Value::Json(text.to_string().into())))
            }
            Value::Text(text) if lists.contains(name) || may_be_printed(name) => {
                cell::python_as_json(text).map(|list| (position, Value::Json(list.into())))
            }
            _ => None,
        };
        let restored: Vec<(usize, Value)> = members.iter().enumerate().filter_map(as_list).collect();
        restored.iter().for_each(|(position, value)| members[*position].1 = value);
        if review.state.redactions.is_empty() {
            return each(raw.row, &members);
        }
        let renamed = Vec::from_iter(members.iter().map(|(name, value)| (review.redacted_name(name), *value)));
        each(raw.row, &Vec::from_iter(renamed.iter().map(|(name, value)| (&**name, *value))))
    })
}
