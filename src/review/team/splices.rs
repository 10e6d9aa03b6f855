//! A sheet holds an edit as splices. They count in a text that every review of the data has.

use rayon::prelude::*;

use crate::dataset::Row;
use crate::error::Result;
use crate::model::{Answers, Change, Item, Role, Sheet, Splice, State, Text, Verdict};
use crate::review::Snapshot;

impl Snapshot {
    /// The item whose texts the row's splices count in. One written by hand has a copy of a source, with the
    /// corrections of whichever review made the copy, so it has only the source that was copied.
    fn base_item(&self, row: Row) -> Result<Item> {
        let in_file = |row| self.item_in_file(row);
        if (row as usize) < self.index.places.len() {
            return in_file(row);
        }
        let source = self.state.sources_of_added().get(&self.index.keys[row as usize]).copied().flatten();
        let mut item = source.and_then(|key| self.row_with_key(key)).map(in_file).transpose()?.unwrap_or_default();
        item.texts.retain(|text| text.role == Role::Source);
        Ok(item)
    }

    /// What makes `new` of one of the row's texts.
    pub fn splices_to(&self, row: Row, text: &Text, new: &str) -> Result<Vec<Splice>> {
        if (row as usize) < self.index.places.len() {
            return Ok(Splice::between(text.as_in_file(), new));
        }
        let base = if text.role == Role::Source { self.base_item(row)? } else { Item::default() };
        Ok(Splice::between(base.text(&text.name).map_or("", |base| &base.text), new))
    }

    /// A sheet's answers to today's rows, with their texts whole again. An item stays unanswered if an edit does not fit it.
    pub(super) fn layer_of(&self, sheet: &Sheet, row_of: impl Fn(u64) -> Option<Row> + Sync) -> Result<State> {
        let mut layer = sheet.verdicts_and_tags(|key| row_of(key).map(|row| self.id(row)));
        let whole = |(key, answers): &(u64, Answers)| {
            let row = row_of(*key)?;
            let base = if answers.has_splices() { self.base_item(row) } else { Ok(Item::default()) };
            Some(base.map(|base| (self.id(row), answers.rebuilt(&base))))
        };
        for (id, answers) in sheet.answers.par_iter().filter_map(whole).collect::<Result<Vec<_>>>()? {
            match answers {
                Some(answers) => layer.set_answers(id, answers),
                None => {
                    layer.apply(&Change::Verdict { ids: [id].into(), from: layer.verdict(id), to: Verdict::default() })
                }
            }
        }
        Ok(layer)
    }

    /// The sheet as it may leave the machine.
    pub fn redacted_sheet(&self, mut sheet: Sheet) -> Result<Sheet> {
        if self.state.redactions.is_empty() {
            return Ok(sheet);
        }
        let rows = self.rows_by_key();
        sheet.tags.iter_mut().for_each(|(tag, _)| *tag = self.redacted(tag).into_owned());
        sheet.answers.par_iter_mut().try_for_each(|(key, answers)| -> Result<()> {
            let row = rows.get(key).filter(|_| answers.has_splices());
            let base = row.map(|&row| self.base_item(row)).transpose()?.unwrap_or_default();
            *answers = answers.redacted(&self.state.redactions, &base);
            Ok(())
        })?;
        Ok(sheet)
    }
}
