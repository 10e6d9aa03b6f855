//! The checks that compare items. One pass reads the texts; which item of a cluster is kept follows the verdicts.

mod buckets;
mod link;
mod overlap;
mod print;
mod reading;
mod shingles;
mod similar;
mod sketch;

use std::sync::Arc;

use foldhash::HashMap;
use roaring::RoaringBitmap;

use super::RowSets;
use crate::dataset::Row;
use crate::error::Result;
use crate::model::{Answers, Check, RecordId, Status};
use crate::progress::Progress;
use crate::review::Snapshot;
use link::{Link, Relation, is_kept, link_equals};
use reading::Reading;
use similar::{Entry, Measured, Offer, Search, Side};
use sketch::Bands;

pub const CHECKS: [Check; 4] = [Check::Duplicate, Check::NearDuplicate, Check::Conflict, Check::Overlap];

/// What a survey looks for besides equal texts.
#[derive(Clone, Copy, Default)]
pub struct Aims {
    pub similar: bool,
    pub overlap: bool,
}

impl Aims {
    fn covers(self, other: Self) -> bool {
        self.similar >= other.similar && self.overlap >= other.overlap
    }
}

pub struct Survey {
    /// The review as it was surveyed.
    review: Snapshot,
    reading: Arc<Reading>,
    measured: Measured,
    /// By row.
    links: Vec<Link>,
    /// Of sketches and of texts.
    pub comparisons: usize,
}

impl Survey {
    /// Reads only the items that `last` did not read as they are now.
    pub fn new(
        review: &Snapshot,
        aims: Aims,
        (test, threshold): (Option<&Snapshot>, f64),
        last: Option<&Self>,
        progress: &Progress,
    ) -> Result<Self> {
        let (reading, mut measured) = match last.and_then(|last| Some((last, last.stale_rows(review, aims)?))) {
            Some((last, stale)) if stale.is_empty() && Arc::ptr_eq(&last.review.index, &review.index) => {
                (last.reading.clone(), last.measured.clone())
            }
            Some((last, stale)) => {
                let mut measured = last.measured.clone();
                measured.retain(|&(row, twin), _| !stale.contains(row) && !stale.contains(twin));
                (last.reading.updated(review, &stale, progress)?.into(), measured)
            }
            None => {
                let blank = Reading::blank(aims, test, Bands::new(threshold), progress)?;
                (blank.updated(review, &review.rows().collect(), progress)?.into(), Measured::default())
            }
        };
        let (mut links, mut entries, mut members) = (reading.overlaps.clone(), Vec::new(), HashMap::default());
        for equals in &reading.equals {
            let rows = &reading.rows[equals.at.clone()];
            let leader = link_equals(review, &reading.read.prints, rows, &mut links);
            if equals.bands != 0 {
                let row = leader.unwrap_or(rows[0]);
                let offer = if leader.is_some() { Offer::UnlessPaired } else { Offer::Never };
                entries.push(Entry { row, bands: equals.bands, offer });
                members.insert(row, rows);
            }
        }
        entries.sort_unstable_by_key(|entry| entry.row);
        let side = Side { review, read: &reading.read };
        let search = Search { seekers: side, twins: side, bands: reading.bands, progress };
        let (pairs, comparisons) = search.run(&entries, &mut measured)?;
        for pair in pairs {
            let link = |&row: &Row| Link { row, twin: pair.twin, relation: Relation::Similar(pair.similarity) };
            links.extend(members[&pair.row].iter().map(link));
        }
        links.sort_by_key(|link| link.row);
        Ok(Self { review: review.clone(), comparisons: comparisons + measured.len(), reading, measured, links })
    }

    fn has_read(&self, now: &Snapshot, aims: Aims) -> bool {
        self.reading.aims.covers(aims)
            && Arc::ptr_eq(&self.review.index, &now.index)
            && (Arc::ptr_eq(&self.review.state, &now.state) || self.answered_anew(now).next().is_none())
    }

