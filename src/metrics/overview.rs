//! Progress and distributions over some items.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::dataset::Row;
use crate::error::Result;
use crate::model::{Item, Role};
use crate::progress::Progress;
use crate::review::{Counts, Snapshot};
use crate::text::words::word_count;

const MEASURED: [Role; 4] = [Role::Source, Role::Prompt, Role::Response, Role::Text];

/// How often each name occurs.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Tally(BTreeMap<String, usize>);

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

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn commonest_first(&self) -> Vec<(&str, usize)> {
        let mut counts: Vec<_> = self.0.iter().map(|(name, count)| (name.as_str(), *count)).collect();
        counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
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
    pub spans: usize,
    pub labels: Tally,
    pub classes: Tally,
    pub tags: Tally,
    /// By role, over the items that have text in it.
    pub words: BTreeMap<&'static str, Spread>,
    #[serde(skip)]
    lengths: [Vec<u32>; MEASURED.len()],
}

impl Overview {
    pub fn of(review: &Snapshot, rows: &[Row], progress: &Progress) -> Result<Self> {
        let mut all = Self { counts: review.counts_of(rows), ..Self::default() };
        let in_chunk = |chunk: &[Row]| {
            let mut part = Self::default();
            review.read_rows(chunk, |raw| review.item_from(raw.row, raw.bytes).map(|item| part.add(&item)))?;
            Ok(part)
        };
        review.in_chunks(rows, progress, in_chunk, |part| {
            all.merge(part);
            Ok(())
        })?;
        for (role, lengths) in std::iter::zip(MEASURED, &mut all.lengths).filter(|(_, lengths)| !lengths.is_empty()) {
            lengths.sort_unstable();
            all.words.insert(
                role.name(),
                Spread { least: lengths[0], median: lengths[lengths.len() / 2], most: lengths[lengths.len() - 1] },
            );
        }
        Ok(all)
    }

    fn add(&mut self, item: &Item) {
        self.edited += usize::from(item.is_edited());
        self.unreadable += usize::from(item.unreadable.is_some());
        self.with_problems += usize::from(!item.all_problems().is_empty());
        self.spans += item.kept_spans().map(|span| self.labels.add(&span.label, 1)).count();
        item.class.iter().for_each(|class| self.classes.add(class, 1));
        item.tags.iter().for_each(|tag| self.tags.add(tag, 1));
        for (role, lengths) in std::iter::zip(MEASURED, &mut self.lengths) {
            let words: usize = item.with_role(role).map(|text| word_count(&text.text)).sum();
            lengths.extend((words > 0).then_some(words as u32));
        }
    }

    fn merge(&mut self, part: Self) {
        self.edited += part.edited;
        self.unreadable += part.unreadable;
        self.with_problems += part.with_problems;
        self.spans += part.spans;
        self.labels.merge(&part.labels);
        self.classes.merge(&part.classes);
        self.tags.merge(&part.tags);
        std::iter::zip(&mut self.lengths, part.lengths).for_each(|(all, more)| all.extend(more));
    }
}
