//! Which operations stand and which have been undone, as replaying the log gives it.

use std::collections::{BTreeMap, VecDeque};
use std::sync::OnceLock;

use roaring::RoaringBitmap;

use crate::model::{Change, Status};
use crate::store::{Operation, OperationKind, Sequence};

const VERDICTS_TIMED: usize = 200;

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
    /// When each of the latest verdicts was given one by one, and to how many items.
    pub recent_verdicts: VecDeque<(i64, u64)>,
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
                let is_read = |change: &Change| matches!(change, Change::Verdict { to, .. } if !to.bulk && to.status != Status::Pending);
                if operation.action.changes.iter().any(is_read) {
                    self.recent_verdicts.push_back((operation.time.as_millisecond(), ids.len()));
                    self.recent_verdicts.drain(..self.recent_verdicts.len().saturating_sub(VERDICTS_TIMED));
                }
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

    pub fn author_to_undo(&self) -> Option<&str> {
        self.done.last().map(|entry| entry.reviewer.as_str())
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
