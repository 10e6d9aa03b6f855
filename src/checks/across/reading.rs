//! The part of a survey that depends on the texts and answers alone, and so outlasts verdicts.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use roaring::RoaringBitmap;

use super::link::Link;
use super::print::Prints;
use super::similar::{Search, Side, shared_bands};
use super::sketch::Bands;
use super::{Aims, overlap};
use crate::dataset::Row;
use crate::error::Result;
use crate::progress::Progress;
use crate::review::Snapshot;

/// Items with the same texts, that are several or that may resemble others.
pub struct Equals {
    /// In `Reading::rows`.
    pub at: Range<usize>,
    pub bands: u64,
}

pub struct Reading {
    pub aims: Aims,
    pub bands: Bands,
    pub read: Prints,
    pub rows: Vec<Row>,
    pub equals: Vec<Equals>,
    /// The items whose verdicts matter.
    pub involved: RoaringBitmap,
    pub overlaps: Vec<Link>,
    /// The test set, if overlap is an aim.
    test: Option<(Snapshot, Arc<Prints>)>,
}

impl Reading {
    /// One that has read the test set, and none of the dataset.
    pub fn blank(aims: Aims, test: Option<&Snapshot>, bands: Bands, progress: &Progress) -> Result<Self> {
        let read = |test: &Snapshot| {
            let prints = Prints::default().with(test, &Vec::from_iter(test.rows()), true, progress);
            prints.map(|prints| (test.clone(), Arc::new(prints)))
        };
        let test = test.filter(|_| aims.overlap).map(read).transpose()?;
        let (read, rows, equals, involved, overlaps) = Default::default();
        Ok(Self { aims, bands, read, rows, equals, involved, overlaps, test })
    }

    /// Reads only the `stale` rows.
    pub fn updated(&self, review: &Snapshot, stale: &RoaringBitmap, progress: &Progress) -> Result<Self> {
        let (aims, bands, unread) = (self.aims, self.bands, Vec::from_iter(stale));
        let read = self.read.clone().with(review, &unread, aims.similar || aims.overlap, progress)?;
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
        let mut overlaps: Vec<Link> = self.overlaps.iter().filter(|link| !stale.contains(link.row)).copied().collect();
        if let Some((test, prints)) = &self.test {
            let (seekers, twins) = (Side { review, read: &read }, Side { review: test, read: prints });
            overlaps.extend(overlap::find(&Search { seekers, twins, bands, progress }, &unread)?);
        }
        // A bitmap takes its members fastest in order.
        let mut involved: Vec<_> = rows.iter().map(|&row| review.id(row)).collect();
        involved.par_sort_unstable();
        let involved = RoaringBitmap::from_iter(involved);
        Ok(Self { aims, bands, read, rows, equals, involved, overlaps, test: self.test.clone() })
    }
}
