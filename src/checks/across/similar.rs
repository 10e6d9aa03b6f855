//! Pairing each item with a similar one: bands propose, sketches rank, and the texts confirm.

use foldhash::HashMap;
use rayon::prelude::*;

use super::buckets::Buckets;
use super::print::{Print, Prints, Words};
use super::shingles::jaccard;
use super::sketch::{Bands, Sketch, chain};
use crate::dataset::Row;
use crate::error::Result;
use crate::progress::Progress;
use crate::review::Snapshot;

/// With the size of a bucket, this keeps the work linear when thousands of items share a template.
const MOST_CONFIRMED: usize = 8;
const SEEKERS_AT_ONCE: usize = 64;

#[derive(Clone, Copy)]
pub struct Side<'s> {
    pub review: &'s Snapshot,
    pub read: &'s Prints,
}

impl Side<'_> {
    fn at(&self, row: Row) -> (&Print, &Sketch) {
        (&self.read.prints[row as usize], &self.read.sketches[row as usize])
    }

    fn shingles(&self, row: Row) -> Result<Vec<u64>> {
        self.review.item(row).map(|item| Words::of(&item).shingles(&item))
    }
}

/// An item to find a twin for, or to offer as one.
#[derive(Clone, Copy)]
pub struct Entry {
    pub row: Row,
    /// A bit for each band that is worth looking at.
    pub bands: u64,
    pub offer: Offer,
}

/// When later entries may take an entry for their twin.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Offer {
    Never,
    /// An item that has a twin is to be rejected, so nothing is a repeat of it.
    UnlessPaired,
    Always,
}

#[derive(Clone, Copy, Debug)]
pub struct Pair {
    pub row: Row,
    pub twin: Row,
    pub similarity: f64,
}

/// Exact similarities by row and twin. They outlast verdicts.
pub type Measured = HashMap<(Row, Row), f64>;

/// For each row, a bit for each band in which another of these rows is equal to it.
pub fn shared_bands(read: &Prints, rows: &[Row], bands: Bands, progress: &Progress) -> Result<Vec<u64>> {
    let mut shared = vec![0; rows.len()];
    let mut keys: Vec<u64> = Vec::new();
    progress.start(bands.count() as u64);
    for band in 0..bands.count() {
        progress.advance(1)?;
        // Half a key and a position in one number sort fastest. A false match only costs a look.
        let key = |(at, &row): (usize, &Row)| bands.key(&read.sketches[row as usize], band) << 32 | at as u64;
        rows.par_iter().enumerate().map(key).collect_into_vec(&mut keys);
        keys.par_sort_unstable();
        for bucket in keys.chunk_by(|a, b| a >> 32 == b >> 32).filter(|bucket| bucket.len() > 1) {
            bucket.iter().for_each(|&key| shared[key as u32 as usize] |= 1 << band);
        }
    }
    Ok(shared)
}

pub struct Search<'s> {
    pub seekers: Side<'s>,
    pub twins: Side<'s>,
    pub bands: Bands,
    pub progress: &'s Progress,
}

