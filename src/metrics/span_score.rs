//! Predicted spans against the review's, by character and by whole span.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::AddAssign;
use std::path::Path;

use serde::Serialize;

use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::model::{Item, Span, Status};
use crate::predictions::{self, Predicted};
use crate::progress::Progress;
use crate::review::Snapshot;
use crate::text::phrase::number;
use crate::text::{CharRange, Offsets};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Matches {
    pub true_positives: usize,
    pub false_positives: usize,
    pub false_negatives: usize,
}

impl Matches {
    fn between<T: Ord>(gold: &BTreeSet<T>, predicted: &BTreeSet<T>) -> Self {
        let both = gold.intersection(predicted).count();
        Self { true_positives: both, false_positives: predicted.len() - both, false_negatives: gold.len() - both }
    }

    pub fn precision(self) -> f64 {
        ratio(self.true_positives, self.true_positives + self.false_positives)
    }

    pub fn recall(self) -> f64 {
        ratio(self.true_positives, self.true_positives + self.false_negatives)
    }

    pub fn f1(self) -> f64 {
        ratio(2 * self.true_positives, 2 * self.true_positives + self.false_positives + self.false_negatives)
    }
}

fn ratio(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

impl AddAssign for Matches {
    fn add_assign(&mut self, other: Self) {
        self.true_positives += other.true_positives;
        self.false_positives += other.false_positives;
        self.false_negatives += other.false_negatives;
    }
}

impl Serialize for Matches {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serde_json::json!({
            "tp": self.true_positives, "fp": self.false_positives, "fn": self.false_negatives,
            "precision": self.precision(), "recall": self.recall(), "f1": self.f1(),
        })
        .serialize(serializer)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Scores {
    pub char: Matches,
    pub exact: Matches,
}

impl AddAssign for Scores {
    fn add_assign(&mut self, other: Self) {
        self.char += other.char;
        self.exact += other.exact;
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct LabelScores {
    pub label: String,
    #[serde(flatten)]
    pub scores: Scores,
}

/// Why an item cannot be scored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LeftOut {
    Rejected,
    Unanswered,
    Faulty,
    Unpredicted,
}

impl LeftOut {
    pub fn of(item: &Item) -> Option<Self> {
        let lies_outside = |span: &Span, text: &Offsets| text.quote(&span.ranges).is_none();
        if item.verdict.status == Status::Rejected {
            Some(Self::Rejected)
        } else if item.unreadable.is_some() || item.lacks_content() || item.count_spans(lies_outside) > 0 {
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
            predicted.get(&row).map(|predicted| (compare(&item, predicted), !item.all_problems().is_empty()))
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
    Some(Predicted { spans: review.predicted(row, item), is_fragments, assumes_edited_text: false })
}

/// On how many characters an item's spans and its stored prediction differ, if it has both.
pub fn disagreement(review: &Snapshot, row: Row, item: &Item) -> Option<usize> {
    let by_label = compare(item, &stored(review, row, item).filter(|_| item.spans_answered)?);
    Some(by_label.iter().map(|label| label.scores.char.false_positives + label.scores.char.false_negatives).sum())
}

/// One label's spans on one side, as sets, so that overlaps and repeats count once.
#[derive(Default)]
struct Marks<'s> {
    characters: BTreeSet<(&'s str, usize)>,
    spans: BTreeSet<(&'s str, Vec<CharRange>)>,
}

impl<'s> Marks<'s> {
    fn add(&mut self, span: &'s Span, by_fragment: bool) {
        let within = &*span.within;
        self.characters.extend(span.ranges.iter().flat_map(|range| range.start..range.end).map(|at| (within, at)));
        let mut ranges = span.ranges.clone();
        ranges.sort();
        let size = if by_fragment { 1 } else { usize::MAX };
        self.spans.extend(ranges.chunks(size).map(|ranges| (within, ranges.to_vec())));
    }
}

pub fn compare(item: &Item, predicted: &Predicted) -> Vec<LabelScores> {
    let mut labels: BTreeMap<&str, (Marks, Marks)> = BTreeMap::new();
    item.kept_spans().for_each(|span| labels.entry(&span.label).or_default().0.add(span, predicted.is_fragments));
    predicted.spans.iter().for_each(|span| labels.entry(&span.label).or_default().1.add(span, predicted.is_fragments));
    let scored = labels.into_iter().map(|(label, (gold, predicted))| LabelScores {
        label: label.to_owned(),
        scores: Scores {
            char: Matches::between(&gold.characters, &predicted.characters),
            exact: Matches::between(&gold.spans, &predicted.spans),
        },
    });
    scored.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn span(label: &str, ranges: &[(usize, usize)]) -> Span {
        let ranges = ranges.iter().map(|&range| range.into()).collect();
        Span::imported("text".into(), &Offsets::new("0123456789"), label.into(), ranges, None)
    }

    fn scores(gold: Vec<Span>, spans: Vec<Span>, is_fragments: bool) -> Vec<Scores> {
        let predicted = Predicted { spans, is_fragments, ..Predicted::default() };
        compare(&Item { spans: gold, ..Item::default() }, &predicted).iter().map(|label| label.scores).collect()
    }

    #[test]
    fn characters_count_once_however_many_spans_cover_them() {
        let gold = vec![span("x", &[(0, 3), (3, 5)])];
        let char = scores(gold, vec![span("x", &[(2, 5), (7, 9), (2, 3)])], true)[0].char;
        assert_eq!(char, Matches { true_positives: 3, false_positives: 2, false_negatives: 2 });
        assert_eq!(char.f1(), 0.6);
    }

    #[test]
    fn a_discontinuous_span_is_exact_only_as_a_whole_unless_the_file_has_only_fragments() {
        let apart = || vec![span("x", &[(0, 2)]), span("x", &[(5, 7)])];
        let whole = || vec![span("x", &[(5, 7), (0, 2)])];
        assert_eq!(scores(whole(), apart(), false)[0].exact.f1(), 0.0);
        assert_eq!(scores(whole(), apart(), true)[0].exact.f1(), 1.0);
        assert_eq!(scores(whole(), vec![span("x", &[(0, 2), (5, 7)])], false)[0].exact.f1(), 1.0);
    }

    #[test]
    fn the_wrong_label_earns_nothing() {
        let scores = scores(vec![span("x", &[(0, 2)])], vec![span("y", &[(0, 2)])], false);
        assert_eq!((scores[0].char.false_negatives, scores[1].char.false_positives), (2, 2));
    }
}
