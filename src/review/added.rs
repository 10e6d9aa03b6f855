//! Items written by hand. They live in the review, and follow the file's own rows in every view and export.

use std::sync::Arc;

use super::identities::Identities;
use super::{Review, Snapshot};
use crate::dataset::Row;
use crate::error::Result;
use crate::model::{Action, Change};
use crate::store::Store;
use crate::text::phrase::number;

impl Snapshot {
    /// Brings the index into line with the items that have been added, or whose adding was undone.
    pub(super) fn place_added(&mut self, store: &Store) -> Result<()> {
        let added = &self.state.added;
        let placed = &self.index.keys[self.index.places.len()..];
        if self.index.is_complete && !placed.iter().eq(added.iter().map(|(key, _)| key)) {
            self.set_index(self.dataset.with_added((*self.index).clone(), added)?);
            self.identities = Arc::new(Identities::of(&self.index, Some(store))?);
        }
        Ok(())
    }
}

impl Review {
    /// Adds an empty item with the same source as `beside`, and returns its row.
    pub fn add_item(&mut self, beside: Option<Row>) -> Result<Row> {
        let key = fastrand::u64(..);
        self.act(|now| {
            let bytes = beside.map(|row| now.row_bytes(row)).transpose()?;
            let mut record = bytes.as_ref().and_then(|bytes| now.dataset.decode(bytes).ok());
            // The new item gets the source as corrected.
            if let Some((record, item)) = record.as_mut().zip(beside.map(|row| now.item(row)).transpose()?) {
                for cell in &mut record.cells {
                    item.text(&cell.name)
                        .filter(|text| text.is_edited())
                        .into_iter()
                        .for_each(|text| cell.value = cell.value.replaced(text.text.clone()));
                }
            }
            let change = Change::Item { key, row: now.dataset.blank_row(&now.index, record.as_ref())?, added: true };
            Ok(Action {
                summary: format!("added item {}", number(now.index.len() + 1)),
                focus: None,
                changes: vec![change],
            })
        })?;
        Ok(self.row_with_key(key).unwrap_or_default())
    }

    /// Undoes the last action if it added an item, and says whether it did.
    pub fn undo_adding(&mut self) -> Result<bool> {
        self.refresh()?;
        let last = self
            .store
            .as_ref()
            .zip(self.history.to_undo())
            .map(|(store, sequence)| store.operation(sequence))
            .transpose()?;
        let added_one = last.is_some_and(|last| matches!(last.action.changes[..], [Change::Item { .. }]));
        Ok(added_one && self.undo()?.is_some())
    }
}
