//! Which of one reviewer's operations stand and which have been undone, as replaying the log gives it.

use std::collections::VecDeque;

use roaring::RoaringBitmap;

use crate::model::{Change, Span, Status};
use crate::store::{Operation, OperationKind, Sequence};

const VERDICTS_TIMED: usize = 200;
/// The share of suggestions kept is taken over about this many, among so many of the latest operations.
const SUGGESTIONS_COUNTED: usize = 50;
const OPERATIONS_SEARCHED: usize = 1000;

#[derive(Clone, Copy, Debug)]
struct Entry {
    sequence: Sequence,
    /// How many suggestions it confirmed, and how many it dismissed.
    judged: (usize, usize),
}

#[derive(Clone, Debug, Default)]
pub struct History {
    /// Of anyone's.
    pub last: Sequence,
    done: Vec<Entry>,
    undone: Vec<Entry>,
    /// When each of the latest verdicts was given one by one, and to how many items.
    pub recent_verdicts: VecDeque<(i64, u64)>,
}

impl History {
    pub fn record(&mut self, operation: &Operation, is_own: bool) {
        self.last = operation.sequence;
        let changes = &operation.action.changes;
        match operation.kind {
            _ if !is_own => {}
            OperationKind::Do => {
                let is_read = |change: &Change| matches!(change, Change::Verdict { to, .. } if !to.bulk && to.status != Status::Pending);
                if changes.iter().any(is_read) {
                    let mut ids = RoaringBitmap::new();
                    changes.iter().for_each(|change| change.add_ids_to(&mut ids));
                    self.recent_verdicts.push_back((operation.time.as_millisecond(), ids.len()));
                    self.recent_verdicts.drain(..self.recent_verdicts.len().saturating_sub(VERDICTS_TIMED));
                }
                self.done.push(Entry { sequence: operation.sequence, judged: judged(changes) });
                self.undone.clear();
            }
            OperationKind::Receive => {}
            OperationKind::Undo => self.undone.extend(self.done.pop()),
            OperationKind::Redo => self.done.extend(self.undone.pop()),
        }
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

    pub fn to_redo(&self) -> Option<Sequence> {
        self.undone.last().map(|entry| entry.sequence)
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
