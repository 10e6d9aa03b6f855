//! Items written by hand. They live in the review, and follow the file's own rows in every view and export.

use super::identities::Identities;
use super::{Review, Snapshot};
use crate::dataset::{Index, Row};
use crate::error::Result;
use crate::model::{Action, Added, Change};
use crate::store::Store;
use crate::text::phrase::number;

impl Snapshot {
    /// Brings the index into line with the items that have been added, or whose adding was undone.
    pub(super) fn place_added(&mut self, store: &Store) -> Result<()> {
        let added = &self.state.added;
        let placed = &self.index.keys[self.index.places.len()..];
        if self.index.is_complete && !placed.iter().eq(added.iter().map(|added| &added.key)) {
            self.set_index(self.dataset.with_added((*self.index).clone(), added)?);
            self.set_identities(Identities::of(&self.index, Some(store))?);
        }
        Ok(())
    }

    /// It gets the source of the row `beside` it, as corrected.
    pub(super) fn blank_row(&self, index: &Index, beside: Option<Row>) -> Result<String> {
        let bytes = beside.map(|row| self.row_bytes(row)).transpose()?;
        let mut record = bytes.as_ref().and_then(|bytes| self.dataset.decode(bytes).ok());
        if let Some((record, item)) = record.as_mut().zip(beside.map(|row| self.item(row)).transpose()?) {
            for cell in &mut record.cells {
                if let Some(text) = item.text(&cell.name).filter(|text| text.is_edited()) {
                    cell.value = cell.value.replaced(text.text.clone());
                }
            }
        }
        self.dataset.blank_row(index, record.as_ref())
    }
}

impl Review {
    /// Adds an empty item with the same source as `beside`, and returns its row.
    pub fn add_item(&mut self, beside: Option<Row>) -> Result<Row> {
        let key = fastrand::u64(..);
        self.act(|now| {
            let row = now.blank_row(&now.index, beside)?;
            let item = Added { key, beside: beside.map(|row| now.index.keys[row as usize]), row };
            let change = Change::Item { item, added: true };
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
