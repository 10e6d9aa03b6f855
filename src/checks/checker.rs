//! Running the checks: on one item, for a query, or to count what they flag.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};
use std::time::Duration;

use roaring::RoaringBitmap;

use super::across::{self, Aims, Survey};
use super::chosen::{Chosen, Wanted};
use super::own;
use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::model::{Check, Finding, Item};
use crate::progress::Progress;
use crate::query::Query;
use crate::review::Snapshot;

/// Clones share what has been worked out.
#[derive(Clone)]
pub struct Checker {
    against: Option<Snapshot>,
    threshold: f64,
    cache: Arc<Mutex<Cache>>,
    /// Held for the length of a survey, so that a second caller waits for it and does not repeat it.
    surveying: Arc<Mutex<()>>,
}

#[derive(Default)]
struct Cache {
    survey: Option<Arc<Survey>>,
    /// The queries of the preset's checks, and the review whose columns they were read with.
    own: Option<(Snapshot, Arc<[Result<Query>]>)>,
}

/// Each check's name and the rows that it flags.
pub type Flagged = Vec<(Arc<str>, RoaringBitmap)>;

impl Default for Checker {
    fn default() -> Self {
        Self::new(None, Self::USUAL_THRESHOLD)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Checker {
    pub const USUAL_THRESHOLD: f64 = 0.8;

    /// Whether a file is small enough to be checked throughout without anyone asking.
    pub fn is_quick_on(review: &Snapshot) -> bool {
        review.dataset.table.input.length() <= 32 << 20 && review.index.len() <= 100_000
    }

    /// `against` is a test set, and `threshold` the Jaccard similarity that makes a near-duplicate.
    pub fn new(against: Option<Snapshot>, threshold: f64) -> Self {
        Self { against, threshold, cache: Arc::default(), surveying: Arc::default() }
    }

    /// With the same settings, and nothing worked out: for a view of the review that others must not take for theirs.
    pub fn apart(&self) -> Self {
        Self::new(self.against.clone(), self.threshold)
    }

    pub fn test_set(&self) -> Option<&Snapshot> {
        self.against.as_ref()
    }

    /// All of one item's findings. Those across items are the last survey's, if neither item has changed since.
    pub fn findings(&self, review: &Snapshot, row: Row, item: &Item) -> Vec<Finding> {
        let mut findings = Chosen::new(review, &self.own_queries(review), &|_| true).findings(row, item);
        let survey = lock(&self.cache).survey.clone();
        findings.extend(survey.iter().flat_map(|survey| survey.links(review, row)).map(|link| link.finding()));
        findings
    }

    /// The item that a finding compares with, from the dataset or the test set.
    pub fn twin(&self, review: &Snapshot, finding: &Finding) -> Result<Option<Item>> {
        let place = finding.twin.map(|row| (review, row)).or(self.against.as_ref().zip(finding.test_twin));
        place.map(|(file, row)| file.item(row)).transpose()
    }

    pub fn needs_survey(&self, review: &Snapshot) -> bool {
        let survey = lock(&self.cache).survey.clone();
        !survey.is_some_and(|survey| survey.is_current(review, self.aims(&|_| true)))
    }

    /// Compares the items with each other. After the first time, it reads only changed and newly paired items.
    pub fn survey(&self, review: &Snapshot, progress: &Progress) -> Result<()> {
        self.surveyed(review, &|_| true, progress)?;
        // `findings` cannot report a mistake in the preset's checks, so this does.
        self.own_queries(review).iter().find_map(|query| query.as_ref().err().cloned()).map_or(Ok(()), Err)
    }

    /// How many pairs of items the last survey compared.
    pub fn comparisons(&self) -> usize {
        lock(&self.cache).survey.as_ref().map_or(0, |survey| survey.comparisons)
    }

    /// Items that belong on the same side of a split: equal ones and near-duplicates, whatever their verdicts.
    pub fn clusters(&self, review: &Snapshot, progress: &Progress) -> Result<Vec<Vec<Row>>> {
        self.surveyed(review, &|name| name == Check::NearDuplicate.name(), progress)?.clusters(progress)
    }

    /// Runs the checks that a query names, and gives it their rows.
    pub fn bind(&self, review: &Snapshot, query: &mut Query, progress: &Progress) -> Result<()> {
        let named = query.checks();
        if named.is_empty() {
            return Ok(());
        }
        if self.against.is_none() && named.iter().any(|name| &**name == Check::Overlap.name()) {
            return Err(Error::usage("check:test-overlap needs a test set").hint("name it with --against TEST"));
        }
        let covers = |term: &str, name: &str| term == name || term == Check::ANY;
        let wanted = |name: &str| named.iter().any(|term| covers(term, name));
        let flagged = self.run(review, &review.rows().collect::<Vec<_>>(), &wanted, progress)?;
        query.bind(&|term| {
            let covered = flagged.iter().filter(|(name, _)| covers(term, name));
            covered.fold(RoaringBitmap::new(), |all, (_, rows)| all | rows)
        });
        Ok(())
    }

    /// Which of these rows each check flags. A check that flags none is listed too.
    pub fn flagged(&self, review: &Snapshot, rows: &[Row], progress: &Progress) -> Result<Flagged> {
        self.run(review, rows, &|_| true, progress)
    }

    /// How many of these rows each check flags, the most first. A check that flags none is left out.
    pub fn count(&self, review: &Snapshot, rows: &[Row], progress: &Progress) -> Result<Vec<(Arc<str>, usize)>> {
        let counts = self.flagged(review, rows, progress)?.into_iter().map(|(name, rows)| (name, rows.len() as usize));
        let mut counts: Vec<_> = counts.filter(|(_, count)| *count > 0).collect();
        counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        Ok(counts)
    }

    fn run(&self, review: &Snapshot, rows: &[Row], wanted: Wanted, progress: &Progress) -> Result<Flagged> {
        let (queries, own) = (self.own_queries(review), &review.schema().checks);
        for (_, query) in own.iter().zip(&*queries).filter(|(check, _)| wanted(&check.name)) {
            query.as_ref().map_err(Error::clone)?;
        }
        let built_in = Check::ALL.iter().filter(|&&check| check != Check::Overlap || self.against.is_some());
        let names = built_in.map(|check| check.name().into()).chain(own.iter().map(|check| check.name.clone()));
        let mut flagged: Flagged = names.filter(|name| wanted(name)).map(|name| (name, RoaringBitmap::new())).collect();
        let across = |name: &str| across::CHECKS.into_iter().find(|check| check.name() == name);

        if flagged.iter().any(|(name, _)| across(name).is_none()) {
            let chosen = Chosen::new(review, &queries, wanted);
            let in_item = |row, item| {
                let findings = chosen.findings(row, &item);
                let position = |finding: &Finding| flagged.iter().position(|(name, _)| *name == finding.check);
                let mut found: Vec<_> = findings.iter().filter_map(position).map(|at| (at as u32, row)).collect();
                found.dedup();
                found
            };
            for (at, row) in review.map_items(rows, progress, in_item)? {
                flagged[at as usize].1.insert(row);
            }
        }
        if flagged.iter().any(|(name, _)| across(name).is_some()) {
            let (survey, among) = (self.surveyed(review, wanted, progress)?, RoaringBitmap::from_iter(rows));
            for (name, rows) in &mut flagged {
                *rows |= across(name).map(|check| survey.flagged(check) & &among).unwrap_or_default();
            }
        }
        Ok(flagged)
    }

    fn aims(&self, wanted: Wanted) -> Aims {
        let overlap = self.against.is_some() && wanted(Check::Overlap.name());
        Aims { similar: wanted(Check::NearDuplicate.name()), overlap }
    }

    fn surveyed(&self, review: &Snapshot, wanted: Wanted, progress: &Progress) -> Result<Arc<Survey>> {
        let _alone = self.turn_to_survey(progress)?;
        let (last, aims) = (lock(&self.cache).survey.clone(), self.aims(wanted));
        if let Some(last) = last.as_ref().filter(|last| last.is_current(review, aims)) {
            return Ok(last.clone());
        }
        let settings = (self.against.as_ref(), self.threshold);
        let survey = Arc::new(Survey::new(review, aims, settings, last.as_deref(), progress)?);
        lock(&self.cache).survey = Some(survey.clone());
        Ok(survey)
    }

    /// Waits for another caller's survey, unless cancelled.
    fn turn_to_survey(&self, progress: &Progress) -> Result<MutexGuard<'_, ()>> {
        loop {
            match self.surveying.try_lock() {
                Ok(turn) => return Ok(turn),
                Err(TryLockError::Poisoned(turn)) => return Ok(turn.into_inner()),
                Err(TryLockError::WouldBlock) => progress.advance(0)?,
            }
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    fn own_queries(&self, review: &Snapshot) -> Arc<[Result<Query>]> {
        let mut cache = lock(&self.cache);
        cache.own.take_if(|(then, _)| !Arc::ptr_eq(&then.index, &review.index));
        let parse = || (review.clone(), review.schema().checks.iter().map(|check| own::parse(review, check)).collect());
        cache.own.get_or_insert_with(parse).1.clone()
    }
}
