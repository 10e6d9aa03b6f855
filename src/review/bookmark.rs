//! Where the reviewer was, so that being killed does not lose it.
//!
//! The place goes into the store with each change. Mere moving about writes it only to the cache,
//! which costs no disk flush and starts no review.

use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Review;
use crate::dataset::Row;
use crate::error::Result;
use crate::store::Store;

const BOOKMARK: &str = "bookmark";

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Bookmark {
    key: u64,
    /// Where to look if the item has gone.
    row: Row,
    time_ns: i64,
}

impl Bookmark {
    pub fn save(&self, store: &Store, reviewer: &str) -> Result<()> {
        store.set_setting(&format!("{BOOKMARK} {reviewer}"), self)
    }
}

impl Review {
    /// The row to resume at. `None` if that cannot be known until the whole file is read.
    pub fn resume_row(&self) -> Result<Option<Row>> {
        let name = format!("{BOOKMARK} {}", self.reviewer());
        let stored: Option<Bookmark> = self.store.as_ref().map(|store| store.setting(&name)).transpose()?.flatten();
        // The place in a review that has since been deleted goes with it.
        let cached: Option<(Bookmark, bool)> = self.options.cache.load_bookmark(&self.place_name());
        let cached = cached.filter(|&(_, was_started)| self.is_started() || !was_started).map(|(place, _)| place);
        let Some(bookmark) = stored.into_iter().chain(cached).max_by_key(|bookmark| bookmark.time_ns) else {
            return Ok(Some(0));
        };
        let nearby = if stored.is_some() { bookmark.row.min(self.rows().end.saturating_sub(1)) } else { 0 };
        Ok(self.row_with_key(bookmark.key).or(self.index.is_complete.then_some(nearby)))
    }

    /// Notes the place, for the next change to store.
    pub fn set_place(&mut self, row: Row) {
        self.bookmark = Some(Bookmark {
            key: self.index.keys[row as usize],
            row,
            time_ns: Timestamp::now().as_nanosecond() as i64,
        });
    }

    pub fn place(&self) -> Option<Row> {
        self.bookmark.map(|bookmark| bookmark.row).filter(|row| self.rows().contains(row))
    }

    /// Each reviewer has a place of their own.
    pub(super) fn place_name(&self) -> PathBuf {
        format!("{} {}", self.options.review_path().display(), self.reviewer()).into()
    }

    pub fn cache_place(&self) {
        let place = self.bookmark.map(|bookmark| (bookmark, self.is_started()));
        place.and_then(|place| self.options.cache.save_bookmark(&self.place_name(), &place));
    }

    /// Stores the place, and any change in the file's rows, if a review has been started.
    pub fn settle(&mut self) -> Result<()> {
        if self.is_started() { self.start() } else { Ok(()) }
    }
}
