//! Matching the rows of today's file to the records that the review knows.

use foldhash::HashMap;
use roaring::RoaringBitmap;
use serde::{Deserialize, Serialize};

use crate::dataset::{Index, Row};
use crate::error::Result;
use crate::model::RecordId;
use crate::store::Store;
use crate::text::phrase::number;

const ABSENT: u32 = u32::MAX;
const CENSUS: &str = "census";

/// The file as it was at the last change, for telling what has happened to it since.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Census {
    records: u32,
    /// The ids in row order, as runs: a first id and how many follow on from it.
    order: Vec<(RecordId, u32)>,
    /// A changed row's record, and the record it replaced.
    earlier: Vec<(RecordId, RecordId)>,
}

impl Census {
    fn ids(&self) -> impl Iterator<Item = RecordId> {
        self.order.iter().flat_map(|&(first, count)| first..first + count)
    }
}

/// How the file differs from when the review was last changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Drift {
    pub moved: usize,
    pub new: usize,
    pub missing: usize,
    pub changed: usize,
}

impl Drift {
    pub fn describe(&self) -> Option<String> {
        let [moved, new, missing, changed] = [self.moved, self.new, self.missing, self.changed].map(number);
        (*self != Self::default())
            .then(|| format!("the file has changed: {moved} moved, {new} new, {missing} missing, {changed} changed"))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Identities {
    /// Rows that the store does not know yet have the ids they will be given.
    id_of_row: Vec<RecordId>,
    row_of_id: Vec<Row>,
    /// How many records the store holds.
    pub stored: usize,
    pub present: RoaringBitmap,
    earlier: HashMap<RecordId, RecordId>,
    pub drift: Drift,
    unsaved_census: Option<Census>,
}

impl Identities {
    pub fn of(index: &Index, store: Option<&Store>) -> Result<Self> {
        let keys = store.map(Store::record_keys).transpose()?.unwrap_or_default();
        let census: Option<Census> = store.map(|store| store.setting(CENSUS)).transpose()?.flatten();
        let mut identities = Self::matched(&index.keys, &keys);
        identities.earlier = census.iter().flat_map(|census| census.earlier.iter().copied()).collect();
        let order = runs(&identities.id_of_row);
        for &(first, count) in &order {
            identities.present.insert_range(first..first + count);
        }
        if index.is_complete && census.as_ref().is_none_or(|census| census.order != order) {
            if let Some((census, store)) = census.zip(store) {
                identities.compare(&census, &index.links, &store.record_links()?);
            }
            let earlier = identities.earlier.iter().map(|(&new, &old)| (new, old)).collect();
            identities.unsaved_census = Some(Census { records: identities.row_of_id.len() as u32, order, earlier });
        }
        Ok(identities)
    }

    fn matched(row_keys: &[u64], record_keys: &[u64]) -> Self {
        // Usually the file is as it was, or has only grown, and nothing needs looking up.
        let same = std::iter::zip(row_keys, record_keys).take_while(|(row, record)| row == record).count();
        let unmatched =
            |length: usize| (0..same as u32).chain(std::iter::repeat_n(ABSENT, length - same)).collect::<Vec<u32>>();
        let (mut id_of_row, mut row_of_id) = (unmatched(row_keys.len()), unmatched(record_keys.len()));
        if same < record_keys.len() && same < row_keys.len() {
            let rows: HashMap<u64, Row> = row_keys.iter().copied().zip(0..).skip(same).collect();
            for (id, key) in record_keys.iter().enumerate().skip(same) {
                if let Some(&row) = rows.get(key) {
                    (id_of_row[row as usize], row_of_id[id]) = (id as RecordId, row);
                }
            }
        }
        for (row, id) in (0..).zip(&mut id_of_row).filter(|(_, id)| **id == ABSENT) {
            *id = row_of_id.len() as RecordId;
            row_of_id.push(row);
        }
        Self { id_of_row, row_of_id, stored: record_keys.len(), ..Self::default() }
    }

    fn compare(&mut self, census: &Census, row_links: &[u64], record_links: &[u64]) {
        let mut versions: HashMap<u64, (Vec<RecordId>, Vec<RecordId>)> = HashMap::default();
        let link = |links: &[u64], at: u32| links.get(at as usize).copied().unwrap_or(0);
        for (old_row, id) in (0..).zip(census.ids()) {
            match self.row(id) {
                Some(row) => self.drift.moved += usize::from(row != old_row),
                None => {
                    self.drift.missing += 1;
                    versions.entry(link(record_links, id)).or_default().0.push(id);
                }
            }
        }
        let was_present: RoaringBitmap = census.ids().collect();
        for (row, &id) in (0..).zip(&self.id_of_row).filter(|(_, id)| !was_present.contains(**id)) {
            self.drift.new += 1;
            versions.entry(link(row_links, row)).or_default().1.push(id);
        }
        // Ids repeat in real files. If several rows with one id changed, which was which is unknown.
        for (_, (old, new)) in versions.into_iter().filter(|(link, _)| *link != 0) {
            if let (&[old], &[new]) = (old.as_slice(), new.as_slice()) {
                self.drift = Drift {
                    changed: self.drift.changed + 1,
                    new: self.drift.new - 1,
                    missing: self.drift.missing - 1,
                    ..self.drift
                };
                // A row changed back to an old version has that version's own decisions.
                if new >= census.records {
                    self.earlier.insert(new, old);
                }
            }
        }
    }

    pub fn id(&self, row: Row) -> RecordId {
        self.id_of_row[row as usize]
    }

    pub fn row(&self, id: RecordId) -> Option<Row> {
        self.row_of_id.get(id as usize).copied().filter(|&row| row != ABSENT)
    }

    pub fn ids(&self, rows: &[Row]) -> RoaringBitmap {
        let mut ids: Vec<RecordId> = rows.iter().map(|&row| self.id(row)).collect();
        ids.sort_unstable();
        let mut set = RoaringBitmap::new();
        for (first, count) in runs(&ids) {
            set.insert_range(first..first + count);
        }
        set
    }

    /// The records that this one replaced, the latest first.
    pub fn earlier_versions(&self, id: RecordId) -> impl Iterator<Item = RecordId> {
        std::iter::successors(Some(id), |id| self.earlier.get(id).copied().filter(|old| old < id)).skip(1)
    }

    pub fn is_saved(&self) -> bool {
        self.stored == self.row_of_id.len() && self.unsaved_census.is_none()
    }

    /// Writes what the store lacks. Call [`Identities::mark_saved`] once that is committed.
    pub fn save(&self, index: &Index, store: &Store) -> Result<()> {
        let new_rows = &self.row_of_id[self.stored..];
        let of_new_rows =
            |hashes: &[u64]| new_rows.iter().filter_map(|&row| hashes.get(row as usize).copied()).collect::<Vec<_>>();
        store.add_records(self.stored, &of_new_rows(&index.keys), &of_new_rows(&index.links))?;
        self.unsaved_census.iter().try_for_each(|census| store.set_setting(CENSUS, census))
    }

    pub fn mark_saved(&mut self) {
        (self.stored, self.unsaved_census) = (self.row_of_id.len(), None);
    }
}

fn runs(ids: &[RecordId]) -> Vec<(RecordId, u32)> {
    ids.chunk_by(|a, b| a + 1 == *b).map(|run| (run[0], run.len() as u32)).collect()
}
