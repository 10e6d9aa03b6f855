//! Items that a test set also has.

use foldhash::HashMap;

use super::link::{Link, Relation};
use super::similar::Search;
use crate::dataset::Row;
use crate::error::Result;

/// An item overlaps if it has a test item's input, whatever its answer, or is a near-duplicate of one.
pub fn find(search: &Search, rows: &[Row]) -> Result<Vec<Link>> {
    let (mut by_input, mut twins, mut seekers, mut links) = (HashMap::default(), Vec::new(), Vec::new(), Vec::new());
    for (row, print) in (0..).zip(&search.twins.read.prints).filter(|(_, print)| print.texts.is_some()) {
        if let Some(input) = print.input {
            by_input.entry(input).or_insert(row);
        }
        twins.extend(print.has_words.then_some(row));
    }
    let prints = rows.iter().map(|&row| (row, &search.seekers.read.prints[row as usize]));
    for (row, print) in prints.filter(|(_, print)| print.texts.is_some()) {
        match print.input.and_then(|input| by_input.get(&input)) {
            Some(&twin) => links.push(Link { row, twin, relation: Relation::SameInputAsTest }),
            None => seekers.extend(print.has_words.then_some(row)),
        }
    }
    for pair in search.run_between(&seekers, &twins)? {
        links.push(Link { row: pair.row, twin: pair.twin, relation: Relation::SimilarToTest(pair.similarity) });
    }
    Ok(links)
}
