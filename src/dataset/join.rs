//! Other files that supply some of an item's columns.

use std::path::Path;

use foldhash::HashMap;

use super::preset::{JoinSpec, Preset};
use super::{Sample, identity};
use crate::error::{Error, Result};
use crate::format::{Record, RowPlace, Table};
use crate::model::Mapping;
use crate::text::phrase::{number, same_name};

/// In [`Join::rows`], a key that two rows with different content share.
const AMBIGUOUS: u32 = u32::MAX;

#[derive(Debug)]
pub struct Join {
    pub table: Table,
    pub(super) sample: Sample,
    /// What the file supplies.
    pub columns: Vec<String>,
    /// The input's column and this file's. Without them, rows pair up in order.
    pub key: Option<(String, String)>,
    pub places: Vec<RowPlace>,
    /// Of the supplied columns, by row.
    pub(super) hashes: Vec<u64>,
    rows: HashMap<u64, u32>,
    /// How to find this file beside another, if a preset says.
    pub spec: Option<JoinSpec>,
    pub(super) scores: Option<super::scores::Scores>,
}

/// A file to be joined, before it is known how.
pub(super) struct Candidate {
    pub table: Table,
    pub sample: Sample,
}

pub fn names_an_id(column: &str) -> bool {
    ["id", "_num", "key"].iter().any(|ending| column.to_lowercase().ends_with(ending))
}

impl Candidate {
    pub fn open(path: &Path, mapping: &Mapping) -> Result<Self> {
        let table = Table::open(path, mapping.encoding.as_deref(), &|_| false)?;
        Ok(Self { sample: Sample::of(&table)?, table })
    }

    pub fn new_columns(&self, own: &Sample) -> Vec<String> {
        let is_new = |name: &&str| own.names().all(|own| own != *name) && !identity::is_row_number(name);
        self.sample.names().filter(is_new).map(str::to_owned).collect()
    }

    fn lacks<'s>(&self, spec: &'s JoinSpec) -> Option<&'s String> {
        let mut needed = std::iter::once(spec.key_column()).chain(&spec.columns);
        needed.find(|name| self.sample.find(name).is_none())
    }

    fn join_as(self, spec: &JoinSpec, on: &str) -> Result<Join> {
        if let Some(name) = self.lacks(spec) {
            return Err(Error::new(format!("{} has no column \"{name}\"", self.table.input.name()))
                .hint("name the right file with --join FILE"));
        }
        let spelled = |name: &String| self.sample.find(name).unwrap_or(name).to_owned();
        let key = (on.to_owned(), spelled(spec.key_column()));
        let columns = spec.columns.iter().map(spelled).collect();
        Join::new(self, columns, Some(key), Some(spec.clone()))
    }

    /// On an id that both files have, or else row by row.
    fn join_by_guess(self, own: &Sample, preset: &Preset, mapping: &Mapping) -> Result<Join> {
        let shared = |name: &str| Some((own.find(name)?.to_owned(), self.sample.find(name)?.to_owned()));
        let group = preset.group.iter().filter(|_| preset.joins_by_group).find_map(|name| shared(name));
        let is_about_groups = group.is_some();
        let key = group.or_else(|| {
            mapping.id.as_deref().into_iter().chain(own.names().filter(|name| names_an_id(name))).find_map(shared)
        });
        let mut columns = self.new_columns(own);
        columns.retain(|column| key.as_ref().is_none_or(|(_, key)| key != column));
        let mut join = Join::new(self, columns, key, None)?;
        let chosen = mapping.columns.iter().map(|(_, column)| column);
        let mut reviewed = preset.column_names().chain(chosen);
        if is_about_groups && !reviewed.any(|name| join.columns.iter().any(|column| same_name(column, name))) {
            // Facts about a group leave its items what they were, so verdicts outlast joining the file.
            join.hashes.fill(0);
        }
        Ok(join)
    }
}

