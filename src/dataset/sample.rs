//! What the first rows of a file show of its columns.

use foldhash::HashSet;
use indexmap::IndexMap;

use crate::error::{Error, Result};
use crate::format::{Cell, Table, Value};
use crate::text::phrase::same_name;

#[derive(Clone, Debug, Default)]
pub struct Sample {
    /// Each column's name and its first few values that are not empty.
    columns: IndexMap<String, Vec<String>>,
    /// Likewise the fields inside columns that hold objects, by their paths.
    nested: IndexMap<String, Vec<String>>,
    /// Whether the last part of a path is enough to find it.
    looks_inside: bool,
    with_empty_list: HashSet<String>,
    /// Columns seen to hold JSON other than strings and nulls.
    unquoted: HashSet<String>,
}

impl Sample {
    pub const VALUES_KEPT: usize = 16;

    pub fn of(table: &Table) -> Result<Self> {
        Self::or_columns(table, Vec::new())
    }

    /// `expected` stands in for the columns of a JSON file that has no rows yet.
    pub fn or_columns(table: &Table, expected: Vec<String>) -> Result<Self> {
        let mut sample =
            Self { columns: table.header().iter().map(|name| (name.clone(), Vec::new())).collect(), ..Self::default() };
        let mut first_fault = None;
        for block in table.blocks() {
            let block = block?;
            let mut line_of = block.line_counter();
            for (place, bytes) in block.rows() {
                match table.decode(bytes) {
                    Ok(record) => record.cells.iter().for_each(|cell| sample.add_cell(cell)),
                    Err(error) => drop(first_fault.get_or_insert_with(|| error.at(table.input.place(line_of(place))))),
                }
            }
            if block.rows().len() > 0 {
                break;
            }
        }
        if sample.columns.is_empty() && first_fault.is_none() {
            sample.promise(&expected);
        }
        match sample.columns.is_empty() {
            true => Err(first_fault.unwrap_or_else(|| {
                Error::new(format!("{} has no rows", table.input.name()))
                    .hint("check that whatever wrote it has finished")
            })),
            false => Ok(sample),
        }
    }

    fn add_cell(&mut self, cell: &Cell) {
        let is_wanted = self.values(&cell.name).len() < Self::VALUES_KEPT;
        for (path, value) in super::paths::leaves(&cell.name, if is_wanted { cell.value.as_str() } else { "" }) {
            self.nested.entry(path).or_default().push(value.as_str().to_owned());
        }
        self.add(&cell.name, cell.value.as_str());
        if matches!(cell.value, Value::Json(_)) && !cell.value.as_str().is_empty() && !self.is_unquoted(&cell.name) {
            self.unquoted.insert(cell.name.to_string());
        }
    }

    fn add(&mut self, name: &str, value: &str) {
        if value == "[]" {
            self.with_empty_list.insert(name.to_owned());
        }
        let values = self.columns.entry(name.to_owned()).or_default();
        if values.len() < Self::VALUES_KEPT && !matches!(value.trim(), "" | "[]") {
            values.push(value.to_owned());
        }
    }

    /// Adds some of another file's columns.
    pub fn extend(&mut self, other: &Self, names: &[String]) {
        for (name, values) in other.columns.iter().filter(|(name, _)| names.contains(name)) {
            self.columns.entry(name.clone()).or_insert_with(|| values.clone());
        }
    }

    /// Adds columns that a file not yet opened is expected to have.
    pub fn promise(&mut self, names: &[String]) {
        names.iter().for_each(|name| self.add(name, ""));
    }

    pub fn is_unquoted(&self, column: &str) -> bool {
        self.unquoted.contains(column)
    }

    pub fn has_empty_list(&self, column: &str) -> bool {
        self.with_empty_list.contains(column)
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.nested.keys().map(String::as_str)
    }

    pub fn is_nested(&self, column: &str) -> bool {
        self.nested.contains_key(column)
    }

    pub fn looking_inside(self) -> Self {
        Self { looks_inside: true, ..self }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.keys().map(String::as_str)
    }

    /// The column as the file spells it.
    pub fn find(&self, name: &str) -> Option<&str> {
        let all = || self.names().chain(self.paths());
        let by_last_part = || {
            self.paths()
                .find(|path| self.looks_inside && path.rsplit('.').next().is_some_and(|last| same_name(last, name)))
        };
        all().find(|own| *own == name).or_else(|| all().find(|own| same_name(own, name))).or_else(by_last_part)
    }

    pub fn first_of<S: AsRef<str>>(&self, names: &[S]) -> Option<String> {
        names.iter().find_map(|name| self.find(name.as_ref())).map(str::to_owned)
    }

    pub fn values(&self, column: &str) -> &[String] {
        self.columns.get(column).or_else(|| self.nested.get(column)).map_or(&[], Vec::as_slice)
    }

    /// Whether at least half of the column's values pass. A column with none does.
    pub fn mostly(&self, column: &str, test: impl Fn(&str) -> bool) -> bool {
        let values = self.values(column);
        values.iter().filter(|value| test(value)).count() * 2 >= values.len()
    }
}
