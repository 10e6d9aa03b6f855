//! Running a query, or any other work, over a review's items on all cores.

use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::Snapshot;
use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::model::{Item, SpanColumn, Status, Verdict};
use crate::progress::Progress;
use crate::query::{Content, Facts, PerCore, Quantity, Query, QueryError, Scope, Vocabulary};

/// About how many bytes of rows one core takes at a time.
const CHUNK_BYTES: u64 = 256 << 10;
const MOST_CHUNKS_AT_ONCE: usize = 64;
const LONGEST_BETWEEN_HITS: Duration = Duration::from_millis(50);

impl Snapshot {
    /// The columns that a query can name.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        let schema = self.schema();
        let joined = self.dataset.joins.iter().flat_map(|join| &join.columns);
        let is_opened = |path: &&str| schema.opened.iter().any(|parent| path.starts_with(&format!("{parent}.")));
        let nested = self.dataset.sample.paths().filter(is_opened);
        let new_class = schema.class.iter().filter(|class| !self.index.columns.contains(class));
        let holds_spans =
            |column: &&String| schema.span_columns.iter().flat_map(SpanColumn::columns).any(|other| other == *column);
        self.index
            .columns
            .iter()
            .chain(joined)
            .chain(new_class)
            .filter(move |column| !column.is_empty() && !holds_spans(column))
            .map(String::as_str)
            .chain(nested)
    }

    fn vocabulary(&self) -> Vocabulary<'_> {
        Vocabulary {
            columns: self.columns().collect(),
            id: self.schema().id.as_deref(),
            class: self.schema().class.as_deref(),
            tags: self.state.tags().keys().cloned().collect(),
            labels: [self.labels(), self.classes()].concat(),
            checks: self.schema().checks.iter().map(|check| &*check.name).collect(),
        }
    }

    pub fn query(&self, source: &str) -> Result<Query, QueryError> {
        Query::parse(source, &self.vocabulary())
    }

    pub fn quantity(&self, source: &str) -> Result<Quantity> {
        Quantity::parse(source, &self.vocabulary()).map_err(|error| Error::usage(error.message).hint(error.hint))
    }

    /// Splits the rows into chunks for `work`, and hands each result to `take` in order as soon as it can.
    pub fn in_chunks<T: Send>(
        &self,
        rows: &[Row],
        progress: &Progress,
        work: impl Fn(&[Row]) -> Result<T> + Sync,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let indexed_bytes = self.index.places.last().map_or(0, |place| place.end());
        let chunk_rows = (CHUNK_BYTES * self.index.len() as u64 / indexed_bytes.max(1)).clamp(1, 4096) as usize;
        progress.start(rows.len() as u64);
        // The first wave is one chunk, so that the first results come at once and small jobs start no threads.
        let (mut rest, mut chunks) = (rows, 1);
        while !rest.is_empty() {
            let (wave, after) = rest.split_at(rest.len().min(chunk_rows * chunks));
            let run = |chunk: &[Row]| progress.advance_and_yield(chunk.len() as u64).and_then(|()| work(chunk));
            let results = if chunks == 1 {
                vec![run(wave)?]
            } else {
                wave.par_chunks(chunk_rows).map(run).collect::<Result<_>>()?
            };
            results.into_iter().try_for_each(&mut take)?;
            (rest, chunks) = (after, (chunks * 4).min(MOST_CHUNKS_AT_ONCE));
        }
        Ok(())
    }

    /// Calls `work` on each of these items, and gathers what it returns in order.
    pub fn map_items<T: Send, I: IntoIterator<Item = T>>(
        &self,
        rows: &[Row],
        progress: &Progress,
        work: impl Fn(Row, Item) -> I + Sync,
    ) -> Result<Vec<T>> {
        let mut all = Vec::new();
        let in_chunk = |chunk: &[Row]| {
            let mut results = Vec::new();
            self.read_rows(chunk, |raw| {
                self.item_from(raw.row, raw.bytes).map(|item| results.extend(work(raw.row, item)))
            })?;
            Ok(results)
        };
        self.in_chunks(rows, progress, in_chunk, |results| {
            all.extend(results);
            Ok(())
        })?;
        Ok(all)
    }

    pub fn select(&self, query: &Query, scope: Scope, progress: &Progress) -> Result<Vec<Row>> {
        let mut all = Vec::new();
        self.select_gradually(query, scope, progress, |mut rows| all.append(&mut rows))?;
        Ok(all)
    }

    /// Hands over the matching rows in order: the first at once, then ever less often.
    pub fn select_gradually(
        &self,
        query: &Query,
        scope: Scope,
        progress: &Progress,
        mut take: impl FnMut(Vec<Row>),
    ) -> Result<()> {
        query.require_bound()?;
        let (rows, copies) = (self.rows_worth_reading(query), PerCore::new(query.clone()));
        let in_chunk = |chunk: &[Row]| self.matching(copies.get(), scope, chunk);
        let (began, mut waiting, mut due) = (Instant::now(), Vec::new(), Duration::ZERO);
        self.in_chunks(&rows, progress, in_chunk, |mut found| {
            waiting.append(&mut found);
            if !waiting.is_empty() && began.elapsed() >= due {
                due = began.elapsed() + began.elapsed().min(LONGEST_BETWEEN_HITS);
                take(std::mem::take(&mut waiting));
            }
            Ok(())
        })?;
        take(waiting);
        Ok(())
    }

    fn rows_worth_reading(&self, query: &Query) -> Vec<Row> {
        let mut rows = self.rows_in_share();
        if let Some((_, left)) = self.sifted.as_deref().filter(|(needle, _)| query.needle() == Some(needle)) {
            let mut left = left.iter().peekable();
            rows.retain(|row| {
                while left.next_if(|other| *other < row).is_some() {}
                left.peek() == Some(&row) || *row as usize >= self.index.places.len() || !self.holds_all_text(*row)
            });
        }
        rows
    }

    /// Whether the row's own bytes are all that a search need look at.
    fn holds_all_text(&self, row: Row) -> bool {
        self.dataset.joins.is_empty() && !self.is_edited(row) && !self.is_unreadable(row)
    }

    /// Whether an item that has been read matches a query with no check in it.
    pub fn item_matches(&self, query: &Query, row: Row, item: &Item) -> bool {
        query.matches(&Status::ALL, &RowFacts { review: self, row }, Content::Item(item)) == Some(true)
    }

    fn matching(&self, query: &Query, scope: Scope, rows: &[Row]) -> Result<Vec<Row>> {
        let (mut found, mut to_read) = (Vec::new(), Vec::new());
        let matches = |row, content: Content| query.matches(scope, &RowFacts { review: self, row }, content);
        for &row in rows {
            match matches(row, Content::Unread) {
                Some(true) => found.push(row),
                Some(false) => {}
                None => to_read.push(row),
            }
        }
        self.read_rows(&to_read, |raw| {
            let matched =
                match self.holds_all_text(raw.row).then(|| matches(raw.row, Content::Raw(raw.bytes))).flatten() {
                    Some(known) => known,
                    None => matches(raw.row, Content::Item(&self.item_from(raw.row, raw.bytes)?)) == Some(true),
                };
            found.extend(matched.then_some(raw.row));
            Ok(())
        })?;
        found.sort_unstable();
        Ok(found)
    }
}

