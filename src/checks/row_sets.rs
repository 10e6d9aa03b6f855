//! Gathering rows into sets, by joining two at a time.

use crate::dataset::Row;
use crate::review::Snapshot;

/// Each row points towards the first of its set.
pub struct RowSets(Vec<Row>);

impl RowSets {
    /// Every row alone.
    pub fn new(review: &Snapshot) -> Self {
        Self(review.rows().collect())
    }

    fn first_of(&mut self, mut row: Row) -> Row {
        while self.0[row as usize] != row {
            self.0[row as usize] = self.0[self.0[row as usize] as usize];
            row = self.0[row as usize];
        }
        row
    }

    pub fn join(&mut self, a: Row, b: Row) {
        let (a, b) = (self.first_of(a), self.first_of(b));
        self.0[a.max(b) as usize] = a.min(b);
    }

    pub fn join_all(&mut self, rows: &[Row]) {
        rows.windows(2).for_each(|pair| self.join(pair[0], pair[1]));
    }

    /// These rows by set, in order.
    pub fn among(mut self, rows: &[Row]) -> Vec<Vec<Row>> {
        Self::by_key(rows.iter().map(|&row| (self.first_of(row), row)).collect())
    }

    /// The rows that share each key, in order.
    pub fn by_key<K: Ord>(mut keyed: Vec<(K, Row)>) -> Vec<Vec<Row>> {
        keyed.sort_unstable();
        keyed.chunk_by(|a, b| a.0 == b.0).map(|set| set.iter().map(|(_, row)| *row).collect()).collect()
    }
}
