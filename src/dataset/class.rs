//! The column that holds a whole item's class.

use super::{Dataset, Preset, Sample};
use crate::error::{Error, Result, nearest_name};
use crate::format::{Record, Value, json};
use crate::model::{Item, Mapping, Schema, SpanColumn};

/// Where classes go that have no other place: the first that does not already mean something else.
const SPARE_COLUMNS: [&str; 3] = ["label", "class", "curate_class"];

/// Lists and objects are spans, tags or chats.
fn holds_classes(sample: &Sample, column: &str) -> bool {
    !sample.has_empty_list(column) && sample.mostly(column, |value| !value.starts_with(['[', '{']))
}

/// Whether the file has the class column that a preset needs. Naming span labels asks for spans instead.
pub(super) fn fits(preset: &Preset, sample: &Sample, mapping: &Mapping) -> bool {
    let mut columns = preset.class.iter().filter_map(|name| sample.find(name));
    preset.class.is_empty()
        || mapping.class.is_some()
        || ((mapping.labels.is_empty() || !mapping.classes.is_empty())
            && columns.any(|column| holds_classes(sample, column)))
}

/// The class column, which the file may lack as yet. `schema` says which columns are taken.
pub(super) fn column(preset: &Preset, sample: &Sample, mapping: &Mapping, schema: &Schema) -> Result<Option<String>> {
    let spelled = |name: &str| sample.find(name).unwrap_or(name).to_owned();
    let is_free = |column: &String| {
        schema.field(column).is_none()
            && schema.id.as_ref() != Some(column)
            && schema.span_columns.iter().flat_map(SpanColumn::columns).all(|taken| taken != column)
            && holds_classes(sample, column)
    };
    let Some(name) = &mapping.class else {
        let present = preset.class.iter().filter_map(|name| sample.find(name));
        let spare = SPARE_COLUMNS.into_iter().filter(|_| !schema.classes.is_empty());
        return Ok(present.chain(spare).map(spelled).find(is_free));
    };
    if sample.find(name).is_none() && schema.classes.is_empty() {
        return Err(Error::usage(format!("there is no column \"{name}\" to take classes from")).hint(format!(
            "to add it, list its classes with --classes A,B; else {}",
            nearest_name(name, sample.names())
        )));
    }
    Some(spelled(name)).filter(is_free).map(Some).ok_or_else(|| {
        Error::usage(format!("column \"{name}\" holds a text, the id or lists, so it cannot hold the class"))
            .hint("name another with --class COL")
    })
}

impl Dataset {
    /// A row's class as the file has it.
    pub(super) fn class_in(&self, record: &Record, joined: &[(&str, Value)]) -> Option<String> {
        if let Some(ranked) = self.schema.comparison.as_ref().filter(|comparison| comparison.is_ranked) {
            return Some(ranked.columns[0].to_string());
        }
        let class = self.class_value(record, joined)?.as_str().trim();
        (!class.is_empty()).then(|| class.to_owned())
    }

    fn class_value<'v>(&self, record: &'v Record, joined: &'v [(&str, Value)]) -> Option<&'v Value<'v>> {
        let column = self.schema.class.as_ref()?;
        let in_join = joined.iter().find(|(name, _)| name == column).map(|(_, value)| value);
        in_join.or(record.cell(column).map(|cell| &cell.value))
    }

    /// The cell for a class that the reviewer gave: a number or a boolean where the file has those.
    pub(super) fn class_cell(
        &self,
        item: &Item,
        record: &Record,
        joined: &[(&str, Value)],
    ) -> Option<(String, Value<'static>)> {
        // A ranked file says its choice by the order of its columns.
        self.schema.comparison.as_ref().is_none_or(|comparison| !comparison.is_ranked).then_some(())?;
        let (column, class) = (self.schema.class.clone()?, item.class.clone().filter(|_| item.reclassified)?);
        let value = match self.class_value(record, joined).filter(|old| !old.as_str().is_empty()) {
            Some(old) => old.replaced(class),
            None if self.sample.is_unquoted(&column) && json::is_unquoted_value(&class) => Value::Json(class.into()),
            None => Value::Text(class.into()),
        };
        Some((column, value))
    }
}
