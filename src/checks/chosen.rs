//! The checks that need only the item, chosen once for a whole run.

use super::{form, grounding, identifiers, own};
use crate::dataset::Row;
use crate::error::Result;
use crate::model::{Check, Finding, Item, OwnCheck, Schema};
use crate::query::Query;
use crate::review::Snapshot;

/// Whether a check, by its name, is to be run.
pub type Wanted<'w> = &'w (dyn Fn(&str) -> bool + Sync);
type Find = fn(&Item, &Schema, &dyn Fn(Check) -> bool) -> Vec<Finding>;

const BUILT_IN: [Find; 3] = [grounding::find, identifiers::find, form::find];

pub struct Chosen<'c> {
    review: &'c Snapshot,
    /// A bit for each check.
    built_in: u64,
    own: Vec<(&'c OwnCheck, &'c Query)>,
}

impl<'c> Chosen<'c> {
    /// `queries` are those of the preset's checks.
    pub fn new(review: &'c Snapshot, queries: &'c [Result<Query>], wanted: Wanted) -> Self {
        let built_in = Check::ALL.iter().filter(|check| wanted(check.name())).map(|&check| 1 << check as u32).sum();
        let own = review.schema().checks.iter().zip(queries).filter(|(check, _)| wanted(&check.name));
        Self { review, built_in, own: own.filter_map(|(check, query)| Some((check, query.as_ref().ok()?))).collect() }
    }

    pub fn findings(&self, row: Row, item: &Item) -> Vec<Finding> {
        if item.unreadable.is_some() {
            return Vec::new();
        }
        let wanted = |check: Check| self.built_in >> check as u32 & 1 == 1;
        let built_in = BUILT_IN.iter().flat_map(|find| find(item, self.review.schema(), &wanted));
        let own = self.own.iter().filter_map(|(check, query)| own::find(self.review, check, query, row, item));
        built_in.chain(own).collect()
    }
}
