//! One item's spans against another set, by character and by whole span.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::AddAssign;

use serde::Serialize;

use crate::model::{Item, Span};
use crate::predictions::Predicted;
use crate::text::CharRange;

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

pub fn compare_spans(item: &Item, predicted: &Predicted) -> Vec<LabelScores> {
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
    use crate::text::Offsets;

    fn span(label: &str, ranges: &[(usize, usize)]) -> Span {
        let ranges = ranges.iter().map(|&range| range.into()).collect();
        Span::imported("text".into(), &Offsets::new("0123456789"), label.into(), ranges, None)
    }

    fn scores(gold: Vec<Span>, spans: Vec<Span>, is_fragments: bool) -> Vec<Scores> {
        let predicted = Predicted { spans, is_fragments, ..Predicted::default() };
        compare_spans(&Item { spans: gold, ..Item::default() }, &predicted).iter().map(|label| label.scores).collect()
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
