//! The hashes behind each record id. Ids count up from 0 and are never reused.

use super::{Store, seal};
use crate::error::Result;

/// Hashes are stored many to a row: a row each would make a million take seconds.
const PER_ROW: usize = 1 << 16;

impl Store {
    pub fn record_count(&self) -> Result<usize> {
        let last =
            "SELECT coalesce((SELECT first_id + length(keys) / 8 FROM records ORDER BY first_id DESC LIMIT 1), 0)";
        self.sql(|db| db.prepare_cached(last)?.query_row([], |row| row.get::<_, u32>(0))).map(|count| count as usize)
    }

    /// Every record's key, by id.
    pub fn record_keys(&self) -> Result<Vec<u64>> {
        self.hashes("SELECT first_id, keys FROM records ORDER BY first_id")
    }

    /// Every record's link, by id. It ends early if the last records have none.
    pub fn record_links(&self) -> Result<Vec<u64>> {
        self.hashes("SELECT first_id, links FROM records ORDER BY first_id")
    }

    fn hashes(&self, select: &str) -> Result<Vec<u64>> {
        let mut hashes = Vec::new();
        self.sql(|db| {
            let mut statement = db.prepare_cached(select)?;
            let mut rows = statement.query([])?;
            while let Some(row) = rows.next()? {
                let (first_id, bytes) = (row.get::<_, u32>(0)? as usize, row.get_ref(1)?.as_blob()?);
                let Some((stored, [])) = seal::remove(bytes, &first_id).map(<[u8]>::as_chunks) else { return Ok(None) };
                hashes.resize(first_id, 0);
                hashes.extend(stored.iter().copied().map(u64::from_le_bytes));
            }
            Ok(Some(hashes))
        })?
        .ok_or_else(|| self.damaged(seal::BROKEN))
    }

    /// `links` is empty or as long as `keys`.
    pub fn add_records(&self, first_id: usize, keys: &[u64], links: &[u64]) -> Result<()> {
        self.sql(|db| {
            let mut insert = db.prepare_cached("INSERT INTO records VALUES (?, ?, ?)")?;
            (0..keys.len()).step_by(PER_ROW).try_for_each(|start| {
                let blob = |hashes: &[u64]| {
                    let bytes = hashes.iter().skip(start).take(PER_ROW).map(|hash| hash.to_le_bytes());
                    seal::add(bytes.collect::<Vec<_>>().into_flattened(), &(first_id + start))
                };
                insert.execute(((first_id + start) as i64, blob(keys), blob(links))).map(drop)
            })
        })
    }
}
