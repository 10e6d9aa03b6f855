//! The latest rows under each key, side by side in memory so that a bucket is read at once.

use foldhash::HashMap;

use crate::dataset::Row;

const MOST_IN_A_BUCKET: usize = 32;

#[derive(Default)]
pub struct Buckets {
    /// Where a bucket starts in `rows`, and how many rows it has been given.
    places: HashMap<u64, (u32, u32)>,
    rows: Vec<Row>,
    /// Stock answers are kept by their source too.
    pub has_stock: bool,
}

impl Buckets {
    pub fn add(&mut self, key: u64, row: Row) {
        let place = self.places.entry(key).or_default();
        let (start, given) = (place.0 as usize, place.1 as usize);
        // A full bucket moves to twice the room. At the limit, a new row takes the place of the oldest.
        if given == 0 || (given.is_power_of_two() && given < MOST_IN_A_BUCKET) {
            place.0 = self.rows.len() as u32;
            self.rows.extend_from_within(start..start + given);
            self.rows.resize(self.rows.len() + given.max(1), row);
        }
        self.rows[place.0 as usize + given % MOST_IN_A_BUCKET] = row;
        place.1 += 1;
    }

    /// In no order.
    pub fn get(&self, key: u64) -> &[Row] {
        let (start, given) = self.places.get(&key).copied().unwrap_or_default();
        &self.rows[start as usize..][..MOST_IN_A_BUCKET.min(given as usize)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn a_bucket_holds_the_latest_rows_of_its_key(keys in proptest::collection::vec(0..4u64, 0..300)) {
            let mut buckets = Buckets::default();
            (0..).zip(&keys).for_each(|(row, &key)| buckets.add(key, row));
            for key in 0..5 {
                let all: Vec<Row> = (0..keys.len() as Row).filter(|&row| keys[row as usize] == key).collect();
                let mut held = buckets.get(key).to_vec();
                held.sort_unstable();
                assert_eq!(held, all[all.len().saturating_sub(MOST_IN_A_BUCKET)..]);
            }
        }
    }
}
