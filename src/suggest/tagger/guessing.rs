//! From the CRF's chances and the known phrases to the spans worth showing.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::abbreviations::Abbreviation;
use super::crf::Lattice;
use super::features::Reading;
use super::tokens::{Key, Run, Token, keep_disjoint, phrase};

/// The least chance that a span's words belong in some span, and that its edges are right.
const INSIDE: f32 = 0.5;
const EXACT: f32 = 0.25;
/// How much a phrase's other occurrences in the text count.
const CONSISTENCY: f32 = 0.6;
/// The least share of its occurrences in which a phrase was marked.
const PHRASE_SHARE: f32 = 0.6;
/// The CRF overrules a phrase to which it gives less than this chance.
const VETO: f32 = 0.3;
/// With this many spans to learn from, the CRF's veto has half its force.
const SEASONED: f32 = 100.0;
/// The least chance at which an abbreviation follows its long form.
const SHORT_FORM: f32 = 0.1;
/// A long form with less than this chance rules out its abbreviation, unless the CRF is sure of that.
const LONG_FORM: f32 = 0.2;
const SURE: f32 = 0.75;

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

    if let Some(lattice) = lattice {
        follow_long_forms(&mut runs, reading, lattice);
        runs.retain(&allows);
        keep_disjoint(&mut runs, reading.tokens.len(), Run::clone);
    }
    runs
}

/// What is said of a long form holds for its abbreviation.
fn follow_long_forms(runs: &mut Vec<Run>, reading: &Reading, lattice: &Lattice) {
    let ends: HashSet<usize> = runs.iter().map(|run| run.end).collect();
    let mut ruled_out: HashSet<&Run> = HashSet::default();
    for Abbreviation { long, uses } in &reading.abbreviations {
        if ends.contains(&long.end) {
            runs.extend(uses.iter().filter(|&run| lattice.inside(run.clone()) >= SHORT_FORM).cloned());
        } else if lattice.inside(long.end - 1..long.end) < LONG_FORM {
            ruled_out.extend(uses.iter().filter(|&run| lattice.inside(run.clone()) < SURE));
        }
    }
    runs.retain(|run| !ruled_out.contains(run));
}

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
        exact + support >= EXACT && inside + support >= INSIDE && is_balanced(&reading.tokens[run.clone()])
    });
    spans.into_iter().map(|(run, _)| run).collect()
}

/// Whether it closes as many brackets as it opens.
fn is_balanced(tokens: &[Token]) -> bool {
    let count = |brackets: &str| tokens.iter().filter(|token| brackets.contains(token.text)).count();
    count("([{（【") == count(")]}）】")
}
