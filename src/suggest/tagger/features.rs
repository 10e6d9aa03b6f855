//! What the CRF is told about each token. None of it knows a language or a subject.

use std::cmp::Reverse;

use super::abbreviations::{Abbreviation, abbreviations};
use super::crf::Tag;
use super::phrases::{Phrases, Tallies, Tally};
use super::sample::scope;
use super::tokens::{Key, Run, Token, join, keep_disjoint, key};
use super::wording::Wording;

/// How much of a word is cut into runs of three letters.
const SPELLED_LETTERS: usize = 24;

/// A text with all that is known about its words.
pub struct Reading<'a> {
    pub tokens: &'a [Token<'a>],
    pub scope: Key,
    /// The longest marked phrases in it.
    pub phrases: Vec<(Run, Tally)>,
    /// Where the own label's wording stands.
    pub wordings: Vec<Run>,
    pub abbreviations: Vec<Abbreviation>,
    clues: Vec<Clues>,
}

/// Each is zero where it does not apply.
#[derive(Clone, Copy, Default)]
struct Clues {
    word_grade: Key,
    phrase: Key,
    wording: Key,
    long_form: Key,
    /// How often the word occurs in this text.
    repeats: Key,
    /// On a short form: its tag, and the last token of what it stands for.
    short_form: Option<(Tag, usize)>,
}

impl<'a> Reading<'a> {
    pub fn new(tokens: &'a [Token<'a>], own_label: Option<&str>, known: &Phrases, own: &Tallies) -> Self {
        let scope = scope(own_label);
        let mut repeats = foldhash::HashMap::<Key, Key>::default();
        tokens.iter().for_each(|token| *repeats.entry(token.word).or_default() += 1);
        let word_clues = |token: &Token| Clues {
            word_grade: known.word(scope, token, own).grade(),
            repeats: repeats[&token.word],
            ..Clues::default()
        };
        let mut clues: Vec<Clues> = tokens.iter().map(word_clues).collect();
        let mut phrases = known.find(scope, tokens, own);
        phrases.sort_by_key(|(run, _)| Reverse(run.len()));
        keep_disjoint(&mut phrases, tokens.len(), |(run, _)| run.clone());
        for (run, tally) in &phrases {
            run.clone().for_each(|at| clues[at].phrase = tally.grade() * 8 + Tag::within(run, at) as Key);
        }
        let mut wordings = Vec::new();
        if let Some(wording) = own_label.map(Wording::new) {
            tokens.iter().zip(&mut clues).for_each(|(token, clues)| clues.wording = wording.resembles(token).into());
            wordings = wording.find(tokens);
            for run in &wordings {
                run.clone().for_each(|at| clues[at].wording = 1 + Tag::within(run, at) as Key);
            }
        }
        let abbreviations = abbreviations(tokens);
        for Abbreviation { long, uses } in &abbreviations {
            let short_grade = uses.first().map_or(0, |short| clues[short.start].phrase / 8);
            long.clone().for_each(|at| clues[at].long_form = short_grade * 8 + Tag::within(long, at) as Key);
            for run in uses {
                run.clone().for_each(|at| clues[at].short_form = Some((Tag::within(run, at), long.end - 1)));
            }
        }
        Self { tokens, scope, phrases, wordings, abbreviations, clues }
    }

    /// Whether anything marked before, or the own label, points at this token.
    pub fn is_familiar(&self, at: usize) -> bool {
        self.clues[at].phrase != 0 || self.clues[at].wording != 0
    }

    pub fn features(&self, at: usize) -> Vec<Key> {
        let token = |offset: isize| at.checked_add_signed(offset).and_then(|at| self.tokens.get(at));
        let clues = |offset: isize| at.checked_add_signed(offset).and_then(|at| self.clues.get(at));
        // A word that no other text has stands as its shape, so that the CRF learns what to do with new words.
        let is_new = |offset| clues(offset).is_some_and(|clues| clues.word_grade == 0);
        let word = |offset| token(offset).map_or(0, |token| if is_new(offset) { token.shape } else { token.word });
        let shape = |offset| token(offset).map_or(0, |token| join(token.shape, token.gap as Key));
        let grade = |offset| clues(offset).map_or(0, |clues| clues.word_grade);
        let share = |offset| Tally::share_of(grade(offset));
        let phrase = |offset| clues(offset).map_or(0, |clues| clues.phrase);
        let ending = |offset| token(offset).map_or(0, |token| suffix(token, 3));
        let (this, own) = (&self.tokens[at], self.clues[at]);

        let general = [
            0,
            join(this.shape, this.text.chars().count().min(8) as Key),
            shape(0),
            shape(-1),
            shape(1),
            join(join(shape(-1), shape(0)), shape(1)),
            grade(0),
            grade(-1),
            grade(1),
            join(grade(0), this.shape),
            join(grade(-1), grade(0)),
            join(grade(0), grade(1)),
            join(join(share(-2), share(-1)), share(0)),
            join(join(share(-1), share(0)), share(1)),
            join(join(share(0), share(1)), share(2)),
            join(join(share(0), this.shape), own.repeats.min(4)),
            phrase(0),
            join(phrase(0) % 8, this.shape),
            join(phrase(-1) % 8, grade(0)),
            join(phrase(1) % 8, grade(0)),
        ];
        let lexical = [
            word(0),
            word(-1),
            word(1),
            word(-2),
            word(2),
            join(word(-1), word(0)),
            join(word(0), word(1)),
            prefix(this, 3),
            prefix(this, 4),
            prefix(this, 6),
            suffix(this, 2),
            suffix(this, 3),
            suffix(this, 4),
            suffix(this, 5),
            ending(-1),
            ending(1),
        ];
        let mut features = Vec::with_capacity(64);
        features.extend(general.iter().zip(0..).map(|(&value, kind)| join(kind, value)));
        features.extend(lexical.iter().zip(100..).map(|(&value, kind)| join(self.scope ^ kind, value)));
        if self.scope != 0 {
            features.extend([self.scope, join(200, join(own.wording, grade(0))), join(201, own.wording)]);
            features.extend([join(202, word(0)), join(203, word(-1)), join(204, word(1))]);
        }
        let letters: Vec<Key> = this.lower.chars().take(SPELLED_LETTERS).map(Key::from).collect();
        features.extend(letters.windows(3).map(|letters| letters.iter().copied().fold(self.scope ^ 500, join)));
        if own.long_form != 0 {
            features.extend([join(300, own.long_form), join(301, own.long_form % 8)]);
        }
        if let Some((tag, head)) = own.short_form {
            let (clues, head) = (self.clues[head], &self.tokens[head]);
            let meaning =
                [clues.word_grade, clues.phrase, join(self.scope, head.word), join(self.scope, suffix(head, 3))];
            features.extend(meaning.iter().zip(400..).map(|(&value, kind)| join(kind, join(value, tag as Key))));
        }
        features
    }
}

pub fn prefix(token: &Token, letters: usize) -> Key {
    key(token.lower.char_indices().nth(letters).map_or(&token.lower, |(end, _)| &token.lower[..end]))
}

pub fn suffix(token: &Token, letters: usize) -> Key {
    key(token.lower.char_indices().nth_back(letters - 1).map_or(&token.lower, |(start, _)| &token.lower[start..]))
}
