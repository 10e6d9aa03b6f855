//! A whole table saved as one JSON object, which would otherwise pass for a dataset of one item.

use std::borrow::Cow;

use super::identity::ROW_KEY;
use crate::error::{Error, Result};
use crate::format::{Cell, Container, Record, Spool, Table, Value, cell, json};
use crate::model::Encoding;

type Rows<'r> = Vec<Vec<(Cow<'r, str>, Value<'r>)>>;

/// The table's real rows, if it has them column by column or each under its number or id.
pub fn keyed_rows(table: &Table, is_known: &dyn Fn(&str) -> bool) -> Result<Option<Table>> {
    with_only_object(table, |cells| {
        let Some(rows) = by_column(cells, is_known).or_else(|| by_row(cells, is_known)) else { return Ok(None) };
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

/// The cell that keeps a row's key, in a column that the row does not use.
fn key_cell<'r>(key: Cow<'r, str>, has: impl Fn(&str) -> bool) -> Option<(Cow<'r, str>, Value<'r>)> {
    // A number may be only a position, which must not make the row another when it changes.
    ["id", ROW_KEY]
        .into_iter()
        .skip(is_number(&key).into())
        .find(|name| !has(name))
        .map(|name| (name.into(), Value::Text(key)))
}

fn are_positions<'k>(keys: impl Iterator<Item = &'k str>) -> bool {
    keys.zip(0..).all(|(key, position)| key.parse() == Ok::<u64, _>(position))
}

fn is_number(key: &str) -> bool {
    key.parse::<u64>().is_ok()
}

/// `{"0": {"text": "a"}, "1": {"text": "b"}}`. Keys that are more than the rows' positions are kept.
fn by_row<'r>(cells: &'r [Cell], is_known: &dyn Fn(&str) -> bool) -> Option<Rows<'r>> {
    let record = |cell: &'r Cell| match &cell.value {
        // With nothing but its key, it is a row that says what it lacks.
        Value::Json(raw) if raw == "null" => Some(Record::default()),
        Value::Json(raw) => json::object(raw).ok(),
        Value::Text(_) => None,
    };
    let records: Vec<Record> = cells.iter().map(record).collect::<Option<_>>()?;
    // The parts of one row would not all have the same keys, nor known names only on the inside.
    let first = &records.iter().find(|record| !record.cells.is_empty())?.cells;
    let shares_column = |record: &Record| first.iter().any(|cell| record.cell(&cell.name).is_some());
    let filled = || records.iter().filter(|record| !record.cells.is_empty());
    let are_ids =
        || filled().count() > 1 && !cells.iter().any(|cell| is_known(&cell.name)) && filled().all(shares_column);
    if !cells.iter().all(|cell| is_number(&cell.name)) && !are_ids() {
        return None;
    }
    let keeps_keys = !are_positions(cells.iter().map(|cell| &*cell.name));
    let row = |(keyed, record): (&'r Cell, Record<'r>)| {
        let id = key_cell(keyed.name.clone(), |name| record.cell(name).is_some()).filter(|_| keeps_keys);
        id.into_iter().chain(record.cells.into_iter().map(|cell| (cell.name, cell.value))).collect()
    };
    Some(std::iter::zip(cells, records).map(row).collect())
}

/// Columns of one length, each `["a", "b"]` or, as pandas writes them, `{"0": "a", "1": "b"}`.
fn by_column<'r>(cells: &'r [Cell], is_known: &dyn Fn(&str) -> bool) -> Option<Rows<'r>> {
    let column = |cell: &'r Cell| -> Option<Vec<(Cow<'r, str>, Value<'r>)>> {
        let Value::Json(raw) = &cell.value else { return None };
        let numbered = |(row, value): (usize, &'r str)| Some((row.to_string().into(), json::value(value).ok()?));
        match json::elements(raw) {
            Ok(values) if values.len() < 2 || values.iter().any(|value| value.starts_with('{')) => None,
            Ok(values) => values.into_iter().enumerate().map(numbered).collect(),
            Err(_) => Some(json::object(raw).ok()?.cells.into_iter().map(|cell| (cell.name, cell.value)).collect()),
        }
    };
    let columns: Vec<_> = cells.iter().map(column).collect::<Option<_>>()?;
    let first = columns.first().filter(|first| !first.is_empty())?;
    let keys = || first.iter().map(|(key, _)| &**key);
    let has_ids = !keys().all(is_number);
    if has_ids && (first.len() < 2 || keys().any(is_known) || !cells.iter().any(|cell| is_known(&cell.name))) {
        return None;
    }
    let row = |row: usize| {
        let id = key_cell(first[row].0.clone(), |name| cells.iter().any(|cell| cell.name == name)).filter(|_| has_ids);
        let own =
            std::iter::zip(cells, &columns).map(|(cell, column)| (Cow::Borrowed(&*cell.name), column[row].1.clone()));
        id.into_iter().chain(own).collect()
    };
    let lines_up = |column: &Vec<(Cow<str>, Value)>| column.iter().map(|(key, _)| &**key).eq(keys());
    columns.iter().all(lines_up).then(|| (0..first.len()).map(row).collect())
}

fn holds_rows(cell: &Cell) -> bool {
    let Value::Json(raw) = &cell.value else { return false };
    json::elements(raw).is_ok_and(|rows| !rows.is_empty() && rows.iter().all(|row| row.starts_with('{')))
        && !cell::looks_like(Encoding::Messages, raw)
        && cell::span_shape(raw).is_none()
}
