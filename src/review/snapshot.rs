//! A review at one moment: cheap to clone, and safe to read on any thread.

use std::sync::{Arc, OnceLock};

use serde::Serialize;

use super::groups::Runs;
use super::history::History;
use super::identities::{Drift, Identities};
use super::share::Allotment;
use super::team::Team;
use crate::dataset::{Dataset, Index, Row};
use crate::error::Result;
use crate::format::RawRow;
use crate::model::{Answers, ChunkScale, Item, RecordId, Schema, State, Status, Verdict};
use crate::query::Needle;

#[derive(Clone, Debug)]
pub struct Snapshot {
    pub dataset: Arc<Dataset>,
    pub index: Arc<Index>,
    pub state: Arc<State>,
    pub chunk_scale: ChunkScale,
    pub(super) identities: Arc<Identities>,
    pub(super) history: Arc<History>,
    pub(super) team: Arc<Team>,
    pub(super) allotment: Allotment,
    /// Of `index`, once asked for.
    pub(super) runs: Arc<OnceLock<Runs>>,
    /// A needle that was looked for as the file was read, and the rows that it left.
    pub(super) sifted: Option<Arc<(Needle, Vec<Row>)>>,
    /// The disputed rows, in or out of the share, once asked for.
    pub(super) disputes: Arc<OnceLock<roaring::RoaringBitmap>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    pub items: usize,
    pub pending: usize,
    pub accepted: usize,
    pub rejected: usize,
    pub flagged: usize,
}

impl Counts {
    pub fn add(&mut self, status: Status, count: usize) {
        self.items += count;
        *[&mut self.pending, &mut self.accepted, &mut self.rejected, &mut self.flagged][status as usize] += count;
    }

    pub fn of(&self, status: Status) -> usize {
        [self.pending, self.accepted, self.rejected, self.flagged][status as usize]
    }
}

impl Snapshot {
    pub(super) fn new(dataset: Dataset, index: Index, reviewer: String, chunk_scale: ChunkScale) -> Self {
        Self {
            dataset: Arc::new(dataset),
            index: Arc::new(index),
            state: Arc::default(),
            chunk_scale,
            identities: Arc::default(),
            history: Arc::default(),
            team: Arc::new(Team::new(reviewer)),
            allotment: Allotment::default(),
            runs: Arc::default(),
            sifted: None,
            disputes: Arc::default(),
        }
    }

    pub(super) fn set_index(&mut self, index: Index) {
        (self.index, self.runs) = (Arc::new(index), Arc::default());
    }

    pub(super) fn set_identities(&mut self, identities: Identities) {
        (self.identities, self.allotment) = (Arc::new(identities), Allotment::of(self.share()));
        self.disputes = Arc::default();
    }

    pub fn schema(&self) -> &Schema {
        &self.dataset.schema
    }

    pub fn rows(&self) -> std::ops::Range<Row> {
        0..self.index.len() as Row
    }

    pub fn id(&self, row: Row) -> RecordId {
        self.identities.id(row)
    }

    /// `None` for a record that the file no longer has.
    pub fn row(&self, id: RecordId) -> Option<Row> {
        self.identities.row(id)
    }

    pub fn row_with_key(&self, key: u64) -> Option<Row> {
        self.index.keys.iter().position(|other| *other == key).map(|row| row as Row)
    }

    pub fn verdict(&self, row: Row) -> Verdict {
        self.state.verdict(self.id(row))
    }

    pub fn answers(&self, row: Row) -> Option<&Answers> {
        self.state.answers(self.id(row))
    }

    pub fn is_edited(&self, row: Row) -> bool {
        self.answers(row).is_some_and(Answers::is_edited)
    }

    pub fn is_unreadable(&self, row: Row) -> bool {
        self.index.unreadable.contains_key(&row)
    }

    /// Changes whenever an item may have.
    pub fn version(&self) -> i64 {
        self.history.last
    }

    /// When each of the latest verdicts was given one by one, in milliseconds, and to how many items.
    pub fn recent_verdicts(&self) -> impl Iterator<Item = (i64, u64)> + Clone {
        self.history.recent_verdicts.iter().copied()
    }

    pub fn has_earlier_version(&self, row: Row) -> bool {
        self.identities.earlier_versions(self.id(row)).next().is_some()
    }

    pub fn drift(&self) -> Drift {
        self.identities.drift
    }

    /// The item as reviewed.
    pub fn item(&self, row: Row) -> Result<Item> {
        self.item_from(row, &self.row_bytes(row)?)
    }

    /// With no answer laid over it and nothing redacted.
    pub(super) fn item_in_file(&self, row: Row) -> Result<Item> {
        self.dataset.item(&self.index, row, &self.row_bytes(row)?)
    }

    pub fn row_bytes(&self, row: Row) -> Result<Vec<u8>> {
        match self.index.places.get(row as usize) {
            Some(place) => self.dataset.table.read_row(*place),
            None => Ok(self.index.added[row as usize - self.index.places.len()].clone().into_bytes()),
        }
    }

    pub fn item_from(&self, row: Row, bytes: &[u8]) -> Result<Item> {
        let mut item = self.stored_item(row, bytes)?;
        self.hide_redacted(&mut item);
        Ok(item)
    }

    /// It may hold redacted text: in its comment, or if the row came later.
    pub(super) fn stored_item(&self, row: Row, bytes: &[u8]) -> Result<Item> {
        let mut item = self.dataset.item(&self.index, row, bytes)?;
        self.state.lay_over(self.id(row), &mut item);
        Ok(item)
    }

    pub fn read_rows(&self, rows: &[Row], each: impl FnMut(RawRow) -> Result<()>) -> Result<()> {
        self.dataset.table.read_rows(&self.index.places, &self.index.added, rows, each)
    }

    /// Of the share.
    pub fn counts(&self) -> Counts {
        self.counts_among(self.ids_in_share())
    }

    pub fn counts_of(&self, rows: &[Row]) -> Counts {
        self.counts_among(&self.identities.ids(rows))
    }

    fn counts_among(&self, ids: &roaring::RoaringBitmap) -> Counts {
        let [_, accepted, rejected, flagged] =
            Status::ALL.map(|status| self.state.with_status(status).intersection_len(ids) as usize);
        let items = ids.len() as usize;
        Counts { items, pending: items - accepted - rejected - flagged, accepted, rejected, flagged }
    }

    /// Each tag and how many items have it, the commonest first.
    pub fn tag_counts(&self) -> Vec<(String, usize)> {
        let ids = &self.identities.present;
        let counts = self.state.tags().iter().map(|(tag, tagged)| (tag.clone(), tagged.intersection_len(ids) as usize));
        let mut counts: Vec<_> = counts.filter(|(_, count)| *count > 0).collect();
        counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        counts
    }

    /// The rows that an export would not copy as they are, in order.
    pub fn altered_rows(&self) -> Vec<Row> {
        let altered = self.state.all_answers().filter(|(_, answers)| answers.changes_row());
        let mut rows: Vec<Row> = altered.filter_map(|(id, _)| self.row(id)).collect();
        rows.sort_unstable();
        rows
    }
}
