//! Rewriting many items as one step. Redacting and replacing both come through here.

use super::Snapshot;
use crate::dataset::Row;
use crate::error::Result;
use crate::model::{Change, Item};
use crate::progress::Progress;

impl Snapshot {
    /// The changes to each item that has any, once `edit` has had it. `edit` moves the spans too.
    /// `read` gives the item that the changes count from. Verdicts stay.
    pub(super) fn rewrite_each(
        &self,
        rows: &[Row],
        progress: &Progress,
        read: fn(&Self, Row, &[u8]) -> Result<Item>,
        edit: impl Fn(Row, &mut Item) -> Result<()> + Sync,
    ) -> Result<Vec<(Row, Vec<Change>)>> {
        let in_chunk = |chunk: &[Row]| {
            let mut changed = Vec::new();
            self.read_rows(chunk, |raw| {
                let old = read(self, raw.row, raw.bytes)?;
                let mut new = old.clone();
                if old.unreadable.is_none() {
                    edit(raw.row, &mut new).map_err(|error| error.at(format!("item {}", raw.row + 1)))?;
                }
                let changes = self.changes_between(raw.row, &old, &new)?;
                changed.extend((!changes.is_empty()).then_some((raw.row, changes)));
                Ok(())
            })?;
            Ok(changed)
        };
        let mut all = Vec::new();
        self.in_chunks(rows, progress, in_chunk, |changed| {
            all.extend(changed);
            Ok(())
        })?;
        Ok(all)
    }

    fn changes_between(&self, row: Row, old: &Item, new: &Item) -> Result<Vec<Change>> {
        let edited = std::iter::zip(&old.texts, &new.texts).filter(|(old, new)| old.text != new.text);
        let rewrites = edited.map(|(old, new)| self.rewrite_change(row, old, &new.text, old.removed));
        let spans = (old.spans != new.spans).then(|| self.span_change(row, old, |_| true, &new.spans));
        rewrites.chain(spans.flatten().map(Ok)).collect()
    }
}
