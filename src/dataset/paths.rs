//! Fields inside a JSON object, named by their path: `data.text`.

use super::Dataset;
use crate::error::Result;
use crate::format::{Record, Value, json};

const DEEPEST: usize = 4;

/// The values inside a cell that holds an object, each under its path. Empty for any other cell.
pub(super) fn leaves(name: &str, written: &str) -> Vec<(String, Value<'static>)> {
    let is_object = written.starts_with('{') && name.matches('.').count() < DEEPEST;
    let members =
        is_object.then(|| json::object(written).ok()).flatten().map(|object| object.cells).unwrap_or_default();
    let leaves_of = |cell: crate::format::Cell| {
        let path = format!("{name}.{}", cell.name);
        let inner = if matches!(cell.value, Value::Json(_)) { leaves(&path, cell.value.as_str()) } else { Vec::new() };
        if inner.is_empty() { vec![(path, cell.value.into_owned())] } else { inner }
    };
    members.into_iter().flat_map(leaves_of).collect()
}

/// The object with the value at `path` set, and all else as it was written.
fn with_leaf(object: &str, path: &str, value: Value) -> Result<String> {
    let record = json::object(object)?;
    let parent = record
        .cells
        .iter()
        .filter(|_| record.cell(path).is_none())
        .find_map(|cell| Some((cell, within(path, &cell.name)?)));
    let member = match parent {
        Some((cell, rest)) => (cell.name.to_string(), Value::Json(with_leaf(cell.value.as_str(), rest, value)?.into())),
        None => (path.to_owned(), value),
    };
    Ok(json::rewrite(&record, &[member]))
}

/// The rest of a path that starts in `parent`.
pub(super) fn within<'p>(path: &'p str, parent: &str) -> Option<&'p str> {
    path.strip_prefix(parent)?.strip_prefix('.')
}

impl Dataset {
    /// The column of the file in which a field lies.
    pub(super) fn column_holding<'d>(&'d self, field: &'d str) -> &'d str {
        self.schema.opened.iter().find(|parent| within(field, parent).is_some()).map_or(field, String::as_str)
    }

    pub(super) fn nested_values(&self, record: &Record) -> Vec<(String, Value<'static>)> {
        self.schema.opened.iter().flat_map(|parent| leaves(parent, record.text(parent).unwrap_or(""))).collect()
    }

    /// Turns changes to nested fields into changes to the columns that hold them.
    pub(super) fn fold_nested(&self, cells: &mut Vec<(String, Value<'static>)>, record: &Record) -> Result<()> {
        for parent in &self.schema.opened {
            let old = record.cell(parent).map(|cell| &cell.value).filter(|old| old.as_str().starts_with('{'));
            let mut new = None;
            for (path, value) in cells.extract_if(.., |(path, _)| within(path, parent).is_some()) {
                let object = new.as_deref().or(old.map(Value::as_str)).unwrap_or("{}");
                new = Some(with_leaf(object, &path[parent.len() + 1..], value)?);
            }
            cells.extend(
                new.map(|new| (parent.clone(), old.map_or(Value::Json(new.clone().into()), |old| old.replaced(new)))),
            );
        }
        Ok(())
    }
}
