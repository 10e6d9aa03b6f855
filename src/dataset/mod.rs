//! Rows in, items out: presets, column detection, joins and the row index.

mod beside;
mod blank;
mod cache;
mod class;
mod compared;
mod detect;
mod doccano;
mod expand;
mod headerless;
mod identity;
mod index;
mod join;
mod nested;
mod origin;
mod paths;
mod preset;
mod prodigy;
mod read;
mod risk;
mod sample;
mod scores;
mod standard_names;
mod units;
mod weights;
mod write;

use std::path::Path;

pub use cache::{Cache, Saving};
pub use index::{Index, Row};
pub use join::{Join, names_an_id};
pub use preset::{JoinSpec, Preset};
pub use risk::holds_scores;
pub use sample::Sample;
pub use standard_names::StandardNames;
pub use units::units_differ;
pub use write::spans_as_exported;

use crate::error::{Error, Result};
use crate::format::tools::Tool;
use crate::format::{Input, Table};
use crate::model::{Mapping, OffsetUnit, Role, Schema};
use crate::text::phrase::same_name;

#[derive(Debug)]
pub struct Dataset {
    pub table: Table,
    pub schema: Schema,
    pub joins: Vec<Join>,
    pub sample: Sample,
    /// Things the user should hear about, such as an optional file that was not found.
    pub notices: Vec<String>,
    /// Why a table that could have risk scores has none.
    pub unscored: Option<Error>,
}

impl Dataset {
    /// Reads the start of the file, and any joined files. It may come back [unrecognised](Self::unrecognised).
    pub fn open(path: &Path, mapping: &Mapping) -> Result<Self> {
        let presets = Preset::for_mapping(mapping)?;
        let is_known = |name: &str| {
            let chosen = mapping.columns.iter().map(|(_, column)| column);
            presets.iter().flat_map(Preset::column_names).chain(chosen).any(|known| same_name(known, name))
        };
        // With a preset to name its columns, an empty file is a dataset waiting for its first item.
        let mut table = match mapping.preset.is_some()
            && path.is_file()
            && path.metadata().is_ok_and(|metadata| metadata.len() == 0)
        {
            true => Table::empty(Input::open(path, None)?),
            false => Table::open(path, mapping.encoding.as_deref(), &is_known)?,
        };
        table = nested::keyed_rows(&table, &is_known)?.unwrap_or(table);
        headerless::name_columns(&mut table, mapping);
        let mapping = &with_tool(&table, mapping)?;
        for preset in &presets {
            if let Some(expanded) = expand::open(&table, preset, mapping)? {
                return detect::resolve(expanded.table, &expanded.mapping, std::slice::from_ref(preset));
            }
        }
        let mut dataset = match usual_preset(&table, mapping) {
            Some(name) => {
                let mapping = Mapping { preset: Some(name.into()), ..mapping.clone() };
                detect::resolve(table, &mapping, &[Preset::load(name)?])?
            }
            None => detect::resolve(table, mapping, &presets)?,
        };
        if dataset.schema.fields.is_empty()
            && let Some(rows) = nested::listed_rows(&dataset.table)?
        {
            dataset = detect::resolve(rows, mapping, &presets)?;
        }
        dataset.take_scores(&presets, mapping)?;
        Ok(dataset)
    }

    /// Why the file cannot be reviewed until someone says which column is what.
    pub fn unrecognised(&self) -> Option<Error> {
        self.schema.fields.is_empty().then(|| {
            let columns = self.sample.names().collect::<Vec<_>>().join(", ");
            Error::new(format!("{}: cannot tell which columns to review among {columns}", self.table.input.name()))
                .hint("name them with --prompt COL --response COL, or --text COL; or open the file in the reviewer and pick them")
        })
    }

    /// For a command that needs risk scores.
    pub fn why_unscored(&self) -> Error {
        self.unscored.clone().unwrap_or_else(|| {
            Error::usage("this dataset has no risk scores").hint("name its columns with --group, --class and --score")
        })
    }

    pub fn path(&self) -> &Path {
        &self.table.input.path
    }

    /// The input and each joined file.
    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        std::iter::once(&self.table).chain(self.joins.iter().map(|join| &join.table))
    }
}

/// The user's choices, with what an annotation tool's file says for itself.
fn with_tool(table: &Table, mapping: &Mapping) -> Result<Mapping> {
    if table.tool().is_some() && mapping.offsets == Some(OffsetUnit::Utf16) {
        return Err(Error::usage(format!("the offsets in {} count code points", table.input.name()))
            .hint("leave out --offsets, which is for a JSON list of spans"));
    }
    let mut mapping = mapping.clone();
    if let Some(Tool::LabelStudio(project)) = table.tool().filter(|_| mapping.columns.is_empty()) {
        mapping.columns.push((Role::Text, project.column(&project.text_key)));
    }
    Ok(mapping)
}

/// The preset that a spooled input goes with, unless the user's choices ask for another job.
fn usual_preset(table: &Table, mapping: &Mapping) -> Option<&'static str> {
    let asks_only_classes = mapping.labels.is_empty() && (mapping.class.is_some() || !mapping.classes.is_empty());
    let is_open = mapping.preset.is_none() && mapping.columns.iter().all(|(role, _)| *role == Role::Text);
    table.input.provenance.as_ref()?.preset.filter(|_| is_open && !asks_only_classes)
}

#[cfg(test)]
mod tests;
