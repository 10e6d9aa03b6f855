//! From the CRF's chances and the known phrases to the spans worth showing.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::crf::Lattice;
use super::features::Reading;
use super::tokens::{Key, Run, keep_disjoint, phrase};

/// The least chance that a span's words belong in some span, and that its edges are right.
const INSIDE: f32 = 0.55;
const EXACT: f32 = 0.2;
/// How much a phrase's other occurrences in the text count.
const CONSISTENCY: f32 = 0.5;
/// The least share of its occurrences in which a phrase was marked.
const PHRASE_SHARE: f32 = 0.6;
/// The CRF overrules a phrase to which it gives less than this chance.
const VETO: f32 = 0.3;
/// With this many spans to learn from, the CRF's veto has half its force.
const SEASONED: f32 = 100.0;

/// Spans that do not overlap, the surest first. `taught` is how many spans the CRF has learnt from.
pub fn guesses(reading: &Reading, lattice: Option<&Lattice>, taught: usize, allows: impl Fn(&Run) -> bool) -> Vec<Run> {
    let mut runs = lattice.map_or_else(Vec::new, |lattice| likely(reading, lattice));
    let veto = VETO * taught as f32 / (taught as f32 + SEASONED);
    let reliable = reading.phrases.iter().filter(|(_, tally)| tally.marked >= PHRASE_SHARE * tally.seen);
    let mut known: Vec<Run> = reliable.map(|(run, _)| run).chain(&reading.wordings).cloned().collect();
    known.retain(|run| lattice.is_none_or(|lattice| lattice.inside(run.clone()) >= veto));
    known.sort_by_key(|run| Reverse(run.len()));
    runs.extend(known);
    runs.retain(&allows);
    keep_disjoint(&mut runs, reading.tokens.len(), Run::clone);

    // What is said of a long form holds for its abbreviation.
    let ends: foldhash::HashSet<usize> = runs.iter().map(|run| run.end).collect();
    let defined = reading.abbreviations.iter().filter(|abbreviation| ends.contains(&abbreviation.long.end));
    runs.extend(
        defined
            .flat_map(|abbreviation| &abbreviation.uses)
            .filter(|run| allows(run) && lattice.is_some_and(|lattice| lattice.inside((*run).clone()) >= SHORT_FORM))
            .cloned(),
    );
    keep_disjoint(&mut runs, reading.tokens.len(), Run::clone);
    runs
}
const SHORT_FORM: f32 = 0.1;

fn likely(reading: &Reading, lattice: &Lattice) -> Vec<Run> {
    let wording = |run: &Run| phrase(0, &reading.tokens[run.clone()]);
    let mut spans = lattice.spans();
    let mut surest: HashMap<Key, f32> = HashMap::default();
    for (run, exact) in &spans {
        let surest = surest.entry(wording(run)).or_default();
        *surest = surest.max(*exact);
    }
    spans.sort_by(|a, b| b.1.total_cmp(&a.1));
    spans.retain(|(run, exact)| {
        let support = CONSISTENCY * (surest[&wording(run)] - exact);
        let inside = lattice.inside(run.clone());
        exact + support >= EXACT && inside + support >= INSIDE
    });
    spans.into_iter().map(|(run, _)| run).collect()
}
