//! A preset's own checks, which are queries.

use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::model::{Finding, Item, OwnCheck};
use crate::query::Query;
use crate::review::Snapshot;

pub fn parse(review: &Snapshot, check: &OwnCheck) -> Result<Query> {
    let parsed = match review.query(&check.query) {
        Ok(query) if query.is_empty() => Err(Error::new("the query is empty").hint("write the query that it flags")),
        Ok(query) if !query.checks().is_empty() => {
            Err(Error::new("its query names a check").hint("combine checks in the filter or in --where instead"))
        }
        parsed => parsed.map_err(|error| error.pointing_into(&check.query)),
    };
    parsed.map_err(|error| error.at(format!("{}, check \"{}\"", review.schema().preset, check.name)))
}

pub fn find(review: &Snapshot, check: &OwnCheck, query: &Query, row: Row, item: &Item) -> Option<Finding> {
    review.item_matches(query, row, item).then(|| {
        let hits = item.kept_texts().flat_map(|text| query.hits(text).into_iter().map(|hit| (text.name.clone(), hit)));
        let marks = hits.filter(|(_, hit)| !hit.is_empty()).collect();
        Finding { check: check.name.clone(), reason: check.reason.clone(), marks, twin: None, test_twin: None }
    })
}
