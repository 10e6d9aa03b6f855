//! Which operations stand and which have been undone, as replaying the log gives it.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, OnceLock};

use roaring::RoaringBitmap;

use crate::model::{Change, Span, Status};
use crate::store::{Operation, OperationKind, Sequence};

const VERDICTS_TIMED: usize = 200;
/// The share of suggestions kept is taken over about this many, among so many of the latest operations.
const SUGGESTIONS_COUNTED: usize = 50;
const OPERATIONS_SEARCHED: usize = 1000;

#[derive(Debug)]
struct Entry {
    sequence: Sequence,
    reviewer: String,
    ids: RoaringBitmap,
    /// How many suggestions it confirmed, and how many it dismissed.
    judged: (usize, usize),
}

impl Entry {
    fn credit(&self, by_reviewer: &mut BTreeMap<String, RoaringBitmap>) {
        *by_reviewer.entry(self.reviewer.clone()).or_default() |= &self.ids;
    }
}

#[derive(Clone, Debug, Default)]
pub struct History {
    pub last: Sequence,
    /// Shared, as the history is copied whenever it changes while a job reads it.
    done: Vec<Arc<Entry>>,
    undone: Vec<Arc<Entry>>,
    /// When each of the latest verdicts was given one by one, and to how many items.
    pub recent_verdicts: VecDeque<(i64, u64)>,
    by_reviewer: OnceLock<BTreeMap<String, RoaringBitmap>>,
}

impl History {
    pub fn record(&mut self, operation: &Operation) {
        self.last = operation.sequence;
        match operation.kind {
            OperationKind::Do => {
                let mut ids = RoaringBitmap::new();
                operation.action.changes.iter().for_each(|change| change.add_ids_to(&mut ids));
                let is_read = |change: &Change| matches!(change, Change::Verdict { to, .. } if !to.bulk && to.status != Status::Pending);
                if operation.action.changes.iter().any(is_read) {
                    self.recent_verdicts.push_back((operation.time.as_millisecond(), ids.len()));
                    self.recent_verdicts.drain(..self.recent_verdicts.len().saturating_sub(VERDICTS_TIMED));
                }
                let (reviewer, judged) = (operation.reviewer.clone(), judged(&operation.action.changes));
                self.stand(Arc::new(Entry { sequence: operation.sequence, reviewer, ids, judged }));
                self.undone.clear();
            }
            OperationKind::Receive => {}
            OperationKind::Undo => {
                self.undone.extend(self.done.pop());
                self.by_reviewer = OnceLock::new();
            }
            OperationKind::Redo => self.undone.pop().into_iter().for_each(|entry| self.stand(entry)),
        }
    }

    fn stand(&mut self, entry: Arc<Entry>) {
        self.by_reviewer.get_mut().into_iter().for_each(|by_reviewer| entry.credit(by_reviewer));
        self.done.push(entry);
    }

    /// Of the latest suggestions to be judged, how many were kept, and of how many.
    pub fn suggestions_kept(&self) -> (usize, usize) {
        let latest = self.done.iter().rev().take(OPERATIONS_SEARCHED).map(|entry| entry.judged);
        latest.fold((0, 0), |(kept, all), (confirmed, dismissed)| match all < SUGGESTIONS_COUNTED {
            true => (kept + confirmed, all + confirmed + dismissed),
            false => (kept, all),
        })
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
            self.done.iter().for_each(|entry| entry.credit(&mut by_reviewer));
            by_reviewer
        })
    }
}

fn judged(changes: &[Change]) -> (usize, usize) {
    let from_models = |spans: &[Span]| spans.iter().filter(|span| span.origin.is_model()).count();
    changes.iter().fold((0, 0), |(confirmed, dismissed), change| match change {
        // An edit that only moves spans takes away as many as it adds.
        Change::Spans { removed, added, .. } => {
            (confirmed + from_models(added).saturating_sub(from_models(removed)), dismissed)
        }
        Change::Dismiss { span, .. } => (confirmed, dismissed + usize::from(span.origin.is_model())),
        _ => (confirmed, dismissed),
    })
}