    /// The rows edited or added since. `None` if nothing that was read can be kept.
    fn stale_rows(&self, now: &Snapshot, aims: Aims) -> Option<RoaringBitmap> {
        let then = &self.review;
        let has_same_rows = Arc::ptr_eq(&then.index, &now.index)
            || (Arc::ptr_eq(&then.dataset, &now.dataset)
                && then.index.columns == now.index.columns
                && now.index.keys.starts_with(&then.index.keys));
        let edited = self.answered_anew(now).filter_map(|id| now.row(id));
        (self.reading.aims.covers(aims) && has_same_rows)
            .then(|| edited.chain(then.rows().end..now.rows().end).collect())
    }

    fn answered_anew<'s>(&'s self, now: &'s Snapshot) -> impl Iterator<Item = RecordId> + 's {
        let answered = self.review.state.all_answers().chain(now.state.all_answers());
        answered.map(|(id, _)| id).filter(move |&id| !self.has_same_answers(now, id))
    }

    fn has_same_answers(&self, now: &Snapshot, id: RecordId) -> bool {
        match [&self.review, now].map(|review| review.state.answers(id).filter(|answers| answers.changes_row())) {
            [Some(a), Some(b)] => std::ptr::eq(a, b) || without_comment(a) == without_comment(b),
            [a, b] => a.is_none() && b.is_none(),
        }
    }

    pub fn is_current(&self, now: &Snapshot, aims: Aims) -> bool {
        let is_same = |status| {
            (self.review.state.with_status(status) ^ now.state.with_status(status)).is_disjoint(&self.reading.involved)
        };
        self.has_read(now, aims) && is_same(Status::Rejected) && (!now.schema().asks_spans || is_same(Status::Accepted))
    }

    /// A row's links that still hold.
    pub fn links(&self, now: &Snapshot, row: Row) -> impl Iterator<Item = &Link> {
        let is_unchanged = move |row: Row| {
            Arc::ptr_eq(&self.review.dataset, &now.dataset)
                && self.review.index.keys.get(row as usize) == now.index.keys.get(row as usize)
                && self.has_same_answers(now, now.id(row))
        };
        let from = self.links.partition_point(|link| link.row < row);
        self.links[from..].iter().take_while(move |link| link.row == row).filter(move |link| {
            is_unchanged(row) && link.own_twin().is_none_or(|twin| is_unchanged(twin) && is_kept(now, twin))
        })
    }

    pub fn flagged(&self, check: Check) -> RoaringBitmap {
        self.links.iter().filter(|link| link.check() == check).map(|link| link.row).collect()
    }

    /// Items that are equal or linked by a chain of near-duplicates, in order.
    pub fn clusters(&self, progress: &Progress) -> Result<Vec<Vec<Row>>> {
        let (reading, mut sets, mut entries) = (&self.reading, RowSets::new(&self.review), Vec::new());
        for equals in &reading.equals {
            let rows = &reading.rows[equals.at.clone()];
            sets.join_all(rows);
            entries.extend((equals.bands != 0).then_some(Entry {
                row: rows[0],
                bands: equals.bands,
                offer: Offer::Always,
            }));
        }
        entries.sort_unstable_by_key(|entry| entry.row);
        // The links miss what resembles only a rejected item, or one that has a twin itself.
        let side = Side { review: &self.review, read: &reading.read };
        let search = Search { seekers: side, twins: side, bands: reading.bands, progress };
        let (pairs, _) = search.run(&entries, &mut self.measured.clone())?;
        pairs.iter().for_each(|pair| sets.join(pair.row, pair.twin));
        let similar = self.links.iter().filter(|link| link.check() == Check::NearDuplicate);
        similar.for_each(|link| sets.join(link.row, link.twin));
        Ok(sets.among(&reading.rows).into_iter().filter(|rows| rows.len() > 1).collect())
    }
}

fn without_comment(answers: &Answers) -> Answers {
    Answers { comment: None, ..answers.clone() }
}
