//! Reading rows again, once a scan has found their places.

use super::{RowPlace, Table};
use crate::error::Result;

/// Rows are fetched together while the gap between them is no wider than this.
const WIDEST_GAP: u64 = 8 << 10;
const LARGEST_READ: u64 = 256 << 10;

pub struct RawRow<'b> {
    pub row: u32,
    pub bytes: &'b [u8],
    /// What lies between this row and the next, or the end of the file.
    pub gap: &'b [u8],
}

impl Table {
    pub fn read_row(&self, place: RowPlace) -> Result<Vec<u8>> {
        let bytes = self.input.read(place.start, place.length as usize)?;
        if place.holds(&bytes) { Ok(bytes) } else { Err(self.input.changed()) }
    }

    /// Hands over each row's bytes, reading neighbours in one go. The `added` rows follow the file's.
    pub fn read_rows(
        &self,
        places: &[RowPlace],
        added: &[String],
        mut rows: &[u32],
        mut each: impl FnMut(RawRow) -> Result<()>,
    ) -> Result<()> {
        let start_of = |row: u32| places.get(row as usize).map_or(self.input.length(), |place| place.start);
        // The last row known may not be the file's last, so its gap is capped.
        let last_end = places.last().map_or(0, |last| last.end() + LARGEST_READ);
        let end_of = |row: u32| start_of(row + 1).min(last_end);
        let mut buffer = Vec::new();
        while let [first, ..] = rows {
            if let Some(position) = (*first as usize).checked_sub(places.len()) {
                each(RawRow { row: *first, bytes: added[position].as_bytes(), gap: b"" })?;
                rows = &rows[1..];
                continue;
            }
            let start = start_of(*first);
            let is_near = |pair: &&[u32]| {
                pair[0] < pair[1]
                    && (pair[1] as usize) < places.len()
                    && start_of(pair[1]) - end_of(pair[0]) <= WIDEST_GAP
                    && end_of(pair[1]) - start <= LARGEST_READ
            };
            let (near, rest) = rows.split_at(1 + rows.windows(2).take_while(is_near).count());
            self.input.read_into(start, (end_of(near[near.len() - 1]) - start) as usize, &mut buffer)?;
            for &row in near {
                let place = places[row as usize];
                let with_gap = &buffer[(place.start - start) as usize..(end_of(row) - start) as usize];
                let (bytes, gap) = with_gap.split_at(place.length as usize);
                if !place.holds(bytes) {
                    return Err(self.input.changed());
                }
                each(RawRow { row, bytes, gap })?;
            }
            rows = rest;
        }
        Ok(())
    }
}
