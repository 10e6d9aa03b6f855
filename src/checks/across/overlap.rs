//! Items that a test set also has.

use foldhash::HashMap;

use super::link::{Link, Relation};
use super::similar::{Entry, Measured, Search};
use crate::dataset::Row;
use crate::error::Result;

/// An item overlaps if it has a test item's input, whatever its answer, or is a near-duplicate of one.
pub fn find(search: &Search) -> Result<Vec<Link>> {
    let (mut by_input, mut entries, mut links) = (HashMap::default(), Vec::new(), Vec::new());
    let entry = |row: Row, seeks: bool| Entry { row, bands: u64::MAX, seeks, may_be_twin: !seeks };
    for (row, print) in (0..).zip(&search.twins.read.prints).filter(|(_, print)| print.texts.is_some()) {
        if let Some(input) = print.input {
            by_input.entry(input).or_insert(row);
        }
        entries.extend(print.has_words.then(|| entry(row, false)));
    }
    for (row, print) in (0..).zip(&search.seekers.read.prints).filter(|(_, print)| print.texts.is_some()) {
        match print.input.and_then(|input| by_input.get(&input)) {
            Some(&twin) => links.push(Link { row, twin, relation: Relation::SameInputAsTest }),
            None => entries.extend(print.has_words.then(|| entry(row, true))),
        }
    }
    for pair in search.run(&entries, &mut Measured::default())?.0 {
        links.push(Link { row: pair.row, twin: pair.twin, relation: Relation::SimilarToTest(pair.similarity) });
    }
    Ok(links)
}
