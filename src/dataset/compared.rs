//! Two responses of which one is the better. The choice is the item's class: the name of that column.

use super::Dataset;
use super::preset::Compare;
use crate::format::{Cell, Record, Value};
use crate::model::{Comparison, Item, Role, Schema};

/// Where the choice is written when the columns' names do not say it.
const CHOICE_COLUMN: &str = "preferred";

pub(super) fn set_up(schema: &mut Schema, compare: Option<Compare>) {
    let responses: Vec<_> =
        schema.fields.iter().filter(|field| field.role == Role::Response).map(|field| field.column.clone()).collect();
    if let (Some(compare), Ok(columns)) = (compare, <[_; 2]>::try_from(responses)) {
        (schema.class, schema.classes) =
            (Some(CHOICE_COLUMN.into()), columns.iter().map(ToString::to_string).collect());
        schema.comparison = Some(Comparison { columns, is_ranked: compare == Compare::Ranked });
    }
}

impl Dataset {
    /// In a ranked file the first column is the better, so the other choice is written by swapping the two.
    /// The item's texts are renamed too, which takes their spans along.
    pub fn swap_if_outranked(&self, item: &mut Item, record: &Record, cells: &mut Vec<(String, Value<'static>)>) {
        let ranked = self.schema.comparison.as_ref().filter(|comparison| comparison.is_ranked);
        let Some([first, second]) =
            ranked.map(|ranked| &ranked.columns).filter(|[_, second]| item.class.as_deref() == Some(second))
        else {
            return;
        };
        let mut take = |column: &str| {
            let edited = cells.iter().position(|(name, _)| name == column).map(|at| cells.remove(at).1);
            edited.or_else(|| Some(record.cell(column)?.value.clone().into_owned())).unwrap_or(Value::Text("".into()))
        };
        // What is said of each side goes with it: `score_chosen` and `score_rejected`.
        let others = record.cells.iter().filter(|cell| cell.name != **first && cell.name.contains(&**first));
        let others = others.map(|cell| (cell.name.to_string(), cell.name.replace(&**first, second)));
        let pairs =
            others.filter(|(_, other)| record.cell(other).is_some()).chain([(first.to_string(), second.to_string())]);
        let swapped = Vec::from_iter(pairs.flat_map(|(one, other)| {
            let (was_one, was_other) = (take(&one), take(&other));
            [(one, was_other), (other, was_one)]
        }));
        // A column that repeats the better answer, as `messages` does for fine-tuning, repeats the new one.
        let is_copy = |cell: &&Cell| {
            ![first, second].iter().any(|side| cell.name.contains(&***side))
                && record.text(first) == Some(cell.value.as_str())
                && cell.value.as_str().starts_with('[')
        };
        let better = swapped.iter().rfind(|(name, _)| **name == **first).map(|(_, value)| value);
        cells.extend(
            record.cells.iter().filter(is_copy).filter_map(|copy| Some((copy.name.to_string(), better?.clone()))),
        );
        cells.extend(swapped);
        for text in &mut item.texts {
            let Some(other) = [(first, second), (second, first)]
                .into_iter()
                .find(|(own, _)| text.column == **own)
                .map(|(_, other)| other)
            else {
                continue;
            };
            text.name = text.name.replacen(&*text.column, other, 1).into();
            text.column = other.clone();
        }
        for span in &mut item.spans {
            let turn = span.within.find('[').unwrap_or(span.within.len());
            let other = [(first, second), (second, first)].into_iter().find(|(own, _)| span.within[..turn] == ***own);
            span.within =
                other.map_or(span.within.clone(), |(_, other)| format!("{other}{}", &span.within[turn..]).into());
        }
    }
}
