//! The checks that compare items. One pass reads the texts; which item of a cluster is kept follows the verdicts.

mod link;
mod overlap;
mod print;
mod similar;
mod sketch;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;
use roaring::RoaringBitmap;

use crate::dataset::Row;
use crate::error::Result;
use crate::model::{Answers, Check, RecordId, Status};
use crate::progress::Progress;
use crate::review::Snapshot;
use link::{Link, Relation, is_kept, link_equals};
use print::Prints;
use similar::{Entry, Measured, Search, Side, shared_bands};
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

/// Items with the same texts, that are several or that may resemble others.
struct Equals {
    /// In `Reading::rows`.
    at: Range<usize>,
    bands: u64,
}

/// All that depends on the texts and answers alone.
struct Reading {
    aims: Aims,
    bands: Bands,
    read: Prints,
    rows: Vec<Row>,
    equals: Vec<Equals>,
    /// The items whose verdicts matter.
    involved: RoaringBitmap,
    overlaps: Vec<Link>,
}

impl Reading {
    fn new(review: &Snapshot, aims: Aims, test: Option<&Snapshot>, bands: Bands, progress: &Progress) -> Result<Self> {
        let read = Prints::read(review, aims.similar || aims.overlap, progress)?;
        let mut by_text: Vec<_> = read.prints.iter().zip(0..).filter_map(|(it, row)| Some((it.texts?, row))).collect();
        by_text.par_sort_unstable();
        let sets = || by_text.chunk_by(|a, b| a.0 == b.0);
        let mut shared = vec![0; read.prints.len()];
        if aims.similar {
            let mut firsts: Vec<Row> = sets().map(|set| set[0].1).collect();
            firsts.par_sort_unstable();
            firsts.retain(|&row| read.prints[row as usize].has_words);
            let found = shared_bands(&read, &firsts, bands, progress)?;
            std::iter::zip(firsts, found).for_each(|(row, bands)| shared[row as usize] = bands);
        }
        let (mut rows, mut equals) = (Vec::<Row>::new(), Vec::new());
        for set in sets().filter(|set| set.len() > 1 || shared[set[0].1 as usize] != 0) {
            equals.push(Equals { at: rows.len()..rows.len() + set.len(), bands: shared[set[0].1 as usize] });
            rows.extend(set.iter().map(|(_, row)| row));
        }
        let overlaps = match test.filter(|_| aims.overlap) {
            Some(test) => {
                let twins = Side { review: test, read: &Prints::read(test, true, progress)? };
                overlap::find(&Search { seekers: Side { review, read: &read }, twins, bands, progress })?
            }
            None => Vec::new(),
        };
        let involved = rows.iter().map(|&row| review.id(row)).collect();
        Ok(Self { aims, bands, read, rows, equals, involved, overlaps })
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
    /// Reads the file only if `last` did not read what is needed.
    pub fn new(
        review: &Snapshot,
        aims: Aims,
        (test, threshold): (Option<&Snapshot>, f64),
        last: Option<&Self>,
        progress: &Progress,
    ) -> Result<Self> {
        let (reading, mut measured) = match last.filter(|last| last.has_read(review, aims)) {
            Some(last) => (last.reading.clone(), last.measured.clone()),
            None => (Reading::new(review, aims, test, Bands::new(threshold), progress)?.into(), Measured::default()),
        };
        let (mut links, mut entries, mut members) = (reading.overlaps.clone(), Vec::new(), HashMap::default());
        for equals in &reading.equals {
            let rows = &reading.rows[equals.at.clone()];
            let leader = link_equals(review, &reading.read.prints, rows, &mut links);
            if equals.bands != 0 {
                let row = leader.unwrap_or(rows[0]);
                entries.push(Entry { row, bands: equals.bands, seeks: true, may_be_twin: leader.is_some() });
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
        let then = &self.review;
        let mut answered = then.state.all_answers().chain(now.state.all_answers());
        self.reading.aims.covers(aims)
            && Arc::ptr_eq(&then.index, &now.index)
            && (Arc::ptr_eq(&then.state, &now.state) || answered.all(|(id, _)| self.has_same_answers(now, id)))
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

    /// Items that are equal or were paired as near-duplicates, in order.
    pub fn clusters(&self) -> Vec<Vec<Row>> {
        let similar = self.links.iter().filter(|link| link.check() == Check::NearDuplicate);
        let twins: HashMap<Row, Row> = similar.map(|link| (link.row, link.twin)).collect();
        let mut clusters = BTreeMap::<_, Vec<Row>>::new();
        for &row in &self.reading.rows {
            let head = *twins.get(&row).unwrap_or(&row);
            clusters.entry(self.reading.read.prints[head as usize].texts).or_default().push(row);
        }
        let mut clusters: Vec<Vec<Row>> = clusters.into_values().filter(|rows| rows.len() > 1).collect();
        clusters.iter_mut().for_each(|rows| rows.sort_unstable());
        clusters.sort_unstable();
        clusters
    }
}

fn without_comment(answers: &Answers) -> Answers {
    Answers { comment: None, ..answers.clone() }
}
