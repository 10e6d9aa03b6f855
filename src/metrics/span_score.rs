//! Scoring predicted spans against the review's.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use super::matches::{LabelScores, Scores, compare_spans};
use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::model::{Item, Span, Status};
use crate::predictions::{self, Predicted};
use crate::progress::Progress;
use crate::review::Snapshot;
use crate::text::Offsets;
use crate::text::phrase::number;

/// Why an item cannot be scored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LeftOut {
    Rejected,
    Unanswered,
    Faulty,
    Unpredicted,
}

fn is_faulty(item: &Item) -> bool {
    let lies_outside = |span: &Span, text: &Offsets| text.quote(&span.ranges).is_none();
    item.unreadable.is_some() || item.lacks_content() || item.count_spans(lies_outside) > 0
}

impl LeftOut {
    pub fn of(item: &Item) -> Option<Self> {
        if item.verdict.status == Status::Rejected {
            Some(Self::Rejected)
        } else if is_faulty(item) {
            Some(Self::Faulty)
        } else {
            (!item.spans_answered).then_some(Self::Unanswered)
        }
    }

    fn phrase(self) -> &'static str {
        match self {
            Self::Rejected => "rejected",
            Self::Unanswered => "unanswered",
            Self::Unpredicted => "with no stored suggestions",
            Self::Faulty => "with a text or span that is missing, unreadable or out of range",
        }
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct SpanScore {
    pub items: usize,
    #[serde(flatten)]
    pub overall: Scores,
    /// The worst character F1 first.
    pub labels: Vec<LabelScores>,
    pub left_out: BTreeMap<LeftOut, usize>,
    /// Scored items that have a problem, such as a span that does not match its quote.
    pub with_problems: usize,
    /// Edited items whose predictions were taken to count in the edited text.
    pub assumed_edited: usize,
    #[serde(skip)]
    pub assumptions: Vec<String>,
    /// Whether exact matches count fragments, not whole discontinuous spans.
    pub by_fragment: bool,
}

impl SpanScore {
    /// Scores a file of predictions, or else those stored in the review.
    pub fn of(
        review: &Snapshot,
        rows: &[Row],
        predictions: Option<&Path>,
        threshold: f64,
        progress: &Progress,
    ) -> Result<Self> {
        let mut score = Self::default();
        let mut scored = Vec::new();
        for (row, reason) in review.map_items(rows, progress, |row, item| {
            let is_unpredicted = predictions.is_none() && review.prediction(row).is_none();
            [(row, LeftOut::of(&item).or(is_unpredicted.then_some(LeftOut::Unpredicted)))]
        })? {
            match reason {
                Some(reason) => *score.left_out.entry(reason).or_default() += 1,
                None => scored.push(row),
            }
        }
        if scored.is_empty() {
            let why = score.left_out_phrase().unwrap_or("no item matches".into());
            return Err(Error::new(format!("there is nothing to score against: {why}"))
                .hint("gold spans come from the file, or from items that you mark or accept in the reviewer"));
        }
        let predicted = match predictions {
            Some(path) => predictions::for_rows(review, path, rows, &scored, threshold, progress)?,
            None => review
                .map_items(&scored, progress, |row, item| stored(review, row, &item).map(|one| (row, one)))?
                .into_iter()
                .collect(),
        };
        let compared = review.map_items(&scored, progress, |row, item| {
            predicted.get(&row).map(|predicted| (compare_spans(&item, predicted), !item.all_problems().is_empty()))
        })?;
        let mut labels: BTreeMap<String, Scores> = BTreeMap::new();
        for (by_label, has_problem) in compared {
            score.with_problems += usize::from(has_problem);
            for LabelScores { label, scores } in by_label {
                score.overall += scores;
                *labels.entry(label).or_default() += scores;
            }
        }
        score.items = scored.len();
        score.assumed_edited = predicted.values().filter(|predicted| predicted.assumes_edited_text).count();
        score.assumptions = predictions::assumptions(&predicted);
        score.by_fragment = predicted.values().any(|predicted| predicted.is_fragments);
        score.labels = labels.into_iter().map(|(label, scores)| LabelScores { label, scores }).collect();
        score.labels.sort_by(|a, b| a.scores.char.f1().total_cmp(&b.scores.char.f1()));
        Ok(score)
    }

    /// `left out 2 rejected, 80 unanswered`
    pub fn left_out_phrase(&self) -> Option<String> {
        let parts: Vec<String> =
            self.left_out.iter().map(|(reason, count)| format!("{} {}", number(*count), reason.phrase())).collect();
        (!parts.is_empty()).then(|| format!("left out {}", parts.join(", ")))
    }
}

fn stored(review: &Snapshot, row: Row, item: &Item) -> Option<Predicted> {
    let is_fragments = review.prediction(row)?.is_fragments;
    Some(Predicted { spans: review.predicted(row, item), is_fragments, ..Predicted::default() })
}

/// On how many characters an item's spans and its stored prediction differ, if it has both and can be scored.
pub fn disagreement(review: &Snapshot, row: Row, item: &Item) -> Option<usize> {
    let by_label = compare_spans(item, &stored(review, row, item).filter(|_| item.spans_answered && !is_faulty(item))?);
    Some(by_label.iter().map(|label| label.scores.char.false_positives + label.scores.char.false_negatives).sum())
}