impl Search<'_> {
    /// The pairs, and how many comparisons of sketches they took. A twin stands before its seeker in `entries`.
    pub fn run(&self, entries: &[Entry], measured: &mut Measured) -> Result<(Vec<Pair>, usize)> {
        // A rehearsal on estimates finds nearly all the pairs that matter, so that every core can read them.
        let mut unread = Vec::new();
        let rehearsed = self.pair(entries, |pair, estimate| {
            unread.extend((!measured.contains_key(&pair)).then_some(pair));
            Ok(measured.get(&pair).copied().unwrap_or(estimate))
        })?;
        if unread.is_empty() {
            return Ok(rehearsed);
        }
        self.progress.start(unread.len() as u64);
        let read = |&pair: &(Row, Row)| self.progress.advance(1).and_then(|()| Ok((pair, self.measure(pair)?)));
        measured.extend(unread.par_iter().map(read).collect::<Result<Vec<_>>>()?);
        self.pair(entries, |pair, _| match measured.get(&pair) {
            Some(&known) => Ok(known),
            None => self.measure(pair).inspect(|&exact| measured.extend([(pair, exact)])),
        })
    }

    fn measure(&self, (row, twin): (Row, Row)) -> Result<f64> {
        Ok(jaccard(self.seekers.shingles(row)?, self.twins.shingles(twin)?))
    }

    fn pair(
        &self,
        entries: &[Entry],
        mut similarity_of: impl FnMut((Row, Row), f64) -> Result<f64>,
    ) -> Result<(Vec<Pair>, usize)> {
        let (mut pairs, mut comparisons, mut kept) = (Vec::new(), 0, Buckets::default());
        self.progress.start(entries.len() as u64);
        for entry in entries {
            self.progress.advance(1)?;
            let pair = self.seek(entry, &kept, &mut comparisons, &mut similarity_of)?;
            if entry.offer == Offer::Always || (entry.offer == Offer::UnlessPaired && pair.is_none()) {
                self.keep(entry, &mut kept);
            }
            pairs.extend(pair);
        }
        Ok((pairs, comparisons))
    }

    /// For two files. No seeker is a twin, so all can look at once.
    pub fn run_between(&self, seekers: &[Row], twins: &[Row]) -> Result<Vec<Pair>> {
        let (entry, mut kept) = (|row| Entry { row, bands: u64::MAX, offer: Offer::Never }, Buckets::default());
        self.progress.start((twins.len() + seekers.len()) as u64);
        for &twin in twins {
            self.progress.advance(1)?;
            self.keep(&entry(twin), &mut kept);
        }
        let seek = |&row: &Row| self.seek(&entry(row), &kept, &mut 0, |pair, _| self.measure(pair)).transpose();
        let in_chunk = |chunk: &[Row]| {
            self.progress.advance(chunk.len() as u64)?;
            chunk.iter().filter_map(seek).collect::<Result<Vec<_>>>()
        };
        Ok(seekers.par_chunks(SEEKERS_AT_ONCE).map(in_chunk).collect::<Result<Vec<_>>>()?.concat())
    }

    fn seek(
        &self,
        entry: &Entry,
        kept: &Buckets,
        comparisons: &mut usize,
        mut similarity_of: impl FnMut((Row, Row), f64) -> Result<f64>,
    ) -> Result<Option<Pair>> {
        for (twin, estimate) in self.likeliest(entry, kept, comparisons) {
            let similarity = similarity_of((entry.row, twin), estimate)?;
            if similarity >= self.bands.threshold {
                return Ok(Some(Pair { row: entry.row, twin, similarity }));
            }
        }
        Ok(None)
    }

    fn keep(&self, entry: &Entry, kept: &mut Buckets) {
        let (print, sketch) = self.twins.at(entry.row);
        kept.has_stock |= print.is_stock;
        for key in self.keys(entry, sketch) {
            kept.add(if print.is_stock { chain([key, print.source]) } else { key }, entry.row);
        }
    }

    fn keys(&self, entry: &Entry, sketch: &Sketch) -> impl Iterator<Item = u64> {
        (0..self.bands.count()).filter(|band| entry.bands >> band & 1 == 1).map(|band| self.bands.key(sketch, band))
    }

    fn likeliest(&self, entry: &Entry, kept: &Buckets, comparisons: &mut usize) -> Vec<(Row, f64)> {
        let (print, sketch) = self.seekers.at(entry.row);
        let mut rows: Vec<Row> = Vec::new();
        for key in self.keys(entry, sketch) {
            rows.extend_from_slice(kept.get(key));
            if kept.has_stock {
                rows.extend_from_slice(kept.get(chain([key, print.source])));
            }
        }
        rows.dedup();
        *comparisons += rows.len();
        let (least, is_one_file) = (self.bands.least_estimate(), std::ptr::eq(self.seekers.read, self.twins.read));
        let estimate = |row| {
            let (other, other_sketch) = self.twins.at(row);
            let estimate = sketch.estimate(other_sketch);
            let is_apart = || {
                (print.source != other.source && (print.is_stock || other.is_stock))
                    || (is_one_file && print.is_chunk_beside(other))
            };
            (estimate >= least && !is_apart()).then_some((row, estimate))
        };
        let mut likely: Vec<(Row, f64)> = rows.into_iter().filter_map(estimate).collect();
        likely.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        likely.dedup_by_key(|(row, _)| *row);
        likely.truncate(MOST_CONFIRMED);
        likely
    }
}