struct RowFacts<'r> {
    review: &'r Snapshot,
    row: Row,
}

impl Facts for RowFacts<'_> {
    fn row(&self) -> Row {
        self.row
    }

    fn verdict(&self) -> Verdict {
        self.review.verdict(self.row)
    }

    fn is_edited(&self) -> bool {
        self.review.is_edited(self.row)
    }

    fn is_sampled(&self) -> bool {
        self.review.is_sampled(self.row)
    }

    fn is_changed(&self) -> bool {
        self.review.has_earlier_version(self.row)
    }

    fn is_unreadable(&self) -> bool {
        self.review.is_unreadable(self.row)
    }

    fn has_candidate(&self) -> bool {
        self.review.waiting_candidate(self.row).is_some()
    }

    fn has_suggestion(&self, item: Option<&Item>) -> Option<bool> {
        let is_predicted = self.review.prediction(self.row).is_some_and(|prediction| !prediction.spans.is_empty());
        Some(is_predicted && !self.review.suggestions(self.row, item?).is_empty())
    }

    fn has_comment(&self) -> bool {
        self.review.answers(self.row).is_some_and(|answers| answers.comment.is_some())
    }

    fn has_tag(&self, is_wanted: &dyn Fn(&str) -> bool) -> bool {
        self.review.state.tags_of(self.review.id(self.row)).any(|tag| is_wanted(tag))
    }

    fn is_by(&self, reviewer: &str) -> bool {
        self.review.reviewers_of(self.row).any(|name| name.eq_ignore_ascii_case(reviewer))
    }

    fn is_disputed(&self) -> bool {
        self.review.is_disputed(self.row)
    }
}
