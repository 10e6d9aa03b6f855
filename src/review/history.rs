//! Which operations stand and which have been undone, as replaying the log gives it.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use roaring::RoaringBitmap;

use crate::store::{Operation, OperationKind, Sequence};

#[derive(Clone, Debug)]
struct Entry {
    sequence: Sequence,
    reviewer: String,
    ids: RoaringBitmap,
}

#[derive(Clone, Debug, Default)]
pub struct History {
    pub last: Sequence,
    done: Vec<Entry>,
    undone: Vec<Entry>,
    by_reviewer: OnceLock<BTreeMap<String, RoaringBitmap>>,
}

impl History {
    pub fn record(&mut self, operation: &Operation) {
        self.last = operation.sequence;
        self.by_reviewer = OnceLock::new();
        match operation.kind {
            OperationKind::Do => {
                let mut ids = RoaringBitmap::new();
                operation.action.changes.iter().for_each(|change| change.add_ids_to(&mut ids));
                self.done.push(Entry { sequence: operation.sequence, reviewer: operation.reviewer.clone(), ids });
                self.undone.clear();
            }
            OperationKind::Receive => {}
            OperationKind::Undo => self.undone.extend(self.done.pop()),
            OperationKind::Redo => self.done.extend(self.undone.pop()),
        }
    }

    pub fn to_undo(&self) -> Option<Sequence> {
        self.done.last().map(|entry| entry.sequence)
    }

    pub fn to_redo(&self) -> Option<Sequence> {
        self.undone.last().map(|entry| entry.sequence)
    }

    /// The items that each reviewer has a standing answer on.
    pub fn by_reviewer(&self) -> &BTreeMap<String, RoaringBitmap> {
        self.by_reviewer.get_or_init(|| {
            let mut by_reviewer: BTreeMap<String, RoaringBitmap> = BTreeMap::new();
            self.done.iter().for_each(|entry| *by_reviewer.entry(entry.reviewer.clone()).or_default() |= &entry.ids);
            by_reviewer
        })
    }
}
