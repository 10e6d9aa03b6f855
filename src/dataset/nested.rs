//! A whole table saved as one JSON object, which would otherwise pass for a dataset of one item.

use super::Dataset;
use crate::error::{Error, Result};
use crate::format::{Cell, Spool, Table, Value, cell, json};
use crate::model::Encoding;

type Rows<'r> = Vec<Vec<(&'r str, Value<'r>)>>;

/// The table's real rows, if it has them under a key, under their numbers or column by column.
pub fn unwrapped(dataset: &Dataset) -> Result<Option<Table>> {
    let table = &dataset.table;
    let first = table.blocks().find(|block| !block.as_ref().is_ok_and(|block| block.rows().len() == 0));
    let Some(block) = first.transpose()?.filter(|block| block.is_last) else { return Ok(None) };
    let rows: Vec<_> = block.rows().collect();
    let [(_, bytes)] = rows[..] else { return Ok(None) };
    let Ok(record) = table.decode(bytes) else { return Ok(None) };
    let name = table.input.name();
    let mut spool = Spool::json_lines(&table.input.path)?;
    spool.add_source(&table.input.path, table.input.stamp.clone());
    let place = |position: usize| format!("{name}, row {}", position + 1);

    let lists: Vec<&Cell> =
        record.cells.iter().filter(|cell| dataset.schema.fields.is_empty() && holds_rows(cell)).collect();
    if let Some(rows) = by_column(&record.cells) {
        rows.iter().enumerate().try_for_each(|(position, row)| spool.add_row(row, || place(position)))?;
    } else if record.cells.iter().all(is_numbered_row) && !record.cells.is_empty() {
        add_objects(&mut spool, record.cells.iter().map(|cell| cell.value.as_str()), place)?;
    } else if let [list] = lists[..] {
        add_objects(&mut spool, json::elements(list.value.as_str())?, place)?;
        let notice = format!("the rows are those under \"{}\"; an export holds them alone", list.name);
        spool.provenance.notices.push(notice);
    } else if let [first, second, ..] = lists[..] {
        return Err(Error::new(format!("{name} has rows inside both \"{}\" and \"{}\"", first.name, second.name))
            .hint("save each list as a file of its own"));
    } else {
        return Ok(None);
    }
    spool.finish().map(Some)
}

fn add_objects<'r>(
    spool: &mut Spool,
    objects: impl IntoIterator<Item = &'r str>,
    place: impl Fn(usize) -> String,
) -> Result<()> {
    objects.into_iter().enumerate().try_for_each(|(position, raw)| match json::object(raw) {
        Ok(row) => {
            let members = Vec::from_iter(row.cells.iter().map(|cell| (&*cell.name, cell.value.clone())));
            spool.add_row(&members, || place(position))
        }
        Err(error) => spool.add_fault(place(position), error),
    })
}

/// `"0": {"text": "a"}`, as pandas writes a row with `orient="index"`.
fn is_numbered_row(cell: &Cell) -> bool {
    cell.name.parse::<u64>().is_ok() && matches!(&cell.value, Value::Json(raw) if raw.starts_with('{'))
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
        std::iter::zip(cells, &columns).map(|(cell, column)| (&*cell.name, column[row].1.clone())).collect()
    };
    columns.iter().all(lines_up).then(|| (0..first.len()).map(row).collect())
}

fn holds_rows(cell: &Cell) -> bool {
    let Value::Json(raw) = &cell.value else { return false };
    json::elements(raw).is_ok_and(|rows| !rows.is_empty() && rows.iter().all(|row| row.starts_with('{')))
        && !cell::looks_like(Encoding::Messages, raw)
        && cell::span_shape(raw).is_none()
}
