//! Progress and distributions over some items.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Pace;
use crate::checks::Checker;
use crate::dataset::Row;
use crate::error::Result;
use crate::model::{Item, Role, Status};
use crate::progress::Progress;
use crate::query::Quantity;
use crate::review::{Counts, Snapshot};
use crate::text::words::word_count;

const MEASURED: [Role; 4] = [Role::Prompt, Role::Response, Role::Text, Role::Source];
/// Generated files record these, and whether they make a difference is the first thing to ask.
const USUAL_COLUMNS: [&str; 3] = ["round", "model", "recipe"];
const OPENINGS_KEPT: usize = 12;

/// How often each name occurs.
#[derive(Clone, Debug, Default)]
pub struct Tally(foldhash::HashMap<String, usize>);

impl Serialize for Tally {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.commonest_first())
    }
}

impl Tally {
    pub fn add(&mut self, name: &str, count: usize) {
        match self.0.get_mut(name) {
            Some(total) => *total += count,
            None => drop(self.0.insert(name.to_owned(), count)),
        }
    }

    fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|(name, count)| self.add(name, *count));
    }

    pub fn commonest_first(&self) -> Vec<(&str, usize)> {
        let mut counts: Vec<_> = self.0.iter().map(|(name, count)| (name.as_str(), *count)).collect();
        counts.sort_unstable_by_key(|&(name, count)| (std::cmp::Reverse(count), name));
        counts
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Spread {
    pub least: u32,
    pub median: u32,
    pub most: u32,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Overview {
    #[serde(flatten)]
    pub counts: Counts,
    pub edited: usize,
    pub unreadable: usize,
    pub with_problems: usize,
    /// Verdicts given to a whole view, and so perhaps to items that nobody read.
    pub decided_in_bulk: usize,
    pub pace: Option<Pace>,
    pub spans: usize,
    pub labels: Tally,
    pub classes: Tally,
    pub tags: Tally,
    /// The tags of rejected items.
    pub reject_reasons: Tally,
    pub findings: Tally,
    pub openings: Tally,
    /// By column, then by its value.
    pub acceptance: BTreeMap<String, BTreeMap<String, Counts>>,
    /// By role, over the items that have text in it.
    pub words: BTreeMap<&'static str, Spread>,
    #[serde(skip)]
    lengths: [Vec<u32>; MEASURED.len()],
}

impl Overview {
    /// Acceptance is counted `by` these columns. Without a checker, there are no findings.
    pub fn of(
        review: &Snapshot,
        checker: Option<&Checker>,
        rows: &[Row],
        by: &[String],
        progress: &Progress,
    ) -> Result<Self> {
        let usual = USUAL_COLUMNS.into_iter().filter(|name| review.columns().any(|column| column == *name));
        let mut by: Vec<&str> = by.iter().map(String::as_str).chain(usual).collect();
        by.sort_unstable();
        by.dedup();
        let by: Vec<(&str, Quantity)> =
            by.into_iter().map(|name| Ok((name, review.quantity(name)?))).collect::<Result<_>>()?;
        let counts = review.counts_of(rows);
        let mut all = Self { counts, pace: Pace::of(review, counts.pending), ..Self::default() };
        let in_chunk = |chunk: &[Row]| {
            let mut part = Self::default();
            review.read_rows(chunk, |raw| review.item_from(raw.row, raw.bytes).map(|item| part.add(&item, &by)))?;
            Ok(part)
        };
        review.in_chunks(rows, progress, in_chunk, |part| {
            all.merge(part);
            Ok(())
        })?;
        if let Some(checker) = checker {
            checker.count(review, rows, progress)?.iter().for_each(|(check, count)| all.findings.add(check, *count));
        }
        all.openings.0.retain(|_, count| *count > 1);
        let repeated = all.openings.commonest_first().into_iter().take(OPENINGS_KEPT);
        all.openings = Tally(repeated.map(|(words, count)| (words.to_owned(), count)).collect());
        all.lengths.iter_mut().for_each(|lengths| lengths.sort_unstable());
        let spread = |sorted: &[u32]| Spread {
            least: sorted[0],
            median: sorted[sorted.len() / 2],
            most: sorted[sorted.len() - 1],
        };
        all.words = all.lengths().map(|(role, sorted)| (role.name(), spread(sorted))).collect();
        Ok(all)
    }

    /// The word counts in each role that has any, sorted.
    pub(super) fn lengths(&self) -> impl Iterator<Item = (Role, &[u32])> {
        std::iter::zip(MEASURED, &self.lengths)
            .map(|(role, lengths)| (role, &lengths[..]))
            .filter(|(_, lengths)| !lengths.is_empty())
    }

    fn add(&mut self, item: &Item, by: &[(&str, Quantity)]) {
        let status = item.verdict.status;
        self.edited += usize::from(item.is_edited());
        self.unreadable += usize::from(item.unreadable.is_some());
        self.with_problems += usize::from(!item.all_problems().is_empty());
        self.decided_in_bulk += usize::from(item.verdict.bulk);
        self.spans += item.kept_spans().map(|span| self.labels.add(&span.label, 1)).count();
        item.class.iter().for_each(|class| self.classes.add(class, 1));
        item.tags.iter().for_each(|tag| self.tags.add(tag, 1));
        item.tags.iter().filter(|_| status == Status::Rejected).for_each(|tag| self.reject_reasons.add(tag, 1));
        item.opening().iter().for_each(|words| self.openings.add(words, 1));
        for (column, quantity) in by {
            let value = quantity.of(item).unwrap_or_default().trim().to_owned();
            self.acceptance.entry((*column).to_owned()).or_default().entry(value).or_default().add(status, 1);
        }
        for (role, lengths) in std::iter::zip(MEASURED, &mut self.lengths) {
            let words: usize = item.with_role(role).map(|text| word_count(&text.text)).sum();
            lengths.extend((words > 0 && !(role == Role::Prompt && item.own_label.is_some())).then_some(words as u32));
        }
    }

    fn merge(&mut self, part: Self) {
        self.edited += part.edited;
        self.unreadable += part.unreadable;
        self.with_problems += part.with_problems;
        self.decided_in_bulk += part.decided_in_bulk;
        self.spans += part.spans;
        self.labels.merge(&part.labels);
        self.classes.merge(&part.classes);
        self.tags.merge(&part.tags);
        self.reject_reasons.merge(&part.reject_reasons);
        self.openings.merge(&part.openings);
        for (column, values) in part.acceptance {
            let all = self.acceptance.entry(column).or_default();
            for (value, counts) in values {
                let total = all.entry(value).or_default();
                Status::ALL.into_iter().for_each(|status| total.add(status, counts.of(status)));
            }
        }
        std::iter::zip(&mut self.lengths, part.lengths).for_each(|(all, more)| all.extend(more));
    }
}
