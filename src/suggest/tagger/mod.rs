//! Learns from marked spans and guesses more: a CRF finds the edges, helped by the phrases already marked, and a
//! classifier names each span. Texts in, guesses out; nothing touches the disk.

mod abbreviations;
mod crf;
mod features;
mod guessing;
mod labeller;
mod phrases;
mod sample;
#[cfg(test)]
mod tests;
mod tokens;
mod training;
mod wording;

use std::collections::BTreeMap;

use self::crf::Crf;
use self::features::Reading;
use self::labeller::Labeller;
use self::phrases::{Phrases, Tallies};
use self::tokens::{Run, Token, phrase};
use crate::error::Result;
use crate::progress::Progress;
use crate::text::CharRange;

/// With fewer spans in complete examples, only phrases are suggested.
const SPANS_FOR_CRF: usize = 10;
/// The least chance that a span's label is right.
const LABEL_CHANCE: f32 = 0.65;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Mark {
    pub label: String,
    /// A guess has one.
    pub ranges: Vec<CharRange>,
}

#[derive(Clone, Debug, Default, Hash)]
pub struct Example {
    pub text: String,
    /// They may overlap, nest, be discontinuous or cut through a word.
    pub marks: Vec<Mark>,
    /// Suggestions that the reviewer dismissed here.
    pub refused: Vec<Mark>,
    /// Whether unmarked words are known to be no span. If not, only the marks' phrases count.
    pub is_complete: bool,
    /// The one label that the text was read for.
    pub own_label: Option<String>,
}

#[derive(Default)]
pub struct Tagger {
    phrases: Phrases,
    crf: Crf,
    labeller: Labeller,
    /// By own label, how many spans the CRF has learnt from.
    taught: BTreeMap<Option<String>, usize>,
}

impl Tagger {
    /// The same examples always give the same tagger.
    pub fn learn(examples: &[Example], progress: &Progress) -> Result<Self> {
        training::learn(examples, progress)
    }

    /// Guesses in text order. With `own_label`, only for that label, whose wording serves before anything is marked.
    pub fn suggest(&self, text: &str, own_label: Option<&str>) -> Vec<Mark> {
        let tokens = tokens::tokens(text);
        let mut found = self.guess(&tokens, None);
        match own_label {
            Some(own) => {
                found.retain(|(_, label)| *label == own);
                found.extend(self.guess(&tokens, own_label));
                tokens::keep_disjoint(&mut found, tokens.len(), |(run, _)| run.clone());
            }
            None if !self.taught.contains_key(&None) => {
                found.extend(self.taught.keys().flat_map(|label| self.guess(&tokens, label.as_deref())));
            }
            None => {}
        }
        found.sort_by_key(|(run, _)| run.start);
        let chars = |run: Run| CharRange::from((tokens[run.start].chars.start, tokens[run.end - 1].chars.end));
        found.into_iter().map(|(run, label)| Mark { label: label.to_owned(), ranges: vec![chars(run)] }).collect()
    }

    fn guess<'a>(&'a self, tokens: &[Token], own_label: Option<&'a str>) -> Vec<(Run, &'a str)> {
        let taught = self.taught.get(&own_label.map(str::to_owned)).copied();
        if taught.is_none() && own_label.is_none() {
            return Vec::new();
        }
        let taught = taught.unwrap_or(0);
        let reading = Reading::new(tokens, own_label, &self.phrases, &Tallies::default());
        let lattice =
            (taught >= SPANS_FOR_CRF).then(|| self.crf.read((0..tokens.len()).map(|at| reading.features(at))));
        let label = |run: &Run| {
            let (label, chance) =
                own_label.map(|own| (own, 1.0)).or_else(|| self.labeller.label(tokens, run.clone()))?;
            let is_refused = self.phrases.is_refused(phrase(reading.scope, &tokens[run.clone()]), label);
            (chance >= LABEL_CHANCE && !is_refused).then_some(label)
        };
        let runs = guessing::guesses(&reading, lattice.as_ref(), taught, |run| label(run).is_some());
        runs.into_iter().filter_map(|run| Some((run.clone(), label(&run)?))).collect()
    }
}
