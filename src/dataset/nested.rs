//! A whole table saved as one JSON object, which would otherwise pass for a dataset of one item.

use std::borrow::Cow;

use crate::error::{Error, Result};
use crate::format::{Cell, Container, Spool, Table, Value, cell, json};
use crate::model::Encoding;

type Rows<'r> = Vec<Vec<(Cow<'r, str>, Value<'r>)>>;

/// The table's real rows, if it has them column by column or each under its number.
pub fn numbered_rows(table: &Table) -> Result<Option<Table>> {
    with_only_object(table, |cells| {
        let Some(rows) = by_column(cells).or_else(|| by_row(cells)) else { return Ok(None) };
        let mut spool = spool_for(table)?;
        for (position, row) in rows.iter().enumerate() {
            let members = Vec::from_iter(row.iter().map(|(name, value)| (&**name, value.clone())));
            spool.add_row(&members, || place(table, position))?;
        }
        spool.finish().map(Some)
    })
}

/// The table's real rows, if it has a list of them under a key.
pub fn listed_rows(table: &Table) -> Result<Option<Table>> {
    with_only_object(table, |cells| match Vec::from_iter(cells.iter().filter(|cell| holds_rows(cell)))[..] {
        [] => Ok(None),
        [list] => {
            let mut spool = spool_for(table)?;
            for (position, raw) in json::elements(list.value.as_str())?.into_iter().enumerate() {
                match json::object(raw) {
                    Ok(row) => {
                        let members = Vec::from_iter(row.cells.iter().map(|cell| (&*cell.name, cell.value.clone())));
                        spool.add_row(&members, || place(table, position))?
                    }
                    Err(error) => spool.add_fault(place(table, position), error)?,
                }
            }
            let notice = format!("the rows are those under \"{}\"; an export holds them alone", list.name);
            spool.provenance.notices.push(notice);
            spool.finish().map(Some)
        }
        [first, second, ..] => {
            let name = table.input.name();
            Err(Error::new(format!("{name} has rows inside both \"{}\" and \"{}\"", first.name, second.name))
                .hint("save each list as a file of its own"))
        }
    })
}

fn with_only_object(table: &Table, read: impl FnOnce(&[Cell]) -> Result<Option<Table>>) -> Result<Option<Table>> {
    let Container::Json(_) = table.container else { return Ok(None) };
    let first = table.blocks().find(|block| !block.as_ref().is_ok_and(|block| block.rows().len() == 0));
    let Some(block) = first.transpose()?.filter(|block| block.is_last) else { return Ok(None) };
    let [(_, bytes)] = Vec::from_iter(block.rows())[..] else { return Ok(None) };
    table.decode(bytes).map_or(Ok(None), |record| read(&record.cells))
}

fn spool_for(table: &Table) -> Result<Spool> {
    let mut spool = Spool::json_lines(&table.input.path)?;
    spool.add_source(&table.input.path, table.input.stamp.clone());
    Ok(spool)
}

fn place(table: &Table, position: usize) -> String {
    format!("{}, row {}", table.input.name(), position + 1)
}

/// `{"0": {"text": "a"}, "1": {"text": "b"}}`. Numbers that are more than the rows' positions are kept.
fn by_row<'r>(cells: &'r [Cell]) -> Option<Rows<'r>> {
    let numbers: Vec<u64> = cells.iter().map(|cell| cell.name.parse().ok()).collect::<Option<_>>()?;
    let are_positions = numbers.iter().zip(0..).all(|(&number, position)| number == position);
    let row = |numbered: &'r Cell| {
        let Value::Json(raw) = &numbered.value else { return None };
        let record = json::object(raw).ok()?;
        let column = ["id", "curate_id"].into_iter().find(|name| record.cell(name).is_none());
        let id = column.filter(|_| !are_positions).map(|name| (name.into(), Value::Text(numbered.name.clone())));
        Some(id.into_iter().chain(record.cells.into_iter().map(|cell| (cell.name, cell.value))).collect())
    };
    cells.iter().map(row).collect::<Option<Rows>>().filter(|rows| !rows.is_empty())
}

/// Columns of one length, each `["a", "b"]` or, as pandas writes them, `{"0": "a", "1": "b"}`.
fn by_column<'r>(cells: &'r [Cell]) -> Option<Rows<'r>> {
    let column = |cell: &'r Cell| -> Option<Vec<(u64, Value<'r>)>> {
        let Value::Json(raw) = &cell.value else { return None };
        match json::elements(raw) {
            Ok(values) if values.len() < 2 || values.iter().any(|value| value.starts_with('{')) => None,
            Ok(values) => (0..).zip(values).map(|(row, value)| Some((row, json::value(value).ok()?))).collect(),
            Err(_) => json::object(raw)
                .ok()?
                .cells
                .into_iter()
                .map(|cell| Some((cell.name.parse().ok()?, cell.value)))
                .collect(),
        }
    };
    let columns: Vec<_> = cells.iter().map(column).collect::<Option<_>>()?;
    let first = columns.first().filter(|first| !first.is_empty())?;
    let lines_up = |column: &Vec<(u64, Value)>| column.iter().map(|(row, _)| row).eq(first.iter().map(|(row, _)| row));
    let row = |row: usize| {
        std::iter::zip(cells, &columns)
            .map(|(cell, column)| (Cow::Borrowed(&*cell.name), column[row].1.clone()))
            .collect()
    };
    columns.iter().all(lines_up).then(|| (0..first.len()).map(row).collect())
}

fn holds_rows(cell: &Cell) -> bool {
    let Value::Json(raw) = &cell.value else { return false };
    json::elements(raw).is_ok_and(|rows| !rows.is_empty() && rows.iter().all(|row| row.starts_with('{')))
        && !cell::looks_like(Encoding::Messages, raw)
        && cell::span_shape(raw).is_none()
}
