//! The items on offer: all of them, or those that matched the filter when it ran.
//!
//! A verdict does not take an item out of the view, so `k` always leads back to what was just decided.

use std::sync::Arc;

use crate::dataset::Row;
use crate::query::Query;

/// Each row's rank, where the view is not in file order.
pub type Order = Option<Arc<[u32]>>;

#[derive(Clone, Debug)]
pub struct View {
    pub query: Query,
    /// `None` is every row, in file order.
    rows: Option<Vec<Row>>,
    /// How many rows the review had.
    pub total: usize,
    order: Order,
    /// Of the review, when the filter ran.
    pub version: i64,
}

impl View {
    pub fn everything(total: usize, order: Order) -> Self {
        let mut view = Self { query: Query::everything(), rows: None, total, order, version: 0 };
        if view.order.is_some() {
            view.extend((0..total as Row).collect());
        }
        view
    }

    /// All of a share.
    pub fn of(rows: Vec<Row>, total: usize, order: Order) -> Self {
        let mut view = Self::filtered(Query::everything(), total, 0, order);
        view.extend(rows);
        view
    }

    /// Empty, for the filter to fill.
    pub fn filtered(query: Query, total: usize, version: i64, order: Order) -> Self {
        Self { query, rows: Some(Vec::new()), total, order, version }
    }

    pub fn is_filtered(&self) -> bool {
        !self.query.is_empty()
    }

    pub fn extend(&mut self, more: Vec<Row>) {
        let rows = self.rows.get_or_insert_default();
        rows.extend(more);
        self.order.iter().for_each(|order| rows.sort_by_key(|&row| order[row as usize]));
    }

    pub fn reorder(&mut self, order: Order) {
        let mut rows: Vec<Row> = self.rows().collect();
        rows.sort_unstable();
        (self.rows, self.order) = (None, order);
        self.extend(rows);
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
            Some(rows) => {
                let rank = |&row: &Row| self.order.as_ref().map_or(row, |order| order[row as usize]);
                rows.binary_search_by_key(&rank(&row), rank).ok()
            }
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
