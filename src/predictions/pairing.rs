//! Which row of a predictions file belongs to which item.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::read::{Entry, File};
use crate::dataset::{Row, names_an_id};
use crate::error::{Error, Result};
use crate::model::Item;
use crate::progress::Progress;
use crate::review::Snapshot;
use crate::text::pattern::plain_number;
use crate::text::phrase::counted;

pub struct Paired<'f> {
    pub entries: HashMap<Row, &'f Entry>,
    pub is_by_order: bool,
}

/// By id where both sides have ids, and else by order. Every wanted row gets an entry.
pub fn pair<'f>(
    review: &Snapshot,
    file: &'f File,
    selected: &[Row],
    wanted: &[Row],
    progress: &Progress,
) -> Result<Paired<'f>> {
    let all: Vec<Row> = review.rows().collect();
    if file.entries.iter().any(|entry| entry.id.is_some()) {
        let ids = review.map_items(&all, progress, |row, item| [(row, item.id_or_feature_id())])?;
        if ids.iter().any(|(_, id)| id.is_some()) {
            return by_id(review, file, &ids, |entry| entry.id.clone(), wanted);
        }
    }
    let keys = shared_keys(review, file, &all, progress)?;
    if !keys.is_empty() {
        let key_of = |row, item: Item| [(row, joined(&keys, |column| item.value(column)))];
        let ids = review.map_items(&all, progress, key_of)?;
        // A key that repeats cannot say which of its items a file with only some rows means.
        if file.entries.len() == all.len() || HashSet::from_iter(ids.iter().map(|(_, id)| id)).len() == all.len() {
            return by_id(review, file, &ids, |entry| joined(&keys, |column| entry.value(column)), wanted);
        }
    }
    match [&all, selected, wanted].into_iter().find(|rows| rows.len() == file.entries.len()) {
        Some(rows) => Ok(Paired { entries: rows.iter().copied().zip(&file.entries).collect(), is_by_order: true }),
        None => Err(Error::new(format!(
            "{} has {} but {} has {}",
            file.name,
            counted(file.entries.len(), "row"),
            review.dataset.table.input.name(),
            counted(all.len(), "item")
        ))
        .hint("without ids on both sides they pair up in order; give a row for each item, or narrow with --where")),
    }
}

/// The details that both files have and that tell rows apart: by their names, or by their values.
fn shared_keys<'r>(review: &'r Snapshot, file: &File, all: &[Row], progress: &Progress) -> Result<Vec<&'r str>> {
    let mut keys = Vec::new();
    for column in review.columns().filter(|column| review.schema().field(column).is_none()) {
        let Some(theirs) =
            file.entries.iter().map(|entry| entry.value(column).map(unpadded)).collect::<Option<HashSet<_>>>()
        else {
            continue;
        };
        let own = review.map_items(all, progress, |_, item| item.value(column).map(unpadded))?;
        let is_copy = |own: HashSet<String>| theirs.len() * 2 > file.entries.len() && theirs.is_subset(&own);
        keys.extend(
            (own.len() == all.len() && (names_an_id(column) || is_copy(HashSet::from_iter(own)))).then_some(column),
        );
    }
    Ok(keys)
}

fn joined<'v>(columns: &[&str], value: impl Fn(&str) -> Option<&'v str>) -> Option<String> {
    let values = columns.iter().map(|column| value(column).map(|value| plain_number(value.trim())));
    Some(values.collect::<Option<Vec<_>>>()?.join(" / "))
}

fn by_id<'f>(
    review: &Snapshot,
    file: &'f File,
    ids: &[(Row, Option<String>)],
    id_in: impl Fn(&Entry) -> Option<String>,
    wanted: &[Row],
) -> Result<Paired<'f>> {
    let id_of = |row: Row| ids[row as usize].1.as_deref();
    let mut open: HashMap<String, VecDeque<Row>> = HashMap::default();
    for (row, id) in ids {
        id.iter().for_each(|id| open.entry(unpadded(id)).or_default().push_back(*row));
    }
    let mut paired = HashMap::default();
    for entry in &file.entries {
        let mismatch = |message: String, hint: &str| Error::new(message).at(file.place(entry)).hint(hint);
        let id = &*id_in(entry).ok_or_else(|| mismatch("the row has no id".into(), "give every row one"))?;
        let rows = open.get_mut(&unpadded(id)).ok_or_else(|| {
            let input = review.dataset.table.input.name();
            mismatch(format!("{input} has no item with id {id}"), "check that the predictions were made for this file")
        })?;
        // Items that share an id take its rows in order, but `07` is not given to `7` while there is a `07`.
        let position = rows.iter().position(|&row| id_of(row) == Some(id)).unwrap_or(0);
        let row =
            rows.remove(position).ok_or_else(|| mismatch(format!("id {id} is repeated"), "keep one row an item"))?;
        paired.insert(row, entry);
    }
    let missing: Vec<Row> = wanted.iter().copied().filter(|row| !paired.contains_key(row)).collect();
    let Some(&first) = missing.first() else { return Ok(Paired { entries: paired, is_by_order: false }) };
    let id = id_of(first).map_or("no id".into(), |id| format!("id {id}"));
    let count = counted(missing.len(), "item");
    Err(Error::new(format!("{} has no row for {count}; the first is item {} ({id})", file.name, first + 1))
        .hint("write an empty row where nothing was predicted, or narrow the items with --where"))
}

/// `00016_000` as `16_0`. A brat folder names the item `7` as `7.txt`.
fn unpadded(id: &str) -> String {
    let runs = plain_number(id.trim().trim_end_matches(".txt")).split_inclusive(|c: char| !c.is_ascii_digit());
    runs.map(|run| {
        let digits = run.bytes().take_while(u8::is_ascii_digit).count();
        let zeros = run.bytes().take(digits.saturating_sub(1)).take_while(|&byte| byte == b'0').count();
        &run[zeros..]
    })
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn padding_goes_and_other_zeros_stay() {
        for (id, expected) in [("00016_000", "16_0"), ("n0100é07", "n100é7"), ("12.0", "12"), ("a", "a")] {
            assert_eq!(unpadded(id), expected);
        }
    }
}
