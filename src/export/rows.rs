//! The cells in which a reviewed item differs from its row.

use crate::dataset::Row;
use crate::error::Result;
use crate::format::{Record, Value};
use crate::model::{Status, Verdict};
use crate::progress::Progress;
use crate::review::Snapshot;

pub type Cells = Vec<(String, Value<'static>)>;

fn may_differ(review: &Snapshot, row: Row) -> bool {
    let says_none_found = review.schema().asks_spans && review.verdict(row) == Verdict::new(Status::Accepted, false);
    let may_hold_redacted = !review.state.redactions.is_empty();
    (says_none_found || may_hold_redacted || review.answers(row).is_some_and(|answers| answers.changes_row()))
        && !review.is_unreadable(row)
}

/// Joined columns included.
pub fn changed_cells(review: &Snapshot, row: Row, record: &Record) -> Result<Cells> {
    if !may_differ(review, row) {
        return Ok(Vec::new());
    }
    let dataset = &review.dataset;
    let read = dataset.item_of(row, record)?;
    let mut reviewed = read.clone();
    review.state.lay_over(review.id(row), &mut reviewed);
    review.hide_redacted(&mut reviewed);
    let mut cells = dataset.edited_cells(&reviewed, record, &dataset.joined_values(row, record)?.values)?;
    dataset.swap_if_outranked(&mut reviewed, record, &mut cells);
    cells.extend(dataset.span_cells(record, &read, &reviewed));
    dataset.keep_entity_ids(record, &read, &reviewed, &mut cells);
    dataset.refresh_tokens(record, &reviewed, &mut cells);
    super::redacted::cover(review, record, &mut cells);
    Ok(cells)
}

/// The changed cells of those rows that have any.
pub fn all_changed_cells(review: &Snapshot, rows: &[Row], progress: &Progress) -> Result<Vec<(Row, Cells)>> {
    let rows: Vec<Row> = rows.iter().copied().filter(|&row| may_differ(review, row)).collect();
    let mut all = Vec::new();
    let in_chunk = |chunk: &[Row]| {
        let mut changed = Vec::new();
        review.read_rows(chunk, |raw| {
            let cells = changed_cells(review, raw.row, &review.dataset.decode(raw.bytes)?)?;
            changed.extend((!cells.is_empty()).then_some((raw.row, cells)));
            Ok(())
        })?;
        Ok(changed)
    };
    review.in_chunks(&rows, progress, in_chunk, |changed| {
        all.extend(changed);
        Ok(())
    })?;
    Ok(all)
}

/// The columns that the changes need and `known` lacks.
pub fn added_columns<'c>(changes: impl IntoIterator<Item = &'c Cells>, known: &[String]) -> Vec<String> {
    let mut added: Vec<String> = Vec::new();
    for (name, _) in changes.into_iter().flatten() {
        if !known.contains(name) && !added.contains(name) {
            added.push(name.clone());
        }
    }
    added
}
