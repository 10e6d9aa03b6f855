//! Teaching the tagger from a review, and laying its guesses on items.

use std::sync::Arc;

use roaring::RoaringBitmap;

use super::{Example, Mark, Tagger};
use crate::dataset::Row;
use crate::error::Result;
use crate::model::{Item, Origin, Role, Span, Status};
use crate::progress::Progress;
use crate::review::Snapshot;
use crate::text::Offsets;

/// Of the file's answers, and of the reviewer's. More would cost memory and teach little.
const MOST_EXAMPLES: usize = 20_000;

/// A tagger, and what it takes to keep it up to date. Cheap to clone.
#[derive(Clone, Default)]
pub struct Learner {
    tagger: Arc<Tagger>,
    /// The rows that the file answers, once they have been looked for.
    gold: Option<Arc<[Row]>>,
    lesson_hash: Option<u64>,
    /// How many items it has learnt from, and how many spans.
    pub learnt: (usize, usize),
}

impl Learner {
    /// Learns from every answer in these reviews, the files' own included.
    pub fn taught_by(reviews: &[Snapshot], progress: &Progress) -> Result<Self> {
        let mut examples = Vec::new();
        for review in reviews {
            examples.extend(lesson(review, &gold_rows(review, progress)?, progress)?);
        }
        Self::default().having_learnt(&examples, progress)
    }

    /// Learns again, unless the answers are the same or no item is left to suggest on.
    pub fn updated(mut self, review: &Snapshot, progress: &Progress) -> Result<Self> {
        let gold = self.gold.take().map_or_else(|| gold_rows(review, progress).map(Arc::from), Ok)?;
        self.gold = Some(gold.clone());
        if review.rows().all(|row| review.prediction(row).is_some() || gold.binary_search(&row).is_ok()) {
            return Ok(self);
        }
        self.having_learnt(&lesson(review, &gold, progress)?, progress)
    }

    fn having_learnt(self, examples: &[Example], progress: &Progress) -> Result<Self> {
        let lesson_hash = Some(crate::hash::value(&examples));
        if lesson_hash == self.lesson_hash {
            return Ok(self);
        }
        let learnt = (examples.len(), examples.iter().map(|example| example.marks.len()).sum());
        Ok(Self { tagger: Tagger::learn(examples, progress)?.into(), lesson_hash, learnt, ..self })
    }

    /// The spans that it finds in the item's main text.
    pub fn guesses(&self, review: &Snapshot, item: &Item) -> Vec<Span> {
        let Some(text) = item.text(&review.dataset.main_text()) else { return Vec::new() };
        let offsets = Offsets::new(&text.text);
        let span = |Mark { label, ranges }| Span {
            origin: Origin::Learned,
            ..Span::marked(text.name.clone(), &offsets, label, ranges)
        };
        self.tagger.suggest(&text.text, item.own_label.as_deref()).into_iter().map(span).collect()
    }

    /// The rows that would show one of its guesses.
    pub fn rows_with_guesses(&self, review: &Snapshot, progress: &Progress) -> Result<RoaringBitmap> {
        let rows = review.map_items(&Vec::from_iter(review.rows()), progress, |row, item| {
            let has_one = wants_guesses(review, row, &item)
                && !open_guesses(review, row, &item, self.guesses(review, &item)).is_empty();
            has_one.then_some(row)
        })?;
        Ok(rows.into_iter().collect())
    }
}

/// Whether marking spans is the job. Plain texts say so with their first span, which puts its label on offer.
pub fn is_for_spans(review: &Snapshot) -> bool {
    let schema = review.schema();
    let is_plain = schema.class.is_none() && schema.main_field().is_some_and(|field| field.role == Role::Text);
    schema.asks_spans || (is_plain && !review.labels().is_empty())
}

/// Whether nobody has answered the item yet: not the file, not the reviewer and not another model.
pub fn wants_guesses(review: &Snapshot, row: Row, item: &Item) -> bool {
    is_for_spans(review)
        && matches!(item.verdict.status, Status::Pending | Status::Flagged)
        && item.unreadable.is_none()
        && !review.has_gold(item)
        && review.prediction(row).is_none()
}

/// The guesses that are not dismissed and touch no span.
pub fn open_guesses(review: &Snapshot, row: Row, item: &Item, mut guesses: Vec<Span>) -> Vec<Span> {
    guesses.retain(|guess| !item.spans.iter().any(|span| span.overlaps(guess)));
    review.unsettled(row, item, guesses)
}

fn gold_rows(review: &Snapshot, progress: &Progress) -> Result<Vec<Row>> {
    let may_have_gold = !review.index.labels.is_empty() || review.schema().label_from.is_some();
    let rows = Vec::from_iter(review.rows().filter(|_| may_have_gold));
    review.map_items(&rows, progress, |row, item| review.has_gold(&item).then_some(row))
}

fn lesson(review: &Snapshot, gold: &[Row], progress: &Progress) -> Result<Vec<Example>> {
    let evenly = |rows: &[Row]| rows.iter().copied().step_by(rows.len().div_ceil(MOST_EXAMPLES).max(1)).collect();
    let is_answered = |&row: &Row| {
        let verdict = review.verdict(row);
        (verdict.status == Status::Accepted && !verdict.bulk)
            || review.answers(row).is_some_and(|answers| answers.changes_spans())
            || !review.state.dismissed(review.id(row)).is_empty()
    };
    let [mut rows, reviewed]: [Vec<Row>; 2] = [gold, &Vec::from_iter(review.rows().filter(is_answered))].map(evenly);
    rows.extend(reviewed);
    rows.sort_unstable();
    rows.dedup();
    review.map_items(&rows, progress, |row, item| example(review, row, &item))
}

fn example(review: &Snapshot, row: Row, item: &Item) -> Option<Example> {
    let is_usable = item.verdict.status != Status::Rejected && item.unreadable.is_none() && !item.lacks_content();
    let text = item.text(&review.dataset.main_text()).filter(|_| is_usable)?;
    let offsets = Offsets::new(&text.text);
    let marks = |spans: &[Span]| {
        let fitting = spans.iter().filter(|span| span.within == text.name && span.problem(&offsets).is_none());
        fitting.map(|span| Mark { label: span.label.clone(), ranges: span.ranges.clone() }).collect()
    };
    // A span that was removed and marked again is not refused.
    let mut refused = review.dismissed(row, item);
    refused.retain(|refused| !item.spans.iter().any(|span| span.same_mark(refused)));
    Some(Example {
        text: text.text.clone(),
        marks: marks(&item.spans),
        refused: marks(&refused),
        is_complete: item.verdict.status == Status::Accepted || review.has_gold(item),
        own_label: item.own_label.clone(),
    })
}
