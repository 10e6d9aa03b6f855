//! How an item stands to its twin, and which of several equal items is the one to keep.

use std::num::NonZeroU64;

use foldhash::HashMap;

use super::print::{Print, no_spans};
use crate::dataset::Row;
use crate::model::{Check, Finding, Status, Verdict};
use crate::review::Snapshot;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    Same,
    Similar(f64),
    OtherClass,
    OtherSpans,
    SameInputAsTest,
    SimilarToTest(f64),
}

#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub row: Row,
    pub twin: Row,
    pub relation: Relation,
}

impl Link {
    pub fn check(&self) -> Check {
        match self.relation {
            Relation::Same => Check::Duplicate,
            Relation::Similar(_) => Check::NearDuplicate,
            Relation::OtherClass | Relation::OtherSpans => Check::Conflict,
            Relation::SameInputAsTest | Relation::SimilarToTest(_) => Check::Overlap,
        }
    }

    /// The twin, unless it is in the test set.
    pub fn own_twin(&self) -> Option<Row> {
        (self.check() != Check::Overlap).then_some(self.twin)
    }

    pub fn finding(&self) -> Finding {
        let (number, percent) = (self.twin + 1, |share: f64| (share * 100.0 + 1e-9).floor());
        let reason = match self.relation {
            Relation::Same => format!("repeats #{number}"),
            Relation::Similar(share) => format!("{}% like #{number}", percent(share)),
            Relation::OtherClass => format!("#{number} has the same text and another label"),
            Relation::OtherSpans => format!("#{number} has the same text and other spans"),
            Relation::SameInputAsTest => format!("the same input as #{number} of the test set"),
            Relation::SimilarToTest(share) => format!("{}% like #{number} of the test set", percent(share)),
        };
        let test_twin = self.own_twin().is_none().then_some(self.twin);
        Finding { twin: self.own_twin(), test_twin, ..Finding::new(self.check(), reason) }
    }
}

pub fn is_kept(review: &Snapshot, row: Row) -> bool {
    review.verdict(row).status != Status::Rejected
}

/// Links items that have the same texts, given in order. Returns the one that stands for them, if any is kept.
pub fn link_equals(review: &Snapshot, prints: &[Print], rows: &[Row], links: &mut Vec<Link>) -> Option<Row> {
    let answer = |row: Row| {
        let print = &prints[row as usize];
        let was_read = || review.schema().asks_spans && review.verdict(row) == Verdict::new(Status::Accepted, false);
        (print.class, print.spans.or_else(|| no_spans().filter(|_| was_read())))
    };
    // The first of those with the most answers, so that rejecting the others loses no annotation.
    let unanswered = |&row: &Row| <[_; 2]>::from(answer(row)).iter().filter(|part| part.is_none()).count();
    let leader = rows.iter().copied().filter(|&row| is_kept(review, row)).min_by_key(unanswered)?;
    let (leading_class, leading_spans) = answer(leader);
    let differ = |a: Option<NonZeroU64>, b: Option<NonZeroU64>| a.zip(b).is_some_and(|(a, b)| a != b);
    let mut first_with = HashMap::default();
    for &row in rows.iter().filter(|&&row| row > leader || (row < leader && is_kept(review, row))) {
        let mut link = |twin: Row, relation| {
            let is_apart = prints[row as usize].is_chunk_beside(&prints[twin as usize]);
            links.extend((!is_apart).then_some(Link { row, twin, relation }));
        };
        let (class, spans) = answer(row);
        if class.or(leading_class) == leading_class && spans.or(leading_spans) == leading_spans {
            link(leader, Relation::Same);
            continue;
        }
        match first_with.get(&(class, spans)) {
            Some(&first) => link(first, Relation::Same),
            None => first_with.extend(is_kept(review, row).then_some(((class, spans), row))),
        }
        if differ(class, leading_class) {
            link(leader, Relation::OtherClass);
        } else if differ(spans, leading_spans) {
            link(leader, Relation::OtherSpans);
        }
    }
    Some(leader)
}
