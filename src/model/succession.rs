//! Which span an earlier one has become, so that it keeps its id in a file and whatever refers to it.

use foldhash::HashMap;

use super::Span;
use crate::text::diff::Diff;
use crate::text::{CharRange, Offsets};

/// For each earlier span, its position in `spans`. It may have moved with an edit, and have another label or length.
pub fn successors(earlier: &[Span], old: &Offsets, spans: &[Span], new: &Offsets) -> Vec<Option<usize>> {
    let diff = Diff::new(old.text(), new.text());
    let moved: Vec<Option<Span>> = earlier.iter().map(|span| span.followed(&diff, old, new)).collect();
    let mut free: HashMap<&[CharRange], Vec<usize>> = HashMap::default();
    spans.iter().enumerate().for_each(|(position, span)| free.entry(&span.ranges).or_default().push(position));
    let mut found = vec![None; earlier.len()];
    for needs_label in [true, false] {
        for (found, was) in found.iter_mut().zip(&moved).filter(|(found, _)| found.is_none()) {
            let Some((was, same_place)) = was.as_ref().and_then(|was| Some((was, free.get_mut(&was.ranges[..])?)))
            else {
                continue;
            };
            let at = same_place.iter().position(|&now| !needs_label || spans[now].label == was.label);
            *found = at.map(|at| same_place.remove(at));
        }
    }
    let mut free: Vec<usize> = free.into_values().flatten().collect();
    free.sort_unstable();
    for (found, was) in found.iter_mut().zip(&moved).filter(|(found, _)| found.is_none()) {
        let is_resized =
            |now: &Span| was.iter().any(|was| now.label == was.label && now.extent().overlaps(was.extent()));
        *found = free.iter().position(|&now| is_resized(&spans[now])).map(|at| free.remove(at));
    }
    found
}
