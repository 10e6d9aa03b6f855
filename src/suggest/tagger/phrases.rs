//! The phrases and words marked so far, and how often each was marked where it occurred.

use foldhash::{HashMap, HashSet};

use super::crf::Tag;
use super::sample::Sample;
use super::tokens::{Key, Run, Token, extended, join, key, phrase};

/// A longer mark is a passage, which will not recur.
const PHRASE_TOKENS: usize = 24;

/// Counts texts, not occurrences: a word that one text repeats is still one piece of evidence.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub marked: f32,
    pub seen: f32,
}

impl Tally {
    /// How often it was marked and how sure that is, as a small number for a feature.
    pub fn grade(self) -> Key {
        if self.seen < 0.5 {
            return 0;
        }
        let share = [0.01, 0.2, 0.5, 0.85].iter().filter(|&&step| self.marked / self.seen > step).count();
        let support = [1.5, 4.5].iter().filter(|&&step| self.seen > step).count();
        (1 + share * 3 + support) as Key
    }

    /// A grade without how sure it is.
    pub fn share_of(grade: Key) -> Key {
        grade.div_ceil(3)
    }
}

#[derive(Default)]
pub struct Tallies(HashMap<Key, Tally>);

impl Tallies {
    fn add(&mut self, key: Key, marked: f32) {
        let tally = self.0.entry(key).or_default();
        tally.marked += marked;
        tally.seen += 1.0;
    }

    fn get(&self, key: Key) -> Tally {
        self.0.get(&key).copied().unwrap_or_default()
    }
}

#[derive(Default)]
pub struct Phrases {
    /// Every beginning of a phrase, and whether it is a whole one.
    beginnings: HashMap<Key, bool>,
    tallies: Tallies,
    /// For a phrase with a label: times refused less times marked.
    refusals: HashMap<Key, i32>,
}

fn word_key(scope: Key, token: &Token) -> Key {
    join(!scope, token.word)
}

impl Phrases {
    /// Every sample is collected before any is counted.
    pub fn collect(&mut self, sample: &Sample) {
        for span in sample.marked.iter().filter(|span| !span.is_part && span.run.len() <= PHRASE_TOKENS) {
            let mut beginning = sample.scope();
            for token in &sample.tokens[span.run.clone()] {
                beginning = extended(beginning, token);
                self.beginnings.entry(beginning).or_default();
            }
            self.beginnings.insert(beginning, true);
        }
        for (spans, change) in [(&sample.refused, 1), (&sample.marked, -1)] {
            for span in spans {
                let phrase = phrase(sample.scope(), &sample.tokens[span.run.clone()]);
                *self.refusals.entry(join(phrase, key(span.label))).or_default() += change;
            }
        }
    }

    pub fn count(&mut self, sample: &Sample) {
        for (key, tally) in self.evidence(sample).0 {
            self.tallies.add(key, tally.marked);
        }
    }

    /// What one sample adds to the tallies.
    pub fn evidence(&self, sample: &Sample) -> Tallies {
        let mut tallies = Tallies::default();
        let marked: HashSet<&Run> = sample.marked.iter().map(|span| &span.run).collect();
        let refused: HashSet<&Run> = sample.refused.iter().map(|span| &span.run).collect();
        for (run, phrase) in self.occurrences(sample.scope(), &sample.tokens) {
            // Within a longer mark, a phrase is neither right nor wrong.
            let is_passed_over = sample.is_complete && sample.tags[run.clone()].contains(&Tag::Outside);
            if marked.contains(&run) {
                tallies.add(phrase, 1.0);
            } else if is_passed_over || refused.contains(&run) {
                tallies.add(phrase, 0.0);
            }
        }
        for (token, &tag) in sample.tokens.iter().zip(&sample.tags) {
            if sample.is_complete || tag != Tag::Outside {
                tallies.add(word_key(sample.scope(), token), f32::from(tag != Tag::Outside));
            }
        }
        tallies.0.values_mut().for_each(|tally| *tally = Tally { marked: tally.marked / tally.seen, seen: 1.0 });
        tallies
    }

    fn occurrences(&self, scope: Key, tokens: &[Token]) -> Vec<(Run, Key)> {
        let mut found = Vec::new();
        for start in (0..tokens.len()).filter(|&start| tokens[start].text != "-") {
            let mut phrase = scope;
            for (at, token) in tokens.iter().enumerate().skip(start).take(PHRASE_TOKENS) {
                phrase = extended(phrase, token);
                match self.beginnings.get(&phrase) {
                    None => break,
                    Some(true) if token.text != "-" => found.push((start..at + 1, phrase)),
                    Some(_) => {}
                }
            }
        }
        found
    }

    /// The marked phrases in a text. In training its `own` evidence is left out, as it will be for a new text.
    pub fn find(&self, scope: Key, tokens: &[Token], own: &Tallies) -> Vec<(Run, Tally)> {
        let found = self.occurrences(scope, tokens).into_iter().map(|(run, phrase)| (run, self.tally(phrase, own)));
        found.filter(|(_, tally)| tally.marked > 0.001).collect()
    }

    pub fn word(&self, scope: Key, token: &Token, own: &Tallies) -> Tally {
        self.tally(word_key(scope, token), own)
    }

    fn tally(&self, key: Key, own: &Tallies) -> Tally {
        let (all, own) = (self.tallies.get(key), own.get(key));
        Tally { marked: all.marked - own.marked, seen: all.seen - own.seen }
    }

    pub fn is_refused(&self, phrase: Key, label: &str) -> bool {
        self.refusals.get(&join(phrase, key(label))).is_some_and(|&balance| balance > 0)
    }
}
