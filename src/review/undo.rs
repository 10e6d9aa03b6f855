//! Undo and redo. A reviewer's own layer is as they left it, but what all share may have changed since.

use super::{Done, Review, Snapshot};
use crate::error::Result;
use crate::model::{Action, Change, LabelSet};
use crate::store::{OperationKind, Sequence};

impl Review {
    /// `None` if there is nothing to undo.
    pub fn undo(&mut self) -> Result<Option<Done>> {
        self.replay(OperationKind::Undo, |now| now.history.to_undo(), Action::inverse)
    }

    pub fn redo(&mut self) -> Result<Option<Done>> {
        self.replay(OperationKind::Redo, |now| now.history.to_redo(), std::convert::identity)
    }

    fn replay(
        &mut self,
        kind: OperationKind,
        which: fn(&Snapshot) -> Option<Sequence>,
        how: fn(Action) -> Action,
    ) -> Result<Option<Done>> {
        self.refresh()?;
        if which(&self.now).is_none() {
            return Ok(None);
        }
        self.append(kind, |now, store| {
            let Some(sequence) = which(now) else { return Ok(Action::default()) };
            Ok(now.sparing_later_work(how(store.operation(sequence)?.action)))
        })
    }
}

impl Snapshot {
    /// A change that must not happen stays as one that does nothing, as an empty action would not be logged.
    fn sparing_later_work(&self, mut action: Action) -> Action {
        let is_merge = action.changes.iter().any(|change| matches!(change, Change::Sheet { .. }));
        let mut keeps_item = false;
        for change in &mut action.changes {
            match change {
                Change::Labels { from, to } if *from != self.state.labels => {
                    (*from, *to) = (self.state.labels.clone(), self.labels_changed_like(from, to));
                }
                Change::Predict { id, from, to } if from.as_ref() != self.state.predictions.get(id) => {
                    *from = self.state.predictions.get(id).cloned();
                    to.clone_from(from);
                }
                Change::Item { item, added: added @ false } => {
                    // The answers that a merge brought go with it.
                    let others = if is_merge { self.local_members() } else { self.others().collect() };
                    let mut others = others.into_iter().filter(|(name, _)| *name != self.reviewer());
                    let id = self.row_with_key(item.key).map(|row| self.id(row));
                    *added = id.is_some_and(|id| others.any(|(_, layer)| layer.says_anything_of(id)));
                    keeps_item |= *added;
                }
                _ => {}
            }
        }
        if keeps_item {
            action.summary += ", but an item that someone else has answered stays";
        }
        action
    }

    /// Today's labels, with what differs between two earlier sets.
    fn labels_changed_like(&self, from: &LabelSet, to: &LabelSet) -> LabelSet {
        let changed = |now: &[String], from: &[String], to: &[String]| {
            let mut new = to.iter().filter(|label| !from.contains(label) && !now.contains(label));
            // A new name takes the digit key of the one that goes.
            let kept = now.iter().filter_map(|label| match from.contains(label) && !to.contains(label) {
                true => new.next(),
                false => Some(label),
            });
            let mut all = Vec::from_iter(kept.cloned());
            all.extend(new.cloned());
            all
        };
        LabelSet {
            listed: changed(&self.labels(), &self.labels_with(from), &self.labels_with(to)),
            retired: changed(&self.state.labels.retired, &from.retired, &to.retired),
        }
    }
}