/// The preset's joins, from the files the user gave or else from beside the input, then the user's others.
pub(super) fn open_all(
    input: &Table,
    own: &Sample,
    mut given: Vec<Candidate>,
    preset: &Preset,
    mapping: &Mapping,
    notices: &mut Vec<String>,
) -> Result<Vec<Join>> {
    let mut joins = Vec::new();
    for spec in preset.joins.iter().filter(|spec| spec.columns.iter().any(|column| own.find(column).is_none())) {
        let Some(on) = own.find(&spec.on) else { continue };
        let candidate = match given.iter().position(|candidate| candidate.lacks(spec).is_none()) {
            Some(position) => Some(given.remove(position)),
            None => spec.locate(&input.input.path).map(|path| Candidate::open(&path, mapping)).transpose()?,
        };
        let absent = || {
            let (name, wanted) =
                (input.input.name(), spec.expected_stem(&input.input.path).unwrap_or(spec.file.clone()));
            Error::new(format!("{wanted}.csv, which holds the {} of {name}, is not beside it", spec.columns.join(", ")))
                .hint("put it there, or name it with --join FILE")
        };
        match candidate {
            Some(candidate) => joins.push(candidate.join_as(spec, on)?),
            None if spec.optional => notices.push(absent().one_line()),
            None => return Err(absent()),
        }
    }
    for candidate in given {
        joins.push(candidate.join_by_guess(own, preset, mapping)?);
    }
    Ok(joins)
}

impl Join {
    pub(super) fn new(
        file: Candidate,
        columns: Vec<String>,
        key: Option<(String, String)>,
        spec: Option<JoinSpec>,
    ) -> Result<Self> {
        let Candidate { table, sample } = file;
        // Which items a broken row belongs to cannot be known, so it cannot be shown on them.
        let rows = table.try_map_records(|place, record| {
            let supplied = record.cells.iter().filter(|cell| columns.iter().any(|column| *column == cell.name));
            let key = key.as_ref().and_then(|(_, key)| record.text(key)).map(identity::of_key);
            Ok((place, key, identity::of_cells(supplied)?))
        })?;
        let mut join = Self {
            table,
            sample,
            columns,
            key,
            places: Vec::new(),
            hashes: Vec::new(),
            rows: HashMap::default(),
            spec,
            scores: None,
        };
        for (place, key, hash) in rows {
            if let Some(key) = key {
                let first = join.rows.entry(key).or_insert(join.places.len() as u32);
                if join.hashes.get(*first as usize).is_some_and(|first| *first != hash) {
                    *first = AMBIGUOUS;
                }
            }
            join.places.push(place);
            join.hashes.push(hash);
        }
        Ok(join)
    }

    pub(super) fn has_distinct_keys(&self) -> bool {
        self.key.is_some() && self.rows.len() == self.places.len()
    }

    /// The row of this file that belongs to a row of the input, or why there is none.
    pub(super) fn row_for(&self, record: &Record, input_row: usize) -> Result<u32, String> {
        let name = || self.table.input.name();
        let Some((on, key)) = &self.key else {
            return (input_row < self.places.len())
                .then_some(input_row as u32)
                .ok_or_else(|| format!("{} ends before this row", name()));
        };
        let value = record.text(on).unwrap_or("");
        match self.rows.get(&identity::of_key(value)) {
            Some(&AMBIGUOUS) => Err(format!("{} has different rows with {key} {value}", name())),
            Some(&row) => Ok(row),
            None => Err(format!("{} has no row with {key} {value}", name())),
        }
    }

    /// Files joined row by row must be of one length, or every pairing is suspect.
    pub(super) fn check_length(&self, input: &Table, input_rows: usize) -> Result<()> {
        if self.key.is_some() || self.places.len() == input_rows {
            return Ok(());
        }
        let (name, rows) = (self.table.input.name(), number(self.places.len()));
        Err(Error::new(format!("{name} has {rows} rows but {} has {}", input.input.name(), number(input_rows)))
            .hint("they share no id column, so they are joined row by row; name a shared column with --id COL"))
    }
}
