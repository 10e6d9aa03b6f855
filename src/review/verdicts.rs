//! Accepting, rejecting and flagging, one item or a million.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Done, Review, Snapshot};
use crate::dataset::Row;
use crate::error::Result;
use crate::model::{Action, State, Status, Verdict};
use crate::progress::Progress;
use crate::text::phrase::{counted, number};

/// The frozen set of items that a bulk verdict will change, and what it passes over.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    pub status: Status,
    pub rows: Vec<Row>,
    pub unreadable: usize,
    /// They have no class, or nobody has looked for their spans, so accepting would record "none" as a label.
    pub unanswered: usize,
    /// Among the rows, those that were rejected before the file changed them.
    once_rejected: usize,
    /// The review as it was then.
    version: i64,
    state: Arc<State>,
}

impl Batch {
    pub fn skipped(&self) -> Option<String> {
        let reasons = [(self.unanswered, "not yet annotated"), (self.unreadable, "unreadable")];
        let parts: Vec<String> = reasons
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, why)| format!("{} {why}", number(*count)))
            .collect();
        let skipped = (!parts.is_empty()).then(|| format!("skipped {}", parts.join(" and ")));
        let included = (self.once_rejected > 0)
            .then(|| format!("{} had been rejected before the file changed", number(self.once_rejected)));
        skipped.into_iter().chain(included).reduce(|skipped, included| format!("{skipped}; {included}"))
    }
}

/// What was done to an item that now has this status.
pub fn verb(status: Status) -> &'static str {
    if status == Status::Pending { "reset" } else { status.name() }
}

impl Snapshot {
    pub fn batch(&self, mut rows: Vec<Row>, status: Status, progress: &Progress) -> Result<Batch> {
        rows.retain(|&row| self.verdict(row).status != status);
        let all = rows.len();
        if status == Status::Accepted && !self.index.unreadable.is_empty() {
            rows.retain(|&row| !self.is_unreadable(row));
        }
        let readable = rows.len();
        let (asks_spans, asks_class) = (self.schema().asks_spans, self.schema().class.is_some());
        if status == Status::Accepted && (asks_spans || asks_class || !self.state.predictions.is_empty()) {
            rows = self.map_items(&rows, progress, |row, item| {
                let asks_spans = asks_spans || self.prediction(row).is_some();
                ((item.spans_answered || !asks_spans) && (item.class.is_some() || !asks_class)).then_some(row)
            })?;
        }
        let was_rejected = |row: &&Row| {
            self.has_earlier_version(**row)
                && self.earlier(**row).is_some_and(|earlier| earlier.status == Status::Rejected)
        };
        let once_rejected = if status == Status::Accepted { rows.iter().filter(was_rejected).count() } else { 0 };
        Ok(Batch {
            once_rejected,
            status,
            unreadable: all - readable,
            unanswered: readable - rows.len(),
            rows,
            version: self.version(),
            state: self.state.clone(),
        })
    }

    pub(super) fn verdict_action(&self, rows: &[Row], verdict: Verdict, what: String) -> Action {
        Action {
            summary: format!("{} {what}", verb(verdict.status)),
            focus: rows.first().map(|&row| self.id(row)),
            changes: self.state.verdict_changes(&self.identities.ids(rows), verdict),
        }
    }

    /// `item 12`, or `3 items`.
    pub(super) fn describe(&self, rows: &[Row]) -> String {
        match rows {
            [row] => format!("item {}", number(*row as usize + 1)),
            _ => counted(rows.len(), "item"),
        }
    }
}

impl Review {
    /// A verdict on items that the reviewer has in front of them.
    pub fn decide(&mut self, rows: &[Row], status: Status) -> Result<Option<Done>> {
        if let Some(&row) = rows.iter().find(|&&row| status == Status::Accepted && self.is_unreadable(row)) {
            self.readable_item(row)?;
        }
        self.act(|now| Ok(now.verdict_action(rows, Verdict::new(status, false), now.describe(rows))))
    }

    /// Items that someone has decided since the batch was frozen keep that verdict.
    pub fn decide_in_bulk(&mut self, batch: &Batch) -> Result<Option<Done>> {
        self.act(|now| {
            let mut rows = Cow::from(&batch.rows);
            if now.version() != batch.version {
                rows.to_mut().retain(|&row| now.verdict(row) == batch.state.verdict(now.id(row)));
            }
            Ok(now.verdict_action(
                &rows,
                Verdict::new(batch.status, true),
                format!("{} in bulk", counted(rows.len(), "item")),
            ))
        })
    }
}
