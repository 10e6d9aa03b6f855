//! The items on offer: all of them, or those that matched the filter when it ran.
//!
//! A verdict does not take an item out of the view, so `k` always leads back to what was just decided.

use crate::dataset::Row;
use crate::query::Query;

#[derive(Clone, Debug)]
pub struct View {
    pub query: Query,
    /// In file order. `None` is every row.
    rows: Option<Vec<Row>>,
    total: usize,
    /// Of the review, when the filter ran.
    pub version: i64,
}

impl View {
    pub fn everything(total: usize) -> Self {
        Self { query: Query::everything(), rows: None, total, version: 0 }
    }

    pub fn filtered(query: Query, version: i64) -> Self {
        Self { query, rows: Some(Vec::new()), total: 0, version }
    }

    pub fn is_filtered(&self) -> bool {
        self.rows.is_some()
    }

    pub fn extend(&mut self, more: Vec<Row>) {
        self.rows.get_or_insert_default().extend(more);
    }

    pub fn len(&self) -> usize {
        self.rows.as_ref().map_or(self.total, Vec::len)
    }

    pub fn get(&self, position: usize) -> Option<Row> {
        match &self.rows {
            Some(rows) => rows.get(position).copied(),
            None => (position < self.total).then_some(position as Row),
        }
    }

    pub fn position(&self, row: Row) -> Option<usize> {
        match &self.rows {
            Some(rows) => rows.binary_search(&row).ok(),
            None => Some(row as usize).filter(|&position| position < self.total),
        }
    }

    pub fn rows(&self) -> impl DoubleEndedIterator<Item = Row> {
        self.between(0, self.len())
    }

    pub fn between(&self, start: usize, end: usize) -> impl DoubleEndedIterator<Item = Row> {
        (start..end).filter_map(|position| self.get(position))
    }
}
