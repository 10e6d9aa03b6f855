//! What one reviewer says of one item.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Item, Rewrite, Span, Status, Verdict};
use crate::hash;
use crate::text::pattern::plain_number;
use crate::text::{CharRange, Offsets};

/// The reviewer's layer over one item's row.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Answers {
    pub rewrites: BTreeMap<Arc<str>, Rewrite>,
    /// Both lists are sorted, so equal answers compare equal however they came about.
    pub added_spans: Vec<Span>,
    /// Spans of the file that were taken away.
    pub removed_spans: Vec<Span>,
    pub comment: Option<String>,
    pub class: Option<String>,
    pub settlement: Option<Arc<Settlement>>,
}

/// A verdict with the edits, spans and class that it is given on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub verdict: Verdict,
    pub answers: Arc<Answers>,
}

/// The record that a reviewer saw the others' answers, and that their own now stands for them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settlement {
    /// Their fingerprints.
    pub settled: Vec<u64>,
    /// The reviewer's answer until then, which is the one that agreement is measured on.
    pub independent: Answer,
}

type Mark<'s> = (&'s str, &'s [CharRange], &'s str);

fn mark(span: &Span) -> Mark<'_> {
    (&span.within, &span.ranges, &span.label)
}

impl Answers {
    pub fn changes_spans(&self) -> bool {
        !self.added_spans.is_empty() || !self.removed_spans.is_empty()
    }

    pub fn is_edited(&self) -> bool {
        !self.rewrites.is_empty() || self.class.is_some()
    }

    /// Whether an export of the item differs from its row.
    pub fn changes_row(&self) -> bool {
        self.is_edited() || self.changes_spans()
    }

    pub fn rewrite(&self, name: &str) -> Rewrite {
        self.rewrites.get(name).cloned().unwrap_or_default()
    }

    /// What it makes of the row, whoever marked each span and however. Settlements store a hash of this.
    pub fn content(&self) -> impl PartialEq + Serialize {
        let [added, removed] =
            [&self.added_spans, &self.removed_spans].map(|spans| BTreeSet::from_iter(spans.iter().map(mark)));
        let texts = BTreeMap::from_iter(self.rewrites.iter().map(|(name, one)| (name, (&one.text, one.removed))));
        (texts, self.class.as_deref().map(plain_number), &added - &removed, &removed - &added)
    }

    /// Turns an item as the file has it into the item as answered.
    pub fn lay_over(&self, verdict: Verdict, item: &mut Item) {
        (item.verdict, item.answered_in_file) = (verdict, item.spans_answered);
        item.spans.retain(|span| self.removed_spans.binary_search_by_key(&mark(span), mark).is_err());
        for text in &mut item.texts {
            if let Some(rewrite) = self.rewrites.get(&text.name) {
                text.removed = rewrite.removed;
                text.original = rewrite.text.clone().map(|new| std::mem::replace(&mut text.text, new));
            }
        }
        let mut added = self.added_spans.clone();
        // A span from another review comes without its quote.
        for unquoted in added.chunk_by_mut(|a, b| a.within == b.within).filter(|spans| spans[0].quote.is_empty()) {
            let text = Offsets::new(item.text(&unquoted[0].within).map_or("", |text| &text.text));
            unquoted.iter_mut().for_each(|span| span.quote = text.quote(&span.ranges).unwrap_or_default());
        }
        item.spans.extend(added);
        // Accepting an item that one has read says that it has no further spans.
        item.spans_answered |= self.changes_spans() || verdict == Verdict::new(Status::Accepted, false);
        item.comment.clone_from(&self.comment);
        if self.class.is_some() {
            (item.class, item.reclassified) = (self.class.clone(), true);
        }
    }
}

impl Answer {
    /// A tag or a comment alone is no answer.
    pub fn is_given(&self) -> bool {
        self.verdict.status != Status::Pending || self.answers.changes_row()
    }

    /// The answer before the reviewer saw anyone else's.
    pub fn independent(self) -> Self {
        self.answers.settlement.as_ref().map(|settlement| settlement.independent.clone()).unwrap_or(self)
    }

    /// Includes what it settles, so that two settlements made at once do not settle each other.
    pub fn fingerprint(&self) -> u64 {
        let settled = self.answers.settlement.as_ref().map(|settlement| &settlement.settled);
        hash::stable(&(self.verdict.status, self.answers.content(), settled))
    }

    /// With its author, so that settling Ben's rejection does not settle one that Ana gives later.
    pub fn fingerprint_by(&self, reviewer: &str) -> u64 {
        // Which fork of Ana's work is `ana (2)` changes as she goes on.
        let is_fork = |(_, count): &(&str, &str)| count.strip_suffix(')').is_some_and(|n| n.parse::<u32>().is_ok());
        let reviewer = reviewer.rsplit_once(" (").filter(is_fork).map_or(reviewer, |(name, _)| name);
        hash::seeded(reviewer.as_bytes(), self.fingerprint())
    }

    pub fn settles(&self, reviewer: &str, other: &Self) -> bool {
        self.answers
            .settlement
            .as_ref()
            .is_some_and(|settlement| settlement.settled.contains(&other.fingerprint_by(reviewer)))
    }
}
