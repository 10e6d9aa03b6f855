//! The sentences of an item's sources, and the run of them that best covers a sentence of a response.

use foldhash::HashMap;

use super::language::Tally;
use super::terms::{self, Term};
use crate::model::Text;
use crate::text::ByteRange;
use crate::text::sentences::sentences;

/// A sentence is matched by this many of its terms, one bit each.
pub const MOST_TERMS: usize = u128::BITS as usize;
/// A term in more places than this points at none of them. The limit also keeps the search linear.
const MOST_PLACES: usize = 64;
/// A passage may step over one sentence that adds nothing.
const REACH: usize = 2;
const MOST_SENTENCES: usize = 16;

pub struct Passages<'a> {
    sentences: Vec<(&'a Text, ByteRange)>,
    /// The sentences in which each wanted term stands.
    places: HashMap<Term, Vec<usize>>,
    /// For each sentence, the terms it shares with the one being matched. All zero between matches.
    shared: Vec<u128>,
    pub tally: Tally,
}

#[derive(Default)]
pub struct Match<'a> {
    pub passage: Option<(&'a Text, ByteRange)>,
    /// How many of the terms are in the passage, and in the sources at all.
    pub in_passage: usize,
    pub in_source: usize,
    /// The weight of the others.
    pub missing: f64,
}

impl<'a> Passages<'a> {
    /// Indexes only the `wanted` terms, which are far fewer than a source has.
    pub fn new(sources: &[&'a Text], wanted: &[Term]) -> Self {
        let mut places: HashMap<Term, Vec<usize>> = wanted.iter().map(|&term| (term, Vec::new())).collect();
        let (mut all, mut tally) = (Vec::new(), Tally::default());
        for &source in sources {
            for bytes in sentences(&source.text) {
                terms::read(&source.text[bytes.clone()], &mut tally, |term| {
                    let is_new = |places: &&mut Vec<usize>| places.last() != Some(&all.len());
                    if let Some(places) = places.get_mut(&term).filter(is_new) {
                        places.push(all.len());
                    }
                });
                all.push((source, bytes));
            }
        }
        Self { shared: vec![0; all.len()], sentences: all, places, tally }
    }

    /// `terms` are distinct, and at most [`MOST_TERMS`].
    pub fn best_for(&mut self, terms: &[Term]) -> Match<'a> {
        let mut found = Match::default();
        let (mut rarity, mut touched, mut everywhere) = ([0.0; MOST_TERMS], Vec::new(), 0u128);
        for (bit, term) in terms.iter().enumerate() {
            let Some(places) = self.places.get(term).filter(|places| !places.is_empty()) else {
                found.missing += term.weight();
                continue;
            };
            found.in_source += 1;
            rarity[bit] = (1.0 + self.sentences.len() as f64 / places.len() as f64).ln();
            everywhere |= u128::from(places.len() > MOST_PLACES) << bit;
            for &place in places.iter().take(MOST_PLACES) {
                touched.extend((self.shared[place] == 0).then_some(place));
                self.shared[place] |= 1 << bit;
            }
        }
        let worth = |mut bits: u128| {
            let mut sum = 0.0;
            while bits != 0 {
                sum += rarity[bits.trailing_zeros() as usize];
                bits &= bits - 1;
            }
            sum
        };
        // Neighbours break ties, so that a list wins over a stray mention of one of its items.
        let scored = touched.iter().map(|&place| {
            let around = &self.shared[place.saturating_sub(REACH)..self.shared.len().min(place + REACH + 1)];
            (worth(self.shared[place]) + 0.5 * worth(around.iter().fold(0, |all, bits| all | bits)), place)
        });
        if let Some((_, best)) = scored.max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1))) {
            let (first, last, covered) = self.grown_from(best);
            found.in_passage = (covered | everywhere).count_ones() as usize;
            found.passage = Some((self.sentences[best].0, self.sentences[first].1.start..self.sentences[last].1.end));
        }
        touched.into_iter().for_each(|place| self.shared[place] = 0);
        found
    }

    /// The first and last sentence of the run around `start` in which each step adds terms, and those terms.
    fn grown_from(&self, start: usize) -> (usize, usize, u128) {
        let (mut first, mut last, mut covered) = (start, start, self.shared[start]);
        while last - first < MOST_SENTENCES {
            let steps = (1..=REACH).flat_map(|step| [(Some(last + step), step), (first.checked_sub(step), step)]);
            let next = steps.filter_map(|(place, step)| Some((place?, step))).find(|&(place, step)| {
                self.sentences.get(place).is_some_and(|(text, _)| std::ptr::eq(*text, self.sentences[start].0))
                    && (self.shared[place] & !covered).count_ones() as usize >= step
            });
            let Some((place, _)) = next else { break };
            (first, last) = (first.min(place), last.max(place));
            covered = self.shared[first..=last].iter().fold(0, |all, bits| all | bits);
        }
        (first, last, covered)
    }
}
