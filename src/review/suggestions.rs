//! A model's spans. They stay suggestions, and out of every export, until a reviewer confirms them.

use std::sync::Arc;

use super::{Done, Review, Snapshot};
use crate::dataset::Row;
use crate::error::Result;
use crate::model::{Action, Change, Item, Origin, Prediction, Span, Status, Text, Verdict};
use crate::store::OperationKind;
use crate::text::Offsets;
use crate::text::diff::Diff;
use crate::text::phrase::counted;

impl Snapshot {
    /// As it was stored, so perhaps for an earlier text.
    pub fn prediction(&self, row: Row) -> Option<&Arc<Prediction>> {
        self.state.predictions.get(&self.id(row))
    }

    /// The stored prediction's spans, in the item's texts as they are now.
    pub fn predicted(&self, row: Row, item: &Item) -> Vec<Span> {
        self.prediction(row).map_or(Vec::new(), |prediction| placed(&prediction.spans, item))
    }

    /// The predicted spans that are neither confirmed, dismissed nor in the file.
    pub fn suggestions(&self, row: Row, item: &Item) -> Vec<Span> {
        self.unsettled(row, item, self.predicted(row, item))
    }

    /// Those of a model's spans that the reviewer has yet to answer.
    pub fn unsettled(&self, row: Row, item: &Item, mut spans: Vec<Span>) -> Vec<Span> {
        let stored = if spans.is_empty() { &[] } else { self.state.dismissed(self.id(row)) };
        let dismissed = placed(stored, item);
        // One that edits have left with no place still rules out its words.
        let astray = if dismissed.len() < stored.len() { stored } else { &[] };
        let answers = |span: &Span, suggestion: &Span| match span.origin {
            Origin::File => span.includes(suggestion),
            _ => span.rivals(suggestion) || (span.overlaps(suggestion) && span.ranges == suggestion.ranges),
        };
        spans.retain(|suggestion| {
            !item.spans.iter().any(|span| answers(span, suggestion))
                && !dismissed.iter().any(|span| span.rivals(suggestion))
                && !astray.iter().any(|span| (&span.label, &span.quote) == (&suggestion.label, &suggestion.quote))
        });
        spans
    }

    pub fn dismissed(&self, row: Row, item: &Item) -> Vec<Span> {
        placed(self.state.dismissed(self.id(row)), item)
    }

    /// Whether the file answers the item's span question. Empty lists in a file with no span at all do not.
    pub fn has_gold(&self, item: &Item) -> bool {
        item.answered_in_file && (item.own_label.is_some() || !self.index.labels.is_empty())
    }

    /// How many of the latest suggestions were confirmed, and how many were judged.
    pub fn suggestions_kept(&self) -> (usize, usize) {
        self.history.suggestions_kept()
    }

    fn predict_change(&self, row: Row, to: Option<Arc<Prediction>>) -> Option<Change> {
        let from = self.prediction(row).cloned();
        (from != to).then(|| Change::Predict { id: self.id(row), from, to })
    }

    pub(super) fn relabelled_predictions(&self, old: &str, new: &str) -> impl Iterator<Item = Change> {
        let with_label =
            self.state.predictions.iter().filter(move |(_, one)| one.spans.iter().any(|span| span.label == old));
        with_label.map(move |(&id, from)| {
            let mut to = Prediction::clone(from);
            to.spans.iter_mut().filter(|span| span.label == old).for_each(|span| span.label = new.to_owned());
            Change::Predict { id, from: Some(from.clone()), to: Some(to.into()) }
        })
    }

    /// Turns suggestions into spans, in place of those they rival.
    fn confirming(&self, confirmed: &[(Row, Vec<Span>)]) -> Result<Vec<Change>> {
        let (mut changes, mut labels) = (Vec::new(), Vec::new());
        for (row, spans) in confirmed {
            let item = self.readable_item(*row)?;
            let spans = placed(spans, &item);
            changes.extend(self.span_change(*row, &item, |old| spans.iter().any(|new| new.rivals(old)), &spans));
            labels.extend(
                spans.into_iter().map(|span| span.label).filter(|label| item.own_label.as_ref() != Some(label)),
            );
        }
        changes.extend(self.listing(labels.iter().map(String::as_str)));
        Ok(changes)
    }
}

/// Spans in the texts as they are now. One whose own words were changed is dropped.
fn placed(spans: &[Span], item: &Item) -> Vec<Span> {
    let in_text = |text: &Text| {
        let mut own = spans.iter().filter(|span| span.within == text.name).peekable();
        if own.peek().is_none() {
            return Vec::new();
        }
        let now = Offsets::new(&text.text);
        let edit = text.original.as_ref().map(|old| (Diff::new(old, &text.text), Offsets::new(old)));
        let place = |span: &Span| match &edit {
            Some((diff, old)) if span.problem(&now).is_some() && span.problem(old).is_none() => {
                span.followed(diff, old, &now).filter(|moved| !moved.recheck)
            }
            _ => span.relocated(&now),
        };
        own.filter_map(place).collect()
    };
    item.kept_texts().flat_map(in_text).collect()
}

impl Review {
    /// Replaces these items' predictions, as one step. `None` clears one.
    pub fn set_predictions(&mut self, summary: &str, all: &[(Row, Option<Arc<Prediction>>)]) -> Result<Option<Done>> {
        self.act(|now| {
            let changes = all.iter().filter_map(|(row, to)| now.predict_change(*row, to.clone())).collect();
            Ok(Action { summary: summary.to_owned(), focus: None, changes })
        })
    }

    /// Undo passes over this: it is not the reviewer's action, and it was paid for.
    pub fn receive_prediction(&mut self, row: Row, model: &str, prediction: Prediction) -> Result<Option<Done>> {
        let verb = format!("{model} suggested {} for", counted(prediction.spans.len(), "span"));
        self.append(OperationKind::Receive, |now, _| {
            Ok(now.action_on(row, &verb, Vec::from_iter(now.predict_change(row, Some(prediction.into())))))
        })
    }

    pub fn confirm(&mut self, row: Row, suggestion: &Span) -> Result<Option<Done>> {
        let confirmed = [(row, vec![suggestion.clone()])];
        self.act(|now| Ok(now.action_on(row, "confirmed a suggestion in", now.confirming(&confirmed)?)))
    }

    /// Accepts items together with the suggestions that the reviewer saw on them, as one step.
    pub fn accept_with(&mut self, rows: &[Row], seen: &[(Row, Vec<Span>)]) -> Result<Option<Done>> {
        let count = counted(seen.iter().map(|(_, spans)| spans.len()).sum(), "suggestion");
        self.act(|now| {
            let what = format!("{} with {count}", now.describe(rows));
            let mut action = now.verdict_action(rows, Verdict::new(Status::Accepted, false), what);
            action.changes.splice(..0, now.confirming(seen)?);
            Ok(action)
        })
    }
}
