//! A whole table saved as one JSON object, which would otherwise pass for a dataset of one item.

use super::Dataset;
use crate::error::{Error, Result};
use crate::format::{Cell, Value, cell, json};
use crate::model::Encoding;

pub fn check(dataset: &Dataset) -> Result<()> {
    let table = &dataset.table;
    let first = table.blocks().find(|block| !block.as_ref().is_ok_and(|block| block.rows().len() == 0));
    let Some(block) = first.transpose()?.filter(|block| block.is_last) else { return Ok(()) };
    let rows: Vec<_> = block.rows().collect();
    let [(_, bytes)] = rows[..] else { return Ok(()) };
    let Ok(record) = table.decode(bytes) else { return Ok(()) };
    let name = table.input.name();
    if !record.cells.is_empty() && record.cells.iter().all(is_column) {
        return Err(Error::new(format!("{name} is saved column by column"))
            .hint("save one object a row; in pandas, to_json(orient=\"records\")"));
    }
    match record.cells.iter().find(|cell| dataset.schema.fields.is_empty() && holds_rows(cell)) {
        Some(Cell { name: key, .. }) => Err(Error::new(format!("{name} has its rows inside \"{key}\""))
            .hint("save that list as a file of its own, with jq for example")),
        None => Ok(()),
    }
}

/// `["a", "b"]`, or `{"0": "a", "1": "b"}`.
fn is_column(cell: &Cell) -> bool {
    let Value::Json(raw) = &cell.value else { return false };
    let is_numbered = |cell: &Cell| cell.name.parse::<u64>().is_ok();
    json::elements(raw).is_ok_and(|values| values.len() > 1 && values.iter().all(|value| !value.starts_with('{')))
        || json::object(raw).is_ok_and(|column| !column.cells.is_empty() && column.cells.iter().all(is_numbered))
}

fn holds_rows(cell: &Cell) -> bool {
    let Value::Json(raw) = &cell.value else { return false };
    json::elements(raw).is_ok_and(|rows| rows.len() > 1 && rows.iter().all(|row| row.starts_with('{')))
        && !cell::looks_like(Encoding::Messages, raw)
        && cell::span_shape(raw).is_none()
}
